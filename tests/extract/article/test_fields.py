import json

import pytest

from crawler.extract.article import extract_article


def json_ld(**fields):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **fields})}</script>'


@pytest.mark.parametrize(
    ("head", "top"),
    [
        ("", "<h1>Wall to be rebuilt</h1>"),
        ("<title>Wall to be rebuilt | Town | Example</title>", ""),
        ("<title>Example - Wall to be rebuilt</title>", ""),
        (
            "<title>Wall to be rebuilt – The Bugle</title>",
            "<h1><a href=/>The Bugle</a></h1><h2>Wall to be rebuilt</h2>",
        ),
        ("<title>Wall to be rebuilt</title>", "<h1><span>Harbour</span> <span>Wall to be rebuilt</span></h1>"),
        (
            "<title>Wall to be rebuilt</title>" + json_ld(headline="Harbour – Wall to be rebuilt"),
            "<h1><span>Harbour</span> – <span>Wall to be rebuilt</span></h1>",
        ),
        ("<title>The Bugle</title>", "<div class=title>Wall to be rebuilt</div>"),
        ("", "<h1>Wall to be rebuilt<span class=editsection>[<a href=/e>edit</a>]</span></h1>"),
        (json_ld(headline="Wall to be rebuilt"), "<h1>Old wall to be rebuilt at last</h1>"),
        (json_ld(headline="Wall to be…"), "<h1>Wall to be rebuilt</h1>"),
        (json_ld(headline="Wall to be rebuilt - The Bugle"), "<h1>Wall to be rebuilt</h1>"),
        (json_ld(headline="Pier opens"), "<h1>Wall to be rebuilt</h1>"),
    ],
)
def test_title(read, head, top):
    assert read(f"<div>{top}{{body}}</div>", head).title == "Wall to be rebuilt"


def test_a_kickers_colon_comes_from_the_declared_title(read):
    top = "<h1><span>Harbour wall</span> <span>Work begins</span></h1>{body}"
    assert read(top, "<title>Harbour wall: Work begins</title>").title == "Harbour wall: Work begins"


@pytest.mark.parametrize(
    ("head", "line", "authors"),
    [
        (json_ld(author=[{"name": "Ada Byron"}, "By Tom Reed"]), "", ["Ada Byron", "Tom Reed"]),
        (json_ld(author={"name": "Example"}), "<p>By Ada Byron</p>", ["Ada Byron"]),
        (json_ld(author={"name": "Example"}), "", ["Example"]),
        ('<meta name=author content="Webworks Ltd">', "<p>Von Anna Weber mit AP</p>", ["Anna Weber"]),
        ('<meta name=citation_author content="Byron, Ada">', "", ["Ada Byron"]),
        ("", "<div class=byline><span>Ada Byron</span> <span>Tom Reed</span></div>", ["Ada Byron", "Tom Reed"]),
        ("", "<p><a href=/author/ada>Ada Byron</a> <a class=author-follow href=/f>Follow</a></p>", ["Ada Byron"]),
        ("", "<div><img src=/a.jpg alt='Ada Byron' width=40><div>Ada Byron</div></div>", ["Ada Byron"]),
        ("", "<p>By Ada Byron, Head of Coastal Research</p>", ["Ada Byron"]),
        ("", "<dl><dt>Case<dd>7<dt>Author<dd>Ada Byron</dl>", ["Ada Byron"]),
        ("", "<div>2024年5月8日 10:30 来源：晨报 作者：林晓舟 陈望远</div>", ["林晓舟", "陈望远"]),
        ("", "<div class=comments><span class=author>Tom Reed</span></div>", []),
    ],
)
def test_authors(read, paragraphs, head, line, authors):
    record = read(f"<article><h1>Wall</h1>{line}{{body}}</article>", head)
    assert record.authors == authors
    assert record.text.split("\n\n") == paragraphs


def test_a_chinese_dateline_names_the_reporters(read):
    record = read("<h1>大桥封闭</h1><p>本报讯（记者 王明 李华）市政府今天宣布，大桥将于下月封闭维修。</p>")
    assert record.authors == ["王明", "李华"]


def test_a_box_far_from_the_article_may_name_its_author(read):
    box = "<aside><h4 class=author-name>Ada Byron</h4><p>Ada writes about the coast.</p></aside>"
    assert read(f"<main><h1>Wall</h1>{{body}}</main>{box}").authors == ["Ada Byron"]


def test_a_blog_footer_gives_author_and_day(read):
    footer = "<div class=entry-utility>This entry was posted on May 6, 2024 by Ada Byron. Link to it.</div>"
    record = read(f"<div><h1>Wall</h1>{{body}}{footer}</div>")
    assert (record.authors, record.published_raw) == (["Ada Byron"], "May 6, 2024")


@pytest.mark.parametrize(
    ("head", "line"),
    [
        (json_ld(datePublished="2024-05-06T11:15:00+02:00", dateModified="2024-06-01T00:00:00Z"), ""),
        ('<meta property="article:published_time" content="2024-05-06T09:15:00Z">', "<p>1 June 2024</p>"),
        (json_ld(datePublished="2024-05-06"), "<time datetime=2024-05-06T09:15Z>Monday</time>"),
        ("", "<p>Updated 1 June 2024</p><p>Published 6 May 2024, 10:15 BST</p>"),
        ("", "<div>Posted on <abbr title=2024-05-06T09:15Z>May 06, 2024</abbr></div>"),
        ("", "<div class=sidebar-left><time datetime=2024-05-06T09:15Z></time></div>"),
        (
            '<script type="application/ld+json">{oops}</script><script type="application/ld+json">//<![CDATA[\n'
            '{"@graph": [{"@type": "Article", "name": "a\tb", '
            '"datePublished": "2024-05-06T09:15:00Z"}]};//]]></script>',
            "",
        ),
    ],
)
def test_a_full_time_wins_over_the_day_in_the_address(read, head, line):
    record = read(f"<article><h1>Wall</h1>{line}{{body}}</article>", head, url="https://example.org/2024/05/06/wall")
    assert (f"{record.published_at:%Y-%m-%d %H:%M}", record.zone_assumed) == ("2024-05-06 09:15", False)


def test_an_undated_page_stays_undated(read):
    record = read(
        "<div><h1>Wall</h1><figure><img src=a.jpg><figcaption>The wall on 2 May 2020</figcaption></figure>{body}"
        "<ul><li><a href=/news/pier>The pier opens again after its long repair</a> "
        "<span class=date>1 June 2024</span></ul>"
        "</div><script>var expires = '2030-01-01'</script>"
    )
    assert record.published_at is None


def test_a_pages_only_date_counts_unless_it_is_in_the_masthead(read):
    article = "<main><h1>Wall</h1>{body}</main>"
    assert read(f"{article}<div>Stand: 06.05.2024</div>").published_raw == "06.05.2024"
    assert read(f"<div class=page-head>6 May 2024</div>{article}").published_at is None


def test_a_relative_time_counts_from_the_capture(read):
    record = read("<div><h1>Wall</h1><div>3小时前</div>{body}</div>")
    assert (record.published_at.hour, record.published_raw, record.published_precision) == (9, "3小时前", "hour")


def test_the_zone_comes_from_the_adapter_or_else_the_language():
    html = "<html lang=en><meta charset=gbk><h1>通知</h1><div>2024年5月8日 10:30</div><p>大桥将于下月封闭维修。".encode(
        "gbk"
    )
    record = extract_article(html, "https://example.com/1?utm_source=x")
    assert (record.published_at.hour, record.zone_assumed, record.language) == (2, True, "zh")
    assert record.url == "https://example.com/1"
    assert extract_article(html, "https://example.com/1", zone="Asia/Tokyo").published_at.hour == 1
