from datetime import UTC, datetime

import pytest

from crawler.errors import AdapterError

WHOLE = "The tide came in and went out again. " * 20


def rss(*items):
    namespace = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    return f'<rss version="2.0" {namespace}><channel><title>Log</title>{"".join(items)}</channel></rss>'


def item(name, summary="A start…", content="", more=""):
    content = content and f"<content:encoded><![CDATA[{content}]]></content:encoded>"
    head = f"<title>{name}</title><link>/{name}</link><pubDate>Mon, 01 Jan 2024 10:00:00 GMT</pubDate>"
    return f"<item>{head}<description>{summary}</description>{content}{more}</item>"


async def test_a_whole_entry_needs_no_page(mock, driver):
    files = '<enclosure url="/a.pdf" type="application/pdf"/><enclosure url="/a.mp3" type="audio/mpeg"/>'
    mock.routes["/feed"] = rss(item("A", content=f'<p>{WHOLE}</p><img src="/a.jpg">', more=files))
    record = (await driver.records("feed", f"{mock.url}/feed"))["A"]
    assert (record.text, record.complete, mock.asked) == (WHOLE.strip(), True, ["/feed"])
    assert [file.source_url for file in record.images + record.attachments] == [
        f"{mock.url}/a.jpg",
        f"{mock.url}/a.pdf",
    ]


@pytest.mark.parametrize("teaser", [{}, {"summary": WHOLE}, {"content": f"{WHOLE} <a>Continue reading</a>"}])
async def test_a_teaser_is_completed_from_its_page(mock, driver, article, teaser):
    mock.routes |= {"/feed": rss(item("A", **teaser)), "/A": article("A on its own page")}
    record = (await driver.records("feed", f"{mock.url}/feed"))["A"]
    assert record.text.startswith("Paragraph 0") and record.complete
    assert record.published_at == datetime(2024, 1, 1, 10, tzinfo=UTC)


@pytest.mark.parametrize("page", [404, 403, '<div id="app"></div><script src="/app.js"></script>'])
async def test_the_teaser_is_kept_as_incomplete_when_its_page_fails(mock, driver, page):
    mock.routes |= {"/feed": rss(item("A")), "/A": page}
    record = (await driver.records("feed", f"{mock.url}/feed"))["A"]
    assert (record.text, record.complete) == ("A start…", False)


async def test_an_entry_that_links_to_a_file(mock, driver):
    mock.routes |= {"/feed": rss(item("A")), "/A": b"%PDF-1.4\n%%EOF"}
    [file] = (await driver.records("feed", f"{mock.url}/feed"))["A"].attachments
    assert file.download.body.startswith(b"%PDF")


async def test_a_page_leads_to_its_atom_feed_and_that_to_its_next_page(mock, driver):
    def atom(name, link=""):
        entry = f'<entry><title>{name}</title><link href="/{name}"/><content>{WHOLE}</content></entry>'
        return f'<feed xmlns="http://www.w3.org/2005/Atom">{link}{entry}</feed>'

    mock.routes["/"] = '<link rel="alternate" type="application/atom+xml" href="/atom"><p>Home</p>'
    mock.routes |= {"/atom": atom("A", '<link rel="next" href="/older"/>'), "/older": atom("B")}
    assert list(await driver.records("feed", mock.url)) == ["A", "B"]


async def test_json_feed_entries_without_pages_stay_apart(mock, driver):
    items = [{"id": n, "title": f"Flash {n}", "content_text": "Brief"} for n in range(2)]
    mock.routes["/feed"] = {"version": "https://jsonfeed.org/version/1.1", "items": items}
    records = await driver.records("feed", f"{mock.url}/feed")
    assert len({record.key for record in records.values() if record.complete}) == 2


async def test_a_later_run_reads_only_the_entry_that_changed(mock, crawl, article):
    mock.routes |= {"/feed": rss(item("A"), item("B")), "/A": article("A"), "/B": article("B")}
    assert (await crawl("feed", f"{mock.url}/feed")).keys() == {"A", "B"}
    mock.routes |= {"/feed": rss(item("A"), item("B", "Corrected…")), "/B": article("B", "<p>A correction.</p>")}
    mock.asked.clear()
    assert list(await crawl("feed", f"{mock.url}/feed")) == ["B"]
    assert mock.asked == ["/feed", "/B"]


async def test_a_page_without_a_feed_is_refused(mock, driver):
    mock.routes["/"] = "<p>Home</p>"
    with pytest.raises(AdapterError, match="is not a feed, and names none"):
        await driver.records("feed", mock.url)
