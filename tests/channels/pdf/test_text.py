import pymupdf
import pytest

from crawler.channels.pdf import read_pdf
from crawler.channels.pdf.text import mend
from tests.channels.pdf.making import CHINESE, ENGLISH, flat, typed

BOXES = {
    "Title": (50, 40, 550, 70),
    "Alpha": (50, 100, 280, 220),
    "Beta": (50, 240, 280, 360),
    "Gamma": (320, 100, 550, 220),
    "Delta": (320, 240, 550, 360),
}


@pytest.mark.parametrize(
    "stored", ["Title Alpha Beta Gamma Delta", "Delta Gamma Beta Alpha Title", "Gamma Delta Title Alpha Beta"]
)
def test_columns_are_read_in_order_however_they_were_stored(stored):
    page = pymupdf.open().new_page()
    for name in stored.split():
        page.insert_textbox(BOXES[name], f"{name} {ENGLISH[: 90 if name == 'Title' else None]}")
    words = read_pdf(page.parent.tobytes()).text.split()
    assert [word for word in words if word in BOXES] == list(BOXES)


def test_italics_written_after_their_line_go_back_into_it():
    page = pymupdf.open().new_page()
    hole = 50 + pymupdf.get_text_length("We counted ", "helv", 11)
    page.insert_text((50, 100), "We counted ")
    page.insert_text((hole + pymupdf.get_text_length("Larus marinus", "heit", 11), 100), " on the quay.")
    page.insert_text((hole, 100), "Larus marinus", fontname="heit")
    assert flat(read_pdf(page.parent.tobytes()).text) == "We counted Larus marinus on the quay."


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("the dredg-\ning began", "the dredging began"),
        ("soft hy\xad\nphen", "soft hyphen"),
        ("a well-\nknown, well-known fact", "a well-known, well-known fact"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
        ("pages 10-\n12", "pages 10-\n12"),
        ("no\x00thing \x1b[31mhidden", "nothing [31mhidden"),
    ],
)
def test_broken_words_are_mended(broken, whole):
    assert mend([broken]) == [whole]


def test_wrapped_chinese_lines_are_joined():
    assert read_pdf(typed(CHINESE).tobytes()).text == CHINESE
