import pytest

from crawler.engine import reprocess
from crawler.engine.run import Watch
from crawler.model import Image
from crawler.settings import Settings
from tests.paper import PaperAdapter


@pytest.fixture
def extract_again(paper, monkeypatch):
    async def run(change):
        class Mended(PaperAdapter):
            async def prepare(self, task):
                self.change = change

            def read(self, task, capture):
                harvest = super().read(task, capture)
                self.change(harvest.records[0])
                return harvest

        paper.publish(1, "First.", pictures=[90])
        await paper.crawl()
        paper.asked.clear()
        monkeypatch.setattr(reprocess, "adapter_named", lambda _: Mended())
        await reprocess.reprocess(Settings(data=paper.folder), ["paper"], watch := Watch())
        assert not paper.asked
        return watch.summaries[0]

    return run


async def test_a_mended_adapter_changes_records_with_no_network(paper, extract_again):
    summary = await extract_again(lambda record: setattr(record, "text", "Mended."))
    record = paper.records()["1"]
    assert (summary.exit_code, record["text"], record["images"][0]["width"]) == (0, "Mended.", 90)


@pytest.mark.parametrize(
    ("name", "value"), [("key", "another"), ("images", [Image(source_url="http://127.0.0.1/new.png")])]
)
async def test_a_record_that_cannot_be_made_again_is_left_to_the_next_crawl(paper, extract_again, name, value):
    summary = await extract_again(lambda record: setattr(record, name, value))
    assert (summary.exit_code, summary.counts["articles"]["new"]) == (3, 0)
    assert paper.records()["1"]["complete"]
    await paper.crawl()
    assert paper.asked["story"] == 1
