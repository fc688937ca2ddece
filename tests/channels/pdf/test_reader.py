import subprocess
import sys

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from crawler.channels.pdf import read_pdf, reader
from tests.channels.pdf.making import ENGLISH, encoded, flat, typed


def plain(*pages):
    document = pymupdf.open()
    for text in pages:
        document.new_page().insert_textbox((60, 60, 500, 700), text)
    return document


def test_page_starts_point_into_the_text():
    content = read_pdf(plain("First page.", "", "Third page.").tobytes())
    assert (content.status, content.problem, content.pages, content.needs_ocr) == ("stored", None, 3, False)
    assert content.text[content.page_starts[0] :].startswith("First page.")
    assert content.text[content.page_starts[2] :] == "Third page."


def test_prose_loads_no_heavy_library_and_damage_prints_nothing(tmp_path):
    document = plain(ENGLISH * 4, ENGLISH)
    document.xref_set_key(document[0].xref, "Annots", "[999 0 R]")
    document.save(tmp_path / "prose.pdf")
    script = """
import sys
from crawler.channels.pdf import read_pdf
assert "pymupdf" not in sys.modules
assert read_pdf(open(sys.argv[1], "rb").read()).pages == 2
read_pdf(b"%PDF-1.4 1 0 obj << broken")
assert not {"numpy", "onnxruntime", "pytesseract"} & set(sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script, tmp_path / "prose.pdf"], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")


def test_a_password_locks_the_text_but_permissions_do_not():
    options = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "owner_pw": "owner"}
    locked = read_pdf(plain(ENGLISH).tobytes(**options, user_pw="user"))
    assert (locked.status, locked.text) == ("encrypted", "")
    restricted = read_pdf(plain(ENGLISH).tobytes(**options, permissions=0))
    assert (restricted.status, flat(restricted.text)) == ("stored", ENGLISH)


@pytest.mark.parametrize(
    "data", [b"", b"<html>Sign in</html>", b"%PDF-1.7\n1 0 obj\n<<>>\nendobj\n", encoded(Image.new("RGB", (40, 40)))]
)
def test_what_is_not_a_pdf_is_damaged(data):
    content = read_pdf(data)
    assert (content.status, content.text) == ("damaged", "")
    assert content.problem


def test_junk_ahead_of_the_header_is_skipped():
    content = read_pdf(b"<b>Warning</b>: headers already sent<br>\n" * 60 + plain(ENGLISH).tobytes())
    assert (content.status, flat(content.text)) == ("stored", ENGLISH)


def test_a_file_cut_short_keeps_its_text_and_says_so():
    data = plain("Opening words.", ENGLISH).tobytes()
    content = read_pdf(data[: data.rindex(b"stream\n", 0, data.rindex(b"endstream"))])
    assert (content.status, content.repaired) == ("damaged", True)
    assert "Opening words." in content.text


def test_a_page_whose_content_is_corrupt_is_named():
    document = plain("Opening words.", ENGLISH)
    stream = document[1].get_contents()[0]
    document.update_stream(stream, b"not deflated at all", compress=False)
    document.xref_set_key(stream, "Filter", "/FlateDecode")
    content = read_pdf(document.tobytes())
    assert (content.status, content.problem) == ("partial", "Page 2: damaged content.")
    assert content.text.strip() == "Opening words."


def test_an_xfa_placeholder_is_not_text():
    document = plain("Please wait... upgrade to the latest version of Adobe Reader.")
    assert read_pdf(document.tobytes()).status == "stored"
    document.xref_set_key(document.pdf_catalog(), "AcroForm", "<</Fields [] /XFA []>>")
    content = read_pdf(document.tobytes())
    assert (content.status, content.text) == ("unsupported", "")


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAGES", 2)
    content = read_pdf(plain("a", "b", "c").tobytes())
    assert (content.status, content.pages, content.text) == ("over_limit", 3, "")


SOUND = plain(ENGLISH, ENGLISH).tobytes(no_new_id=True)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.integers(0, len(SOUND)), st.integers(0, 200), st.binary(max_size=20))
def test_no_corruption_raises(start, length, junk):
    content = read_pdf(SOUND[:start] + junk + SOUND[start + length :], ocr=False)
    assert (content.status == "stored") == (content.problem is None)
    content.model_dump_json()


def test_ligatures_become_letters():
    assert read_pdf(typed("The oﬃce ﬁled it.").tobytes()).text == "The office filed it."
