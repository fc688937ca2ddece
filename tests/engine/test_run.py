"""Whole runs: what is read again, what stops a run, and what its exit code says."""

import asyncio
import errno
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from crawler.errors import CrawlError, SetupError
from crawler.model import Harvest, Record, now
from crawler.store import files, frontier
from crawler.urls import url_key
from tests.paper import PaperAdapter


def publish_many(paper, keys):
    for key in keys:
        paper.publish(key)


async def test_a_rerun_stops_at_the_watermark_and_reads_only_news(paper):
    publish_many(paper, range(-60, 20))
    assert (await paper.crawl()).counts["articles"]["new"] == 80
    paper.publish(20)
    paper.publish(19, "Corrected.", stamp="2")
    summary = await paper.crawl()
    assert summary.counts["articles"] == {"new": 1, "changed": 1, "unchanged": 79, "skipped": 0, "failed": 0}
    assert +paper.asked == {"list": 18, "story": 2}
    assert "An earlier version is kept" in paper.why("/story/19")


@pytest.mark.parametrize("pinned", [2, 15, 45])
async def test_pinned_posts_hide_no_news(paper, pinned):
    publish_many(paper, range(60))
    paper.pinned = [str(key) for key in range(pinned)]
    await paper.crawl()
    publish_many(paper, range(60, 64))
    assert (await paper.crawl()).counts["articles"]["new"] == 4


async def test_any_number_of_pinned_posts_hide_no_news_on_a_list_with_dates(paper):
    class Dated(PaperAdapter):
        def read(self, task, capture):
            harvest = super().read(task, capture)
            for item in harvest.tasks:
                item.published_at = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(int(item.url.rpartition("/")[2]))
            return harvest

    publish_many(paper, range(70))
    paper.pinned = [str(key) for key in range(60)]
    await paper.crawl(Dated())
    paper.publish(70)
    assert (await paper.crawl(Dated())).counts["articles"]["new"] == 1


@pytest.mark.parametrize("in_list", [False, True])
async def test_an_api_gives_no_article_whose_own_page_is_disallowed(paper, in_list):
    class ThroughApi(PaperAdapter):
        def read(self, task, capture):
            harvest = super().read(task, capture)
            if in_list:
                return Harvest([Record(url=item.url, title=item.url) for item in harvest.tasks])
            for item in harvest.tasks:
                item.url = item.url.replace("/story/", "/page/")
            return harvest

        async def fetch(self, task):
            return await super().fetch(replace(task, url=task.url.replace("/page/", "/story/")))

    hidden = "/story/1" if in_list else "/page/1"
    paper.host("/robots.txt", f"User-agent: *\nDisallow: {hidden}")
    publish_many(paper, range(3))
    summary = await paper.crawl(ThroughApi())
    assert (sorted(paper.records()), summary.exit_code) == (["0", "2"], 0)
    assert [problem["outcome"] for problem in summary.problems] == ["disallowed"]
    assert "robots.txt" in paper.why(hidden)
    assert all(request.path != "/story/1" for request in paper.requests)


async def test_a_total_betrays_an_article_that_was_slipped_in_further_down(paper):
    publish_many(paper, range(60))
    paper.total = 60
    await paper.crawl()
    paper.publish("old")
    paper.stories, paper.total = {"old": paper.stories["old"]} | paper.stories, 61
    assert (await paper.crawl()).counts["articles"]["new"] == 1


async def test_a_list_cut_short_and_a_page_limit_leave_no_hole(paper):
    publish_many(paper, range(15))
    paper.statuses["/list/4"] = 403
    assert (await paper.crawl(max_pages=2)).counts["articles"]["new"] == 2
    assert (await paper.crawl()).exit_code == 3
    paper.statuses.clear()
    assert (await paper.crawl()).exit_code == 0
    assert len(paper.records()) == 15


async def test_news_behind_a_list_that_broke_off_is_found_by_the_next_run(paper):
    publish_many(paper, range(6))
    await paper.crawl()
    publish_many(paper, range(6, 21))
    paper.statuses["/list/4"] = 403
    assert (await paper.crawl()).exit_code == 3
    paper.statuses.clear()
    assert (await paper.crawl()).counts["articles"]["new"] == 6


async def test_a_list_that_gives_fewer_than_its_total_is_unfinished(paper):
    publish_many(paper, range(4))
    paper.total = 9
    assert (await paper.crawl()).exit_code == 3
    assert "has 9 entries, but it gave 4" in paper.why("/list/1")


async def test_since_skips_older_articles_and_a_run_without_it_fetches_them(paper):
    for day in range(1, 7):
        paper.publish(day, published_at=f"2020-05-0{day}T10:00:00Z")
    summary = await paper.crawl(since="2020-05-04")
    assert (sorted(paper.records()), summary.exit_code) == (["4", "5", "6"], 0)
    assert "before --since" in paper.why("/story/1")
    assert (await paper.crawl(since="2021")).exit_code == 0
    assert (await paper.crawl()).counts["articles"]["new"] == 3


async def test_articles_are_read_again_a_day_a_week_and_a_month_after_publication(paper, monkeypatch):
    today = now()
    paper.publish("new", published_at=today.isoformat())
    paper.publish("old", published_at="2020-01-01T00:00:00Z")
    readings = {}
    for day in (0, 0.5, 1.1, 2, 7.1, 20, 30.1, 400):
        monkeypatch.setattr(frontier, "now", lambda day=day: now() + timedelta(days=day))
        await paper.crawl()
        readings[day] = paper.asked["story"]
    assert readings == {0: 2, 0.5: 0, 1.1: 1, 2: 0, 7.1: 1, 20: 0, 30.1: 1, 400: 0}


async def test_full_finds_a_silent_edit_and_keeps_each_version(paper):
    for text in ("First.", "Second.", "Second.", "Third."):
        paper.publish(1, text, pictures=[90])
        await paper.crawl(full=True)
        assert paper.asked["picture"] == 1
    assert paper.records()["1"]["text"] == "Third."
    assert paper.why("/story/1").count("An earlier version is kept") == 2


async def test_a_refusal_is_reported_and_never_replaces_a_good_record(paper):
    paper.publish(1, "First.")
    await paper.crawl()
    paper.publish(1, "Second.", pictures=[90], stamp="2")
    paper.statuses["/picture/90"] = 403
    assert (await paper.crawl()).exit_code == 3
    assert paper.records()["1"]["text"] == "First."
    paper.statuses.clear()
    assert (await paper.crawl()).exit_code == 0
    assert paper.records()["1"]["text"] == "Second."


@pytest.mark.parametrize(("is_final", "exit_code"), [(True, 0), (False, 3)])
async def test_a_teaser_leaves_work_only_if_a_retry_could_add_to_it(paper, is_final, exit_code):
    paper.publish(1, "The whole story.")
    await paper.crawl()
    for key in (1, 2):
        paper.publish(key, "The…", complete=False, is_final=is_final, stamp="2")
    assert (await paper.crawl()).exit_code == exit_code
    kept = {key: (record["text"], record["complete"]) for key, record in paper.records().items()}
    assert kept == {"1": ("The whole story.", True), "2": ("The…", False)}


async def test_pages_in_doubt_are_read_again_and_leave_no_false_version(paper):
    class Relearning(PaperAdapter):
        async def review(self):
            if paper.stories["1"]["text"] == "Right.":
                return Harvest()
            paper.publish(1, "Right.")
            return Harvest(redo=[url_key(f"{paper.url}/story/1")])

    paper.publish(1, "Wrong.")
    assert (await paper.crawl(Relearning())).counts["articles"]["new"] == 1
    assert paper.records()["1"]["text"] == "Right."
    assert "earlier version" not in paper.why("/story/1")


async def test_finding_nothing_is_a_failure(paper):
    assert (await paper.crawl()).exit_code == 1


@pytest.mark.parametrize(("gone", "exit_code"), [(1, 0), (4, 1)])
async def test_pages_that_are_gone_fail_a_run_only_when_they_are_most_of_it(paper, gone, exit_code):
    publish_many(paper, range(5))
    paper.statuses = {f"/story/{key}": 404 for key in range(gone)}
    summary = await paper.crawl()
    assert (summary.exit_code, len(summary.problems)) == (exit_code, gone)


async def test_sites_run_side_by_side_and_one_failure_spares_the_rest(paper):
    both_began = asyncio.Barrier(2)

    class Waiting(PaperAdapter):
        async def open(self, context):
            await super().open(context)
            await both_began.wait()

    paper.publish(1, pictures=[90])
    sources = paper.source("a", Waiting()), paper.source("b", Waiting()), paper.source("c", start=f"{paper.url}/none")
    summaries = await paper.crawl_all(*sources)
    outcomes = {site: (summary.exit_code, summary.counts["articles"]["new"]) for site, summary in summaries.items()}
    assert outcomes == {"a": (0, 1), "b": (0, 1), "c": (1, 0)}


async def test_of_two_runs_at_once_one_is_refused_and_nothing_is_done_twice(paper):
    publish_many(paper, range(6))
    ends = await asyncio.gather(paper.crawl(), paper.crawl(), return_exceptions=True)
    (refusal,) = [end for end in ends if isinstance(end, CrawlError)]
    assert "Another run" in str(refusal)
    assert paper.asked["story"] == len(paper.records()) == 6


async def test_a_full_disk_stops_the_run_and_the_next_one_finishes(paper, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    paper.publish(1, pictures=[90])
    with monkeypatch.context() as patch:
        patch.setattr(files, "_write_and_rename", fail)
        with pytest.raises(SetupError, match="No space left on device"):
            await paper.crawl()
    assert not paper.records()
    assert (await paper.crawl()).counts["pictures"]["new"] == 1


async def test_credentials_in_a_start_url_are_used_but_never_shown(paper):
    secret = "s3cr3t-t0ken-value"
    picture = f"{paper.url}/picture/90?token={secret}"
    lost = {"source_url": f"{paper.url}/lost.pdf?access_token=an0ther-s3cr3t"}
    paper.publish(1, images=[{"source_url": picture}], markdown=f"![]({picture})", attachments=[lost])
    await paper.crawl(start=paper.url.replace("//", "//reader:s3cr3t@") + f"/list/1?token={secret}")
    asked = [request.headers for request in paper.requests if request.path != "/robots.txt"]
    assert all("authorization" in headers and "s3cr3t@" not in headers.get("referer", "") for headers in asked)
    for words in ("status", "status --json", "status --problems", f"why {paper.url}/story/1", "export --format jsonl"):
        printed = await paper.command(*words.split())
        assert "127.0.0.1" in printed
        assert "s3cr3t" not in printed
    assert not (paper.folder / "crawl.sqlite").stat().st_mode & 0o077
