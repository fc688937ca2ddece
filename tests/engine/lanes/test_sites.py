"""Whole crawls of sites with known answers, with no adapter unless one is named."""

import os
import sys
from pathlib import Path

import check
import pytest

TESTS = Path(__file__).parents[2]
CRAWL = f"{sys.executable} -m crawler"
TESTBED = ["rest", "graphql", "embedded", "classic", "signed", "filings", "portal"]
OTHERS = sorted(file.stem for file in (TESTS / "sites").glob("*.py"))
# Between them, these reach every part of the learner. CRAWL_TEST_ALL_SITES=1 runs the rest too.
USUAL = [
    *("atlas", "bazaar", "bureau", "docket", "gazette", "ledgerboard", "lookbook", "newswire", "prefecture"),
    *("tenders", "terminal"),
]


def crawled(site, command="url {url}", articles=45, **options):
    name = site if site in TESTBED else f"{TESTS / 'sites' / site}.py:{site.capitalize()}"
    crawl, export = f"{CRAWL} {command} --data {{data}} --max-rate 0", f"{CRAWL} export --data {{data}} --format jsonl"
    return check.run(name, crawl, export, timeout=240, articles=articles, latency=5, **options)


@pytest.mark.parametrize("site", TESTBED + (OTHERS if os.environ.get("CRAWL_TEST_ALL_SITES") else USUAL))
def test_a_site_is_crawled_whole_with_no_adapter(site):
    result = crawled(site, articles=100 if os.environ.get("CRAWL_TEST_ALL_SITES") else 45)
    assert check.flawless(result), result


def test_a_learned_site_needs_few_more_requests_than_its_articles_and_files():
    result = crawled("rest", articles=150, media=0)
    assert check.flawless(result), result
    assert result["server"]["requests"] < 150 * 2 + 120


@pytest.mark.parametrize("site", ["rest", "embedded"])
def test_the_browser_lane_gives_the_same_records(site):
    result = crawled(site, "url {url} --render always", articles=36)
    assert check.flawless(result), result


def test_faults_lose_nothing():
    result = crawled("graphql", faults=0.1)
    assert check.flawless(result), result


@pytest.mark.parametrize("site", ["rest", "graphql", "signed", "filings"])
def test_an_example_recipe_crawls_its_site(site):
    result = crawled(site, f"site {TESTS / 'adapters' / 'examples' / site}.toml {{url}}", articles=36)
    assert check.flawless(result), result
