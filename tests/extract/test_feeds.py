import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.feeds import Enclosure, read_feed
from crawler.model import Capture, Exchange, Request

URL = "https://example.org/news/feed"


def rss(item, prolog='<?xml version="1.0" encoding="gb2312"?>', **options):
    spaces = 'xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/"'
    text = f'{prolog}<rss version="2.0" {spaces}><channel><title>Post</title><item>{item}</item></channel></rss>'
    return read_feed(Capture(URL, text), **options).entries[0]


def json_feed(data):
    return read_feed(Capture(URL, exchanges=[Exchange(Request(URL), data)]))


def test_rss():
    entry = rss(
        "<title>港口 &amp; quay</title><link>/s/1</link>"
        "<dc:creator>Ada Quill</dc:creator><description>Short</description>"
        "<pubDate>Tue, 03 Nov 2026 10:00:00 +0800</pubDate><content:encoded><![CDATA[<p>A & B</p>]]></content:encoded>"
        '<enclosure url="a.pdf" type="application/pdf"/>'
    )
    assert (entry.url, entry.title, entry.authors) == ("https://example.org/s/1", "港口 & quay", ["Ada Quill"])
    assert (entry.summary, entry.content_html) == ("Short", "<p>A & B</p>")
    assert (entry.published.utc.isoformat(), entry.published.zone_assumed) == ("2026-11-03T02:00:00+00:00", False)
    assert entry.enclosures == [Enclosure("https://example.org/news/a.pdf", "application/pdf")]


def test_atom():
    text = """\ufeff\n<feed xmlns="http://www.w3.org/2005/Atom"><author><name>Ada Quill</name></author>
        <link rel="next" href="?page=2"/><entry><title type="text">1 &lt; 2</title><id>tag:example.org,1</id>
        <link rel="replies" href="/c"/><link href="/s/1"/><published>2026-11-03T10:00:00Z</published>
        <updated>2026-11-05T10:00:00Z</updated><content type="text">a &lt;b&gt;</content></entry></feed>"""
    feed = read_feed(Capture(URL, text))
    (entry,) = feed.entries
    assert feed.next_url == URL + "?page=2"
    assert (entry.url, entry.title, entry.authors) == ("https://example.org/s/1", "1 < 2", ["Ada Quill"])
    assert (entry.published.utc.day, entry.updated) == (3, "2026-11-05T10:00:00Z")
    assert entry.content_html == "<p>a &lt;b&gt;</p>"


def test_rss_1():
    text = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
        <channel/><item><link>https://example.org/s/1</link></item></rdf:RDF>"""
    assert [entry.url for entry in read_feed(Capture(URL, text)).entries] == ["https://example.org/s/1"]


def test_json_feed():
    item = {"id": 1, "url": "/s/1", "content_text": "a<b\n\nc", "date_published": "2026-11-03T10:00:00Z"}
    data = {"version": "https://jsonfeed.org/version/1.1", "authors": [{"name": "Ada Quill"}], "next_url": "2"}
    feed = json_feed(data | {"items": [item, None]})
    (entry,) = feed.entries
    assert (entry.url, entry.authors, entry.published.utc.hour) == ("https://example.org/s/1", ["Ada Quill"], 10)
    assert (entry.content_html, feed.next_url) == ("<p>a&lt;b</p><p>c</p>", "https://example.org/news/2")


def test_a_time_with_no_zone_takes_the_sites():
    published = rss("<pubDate>2026-11-03 10:00:00</pubDate>", zone="Asia/Shanghai").published
    assert (published.utc.hour, published.zone_assumed, published.raw) == (2, True, "2026-11-03 10:00:00")


def test_bare_ampersands_do_no_harm():
    entry = rss("<title>R&D</title><link>/s?a=1&copy=2</link>")
    assert (entry.title, entry.url) == ("R&D", "https://example.org/s?a=1&copy=2")


@pytest.mark.parametrize(
    ("guid", "url"),
    [
        ("<guid>https://example.org/s/1</guid>", "https://example.org/s/1"),
        ("<guid>https://example.org/?p=1</guid><link>/s/1</link>", "https://example.org/s/1"),
        ('<guid isPermaLink="false">https://example.org/?p=1</guid>', None),
        ("<guid>5f3a</guid>", None),
    ],
)
def test_a_guid_is_an_address_only_when_it_is_one(guid, url):
    assert rss(guid).url == url


def test_entities_that_the_feed_defines_are_not_expanded():
    assert "grown" not in rss("<title>A &big;</title>", '<!DOCTYPE rss [<!ENTITY big "grown">]>').title


@pytest.mark.parametrize("text", ["", "<!doctype html><html><rss>", "<urlset/>", "<feedback/>", "/etc/hostname"])
def test_what_is_not_a_feed(text):
    assert read_feed(Capture(URL, text)) is None
    assert json_feed({"version": text, "items": []}) is None


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    st.dictionaries(
        st.sampled_from(["id", "url", "title", "author", "authors", "date_published", "attachments", "content_text"]),
        st.none() | st.integers() | st.text(max_size=8) | st.lists(st.dictionaries(st.just("url"), st.integers())),
    )
)
def test_fields_of_any_type_leave_the_entry_readable(item):
    (entry,) = json_feed({"version": "https://jsonfeed.org/version/1", "items": [item]}).entries
    assert entry.url is None or entry.url.startswith("http")
