import pytest

from crawler.errors import OverLimit
from crawler.extract.page import Page, decode_html


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ('<meta charset="gb2312"><p>朱镕基𠮷'.encode("gb18030"), "text/html"),
        ('<meta charset="utf-8"><p>朱镕基𠮷'.encode("gb18030"), "text/html; charset=GBK"),
        ('<meta charset="gbk"><p>朱镕基𠮷'.encode("utf-8-sig"), "text/html; charset=latin-1"),
        ("<p>朱镕基𠮷".encode("utf-16"), ""),
    ],
)
def test_bytes_are_decoded_as_a_browser_would(body, content_type):
    assert decode_html(body, content_type).endswith("<p>朱镕基𠮷")


@pytest.mark.parametrize(
    "html",
    [
        '<?xml version="1.0" encoding="gb2312"?><html><body><p>正文</p></body></html>',
        '<meta charset="gb2312"><p>正文</p>',
        "\ufeff<p>正文</p>",
        "<html><body></body></html><p>正文</p>",
        "<div>" * 600 + "<p>正文</p>",
    ],
    ids=["declaration", "stale charset", "bom", "after the end", "deep"],
)
def test_awkward_documents_keep_their_text(html):
    assert Page(html, "https://example.org/").tree.findtext("body//p") == "正文"


def test_an_empty_document_has_a_tree():
    assert Page("", "https://example.org/").tree.text_content() == ""


def test_a_relative_base_is_resolved_against_the_document():
    assert Page('<base href="../files/">', "https://example.org/a/b/c").base_url == "https://example.org/a/files/"


def test_nesting_that_would_lose_text_is_refused():
    with pytest.raises(OverLimit, match="deep"):
        Page("<font>" * 3000 + "Text", "https://example.org/")


def test_an_article_is_in_the_body_though_the_tag_is_left_out():
    tree = Page("<html><title>Tides</title><article><p>High water at noon.</p></article>", "https://example.org/").tree
    assert tree.xpath("string(body/article)") == "High water at noon."
