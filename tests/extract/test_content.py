import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.content import read_html, read_markdown

BASE = "https://example.org/news/1"


def test_structure_is_kept_in_markdown():
    content = read_html(
        "<h2>Plan</h2><p>See <a href='/map'>the <b>map</b></a>,<br>or run <code>go</code>.</p>"
        "<ol start=3><li>Dig<ul><li>Deep</ul><li>Fill</ol><blockquote><p>Soon.</blockquote><pre>a\n  b</pre>"
        "<table><tr><th>Year<th>Cost<tr><td><p>2024<td>1|2</table><p><img src=a.png alt=Map></p>",
        BASE,
    )
    assert content.markdown.split("\n\n") == [
        "## Plan",
        "See [the **map**](https://example.org/map),  \nor run `go`.",
        "3. Dig",
        "   - Deep",
        "4. Fill",
        "> Soon.",
        "```\na\n  b\n```",
        "| Year | Cost |\n| --- | --- |\n| 2024 | 1\\|2 |",
        "![Map](https://example.org/news/a.png)",
    ]
    assert (
        content.text
        == "Plan\n\nSee the map,\nor run go.\n\nDig\n\nDeep\n\nFill\n\nSoon.\n\na\n  b\n\nYear\tCost\n2024\t1|2"
    )


def test_nothing_is_scored_but_code_and_controls_are_not_text():
    html = "One<br><br>Two<script>x()</script><div class=sidebar>Three</div><button>Share</button>"
    assert read_html(html, BASE).text == "One\n\nTwo\n\nThree"


def test_a_layout_table_is_paragraphs():
    assert read_html("<table><tr><td><p>One.<p>Two.</table>", BASE).markdown == "One.\n\nTwo."


def test_a_script_link_is_only_its_words():
    assert read_html("<a href='javascript:go()'>Go</a>", BASE).markdown == "Go"


def test_deep_nesting_is_read():
    assert read_html("<div>" * 1500 + "Deep.", BASE).text == "Deep."


def test_markdown_bodies():
    content = read_markdown("# Notes\n\nSome *text*.\n\n![Chart](img/c.png)\n\n[Full report](../r.pdf)", BASE)
    assert content.text == "Notes\n\nSome text."
    assert [(image.source_url, image.alt) for image in content.images] == [
        ("https://example.org/news/img/c.png", "Chart")
    ]
    assert [file.source_url for file in content.attachments] == ["https://example.org/r.pdf"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"a1 .)#*_-+=>[]()!`~|\\", "&lt;b>", "&amp;amp;"]), min_size=1).map("".join))
def test_text_stays_text_in_markdown(words):
    content = read_html(f"<p>{words}</p>", BASE)
    assert read_markdown(content.markdown, BASE).text == content.text


def urls(html):
    return [image.source_url.removeprefix("https://example.org/") for image in read_html(html, BASE).images]


@pytest.mark.parametrize(
    "html",
    [
        '<img src="/full.jpg">',
        '<img src="data:image/gif;base64,R0lGOD" data-src="//example.org/full.jpg">',
        '<img src="/wait.jpg" data-original="../full.jpg" width=1 height=1>',
        '<img src="/wait.jpg" placeholdersrc="/wait.jpg" data-lazy-src="/full.jpg">',
        '<img src="/s.jpg" srcset="/w_300,h_200/s.jpg 300w,/full.jpg 1200w, /m.jpg 600w">',
        '<img src="/s.jpg" srcset="/s.jpg, /full.jpg 2x">',
        '<picture><source srcset="/full.jpg 1200w"><source srcset="/m.jpg 600w"><img src="/s.jpg"></picture>',
        '<picture><source type="image/webp" srcset="/full.webp"><img src="/full.jpg"></picture>',
        '<picture><source srcset="/s.jpg 1x, /full.jpg 2x"></picture>',
        '<img src="/wait.jpg"><noscript><img src="/full.jpg"></noscript>',
        '<noscript><img src="/full.jpg"></noscript>',
        '<a href="/full.jpg"><img src="/s.jpg" width=40 height=40></a>',
        '<figure data-zoom-src="/full.jpg"><img src="/s.jpg"></figure>',
        '<img src="/full.jpg" data-filename="holiday.jpg" oldsrc="W01.jpg">',
        '<img src="/full.jpg" width=900 height=40><img src="/full.jpg">',
        '<img src="/full.jpg"><img src="/t.gif" width=1 height=1><img class=emoji src="/e.png"><img src="/blank.gif">',
    ],
)
def test_each_picture_once_at_its_largest(html):
    assert urls(html) == ["full.jpg"]


def test_a_link_to_the_same_script_enlarges():
    assert urls('<a href="/show?id=7&size=L"><img src="/show?id=7&size=S"></a>') == ["show?id=7&size=L"]


def test_a_thumbnail_is_a_fallback_but_a_stand_in_is_not():
    linked, lazy = read_html("<a href=/a.jpg><img src=/s.jpg></a><img src=/wait.jpg data-src=/b.jpg>", BASE).images
    assert (linked.fallback_urls, lazy.fallback_urls) == (["https://example.org/s.jpg"], [])


@pytest.mark.parametrize(
    "html",
    [
        "<figure><img src=a.jpg><figcaption>The dam. <span class=credit>Jo Park</span></figcaption></figure>",
        "<figure><figcaption>The dam. (Photo: Jo Park)</figcaption><div><img src=a.jpg></div></figure>",
        "<div class=wp-caption><img src=a.jpg><p class=wp-caption-text>The dam. © Jo Park</p></div>",
        "<div class=image-block><span><img src=a.jpg></span><p>The dam.</p><p>Image: Jo Park</p></div>",
    ],
)
def test_captions_go_with_the_picture_and_not_in_the_text(html):
    content = read_html(f"<p>Before.</p>{html}<p>After.</p>", BASE)
    assert content.text == "Before.\n\nAfter."
    assert [(image.caption, image.credit and image.credit.removeprefix("© ")) for image in content.images] == [
        ("The dam.", "Jo Park")
    ]


@pytest.mark.parametrize(
    ("html", "path"),
    [
        ('<a href="/r.PDF?v=2#page=3">Report</a>', "r.PDF?v=2"),
        ('<a href="/budget.xlsx">Budget</a>', "budget.xlsx"),
        ('<a href="/get?name=r.docx">Report</a>', "get?name=r.docx"),
        ('<a href="/f/7" download>Report</a>', "f/7"),
        ('<a href="/f/7" type="application/pdf">Report</a>', "f/7"),
        ('<a href="/f/7">Signed copy (PDF)</a>', "f/7"),
        ('<a href="/f/7">Annex (1.2 MB)</a>', "f/7"),
        ('<a href="/f/7">附件1：名单</a>', "f/7"),
        ('<a href="/download?id=7">下载白皮书</a>', "download?id=7"),
        ('<a href="/files/0a1b2c3d4e5f">Source document</a>', "files/0a1b2c3d4e5f"),
        ('<iframe src="/pdfjs/web/viewer.html?file=%2Ff%2F7"></iframe>', "f/7"),
        ('<iframe src="//view.example.com/gview?url=https://example.org/r.pdf&e=1"></iframe>', "r.pdf"),
        ('<object data="/r.pdf"><embed src="/r.pdf">Your browser cannot show this.</object>', "r.pdf"),
    ],
)
def test_documents(html, path):
    content = read_html(f"<p>See below.</p>{html}", BASE)
    assert [file.source_url for file in content.attachments] == [f"https://example.org/{path}"]
    assert content.text == "See below."


@pytest.mark.parametrize(
    "html",
    [
        '<a href="/what-is-pdf">Why the PDF format won</a>',
        '<a href="https://example.zip/">A site</a>',
        '<a href="/downloads/app/">Download our app</a>',
        '<a href="/reports.html">Reports (PDF)</a>',
        '<a href="http://[broken/r.pdf">Report</a>',
        '<iframe src="https://video.example.com/embed/7"></iframe>',
    ],
)
def test_not_documents(html):
    assert read_html(html, BASE).attachments == []


def test_a_document_link_stays_in_its_sentence():
    assert read_html("<p>Read <a href=r.pdf>the report</a> first.", BASE).text == "Read the report first."


def test_a_document_in_a_caption_is_kept():
    content = read_html(
        "<figure><img src=cover.jpg><figcaption><a href=r.pdf>The report</a></figcaption></figure>", BASE
    )
    assert [file.source_url for file in content.attachments] == ["https://example.org/news/r.pdf"]


def test_an_exclamation_does_not_turn_a_link_into_a_picture():
    assert read_markdown(read_html("Look!<a href=/a>here</a>", BASE).markdown, BASE).text == "Look!here"
