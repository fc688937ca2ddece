import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.adapters.expressions import fill
from crawler.learn.paging import learn_paging
from crawler.learn.templates import explain, rewrite_between
from crawler.model import Exchange, Request

SITE = "https://example.org"


def answer(n):
    rows = [{"k": 900 - 10 * n - i, "s": [n, i]} for i in range(10)]
    return {"rows": rows, "c": f"cur{n + 1}xyz", "n": f"/feed/{'abc'[n] * 4}"}


@pytest.mark.parametrize(
    ("paths", "pager"),
    [
        (["/l?p=1", "/l?p=2", "/l?p=3"], {"start": 1, "step": 1}),
        (["/l", "/l?p=2", "/l?p=3"], {"start": 1, "step": 1}),
        (["/l", "/l?from=10", "/l?from=20"], {"start": 0, "step": 10}),
        (["/l/page-0.json", "/l/page-1.json"], {"start": 0, "step": 1}),
        (["/l", "/l?after=cur1xyz", "/l?after=cur2xyz"], {"next": "response.c"}),
        (["/l", "/l?max=891", "/l?max=881"], {"next": "response.rows[-1].k"}),
        (["/feed", "/feed/aaaa", "/feed/bbbb"], {"start": "/feed", "next": "response.n"}),
    ],
)
def test_how_a_list_pages_is_found_from_its_requests(paths, pager):
    exchanges = [Exchange(Request(SITE + path), answer(n)) for n, path in enumerate(paths)]
    assert [each.written() for each in learn_paging(exchanges, {10}, SITE).pagers.values()] == [pager]


def test_a_cursor_may_be_an_array():
    bodies = [{}, {"after": [0, 9]}, {"after": [1, 9]}]
    exchanges = [Exchange(Request(SITE, "POST", body=orjson.dumps(body)), answer(n)) for n, body in enumerate(bodies)]
    assert learn_paging(exchanges, {10}, SITE).pagers["after"].next == "response.rows[-1].s"


identifier = st.text("0123456789", min_size=5, max_size=9)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(identifier, identifier), min_size=3, max_size=3, unique=True), st.sampled_from("/-?="))
def test_an_explanation_always_gives_back_the_texts_that_it_came_from(values, mark):
    cases = [(f"/x/{a}{mark}v/{b}.json", {"a": a, "b": b}) for a, b in values]
    template = explain(cases)
    assert template is None or [fill(template, known) for _, known in cases] == [[text] for text, _ in cases]


def test_a_text_that_nothing_accounts_for_has_no_explanation():
    assert explain([("/sig/8f3a", {"id": "1001"}), ("/sig/77b0", {"id": "1002"})]) is None


def test_a_thumbnails_address_is_rewritten_only_by_a_rule_that_holds_for_all():
    assert rewrite_between([("/i/a-300x200.jpg", "/i/a.jpg"), ("/i/b-150x99.jpg", "/i/b.jpg")])
    assert rewrite_between([("/t/9f8e7d6c5b.jpg", "/o/1a2b3c4d5e.jpg")]) is None
