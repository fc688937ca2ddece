"""The decoders against what the real frameworks send. Set CRAWL_TEST_FRAMEWORKS=1; needs npm and Node 22."""

import json
import os
from pathlib import Path
from urllib.request import Request, urlopen

import jmespath
import pytest
from check import served

from crawler.extract.article import read_article
from crawler.extract.page import Page
from crawler.extract.payloads import decode_body, embedded_exchanges
from crawler.extract.survey import survey

pytestmark = pytest.mark.skipif(not os.environ.get("CRAWL_TEST_FRAMEWORKS"), reason="builds five sites from npm")

# Where each framework's pages keep their slides.
IN_PAGE = {
    "NextPages": "__NEXT_DATA__.props.pageProps.story.slides",
    "NextApp": "flight.slides[0]",
    "Nuxt": "__NUXT_DATA__.data.fetch_1.slides",
    "SvelteKit": "sveltekit.story.slides",
}
# What its router asks for on the way to a page, and where the slides are in the answer.
ON_NAVIGATION = {
    "NextApp": ("{path}?_rsc", "slides[0]"),
    "SvelteKit": ("{path}/__data.json", "story.slides"),
    "Gatsby": ("/page-data{path}/page-data.json", "result.pageContext.story.slides"),
}


@pytest.fixture(scope="module", params=sorted(IN_PAGE | ON_NAVIGATION))
def site(request):
    with served(f"{Path(__file__).with_name('framework_sites.py')}:{request.param}", articles=60, latency=0) as running:
        yield request.param, *running


def get(url, **headers):
    with urlopen(Request(url, headers=headers)) as answer:
        return answer.read(), answer.headers["content-type"]


def originals(data, path):
    return [slide["original"] for slide in jmespath.search(path, data) or []]


def test_one_path_finds_every_articles_originals(site):
    name, origin, truth = site
    for record in truth:
        url, found = record["url"], []
        if name in IN_PAGE:
            state = {exchange.name: exchange.data for exchange in embedded_exchanges(get(url)[0].decode(), url)}
            found.append((state, IN_PAGE[name]))
        if name in ON_NAVIGATION:
            address, path = ON_NAVIGATION[name]
            found.append((decode_body(*get(origin + address.format(path=url.removeprefix(origin)), RSC="1")), path))
        for data, path in found:
            assert len(set(originals(data, path))) == len(record["images"])
            assert record["text"].partition("\n")[0].replace("'", "&#x27;") in json.dumps(data)


def test_the_survey_walks_the_list_to_its_articles(site):
    _, origin, truth = site

    def look(url):
        page = Page(get(url)[0].decode(), url)
        return survey(page, read_article(page))

    listed, pages = [], [origin + "/"]
    while pages:
        result = look(pages[0])
        listed, pages = listed + [entry.url for entry in result.entries], result.next_pages
    assert listed == [record["url"] for record in truth]
    assert {look(url).kind for url in listed} == {"article"}
