import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.channels.document import FileType, identify

PDF = b"%PDF-1.7\n%\xe2\xe3\n1 0 obj\n<<>>\nendobj\n"
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def zipped(*names, content=""):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, content)
    return buffer.getvalue()


def ole(*streams):
    return OLE + "".join(f"{stream}\0" for stream in streams).encode("utf-16-le")


@pytest.mark.parametrize(
    ("data", "filename", "extension"),
    [
        (PDF, "report.docx", "pdf"),
        (b"<html><b>Notice</b>\n" * 100 + PDF, None, "pdf"),
        (zipped("[Content_Types].xml", "word/document.xml"), "download.php", "docx"),
        (zipped("[Content_Types].xml", "xl/workbook.xml"), None, "xlsx"),
        (zipped("[Content_Types].xml", "ppt/presentation.xml"), None, "pptx"),
        (zipped("mimetype", content="application/vnd.oasis.opendocument.spreadsheet"), None, "ods"),
        (zipped("word/list.pdf", content=PDF), "bundle.pdf", "zip"),
        (zipped("a.txt")[:20], None, "zip"),
        (ole("WordDocument"), None, "doc"),
        (ole("WordDocument", "Workbook"), "Budget.XLS", "xls"),
        (ole("EncryptedPackage"), "locked.docx", "docx"),
        (b"\x89PNG\r\n\x1a\n", "scan.pdf", "png"),
        (b'<html xmlns:x="urn:schemas-microsoft-com:office:excel"><table>', "export.xls", "xls"),
        (b"\xef\xbb\xbfPorts in May\r\n\r\nport;ships\r\nNorth;4\r\nSouth;5\r\n", None, "csv"),
        ("港口\t船只\n北港\t4\n".encode("utf-16"), "export.xls", "tsv"),
        ("港口,船只\n北港,4\n".encode("gbk"), "港口.csv", "csv"),
        (b'{"rows": []}', "data.json", "json"),
        (b"\x00\x01\x02\x03", "model.dat", "bin"),
    ],
)
def test_the_bytes_decide(data, filename, extension):
    assert identify(data, filename).extension == extension


def test_the_mime_type_goes_with_the_extension():
    assert identify(PDF, None) == FileType("application/pdf", "pdf")


@pytest.mark.parametrize("filename", ["report.pdf", "table.csv", "sheet.xls", "feed.xml", None])
@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xef\xbb\xbf\n<!DOCTYPE html><title>Sign in</title>",
        b"<html><p>Every PDF starts with %PDF-1.7 or the like.</p>",
        b'{"error": "expired"}',
        b'<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>',
    ],
)
def test_pages_and_errors_are_not_files(data, filename):
    assert identify(data, filename) is None


def test_a_plain_message_is_not_the_promised_pdf():
    assert identify(b"Sorry, that file has expired.", "report.pdf") is None


@settings(derandomize=True)
@given(st.sampled_from([b"", b"PK\x03\x04", OLE, b"\xff\xfe", b"<"]), st.binary(), st.none() | st.text())
def test_any_input_gives_a_safe_extension_or_none(start, rest, filename):
    found = identify(start + rest, filename)
    assert found is None or found.extension.isalnum()
