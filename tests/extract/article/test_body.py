import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.article import extract_article, read_article
from crawler.extract.page import Page

CHATTER = "<p>We and our partners keep small files on your device, and people have plenty to say about that.</p>" * 6
CARDS = "".join(
    f"<div><h3><a href=/news/{n}>Another story from the town</a></h3><p>{'Its summary runs on. ' * 6}</p></div>"
    for n in range(4)
)

LAYOUTS = {
    "plain": "<h1>Wall</h1>{body}",
    "flat": "<main><h1>Wall</h1><div>By Ada Byron · 6 May 2024</div>{0}{1}{2}{3}{4}{5}<button>Save</button></main>",
    "no headline": "{body}",
    "split by adverts": "<h1>Wall</h1><div><div class=t>{0}</div></div><div>Advertisement</div>"
    "<div><div class=t>{1}{2}{3}{4}</div></div><div><div class=t>{5}</div></div>",
    "in an aside": "<h1>Wall</h1><aside>{body}</aside>",
    "in a form": "<form><h1>Wall</h1>{body}</form>",
    "misnamed wrapper": "<div><h1>Wall</h1></div><div class=sidebar-layout><div class=share-area>{body}</div></div>",
    "editor's class": "<h1>Wall</h1><div class='TRS_Editor tag-social has-comments'>{0}{1}{2}{3}{4}{5}</div>",
    "hashed names": "<h1>Wall</h1><div>{0}{1}{2}{3}<div class=kAdXyz>{4}</div><div class=css-1ad3x>{5}</div></div>",
    "comments": "<article><h1>Wall</h1>{body}<div id=comments>" + CHATTER * 4 + "</div></article>",
    "cards": "<main><h1>Wall</h1>{body}<div>" + CARDS + "</div></main>",
    "pointers": "<h1>Wall</h1><div>{0}<p>Read more: <a href=/news/2>Pier</a></p>{1}{2}"
    "<ul><li><a href=/news/3>Pier</a></ul>"
    "{3}{4}{5}<p><a href=/mail>Sign up</a> for our newsletter.</p><h3>Related</h3><div>Pier opens</div></div>",
    "collapsed": "<h1>Wall</h1><div>{0}{1}<div data-crawl-hidden>{2}{3}{4}{5}</div><button>Show all</button></div>",
    "folded": "<h1>Wall</h1><div>{0}{1}{2}{3}{4}<div class=read-more>{5}</div></div>",
    "hidden dialog": "<h1>Wall</h1><div>{0}{1}{2}{3}{4}{5}<div data-crawl-hidden>"
    + CHATTER
    + "<button>OK</button></div></div>",
    "streamed": "<h1>Wall</h1><div hidden id='S:1'>{body}</div>",
    "clickable": "<h1>Wall</h1><div data-crawl-clickable>{body}</div>",
    "pull quote": "<h1>Wall</h1><div>{0}{1}{2}<div class=big>{1}</div>{3}{4}{5}</div>",
    "embed notice": "<h1>Wall</h1><div>{0}{1}{2}<div class=embed><p>Allow outside content.</p></div>{3}{4}{5}</div>",
    "old tables": "<table><tr><td>" * 100 + "<h1>Wall</h1>{body}",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_text_is_the_paragraphs_once_each(read, paragraphs, layout):
    assert read(LAYOUTS[layout]).text.split("\n\n") == paragraphs


@pytest.mark.parametrize("notice", ["See attachment", "The office is closed on 5 May 2024.", "详见附件。"])
@pytest.mark.parametrize(
    "rival",
    ["<div class=cookie-bar>", "<aside>", "<div class=sidebar>", "<div role=dialog>", "<div data-crawl-hidden>"],
)
def test_a_one_line_notice_beats_longer_furniture(read, notice, rival):
    record = read(f"<div><h1>Notice</h1><div>2024-04-30 来源：办公室</div><p>{notice}</p></div>{rival}{CHATTER}")
    assert record.text == notice


def test_a_summary_above_the_body_is_kept(read, paragraphs):
    summary = "After two winters of flooding, the town has at last found the money for its wall"
    record = read(f"<article><header><h1>Wall</h1><h2>{summary}</h2><p>By Ada Byron</p></header>{{body}}</article>")
    assert record.text.split("\n\n") == [summary, *paragraphs]


def test_dates_within_a_notice_are_its_text(read):
    lines = ["经研究，决定召开年度工作会议。", "时间：2024年5月8日 14:00", "市交通局", "2024年4月30日"]
    record = read(
        "<h1>通知</h1><div>发布日期：2024-05-01</div><div><p>" + "<p>".join(lines) + "<p>责任编辑：王明</div>"
    )
    assert record.text.split("\n\n") == lines
    assert (record.published_raw, record.language, record.authors) == ("2024-05-01", "zh", [])


def test_marked_words_keep_their_place_in_a_sentence(read):
    record = read(
        "<h1>Wall</h1><div>{0}<p>It opens on <time>6 May</time>, said <span class=author>Ada</span>.</p></div>"
    )
    assert record.text.endswith("It opens on 6 May, said Ada.")


def test_a_heading_that_starts_like_a_byline_is_kept(read):
    assert read("<div><h1>Wall</h1><h2>By the numbers</h2>{0}{1}</div>").text.startswith("By the numbers")


def test_a_named_body_is_not_joined_to_the_summaries_beside_it(read, paragraphs):
    others = "<li><p>Elsewhere in the county, a good many other things have happened over the last few weeks.</p>" * 4
    record = read(f"<div><h1>Wall</h1><div class=article-body>{{0}}{{1}}</div><ul>{others}</ul></div>")
    assert record.text.split("\n\n") == paragraphs[:2]


def test_a_shell_has_no_text():
    shell = "<title>App</title><div id=root></div><noscript><p>Please turn on scripts.</p></noscript>"
    assert extract_article(shell, "https://example.org/").text == ""


def test_reading_leaves_the_page_as_it_was(paragraphs):
    page = Page(f"<h1>Wall</h1><div class=share>Share</div><p>{paragraphs[0]}", "https://example.org/a")
    assert read_article(page) == read_article(page)
    assert page.tree.text_content().startswith("WallShare")


TAGS = "h1 p div li table tr td figure figcaption picture noscript /div /p /a /h1 br pre time aside article title"
PIECES = [
    *(f"<{tag}>" for tag in TAGS.split()),
    *("<img src=a.jpg>", "<source srcset=,>", "<a href=/b>", "<a href=c.pdf class=btn>"),
    *("<div hidden>", "<p class=author>", "<b class=caption>"),
    *("A sentence of some length ends here.", "By ", "6 May 2024", "Read next", "作者：", "|", "\x00", "\ud800"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_markup_gives_a_record_with_absolute_addresses(html):
    record = extract_article(html, "https://example.org/a")
    addresses = [asset.source_url for asset in (*record.images, *record.attachments)]
    assert sorted(set(addresses) & {"https://example.org/a.jpg", "https://example.org/c.pdf"}) == sorted(addresses)
