"""Every format is read back by a reader that shares no code with its writer."""

import csv
import io
import json
from datetime import UTC, datetime
from hashlib import sha256

import openpyxl
import pyarrow.parquet
import pytest
import yaml
from markdown_it import MarkdownIt
from parsel import Selector
from PIL import Image as Bitmap

from crawler.errors import CrawlError, SetupError, UsageError
from crawler.model import Image
from crawler.settings import Settings
from crawler.store.export import formats, spreadsheets
from crawler.store.export.formats import export, format_named
from crawler.store.export.selection import Selection
from tests.cluster import running_s3
from tests.stocked import STORY, Stocked, jpeg

FORMULAS = ['=HYPERLINK("https://x.example")', "+1 for ferries", "-5 °C", "@home", " =1+1", "{=SUM(1)}"]
TITLES = [*FORMULAS, "<script>alert(1)</script> *b* [x](y) #", "<r><t>x</t></r>", "Tide 🌊 港口新闻", 'a "b", c', "007"]
TABLE = [["Port", "吨位"], ["=A1", "1,234"]]
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def archive(stocked):
    lead, inline = stocked.picture(jpeg(1), caption="The *quay*"), stocked.picture(jpeg(2, (300, 200)), alt="Boat")
    report = stocked.document("Report [1].pdf", ["# One <img src=x>", "Two"], tables=[TABLE, TABLE[:1]])
    rich = {
        "name": "rich",
        "title": "Rich",
        "text": "First line.\n\nSecond, line.",
        "markdown": f"First line.\n\n![Boat]({inline.source_url}) ![icon](https://cdn.example/icon.png)",
        "authors": ["A. Lee", "王芳"],
        "published_at": NOON,
        "extra": {"tags": ["a"]},
        "images": [lead, inline, Image(source_url="https://cdn.example/lost.jpg", status="gone")],
        "attachments": [report],
    }
    stocked.store(rich, *({"name": str(n), "title": title, "text": title} for n, title in enumerate(TITLES)))
    return stocked


def exported(archive, format, **selection):
    export(archive.settings, format, Selection(**selection), out := archive.settings.data / f"out.{format}")
    return out


def as_json(archive, **selection):
    return [json.loads(line) for line in exported(archive, "jsonl", **selection).read_bytes().splitlines()]


def csv_rows(archive):
    with exported(archive, "csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_json_lines_hold_everything(archive):
    rich, *rest = as_json(archive)
    assert [record["title"] for record in rest] == TITLES
    assert (rich["published_at"], rich["attachments"][0]["tables"][0]) == ("2026-03-01T12:00:00Z", TABLE)


def test_parquet_holds_what_json_lines_do(archive):
    rows = pyarrow.parquet.read_table(exported(archive, "parquet")).to_pylist()
    for row, record in zip(rows, as_json(archive), strict=True):
        times = {name: record[name] and datetime.fromisoformat(record[name]) for name in ("published_at", "crawled_at")}
        assert row | {"extra": json.loads(row["extra"])} == record | times


def test_csv_has_a_mark_for_excel_and_no_formulas(archive):
    rich, *rest = csv_rows(archive)
    assert exported(archive, "csv").read_bytes().startswith(b"\xef\xbb\xbftitle,")
    assert [row["title"] for row in rest] == [f"'{t}" if t in FORMULAS[:5] else t for t in TITLES]
    assert (rich["text"], rich["authors"]) == ("First line.\n\nSecond, line.", "A. Lee; 王芳")
    assert rich["attachment_text"].endswith("Two")


def test_xlsx_has_text_dates_and_a_sheet_for_each_table(archive):
    book = openpyxl.load_workbook(exported(archive, "xlsx"))
    _, rich, *rest = book["Articles"].rows
    assert [(row[0].value, row[0].data_type) for row in rest] == [(title, "s") for title in TITLES]
    assert rich[1].value == NOON.replace(tzinfo=None)
    assert book.sheetnames == ["Articles", "Tables", "Table 1", "Table 2"]
    assert [list(row) for row in book["Table 1"].values] == TABLE
    assert list(book["Tables"].values)[1][:5] == ("Table 1", 1, 2, "Report [1].pdf", "Rich")


def test_xlsx_drops_nothing_when_sheets_are_full(archive, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_ROWS", 10)
    monkeypatch.setattr(spreadsheets, "MAX_TABLE_SHEETS", 0)
    book = openpyxl.load_workbook(exported(archive, "xlsx"))
    assert [row[0] for name in ("Articles", "Articles (2)") for row in list(book[name].values)[1:]] == ["Rich", *TITLES]
    assert [row[:2] for row in book["Tables"].values][1:] == [("More tables", 1), ("More tables", 4)]
    assert book["More tables"]["A4"].value == "Port"


def test_long_cells_say_that_they_were_cut(stocked):
    stocked.store({"name": "a", "text": "=" + "🌊" * 20_000}, {"name": "b", "text": "x" * 32_767})
    sheet = openpyxl.load_workbook(exported(stocked, "xlsx"))["Articles"]
    for cut, whole in ([row["text"] for row in csv_rows(stocked)], [cell.value for cell in sheet["G"][1:]]):
        assert cut.endswith(f"🌊{spreadsheets.CUT_MARK}")
        assert len(cut.encode("utf-16-le")) // 2 <= 32_767 == len(whole)


def test_markdown_is_text_with_local_files(archive):
    pages = {}
    for path in exported(archive, "markdown").glob("paper/*.md"):
        _, front, body = path.read_text(encoding="utf-8").split("---\n", 2)
        pages[yaml.safe_load(front)["title"]] = page = Selector(MarkdownIt().render(body))
        assert not page.css("script")
    assert {title.strip(): page.css("h1").xpath("string()").get() for title, page in pages.items()} == {
        title.strip(): title.strip() for title in ("Rich", *TITLES)
    }
    files = [*pages["Rich"].css("img::attr(src)").getall(), pages["Rich"].css("h2 a::attr(href)").get()]
    assert [(path.parent / file).read_bytes() for file in files] == [jpeg(2, (300, 200)), jpeg(1), b"Report [1].pdf"]
    assert "# One <img src=x>" in pages["Rich"].css("p::text").getall()


def test_imagefolder_has_each_picture_once(archive):
    archive.store({"name": "again", "images": [archive.picture(jpeg(1))]})
    folder = exported(archive, "imagefolder")
    rows = [json.loads(line) for line in (folder / "metadata.jsonl").read_bytes().splitlines()]
    assert [(row["caption"], row["title"]) for row in rows] == [("The *quay*", "Rich"), ("", "Rich")]
    assert {folder / row["file_name"] for row in rows} == set(folder.glob("images/*"))
    for row in rows:
        data = (folder / row["file_name"]).read_bytes()
        assert (sha256(data).hexdigest(), Bitmap.open(io.BytesIO(data)).width) == (row["sha256"], row["width"])


def test_unique_pictures_are_the_best_copies_that_were_selected(stocked):
    for site, size in (("small", (600, 400)), ("large", (1200, 800))):
        stocked.store({"name": "a", "images": [stocked.picture(jpeg(1, size))]}, site=site)
    for sites, width in (((), 1200), (["small"], 600)):
        metadata = exported(stocked, "imagefolder", unique=True, sites=sites) / "metadata.jsonl"
        assert json.loads(metadata.read_bytes())["width"] == width


def test_filters(stocked):
    story = {"title": "Quay", "text": STORY}
    stocked.store({"name": "a", "published_at": NOON, "category": "Ports"} | story, {"name": "b"})
    stocked.store({"name": "c", "published_at": NOON.replace(day=2)} | story, {"name": "d"}, site="wire")
    stocked.store({"name": "e"})

    def names(**selection):
        return "".join(record["url"][-1] for record in as_json(stocked, **selection))

    assert (names(sites=["wire"]), names(sites=["wire", "paper"]), names(category="ports")) == ("cd", "abcde", "a")
    assert (names(run="1"), names(run="last")) == ("ab", "cde")
    assert (names(since="2026-03-02"), names(until="2026-03-01")) == ("c", "a")
    assert (names(unique=True), names(unique=True, sites=["wire"])) == ("abde", "cd")
    for mistake, words in (({"sites": ["wir"]}, "'wire'"), ({"category": "Port"}, "'Ports'"), ({"run": "9"}, "no run")):
        with pytest.raises(UsageError, match=words):
            names(**mistake)


def test_a_bare_date_is_selected_on_the_day_that_the_site_named(stocked):
    stocked.store({"name": "a", "published_at": "2026-03-01T16:00:00Z", "published_precision": "day"})
    assert len(as_json(stocked, since="2026-03-02", until="2026-03-02")) == 1
    assert not as_json(stocked, until="2026-03-01")


@pytest.mark.parametrize("format", formats.FORMATS)
def test_an_empty_selection_is_a_valid_export(stocked, format):
    stocked.store({"name": "a"})
    assert export(stocked.settings, format, Selection(since="2026"), stocked.settings.data / "out") == 0


def test_a_lost_file_leaves_the_earlier_export(archive):
    before = sorted(exported(archive, "markdown").rglob("*"))
    next(archive.settings.data.glob("files/*/*.jpg")).unlink()
    with pytest.raises(CrawlError, match="crawl doctor"):
        exported(archive, "markdown")
    assert sorted((archive.settings.data / "out.markdown").rglob("*")) == before


def test_pictures_come_from_s3(tmp_path):
    with running_s3() as bucket, (remote := Stocked(Settings(data=tmp_path, files=bucket))).database:
        remote.store({"name": "a", "images": [remote.picture(jpeg(1))]})
        for format in formats.FOLDER_FORMATS:
            assert [path.read_bytes() for path in exported(remote, format).rglob("*.jpg")] == [jpeg(1)]


def test_the_archive_is_never_the_target(stocked):
    with pytest.raises(UsageError, match="crawl itself needs"):
        export(stocked.settings, "csv", Selection(), stocked.settings.data / "crawl.sqlite")


def test_missing_pyarrow_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setattr(formats, "find_spec", lambda name: None)
    with pytest.raises(SetupError, match=r"crawl\[parquet\]"):
        export(None, "parquet", Selection(), tmp_path / "out")


def test_the_format_comes_from_its_name_or_the_ending(tmp_path):
    assert [format_named(None, None), format_named("CSV", None)] == ["jsonl", "csv"]
    assert [format_named(None, tmp_path / "a.XLSX"), format_named("csv", tmp_path / "a.txt")] == ["xlsx", "csv"]
    with pytest.raises(UsageError, match="did you mean 'xlsx'"):
        format_named(None, tmp_path / "a.xls")
