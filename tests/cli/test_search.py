import json
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from crawler.cli import app
from crawler.errors import CrawlError, UsageError
from crawler.settings import Settings
from tests.stocked import Stocked


@pytest.fixture
def crawl(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stocked = Stocked(Settings())
    dated = {"published_at": datetime(2026, 3, 1, 16, tzinfo=UTC), "published_precision": "day"}  # midnight in China
    with stocked.database:
        stocked.store(
            {"name": "a", "title": "North \x1b[2J <b>quay", "attachments": [stocked.document("M.pdf", ["", "tide"])]},
            {"name": "b", "text": "A high tide."} | dated,
            problems=[{"url": "https://paper.example/lost", "outcome": "gone", "detail": "<b>Gone</b>"}],
        )
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_json_is_one_object_a_line(crawl):
    hits = map(json.loads, crawl("search", "tide", "--json").stdout.splitlines())
    assert {hit["url"]: hit["page"] for hit in hits} == {"https://paper.example/a": 2, "https://paper.example/b": None}


def test_plain_output_has_the_page_the_site_s_own_date_and_no_control_codes(crawl):
    shown = crawl("search", "tide").stdout
    assert ("M.pdf, page 2: tide" in shown, "2026-03-02" in shown, "\x1b" in shown) == (True, True, False)


def test_a_bare_date_is_filtered_as_it_is_shown(crawl):
    assert "paper.example/b" in crawl("search", "tide", "--since", "2026-03-02", "--until", "2026-03-02").stdout


def test_it_says_when_it_shows_only_some_or_none(crawl):
    assert "best 1 of 2" in crawl("search", "tide", "--json", "--limit", "1").stderr
    nothing = crawl("search", "kraken", "--json")
    assert (nothing.exit_code, nothing.stdout, nothing.stderr) == (0, "", "Nothing matches.\n")


def test_a_word_may_begin_with_a_hyphen_but_a_misspelt_option_is_refused(crawl):
    assert "paper.example/a" in crawl("search", "-north").stdout
    assert "Usage" in crawl("search", "-h").stdout
    with pytest.raises(UsageError, match="--jsno"):
        crawl("search", "tide", "--jsno")


@pytest.mark.parametrize("command", [["search", "tide"], ["serve"], ["report"]])
def test_a_missing_archive_is_named(crawl, command):
    with pytest.raises(CrawlError, match="no archive in elsewhere"):
        crawl(*command, "--data", "elsewhere")


def test_the_report_is_one_file_that_loads_nothing(crawl, tmp_path):
    crawl("report")
    (file,) = tmp_path.glob("report-*.html")
    html = file.read_text(encoding="utf-8")
    assert all(part in html for part in ("Field coverage", "paper.example/lost", "&lt;b&gt;Gone", "<style>", "<svg"))
    assert not any(part in html for part in ("src=", "<link", "<script", 'href="/', 'href="?'))
