import json

import pytest

from crawler.errors import AdapterError, Gone

BODY = """<div class="toc">Contents</div><h2>Past<span class="mw-editsection">[edit]</span></h2><p>Text</p>
<a href="/wiki/Datei:K%C3%BCste_1.jpg"><img src="/images/thumb/a/ab/K%C3%BCste_1.jpg/220px-K%C3%BCste_1.jpg"></a>
<p><a href="/wiki/Datei:Plan.pdf">Plan</a></p><p><a href="/w/index.php?wpDestFile=No.pdf" class="new">None</a></p>
<table class="navbox"><tr><td>Other harbours</td></tr></table>"""
FILES = [
    {"title": "Datei:Küste 1.jpg", "imageinfo": [{"url": "/images/a/ab/K%C3%BCste_1.jpg", "mime": "image/jpeg"}]},
    {"title": "Datei:Plan.pdf", "imageinfo": [{"url": "/images/Plan.pdf", "timestamp": "2024-02-02T00:00:00Z"}, {}]},
    {"title": "Datei:No.pdf", "missing": True},
]


class Wiki:
    """Pages 1 to 3 are articles, 4 is in another content namespace and 5 is a talk page. Lists give one at a time."""

    def __init__(self, mock):
        self.mock = mock
        mock.routes["/w/api.php"] = self.answer

    def page(self, title, namespace=0, **settings):
        settings = json.dumps({"wgPageName": title, "wgNamespaceNumber": namespace} | settings, separators=",:")
        self.mock.routes[f"/wiki/{title}"] = (
            f'<meta name="generator" content="MediaWiki 1.39"><script>RLCONF={settings};</script>'
            f'<link rel="EditURI" href="{self.mock.url.removeprefix("http:")}/w/api.php?action=rsd">'
        )
        return f"{self.mock.url}/wiki/{title}"

    def info(self, number):
        page = {"pageid": number, "canonicalurl": f"{self.mock.url}/wiki/P{number}", "lastrevid": 7, "touched": "then"}
        first = {"user": "Mara", "timestamp": "2024-01-01T10:00:00Z"} | ({"anon": True} if number == 2 else {})
        return page | {"pagelanguage": "de-ch", "revisions": [first], "redirects": [{"title": "Old name"}]}

    def answer(self, query):
        if query["action"] == "parse":
            categories = [{"category": "Stubs", "hidden": True}, {"category": "North_coast"}]
            parsed = {"text": BODY, "images": ["Küste_1.jpg"], "links": [], "categories": categories}
            return {"parse": parsed | {"displaytitle": f"<span>P{query['pageid']}</span>"}}
        if "meta" in query:
            spaces = {number: {"id": number, "content": number != 1} for number in (0, 1, 100, 102)}
            return {"batchcomplete": True, "query": {"namespaces": spaces}}
        if "pageids" in query:
            return {"query": {"pages": [self.info(int(query["pageids"]))]}}
        if query["prop"] == "imageinfo":
            return {"query": {"pages": FILES}}
        lists = {"0": [1, 2, 3], "100": [4], "1": [5], "102": [], "Category:Piers": [2, 3], "P3": [3]}
        numbers = lists[query.get("gapnamespace") or query.get("gcmtitle") or query["titles"]]
        numbers = [number for number in numbers if number >= int(query.get("from", 0))]
        more = {"continue": {"from": numbers[1], "continue": "-||"}} if numbers[1:] else {}
        return more | ({"query": {"pages": [self.info(numbers[0])]}} if numbers else {})


@pytest.fixture
def wiki(mock):
    return Wiki(mock)


async def test_the_main_page_means_every_content_namespace(wiki, driver):
    url = wiki.page("Start", wgIsMainPage=True)
    assert await driver.recognise(url) == "mediawiki"
    records = await driver.records("mediawiki", url)
    assert records.keys() == {"P1", "P2", "P3", "P4"}
    assert (records["P1"].authors, records["P2"].authors) == (["Mara"], [])  # an address is not an author


async def test_a_category_means_its_members(wiki, driver):
    assert (await driver.records("mediawiki", wiki.page("Category:Piers", 14))).keys() == {"P2", "P3"}


async def test_a_page_with_its_files(wiki, mock, driver):
    [record] = (await driver.records("mediawiki", wiki.page("P3"))).values()
    assert (record.text, record.language, record.category) == ("Past\n\nText\n\nNone", "de", "North coast")
    assert record.extra["redirects"] == ["Old name"]
    assert [image.source_url for image in record.images] == [f"{mock.url}/images/a/ab/K%C3%BCste_1.jpg"]
    replaced = f"{mock.url}/images/Plan.pdf?version=2024-02-02T00:00:00Z"
    assert [file.source_url for file in record.attachments] == [replaced]


async def test_a_deleted_page_is_gone(wiki, mock, driver):
    error = {"error": {"code": "nosuchpageid", "info": "There is no page with ID 3."}}
    mock.routes["/w/api.php"] = lambda query: error if query["action"] == "parse" else wiki.answer(query)
    with pytest.raises(Gone, match="There is no page"):
        await driver.records("mediawiki", wiki.page("P3"))


@pytest.mark.parametrize("answer", [{"error": {"code": "readapidenied"}}, {"query": {"general": {}}}, 404])
async def test_a_private_old_or_closed_api_leaves_the_wiki_to_the_generic_path(wiki, mock, driver, answer):
    mock.routes["/w/api.php"] = answer
    assert await driver.recognise(wiki.page("P3")) is None


async def test_a_search_is_not_taken_for_the_whole_wiki(wiki, driver):
    url = wiki.page("Special:Search", -1, wgCanonicalSpecialPageName="Search")
    assert await driver.recognise(url) is None
    with pytest.raises(AdapterError, match="try: crawl url"):
        await driver.records("mediawiki", url)
