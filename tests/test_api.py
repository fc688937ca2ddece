import crawler


async def test_the_demo_is_crawled_inside_a_running_loop(tmp_path):
    records = list(crawler.crawl("demo", data=tmp_path, max_rate=0))
    documents = [file for record in records for file in record.attachments]
    assert len({record.id for record in records}) == len(records) == 9
    assert documents
    assert all(file.text and (tmp_path / file.path).is_file() for file in documents)
    assert [record async for record in crawler.acrawl("demo", data=tmp_path, only_new=True)] == []
