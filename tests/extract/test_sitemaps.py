from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.errors import OverLimit
from crawler.extract import sitemaps
from crawler.extract.sitemaps import Location, read_sitemap
from crawler.model import Capture, Exchange, Request

SITE = "https://example.org"
URL = f"{SITE}/sitemap.xml"


def read(text):
    return read_sitemap(Capture(URL, text))


@pytest.mark.parametrize("namespace", ["", ' xmlns="https://www.google.com/schemas/sitemap/0.84"'])
def test_pages_but_not_their_pictures(namespace):
    sitemap = read(
        f'\ufeff <?xml version="1.0"?><!-- made today --><urlset{namespace}>'
        f"<url><image:image><image:loc>{SITE}/a.jpg</image:loc></image:image><loc>\n {SITE}/a \n</loc>"
        "<lastmod>2026-11-03</lastmod></url><!-- <url><loc>/old</loc></url> --><url><loc></loc></url>"
        f"<url><loc><![CDATA[{SITE}/b?x=1&y=2]]></loc></url><url><loc>/c?x=1&copy=2&amp;z=3</loc></url></urlset>junk"
    )
    expected = [
        Location(f"{SITE}/a", "2026-11-03"),
        Location(f"{SITE}/b?x=1&y=2"),
        Location(f"{SITE}/c?x=1&copy=2&z=3"),
    ]
    assert (sitemap.pages, sitemap.sitemaps) == (expected, [])


def test_an_index_leaves_out_itself_and_repeats():
    entries = "".join(f"<s:sitemap><s:loc>{url}</s:loc></s:sitemap>" for url in (URL, "/1.xml.gz", "/1.xml.gz"))
    sitemap = read(f"<s:sitemapindex>{entries}</s:sitemapindex>")
    assert (sitemap.pages, sitemap.sitemaps) == ([], [Location(f"{SITE}/1.xml.gz")])


def test_plain_text():
    text = f"\ufeff{SITE}/a\r\n\r\n{SITE}/b\r\n"
    decoded = Capture(URL, exchanges=[Exchange(Request(URL), text)])
    assert read(text).pages == read_sitemap(decoded).pages == [Location(f"{SITE}/a"), Location(f"{SITE}/b")]


def test_an_empty_sitemap_is_still_one():
    assert read("<urlset/>").pages == []


@pytest.mark.parametrize("text", ["", "<html><urlset>", "<rss/>", f"{SITE}/a is\na good\nsite"])
def test_what_is_not_a_sitemap(text):
    assert read(text) is None


def test_too_many_entries_are_refused(monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_ENTRIES", 2)
    with pytest.raises(OverLimit, match="more than 2 entries"):
        read("<urlset>" + "<url><loc>/a</loc></url>" * 3)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text("ab&=;%", max_size=8), max_size=5))
def test_addresses_come_back_as_written(queries):
    urls = [f"{SITE}/{n}?q{query}" for n, query in enumerate(queries)]
    sitemap = read("<urlset>" + "".join(f"<url><loc>{escape(url)}</loc></url>" for url in urls))
    assert [page.url for page in sitemap.pages] == urls
