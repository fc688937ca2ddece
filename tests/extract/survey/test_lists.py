import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.page import Page
from crawler.extract.survey import survey
from crawler.model import Record

SITE = "https://example.org"
TEASER = "The board met on the quay and agreed to dredge the eastern channel before the spring tides."
TITLES = [f"Council weighs plan number {n}" for n in range(1, 5)]
DAYS = [f"2026-11-0{n}" for n in range(1, 5)]


def repeat(template):
    return "".join(
        template.format(n=n, title=title, day=day, teaser=TEASER, link=f'<a href="/s/{n}">{title}</a>')
        for n, (title, day) in enumerate(zip(TITLES, DAYS, strict=True), 1)
    )


def paths(urls):
    return [url.removeprefix(SITE) for url in urls]


def days(moments):
    return [moment and moment.date().isoformat() for moment in moments]


LIST = "<h1>Town</h1><ul>" + repeat("<li>{link}</li>") + "</ul>"
STYLES = {
    "list items": "<ul>" + repeat("<li>{link}<span>[{day}]</span></li>") + "</ul>",
    "table": "<table><tr><th>Date<th>Title"
    + repeat('<tr><td>{day}<td>{link}<td><a href="/d/{n}">Roads</a>')
    + "</table>",
    "section before the title": "<ul>" + repeat('<li><a href="/d/{n}">[Roads]</a>{link}<i>{day}</i></li>') + "</ul>",
    "definition list": "<dl>" + repeat("<dt>{day}</dt><dd>{link}</dd>") + "</dl>",
    "line breaks": "<div>" + repeat("{link} {day}<br>") + "</div>",
    "line breaks, date first": "<div>" + repeat("<i>{day}</i> {link}<br>") + "</div>",
    "flat headings": "<div>" + repeat("<h2>{link}</h2><small>{day}</small><p>{teaser}</p>") + "</div>",
    "whole card a link": repeat(
        '<a href="/s/{n}"><img src="/{n}.jpg"><div>Roads</div><h3>{title}</h3><p>{teaser}</p><time>{day}</time></a>'
    ),
    "card of plain boxes": repeat('<a href="/s/{n}"><div>{day}</div><div>{title}</div><div>{teaser}</div></a>'),
    "read more": repeat('<div><h3>{title}</h3><b>{day}</b><p>{teaser} <a href="/s/{n}">Read more</a></p></div>'),
    "empty link over the card": repeat('<div><a href="/s/{n}"></a><h3>{title}</h3><b>{day}</b></div>'),
    "date as permalink": repeat(
        '<article><h2>{title}</h2><p>{teaser}</p><footer><a href="/s/{n}">{day}</a></footer></article>'
    ),
    "authors, tags and comments": repeat(
        '<article><a href="/s/{n}"><img src="/{n}.jpg"></a><header><h2>{link}</h2></header>'
        '<p><a href="/staff/{n}">Alexandra Featherstonehaugh {n}</a> <time datetime="{day}">then</time></p>'
        '<ul><li><a href="/tag/{n}">Harbour works and roads</a></ul><a href="/s/{n}#comments">2 comments</a></article>'
    ),
    "title and file": "<ul>" + repeat('<li>{link} {day} <a href="/{n}.pdf">PDF</a></li>') + "</ul>",
    "address in a handler": repeat("<div onclick=\"location.href='/s/{n}'\"><h3>{title}</h3><p>{day}</p></div>"),
    "tracking parameters": "<ul>" + repeat('<li><a href="/s/{n}?utm_source=x">{title}</a> {day}</li>') + "</ul>",
}


@pytest.mark.parametrize("style", STYLES)
def test_entries_come_in_order_with_titles_and_dates(look, style):
    result = look("<h1>Town</h1>" + STYLES[style])
    assert paths(entry.url for entry in result.entries) == ["/s/1", "/s/2", "/s/3", "/s/4"]
    assert [entry.title for entry in result.entries] == TITLES
    assert days(entry.published and entry.published.utc for entry in result.entries) == DAYS
    assert not result.rows


def test_a_featured_story_is_an_entry_too(look):
    result = look('<section><h2><a href="/s/0">Storm closes the harbour</a></h2></section>' + LIST)
    assert paths(entry.url for entry in result.entries) == ["/s/0", "/s/1", "/s/2", "/s/3", "/s/4"]


def test_an_unlabelled_side_column_is_not_listed(look):
    side = '<p><a href="/x">Ferry fares rise again</a></p><p><a href="/y">Lighthouse keeper retires</a></p>'
    result = look(f"<div>{LIST}</div><div>{side}</div>")
    assert len(result.entries) == 4
    assert {"/x", "/y"} <= set(paths(result.links))


def test_hash_routes_are_links(look):
    result = look("<ul>" + repeat('<li><a href="#/post/{n}">{title}</a></li>') + '</ul><a href="#top">Top</a>', "/")
    assert paths(entry.url for entry in result.entries) == [f"/#/post/{n}" for n in range(1, 5)]


def test_a_bad_link_costs_only_itself(look):
    assert len(look(LIST + '<a href="http://[oops/">A link with a typing error</a>').entries) == 4


def test_a_date_with_no_year_is_not_guessed(look):
    result = look("<ul>" + repeat("<li>{link}<span>03-1{n}</span></li>") + "</ul>")
    assert [entry.published for entry in result.entries] == [None] * 4


@pytest.mark.parametrize(
    ("path", "pager", "expected"),
    [
        ("/town/", '<a rel="next" href="?c=x">Go</a>', ["/town/?c=x"]),
        ("/town/", '<a href="2/">« Older posts</a>', ["/town/2/"]),
        ("/town/", '<a href="index_1.html">下一页</a>', ["/town/index_1.html"]),
        ("/town/", '<a href="b">Nächste Seite ›</a>', ["/town/b"]),
        ("/town/", '<a href="b">次へ</a>', ["/town/b"]),
        ("/town/", '<a href="b" aria-label="Next page"><svg></svg></a>', ["/town/b"]),
        ("/town/", '<a href="?page=2">Load more</a>', ["/town/?page=2"]),
        ("/town/", '<nav><b>1</b> <a href="2">2</a> <a href="9">9</a></nav>', ["/town/2", "/town/9"]),
        ("/town/2", '<p><a href="1">1</a> <a href="2">2</a> <a href="3">3</a></p>', ["/town/3"]),
        ("/town/3", '<p><a href="2">Prev</a> <a href="1">1</a> <a href="2">2</a> <b>3</b></p>', []),
        (
            "/town/",
            '<p><b>1</b><a href="2">2</a><a href="3">3</a><a href="9">»</a></p>',
            ["/town/2", "/town/3", "/town/9"],
        ),
        ("/town/", '<table id="calendar"><tr><td>1<td><a href="/d/2">2</a><td><a href="/d/3">3</a></table>', []),
        ("/town/", '<a href="/s/9">Next steps for the quay</a>', []),
    ],
)
def test_further_pages(look, path, pager, expected):
    result = look(LIST + pager, path)
    assert paths(result.next_pages) == expected
    assert not set(result.links) & set(result.next_pages)
    assert not result.has_more_control


def test_the_head_may_declare_the_next_page(look):
    assert paths(look(LIST, head='<link rel="next" href="page/2/">').next_pages) == ["/town/page/2/"]


@pytest.mark.parametrize(
    ("control", "expected"),
    [
        ("<button>Load more</button>", True),
        ("<div data-crawl-clickable>加载更多</div>", True),
        ('<a href="javascript:go(2)">Next</a>', True),
        ("<button>1</button><button>2</button>", True),
        ("<button disabled>Next</button>", False),
        ('<div class="carousel"><button>Next</button></div>', False),
        ("<nav><button>More</button></nav>", False),
    ],
)
def test_controls_that_load_more(look, control, expected):
    assert look(LIST + control).has_more_control is expected


def test_years_and_tabs_narrow_the_list(look):
    years = '<p><a href="?year=2025">2025</a></p><select><option value="/town/2024/">2024</option></select>'
    tabs = '<ul class="tabs"><li><a href="/town/roads/">Roads</a><li><a href="/shop/">Shop</a></ul>'
    result = look(years + tabs + LIST)
    assert paths(result.subsections) == ["/town/?year=2025", "/town/2024/", "/town/roads/"]
    assert "/shop/" in paths(result.links)


def test_other_links_leave_out_actions_views_and_files(look):
    useless = [
        *("/login?next=/", "/account/", "/cart", "/search?q=x", "?sort=title", "?lang=de", "/s/1?replytocom=4"),
        *("/s/1/print", "/s/1?action=delete", "https://social.example/sharer.php?u=x", "/a.pdf", "/a.jpg", "/a.mp3"),
        *("mailto:a@example.org", "#top"),
    ]
    links = "".join(f'<a href="{href}">Go</a>' for href in useless)
    links += '<a href="/de/">Deutsch</a><a href="/s/2/x" data-method="post">Go</a><a href="/archive/">Archive</a>'
    result = look(f"{LIST}<nav>{links}</nav>")
    assert paths(result.links) == ["/", "/sport/", "/arts/", "/archive/", "/top/1", "/top/2"]


def test_feeds_but_not_those_of_comments(look):
    head = "".join(
        f'<link rel="alternate" type="application/rss+xml" href="{x}">' for x in ("/feed/", "/comments/feed/")
    )
    assert paths(look(LIST + '<a href="/town.atom">Atom</a>', head=head).feeds) == ["/feed/", "/town.atom"]


@pytest.mark.parametrize(
    "rows",
    [
        "<table>"
        + repeat('<tr><td>{day}<td>{title}<td><a href="/{n}.pdf">PDF</a><td><a href="/{n}.xls">XLS</a>')
        + "</table>",
        "<ul>" + repeat('<li><a href="/{n}.pdf">{title}</a> {day} <a href="/{n}.xls">Download</a>') + "</ul>",
        repeat(
            '<div><h3>{title}</h3><p>{day}</p><p><a href="/{n}.pdf">PDF (2 MB)</a><a href="/{n}.xls">XLS</a></p></div>'
        ),
    ],
)
def test_rows_that_link_straight_to_documents(look, rows):
    result = look("<h1>Town</h1>" + rows)
    assert [row.title for row in result.rows] == TITLES
    assert days(row.published_at for row in result.rows) == DAYS
    assert paths(row.url for row in result.rows) == [f"/{n}.pdf" for n in range(1, 5)]
    assert paths(file.source_url for file in result.rows[3].attachments) == ["/4.pdf", "/4.xls"]


def test_tiles_that_link_to_pictures(look):
    result = look("<h1>Town</h1>" + repeat('<div><a href="/{n}.jpg"><img src="/t{n}.jpg" alt="{title}"></a></div>'))
    assert [row.title for row in result.rows] == TITLES
    assert paths(row.images[0].source_url for row in result.rows) == [f"/{n}.jpg" for n in range(1, 5)]


def test_flashes_keep_their_keys_as_the_list_moves_on(look):
    flashes = repeat("<li><span>0{n}:30</span><p>{title} at its meeting.</p></li>")
    before = look(f"<h1>Town</h1><h2>2026-11-20</h2><ul>{flashes}</ul>").rows
    after = look(f"<h1>Town</h1><h2>2026-11-20</h2><ul><li><span>09:00</span><p>{TEASER}</p></li>{flashes}</ul>").rows
    assert [row.text for row in before] == [f"{title} at its meeting." for title in TITLES]
    assert before[0].published_at.isoformat() == "2026-11-20T01:30:00+00:00"
    assert [row.key for row in after[1:]] == [row.key for row in before]
    assert len({row.key for row in after}) == 5


def test_rows_that_open_when_pressed_are_not_flashes(look):
    result = look("<table>" + repeat("<tr><td data-crawl-clickable>{title}</td><td>{day}</td></tr>") + "</table>")
    assert (result.kind, result.pressable, result.rows) == ("list", 4, [])


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("", False),
        ('<script type="application/ld+json">{}</script>', False),
        ('<script src="https://www.googletagmanager.com/gtag/js"></script><script>gtag("js", 1)</script>', False),
        ('<script>gtag("js", 1); fetch("/more")</script>', True),
        ('<script type="module" src="/app.js"></script>', True),
    ],
)
def test_whether_scripts_could_add_anything(look, script, expected):
    assert look(LIST + script).scripted is expected


PIECES = [
    *(
        f"<{slash}{tag}>"
        for slash in ("", "/")
        for tag in ("div", "li", "h1", "h2", "main", "article", "tr", "nav", "p")
    ),
    *("</a>", "<img src=a.jpg>", "<a href=a.jpg>", "<a href=a.pdf>", "<a href=/b>", "<a href=/c>", "<a href=#>"),
    *("<button>", "<time>", "2", "Next", "Related", "10:30", "2026-11-03", TEASER, "<area href=d.pdf>", "<option>"),
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.integers(1, 4))
def test_any_markup_gives_each_address_once(pieces, times):
    result = survey(Page("".join(pieces) * times, f"{SITE}/town/"), Record(url=SITE))
    found = [entry.url for entry in result.entries] + result.next_pages + result.subsections + result.links
    assert len(found) == len(set(found))


def test_each_column_of_a_home_page_gives_its_entries(look):
    columns = "".join(
        f'<div><h2><a href="/{name}/">{name}</a></h2><ul>'
        + repeat("<li>{link}</li>").replace("/s/", f"/{name}/")
        + "</ul></div>"
        for name in ("roads", "boats")
    )
    result = look(columns, "/")
    assert paths(e.url for e in result.entries) == [f"/{name}/{n}" for name in ("roads", "boats") for n in range(1, 5)]
    assert {"/roads/", "/boats/"} <= set(paths(result.links))


def test_a_list_may_mix_pages_and_files(look):
    result = look(LIST.replace("/s/2", "/2.pdf"))
    assert paths(entry.url for entry in result.entries) == ["/s/1", "/s/3", "/s/4"]
    assert [(row.url, row.title) for row in result.rows] == [(f"{SITE}/2.pdf", TITLES[1])]
