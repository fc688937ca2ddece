from crawler.settings import Settings
from crawler.store import integrity
from crawler.store.archive import open_archive
from tests.channels.pdf.making import ENGLISH, typed
from tests.stocked import jpeg


async def repair(paper):
    """The faults that were found."""
    async with open_archive(Settings(data=paper.folder)) as archive:
        damaged = [(file, fault) async for file, fault in integrity.check_files(archive) if fault]
        for file, _ in damaged:
            await archive.write(integrity.fetch_again, file.sha256)
    return sorted(fault for _, fault in damaged) + paper.read(integrity.check_rows)


async def test_a_repair_and_a_crawl_bring_back_pictures_documents_and_pictures_from_documents(paper):
    document = typed(ENGLISH)
    document[0].insert_image((30, 160, 210, 280), stream=jpeg(1, (300, 200)))
    paper.publish(1, pictures=[90], attachments=[{"source_url": paper.host("/a.pdf", document.tobytes())}])
    await paper.crawl()
    before = paper.records()["1"]
    (attachment,) = before["attachments"]
    (paper.folder / before["images"][0]["path"]).write_bytes(b"altered")
    for file in (attachment, *attachment["images"]):
        (paper.folder / file["path"]).unlink()
    assert await repair(paper) == ["has been altered", "is missing", "is missing"]
    assert (await paper.crawl()).exit_code == 0
    assert await repair(paper) == []
    assert paper.records()["1"]["attachments"] == before["attachments"]


async def test_a_lost_file_that_no_record_uses_is_reported_once(paper):
    paper.publish(1, pictures=[90])
    await paper.crawl()
    (paper.folder / paper.records()["1"]["images"][0]["path"]).unlink()
    paper.publish(1, stamp="2")
    await paper.crawl()
    assert [await repair(paper), await repair(paper)] == [["is missing"], []]
