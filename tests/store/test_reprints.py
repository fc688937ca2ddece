"""Aliases, reprints and a person's corrections, as a crawl stores them."""

import json

import pytest

from tests.stocked import STORY, jpeg

REPRINT = STORY + " This story first appeared in our Monday edition."


def links(paper):
    records = paper.records()
    names = {record["id"]: name for name, record in records.items()}
    return {name: names[record["duplicate_of"]] for name, record in records.items() if record["duplicate_of"]}


async def test_the_same_article_at_two_addresses_is_one_record(paper):
    for key in "ab":
        paper.publish(key, STORY, "Quay", pictures=[90])
    await paper.crawl()
    (record,) = paper.records().values()
    assert {record["url"], *record["aliases"]} == {f"{paper.url}/story/{key}" for key in "ab"}
    assert "Kept as one record with" in paper.why(record["aliases"][0])


@pytest.mark.parametrize("runs", [["first", "again"], ["again", "first"], ["first again"], ["later", "again", "first"]])
async def test_reprints_point_to_the_earliest_copy_in_whatever_order_they_are_met(paper, runs):
    texts = {"first": STORY, "again": REPRINT, "later": REPRINT + " It is shown here once more."}
    for keys in runs:
        for key in keys.split():
            paper.publish(key, texts[key], "Quay", published_at=f"2020-05-0{list(texts).index(key) + 1}T10:00:00Z")
        await paper.crawl()
    assert links(paper) == dict.fromkeys(paper.stories.keys() - {"first"}, "first")
    assert f"A near-duplicate of {paper.url}/story/first" in paper.why("/story/again")


async def test_notices_whose_different_files_failed_stay_apart(paper):
    for key in "ab":
        paper.publish(key, STORY, "Notice", attachments=[{"source_url": f"{paper.url}/{key}.pdf"}])
    await paper.crawl()
    assert (len(paper.records()), links(paper)) == (2, {})


async def test_a_split_outlasts_edits_and_a_join_undoes_it(paper):
    urls = [f"{paper.url}/story/{key}" for key in "ab"]
    for key, text in zip("ab", (STORY, REPRINT), strict=True):
        paper.publish(key, text, "Quay")
        await paper.crawl()
    await paper.command("duplicates", "--split", *urls)
    for key in "ab":
        paper.publish(key, paper.stories[key]["text"] + " Updated.", "Quay", stamp="2")
    await paper.crawl()
    assert links(paper) == {}
    assert json.loads(await paper.command("duplicates", "--json", "--join", *urls))["articles"] == [urls]


async def test_picture_groups_show_their_sources_and_can_be_split(paper):
    urls = [paper.host(f"/{width}.jpg", jpeg(1, (width, width * 2 // 3))) for width in (600, 300)]
    for key, url in enumerate(urls):
        paper.publish(key, images=[{"source_url": url, "alt": f"Pier {key}"}])
    await paper.crawl()
    printed = await paper.command("duplicates")
    assert all(f"from {url} (alt text: Pier {key})" in printed for key, url in enumerate(urls))
    assert json.loads(await paper.command("duplicates", "--json", "--split", *urls))["groups"] == []
