import pytest

from crawler.extract.article import join_pages, next_page
from crawler.extract.page import Page
from crawler.model import Image, Record

SITE = "https://example.org"


def follow(here, link, label):
    found = next_page(Page(f'<p>Text.</p><a href="{link}">{label}</a>', SITE + here))
    return found and found.removeprefix(SITE)


@pytest.mark.parametrize(
    ("here", "link", "label"),
    [
        ("/news/wall", "/news/wall?page=2", "Next"),
        ("/read?id=7&page=2", "/read?page=3&id=7", "3"),
        ("/news/wall/", "/news/wall/2/", "2"),
        ("/news/the-harbour-wall/2/", "/news/the-harbour-wall/3/", "3"),
        ("/n/t20240508_1234.html", "/n/t20240508_1234_1.html", "下一页"),
        ("/n/1234_2.html", "/n/1234_3.html", "下一页"),
        ("/politik/mauer", "/politik/mauer/seite-2", "Nächste Seite"),
    ],
)
def test_the_same_articles_next_page(here, link, label):
    assert follow(here, link, label) == link


@pytest.mark.parametrize(
    ("here", "link", "label"),
    [
        ("/news/7", "/news/8", "Next"),
        ("/news/7", "/news/8", "Next page"),
        ("/news/1234.html", "/news/1235.html", "下一页"),
        ("/2024/05/06/1", "/2024/05/06/2", "Next"),
        ("/news/weekly-market-report-1", "/news/weekly-market-report-2", "Next"),
        ("/news/wall", "/news/wall-2", "Next"),
        ("/?p=7", "/?p=8", "Next"),
        ("/news/wall", "/news/pier?page=2", "Next page"),
        ("/news/wall", "/news/wall?page=2#comments", "2"),
        ("/news/wall", "/news/wall/comment-page-2", "Next"),
        ("/news/wall?page=3", "/news/wall?page=2", "2"),
    ],
)
def test_never_another_article(here, link, label):
    assert follow(here, link, label) is None


def test_joining_keeps_order_and_drops_what_each_page_repeats():
    def part(n, text, *pictures):
        images = [Image(source_url=picture) for picture in pictures]
        return Record(url=f"{SITE}/a?page={n}", title=f"Wall ({n})", text=text, markdown=text, images=images)

    joined = join_pages(
        [part(1, "Summary\n\nOne\n\nAgain", "lead", "a"), part(2, "Summary\n\nTwo\n\nAgain", "lead", "b")]
    )
    assert joined.text == joined.markdown == "Summary\n\nOne\n\nAgain\n\nTwo\n\nAgain"
    assert [image.source_url for image in joined.images] == ["lead", "a", "b"]
    assert (joined.title, joined.aliases) == ("Wall (1)", [f"{SITE}/a?page=2"])
