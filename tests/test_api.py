from contextlib import aclosing

import pytest

import crawler
from crawler import api


async def test_the_demo_is_crawled_inside_a_running_loop(tmp_path):
    records = list(crawler.crawl("demo", data=tmp_path, max_rate=0))
    documents = [file for record in records for file in record.attachments]
    assert len({record.id for record in records}) == len(records) == 9
    assert documents
    assert all(file.text and (tmp_path / file.path).is_file() for file in documents)
    assert [record async for record in crawler.acrawl("demo", data=tmp_path, only_new=True)] == []


async def test_leaving_the_loop_stops_the_crawl_and_the_next_call_resumes(paper, monkeypatch):
    monkeypatch.setattr(api, "for_urls", lambda _: [paper.source()])
    for key in range(8):
        paper.publish(key)
    async with aclosing(crawler.acrawl(paper.url, data=paper.folder, max_rate=0)) as records:
        assert (await anext(records)).title
    assert len([record async for record in crawler.acrawl(paper.url, data=paper.folder, max_rate=0)]) == 8


async def test_work_left_undone_is_raised_after_the_records(paper, monkeypatch):
    monkeypatch.setattr(api, "for_urls", lambda _: [paper.source()])
    paper.publish(1, pictures=[90])
    paper.statuses["/picture/90"] = 403
    records = crawler.acrawl(paper.url, data=paper.folder)
    assert not (await anext(records)).complete
    with pytest.raises(crawler.CrawlError) as raised:
        await anext(records)
    assert raised.value.exit_code == 3


def test_a_mistake_is_a_crawl_error(tmp_path):
    with pytest.raises(crawler.CrawlError, match="max_pages"):
        list(crawler.crawl("demo", data=tmp_path, max_page=1))
