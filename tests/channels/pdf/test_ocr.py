import re
import subprocess
from difflib import SequenceMatcher
from pathlib import Path

import pymupdf
import pytesseract
import pytest
from PIL import Image

from crawler.channels.pdf import read_pdf, reader, scan
from crawler.channels.pdf.languages import latin_language
from crawler.channels.pdf.quality import looks_scrambled
from tests.channels.pdf.making import CHINESE, ENGLISH, add_scan, encoded, flat, scanned, typed


def likeness(wanted, got):
    return SequenceMatcher(None, "".join(wanted.split()), "".join(got.split()), autojunk=False).ratio()


@pytest.fixture
def only_languages(tmp_path, monkeypatch):
    listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    folder = Path(re.search('"(.+)"', listing)[1])

    def install(*languages):
        for language in languages:
            (tmp_path / f"{language}.traineddata").symlink_to(folder / f"{language}.traineddata")
        monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))

    return install


@pytest.mark.parametrize("turn", [0, -7, 93, 180, 268])
def test_english_is_read_at_any_angle(turn):
    content = read_pdf(scanned(ENGLISH, turn))
    assert (content.status, content.images) == ("stored", [])
    assert likeness(ENGLISH, content.text) > 0.98


@pytest.mark.parametrize("turn", [2, 90])
def test_chinese_is_recognised_and_has_no_spaces(turn):
    text = read_pdf(scanned(CHINESE, turn)).text
    assert likeness(CHINESE, text) > 0.95
    assert not re.search("[\u4e00-\u9fff] [\u4e00-\u9fff]", text)


def test_chinese_lines_on_an_english_page_are_read():
    assert "冬季到来之前" in read_pdf(scanned(f"{ENGLISH} {ENGLISH}<br>{CHINESE}")).text


def test_bullets_are_not_read_as_letters():
    text = read_pdf(scanned("• Dredge the channel<br>• Repair the northern quay<br>• Ask for estimates")).text
    assert [line[:2] for line in text.splitlines() if line] == ["• "] * 3


def test_each_page_of_a_mixed_file_is_judged_alone():
    document = typed("A typed covering letter.")
    add_scan(document, ENGLISH).insert_text((30, 280), "Received 4 May by the records office")
    first = read_pdf(document.tobytes(), ocr=False)
    assert first.needs_ocr
    assert "covering letter" in first.text and "dredging" not in first.text
    second = read_pdf(document.tobytes())
    assert not second.needs_ocr
    assert "dredging" in second.text[second.page_starts[1] :]
    assert second.text.count("records office") == 1


def test_a_scan_with_a_text_layer_is_not_read_again():
    page = add_scan(pymupdf.open(), ENGLISH * 2)
    page.insert_textbox(page.rect, ENGLISH * 2, render_mode=3)
    assert not read_pdf(page.parent.tobytes(), ocr=False).needs_ocr


@pytest.mark.parametrize("first_code", [0x23, 0x24, 0xE000], ids=["shifted by 3", "shifted by 4", "private use"])
def test_a_wrong_font_map_is_read_by_eye(first_code):
    document = pymupdf.open()
    page = document.new_page(width=420, height=200)
    page.insert_textbox((30, 30, 390, 190), ENGLISH)
    mapping = document.get_new_xref()
    document.update_object(mapping, "<<>>")
    ranges = (
        f"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <21> <7e> <{first_code + 1:04x}> endbfrange"
    )
    document.update_stream(mapping, f"begincmap {ranges} endcmap".encode())
    document.xref_set_key(page.get_fonts()[0][0], "ToUnicode", f"{mapping} 0 R")
    unread = read_pdf(document.tobytes(), ocr=False)
    assert (unread.needs_ocr, unread.text) == (True, "")
    assert likeness(ENGLISH, read_pdf(document.tobytes()).text) > 0.98


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        CHINESE,
        "Rada miasta zebrała się we wtorek, aby omówić przebudowę północnego mostu. Wszyscy członkowie zgodzili się, "
        "że prace trzeba zacząć przed zimą, oraz poprosili o trzy kosztorysy.",
        "Contents " + "Chapter . . . . . . . . . . . . . . . . 12\n" * 20,
    ],
)
def test_real_text_is_not_taken_for_scrambled(text):
    assert not looks_scrambled(text)


def test_text_drawn_as_outlines_is_read():
    drawing = pymupdf.open("svg", typed(ENGLISH)[0].get_svg_image(text_as_path=True).encode())
    assert likeness(ENGLISH, read_pdf(drawing.convert_to_pdf()).text) > 0.98


def test_a_poster_is_drawn_within_the_pixel_budget(monkeypatch):
    monkeypatch.setattr(scan, "MAX_PIXELS", 2_000_000)
    poster = scanned(ENGLISH, dpi=6)
    picture = scan.render(pymupdf.open(stream=poster)[0])
    assert picture.width * picture.height < 2_010_000
    assert likeness(ENGLISH, read_pdf(poster).text) > 0.98


def test_a_photograph_gives_a_picture_and_no_text():
    page = pymupdf.open().new_page(width=300, height=300)
    page.insert_image(page.rect, stream=encoded(Image.effect_mandelbrot((600, 600), (-2, -1.5, 1, 1.5), 60)))
    content = read_pdf(page.parent.tobytes())
    assert (content.status, content.text, len(content.images)) == ("stored", "", 1)


@pytest.mark.parametrize("languages", [("eng", "osd"), ("eng",)])
def test_missing_chinese_is_named(only_languages, languages):
    only_languages(*languages)
    content = read_pdf(scanned(CHINESE * 3))
    assert (content.status, content.text) == ("partial", "")
    assert "chi_sim" in content.problem


def test_another_script_is_named_and_not_read_as_nonsense(only_languages):
    only_languages("eng", "osd")
    content = read_pdf(scanned("Городской совет собрался во вторник, чтобы обсудить ремонт северного моста. " * 3))
    assert (content.text, content.problem) == ("", "Page 1: the OCR language rus is not installed.")


def test_missing_accents_are_named_and_the_text_kept(only_languages):
    only_languages("eng")
    content = read_pdf(scanned("Der Stadtrat hat die Arbeiten an dem Hafen beraten, und das Geld ist nicht da."))
    assert "Stadtrat" in content.text
    assert "deu" in content.problem


def test_a_few_foreign_words_leave_a_page_english():
    assert latin_language(f"{ENGLISH} Signed in Los Angeles by Anna van der Berg.") == "eng"


def test_missing_tesseract_is_named(monkeypatch):
    monkeypatch.setattr(pytesseract.pytesseract, "tesseract_cmd", "no-such-program")
    content = read_pdf(scanned(ENGLISH))
    assert (content.problem, content.needs_ocr) == ("Page 1: Tesseract is not installed.", True)


def test_pages_past_the_ocr_limit_are_named(monkeypatch):
    monkeypatch.setattr(reader, "MAX_OCR_PAGES", 1)
    document = pymupdf.open()
    for _ in range(3):
        add_scan(document, "Approved by the board")
    content = read_pdf(document.tobytes())
    assert flat(content.text) == "Approved by the board"
    assert content.problem.startswith("Pages 2-3: past the limit")
