import pytest

from crawler.extract.landing import document_behind, picture_behind
from crawler.extract.page import Page
from crawler.extract.pictures import picture_of
from crawler.model import Response

SITE = "https://example.org"


def answer(path, html):
    return Response(SITE + path, 200, {"content-type": "text/html"}, html.encode())


@pytest.mark.parametrize(
    ("path", "html", "expected"),
    [
        (
            "/get/7",
            '<iframe src="/a.pdf"></iframe><a href="/a.pdf">Save</a><footer><a href="/b.pdf">Terms</a>',
            "/a.pdf",
        ),
        ("/get/7", '<meta http-equiv="refresh" content="3; URL=/a.pdf">', "/a.pdf"),
        ("/get/7", '<a href="/a.pdf">One</a> <a href="/b.pdf">Two</a>', None),
        (
            "/wiki/File:A.pdf",
            '<a href="/w?title=File:A.pdf&action=edit">Edit</a><a href="/old/1!A.pdf">Old</a><a href="/up/A.pdf">A</a>',
            "/up/A.pdf",
        ),
        ("/blob/a.pdf", '<a href="/raw/a.pdf">Raw</a><a href="/blob/b.pdf">b</a>', "/raw/a.pdf"),
        ("/a.pdf", '<a href="/b.pdf">Something else</a>', None),
    ],
)
def test_a_document_is_taken_only_when_the_page_plainly_offers_one(path, html, expected):
    assert document_behind(answer(path, html), SITE + path) == (expected and SITE + expected)


@pytest.mark.parametrize(
    ("thumbnail", "html", "expected"),
    [
        ("/t/220px-Pier.jpg", '<a href="/t/640px-Pier.jpg">640</a><a href="/up/Pier.jpg">Original</a>', "/up/Pier.jpg"),
        ("/pier-150x150.jpg", '<img src="/logo.png"><img src="/pier-1024x768.jpg">', "/pier-1024x768.jpg"),
        ("/pier.jpg", '<img src="/pier-300x200.jpg">', None),
        ("/pier-150x150.jpg", '<img src="/quay.jpg">', None),
    ],
)
def test_only_a_larger_copy_of_the_same_picture_is_taken(thumbnail, html, expected):
    assert picture_behind(answer("/page", html), SITE + thumbnail) == (expected and SITE + expected)


@pytest.mark.parametrize(
    ("link", "is_own"),
    [("/?attachment_id=4", True), ("/wiki/Datei:Pier.jpg", True), ("/story/2", False), ("/attachment/p.jpg", False)],
)
def test_a_thumbnail_knows_its_own_page(link, is_own):
    img = Page(f'<a href="{link}"><img src="/t.jpg"></a>', SITE).tree.find(".//img")
    assert picture_of(img, SITE).own_page == (SITE + link if is_own else None)
