from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.fetch.headers import download_name, retry_after, shown
from crawler.model import Request, Response


def name_in(disposition):
    return download_name(Response("", 200, {"content-disposition": disposition}, b""))


@pytest.mark.parametrize(
    ("disposition", "name"),
    [
        ("attachment; filename=\"x.pdf\"; filename*=UTF-8''%E5%B9%B4%E6%8A%A5.pdf", "年报.pdf"),
        ("attachment; filename*=iso-8859-1'fr'r%E9sum%E9.pdf", "résumé.pdf"),
        ("attachment;FileName=%E5%B9%B4%E6%8A%A5.pdf;size=3", "年报.pdf"),
        ('inline; filename="a; \\"b\\" 100%.pdf"', 'a; "b" 100%.pdf'),
        ("attachment; filename=Annual report.pdf", "Annual report.pdf"),
        ('attachment; filename="../../x\\y.pdf"', "y.pdf"),
        ("attachment", None),
    ],
)
def test_download_names(disposition, name):
    assert name_in(disposition) == name


@pytest.mark.parametrize(
    ("name", "charset"), [("年报.pdf", "utf-8"), ("年报.pdf", "gb2312"), ("résumé.pdf", "latin-1")]
)
async def test_a_name_sent_as_raw_bytes(http, start_raw, name, charset):
    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(f"HTTP/1.0 200 OK\r\nContent-Disposition: attachment; filename={name}\r\n\r\nx".encode(charset))

    assert download_name(await http.send(Request(f"http://{await start_raw(answer)}/"))) == name


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(categories=["L", "N"]), min_size=1), st.text())
def test_any_name_survives_and_none_is_a_path(name, junk):
    assert name_in(f"attachment; filename*=UTF-8''{quote(name)}") == name
    assert not set(name_in(f"attachment; filename={junk}") or "") & set("/\\\n\0")


def test_retry_after():
    dated = {"retry-after": "Wed, 21 Oct 2015 07:28:30 GMT", "date": "Wed, 21 Oct 2015 07:28:00 GMT"}
    assert retry_after(dated) == 30
    assert [retry_after({"retry-after": value}) for value in ("2", "0.5", "-1", "nan", "")] == [
        2,
        0.5,
        None,
        None,
        None,
    ]


def test_messages_hide_secrets():
    url = "https://ann:pw@example.org/a@b?page=2&access_token=t&X-Amz-Signature=s&author=ann"
    assert shown(url) == "https://example.org/a@b?page=2&access_token=…&X-Amz-Signature=…&author=ann"
