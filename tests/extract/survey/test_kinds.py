import pytest

SENTENCE = "The harbour board met on the quay and agreed to dredge the eastern channel before spring. "
SCRIPT = '<script src="/app.js"></script>'
HEADLINE = "Channel to be dredged before spring"
H1 = f"<h1>{HEADLINE}</h1>"
BYLINE = "<div>By Ada Quill, 3 November 2026</div>"


def repeat(template, count=6):
    return "".join(
        template.format(n=n, title=f"Council weighs plan number {n} for the quay") for n in range(1, count + 1)
    )


def paragraphs(count):
    return f"<p>{SENTENCE * 3}</p>" * count


LINKS = "<ul>" + repeat('<li><a href="/s/{n}">{title}</a></li>', 25) + "</ul>"
DATED_LINKS = "<ul>" + repeat('<li><a href="/s/{n}">{title}</a><span>2026-10-{n:02}</span></li>', 20) + "</ul>"
TEASERS = repeat('<div><h3><a href="/s/{n}">{title}</a></h3>' + paragraphs(1) + "</div>", 10)

ARTICLES = {
    "plain": H1 + paragraphs(4),
    "one line, dated": H1 + BYLINE + "<p>The pool is shut.</p>",
    "one line, undated": H1 + "<p>The pool is shut.</p>",
    "only an attachment": H1 + '<p><a href="/f/1.pdf">Notice</a></p>',
    "only a viewer": H1 + '<iframe src="/f/1.pdf"></iframe>',
    "attachment, then many links": H1 + '<p>See the <a href="/f/1.pdf">attachment</a> for the details.</p>' + LINKS,
    "dated line, then many dated links": H1 + BYLINE + "<p>The pool is shut on Monday.</p>" + DATED_LINKS,
    "line, then related teasers": H1 + "<p>The pool is shut.</p><h2>Related stories</h2><div>" + TEASERS + "</div>",
    "line in its own element, then teasers": f"<article>{H1}<p>The pool is shut.</p></article><div>{TEASERS}</div>",
    "many attachments": H1
    + BYLINE
    + "<p>Papers follow.</p><ul>"
    + repeat('<li><a href="/{n}.pdf">{title}</a>', 9)
    + "</ul>",
    "attachments and no text": H1 + BYLINE + repeat('<p><a href="/{n}.pdf">{title}</a></p>', 3),
    "photo story": H1 + repeat('<figure><img src="/{n}.jpg"></figure>'),
    "photo story with lightbox": H1
    + BYLINE
    + "<div>"
    + repeat('<a href="/{n}.jpg"><img src="/t{n}.jpg"></a>')
    + "</div>",
    "round-up of links": H1 + BYLINE + paragraphs(1) + TEASERS,
    "live blog": H1 + BYLINE + paragraphs(1) + repeat("<div><span>10:0{n}</span><p>{title}, we hear.</p></div>"),
    "several pages": H1 + BYLINE + paragraphs(1) + '<div><b>1</b> <a href="?page=2">2</a></div>' + DATED_LINKS,
    "inside an aside": f"<aside>{H1}{paragraphs(6)}</aside>",
    "in a wrapper named after the sidebar": f'{H1}<div class="sidebar-right">{paragraphs(6)}</div>',
    "outside main": f"<main>{H1}</main><div>{paragraphs(6)}</div>",
    "with comments": H1
    + "<p>It is shut.</p><div id=comments>"
    + repeat("<div><b>2026-11-0{n}</b><p>{title}</p></div>"),
    "with comments still loading": H1 + paragraphs(3) + "<div>Loading…</div>" + SCRIPT,
    "opening with a word for waiting": H1 + "<p>Loading bays on the quay close at six.</p>" + SCRIPT,
    "paragraphs that open with links": H1 + repeat('<p><a href="/s/{n}">{title}</a> ' + SENTENCE + "</p>"),
    "links of one kind in and after the body": H1
    + repeat("<div>" + paragraphs(4) + '<p><a href="/{n}">{title}</a></div>', 2),
    "enlargeable pictures at the head of its parts": H1
    + repeat('<div><a href="/{n}.jpg"><img src="/t.jpg"></a>' + paragraphs(4) + "</div>", 2),
    "table layout": f"<table><tr><td>{LINKS}</td><td><b>{HEADLINE}</b><br>2026-11-03<br>{SENTENCE}</td></tr></table>",
    "chinese notice": "<h1>关于停水的通知</h1><div>发布时间：2026-11-03 来源：水务局</div><p>详见附件。</p>"
    '<p><a href="/1.doc">附件1：停水范围</a></p><p><a href="/2.xls">附件2：时间表</a></p>' + DATED_LINKS,
}

LISTS = {
    "bare links": LINKS,
    "long teasers": "<h1>Town</h1>" + TEASERS,
    "full posts": repeat('<article><h1><a href="/s/{n}">{title}</a></h1>' + BYLINE + paragraphs(5) + "</article>"),
    "one full post": '<article><h2><a href="/s/1">Council weighs a plan</a></h2>'
    + BYLINE
    + paragraphs(5)
    + "</article>",
    "with an introduction": "<h1>Town</h1>" + paragraphs(1) + TEASERS,
    "with a long introduction": "<h1>Town</h1>" + paragraphs(3) + DATED_LINKS,
    "with text for search engines below": "<h1>Town</h1>" + DATED_LINKS + '<a href="?page=2">Next</a>' + paragraphs(8),
    "with a banner and a form": '<h1>Town</h1><img src="/b.jpg"><p>News of the town.</p><a href="/f.pdf">Form</a>'
    + DATED_LINKS,
    "with a last-updated line": "<h1>Town</h1><p>Last updated 3 November 2026</p><p>News of the town.</p>" + LINKS,
    "grouped by day": "<h1>Town</h1>" + repeat('<div>{n} November 2026</div><ul><li><a href="/{n}">{title}</a></ul>'),
    "inside an article element": "<article><h1>Town</h1><p>All the news of the town.</p>" + LINKS + "</article>",
    "of other sites": "<h1>Town</h1><ul>"
    + repeat('<li><a href="https://paper{n}.example/x">{title}</a></li>')
    + "</ul>",
    "of documents": "<h1>Town</h1><p>Our reports are below.</p><ul>"
    + repeat('<li><a href="/{n}.pdf">{title}</a>')
    + "</ul>",
    "of cards to press": repeat("<div data-crawl-clickable><h3>{title}</h3>" + paragraphs(1) + "</div>"),
    "under a dated banner": f"<div>{BYLINE}{paragraphs(1)}</div><div><div><div><div><h1>Town</h1>{TEASERS}",
    "with more on the way": LINKS + "<div>Loading…</div>" + SCRIPT,
}

OTHERS = {
    "/about/": ("About us", "<h1>About us</h1>" + paragraphs(5)),
    "/legal/privacy-policy": ("Your data", "<h1>Your data</h1>" + paragraphs(20)),
    "/p/7": ("Impressum", "<h1>Impressum</h1>" + paragraphs(2)),
    "/gywm.html": ("关于我们", "<h1>关于我们</h1>" + paragraphs(2)),
    "/members": ("Welcome", f"<h1>Welcome</h1><p>{SENTENCE}</p><form><input type=password></form>"),
    "/s/404": ("Page not found", f"<h1>Page not found</h1><p>{SENTENCE}</p>{LINKS}{SCRIPT}"),
    "/s/405": ("Oops", "<h1>Oops</h1><p>The page you were looking for does not exist.</p>"),
    "/empty/": ("Town", "<h1>Town</h1><p>No posts found.</p>"),
    "/search?q=quay": ("Search results for quay", "<h1>Search results for quay</h1>" + LINKS),
    "/": ("Home", f'<h1>Home</h1><p>{SENTENCE}</p><a href="/a">News</a> <a href="/b">Events</a> <a href="/c">Jobs</a>'),
}

SHELLS = {
    "empty root": '<div id="root"></div><noscript>This site needs JavaScript to show you anything at all.</noscript>',
    "empty main": "<main></main>",
    "loading": "<main><p>Loading…</p></main>",
    "headline, then loading": f"<main>{H1}{BYLINE}<div>加载中...</div></main>",
    "headline alone": f"<main>{H1}<div id=body></div></main>",
    "unfilled template": "<div><h1>{{ post.title }}</h1><p>{{ post.body }} and then some more words.</p></div>",
    "asks for scripts": "<div>Please enable JavaScript in your browser to see this page.</div>",
    "loading, beside other stories": f"<div><p>Loading…</p></div><div>{LINKS}</div>",
    "consent notice": f'<div id="app"></div><div class="cookie-banner">{paragraphs(2)}</div>',
}


@pytest.mark.parametrize("name", ARTICLES)
def test_an_article_is_not_lost(look, name):
    result = look(ARTICLES[name], "/town/channel", HEADLINE)
    assert (result.kind, result.entries, result.rows, result.next_pages) == ("article", [], [], [])


@pytest.mark.parametrize("head", ["", '<meta property="og:type" content="article">'])
@pytest.mark.parametrize("name", LISTS)
def test_a_list_is_not_an_article(look, name, head):
    assert look(LISTS[name], head=head).kind == "list"


@pytest.mark.parametrize("path", OTHERS)
def test_pages_about_the_site_are_neither(look, path):
    title, content = OTHERS[path]
    assert look(content, path, title).kind == "other"


@pytest.mark.parametrize("name", SHELLS)
def test_a_shell_waits_for_its_scripts(look, name):
    assert look(SHELLS[name] + SCRIPT, "/town/channel", HEADLINE).kind == "shell"


def test_a_home_page_may_be_a_shell_too(look):
    assert look("<div id=app>Welcome to the Harbour Post</div>" + SCRIPT, "/").kind == "shell"


def test_an_empty_page_without_scripts_is_no_shell(look):
    assert look("<main></main>").kind == "other"


def test_a_dated_post_may_be_called_privacy(look):
    assert look("<h1>Privacy</h1>" + BYLINE + paragraphs(3), "/2026/11/03/privacy", "Privacy").kind == "article"


def test_metadata_settles_a_short_undated_article(look):
    content = H1 + "<p>The pool is shut on Monday.</p>" + LINKS
    head = '<script type="application/ld+json">{"@type": "NewsArticle"}</script>'
    assert look(content, "/town/pool", HEADLINE, head).kind == "article"


def test_a_paged_list_is_not_swayed_by_article_metadata(look):
    head = '<meta property="article:published_time" content="2026-11-03">'
    assert (
        look("<h1>Town</h1><p>All the news.</p>" + DATED_LINKS + '<a href="?page=2">Next</a>', head=head).kind == "list"
    )


@pytest.mark.parametrize("path", ["/?p=7", "/news?id=7", "/#/post/7"])
def test_an_article_may_share_its_path_with_a_list(look, path):
    assert look(H1 + paragraphs(1), path, HEADLINE).kind == "article"
