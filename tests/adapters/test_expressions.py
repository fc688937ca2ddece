import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.adapters.calls import answers, build_requests, is_answer
from crawler.adapters.expressions import ExpressionError, evaluate, literal, names_in
from crawler.adapters.recipe import Call
from crawler.credentials import public_url
from crawler.model import Exchange, Request

PAGE = "https://example.org/story/tides"
seeded = settings(derandomize=True, max_examples=150, deadline=None)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("post.title", "Tides"),
        ("css:h1::text", ["Heading"]),
        ("xpath://p/@data-id", ["g7"]),
        ("/img/{{post.ids}}.jpg", ["/img/1.jpg", "/img/2.jpg"]),
        ("/img/{{post.missing}}.jpg", []),
        ("after(document, 'data-id=\"')", ["g7"]),
        ("lookup(post.assets, 'id', `2`).url", "/b"),
        ("largest(post.assets, 'w').url", "/b"),
        ("largest(post.widths, '')", "/large"),
        ("spans(post.tree, 'text')", ["High water.", "Low water."]),
        ("piece('spring-tides-42', `-1`)", "42"),
        ("length(post.missing)", None),
    ],
)
def test_an_expression_gives_its_value(expression, expected):
    tree = [{"c": [{"text": "High "}, {"link": [{"text": "water."}]}]}, {"c": [{"text": "Low water."}]}]
    assets = [{"id": 1, "url": "/a", "w": 600}, {"id": "2", "url": "/b", "w": "1200px"}]
    post = {"title": "Tides", "ids": [1, 2], "assets": assets, "widths": {"1200": "/large", "600": "/small"}}
    scope = {"post": post | {"tree": tree}, "document": '<h1>Heading</h1><p data-id="g7">'}
    assert evaluate(expression, scope) == expected


def test_a_bad_expression_is_named():
    with pytest.raises(ExpressionError, match=r"'post\.\.title' is not"):
        evaluate("post..title", {})


def test_only_the_names_at_the_root_are_read_from_the_scope():
    assert names_in("/x/{{lookup(a.b, 'id', it.ref).url}}/{{c[?d=='e'].f || g}}") == {"a", "it", "c", "g"}


@seeded
@given(st.text(st.characters(codec="utf-8")) | st.integers(-(2**53), 2**53) | st.booleans())
def test_any_value_survives_as_a_literal(value):
    assert evaluate(literal(value), {}) == value


@seeded
@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_a_crawled_value_stays_one_parameter(value):
    from urllib.parse import parse_qs, urlsplit

    (request,) = build_requests(Call(url="/find?q={{item}}&page=1"), {"item": value}, PAGE)
    assert parse_qs(urlsplit(request.url).query) == {"q": [value], "page": ["1"]}


def test_a_request_with_an_empty_placeholder_is_not_made():
    assert build_requests(Call(url="/gallery/{{post.gallery}}"), {"post": {"gallery": None}}, PAGE) == []


@pytest.mark.parametrize(("cursor", "query"), [(None, "n=5"), ("", "after=&n=5"), ("a b", "after=a%20b&n=5")])
def test_the_first_page_has_no_cursor(cursor, query):
    (request,) = build_requests(Call(url="/feed?after={{paging.after}}&n=5"), {"paging": {"after": cursor}}, PAGE)
    assert request.url == f"https://example.org/feed?{query}"


def test_a_value_alone_in_a_json_body_keeps_its_type():
    call = Call(url="/graphql", json={"id": "{{item.id}}", "query": "{ a { b }} #{{item.id}}"})
    (request,) = build_requests(call, {"item": {"id": 7}}, PAGE)
    assert (request.method, request.body) == ("POST", b'{"id":7,"query":"{ a { b }} #7"}')


def test_a_neighbour_that_was_fetched_ahead_is_not_the_answer():
    fetched = [Exchange(Request(f"https://example.org/api/{slug}?_=1"), slug) for slug in ("tides", "next")]
    call = Call(url="/api/{{url.slug}}?_={{now_ms()}}")
    assert [e.data for e in answers(call, {"url": {"slug": "tides"}}, PAGE, fetched)] == ["tides"]
    assert answers(call, {"url": {"slug": "tides"}}, PAGE, fetched[1:]) == []


def test_a_stored_capture_answers_though_its_key_is_hidden():
    stored = [Exchange(Request(public_url("https://example.org/api?api_key=0123456789")), "tides")]
    assert [e.data for e in answers(Call(url="/api?api_key=0123456789"), {}, PAGE, stored)] == ["tides"]


@pytest.mark.parametrize(
    ("data", "expect", "is_good"),
    [
        ({"data": None, "errors": [{"message": "expired"}]}, "", False),
        ({"data": {"a": 1}, "errors": [{"message": "a field is deprecated"}]}, "", True),
        ({"code": 401}, "code == `0`", False),
        ({"code": 0}, "code == `0`", True),
    ],
)
def test_an_error_may_come_with_status_200(data, expect, is_good):
    assert is_answer(Call(url="/", expect=expect), Exchange(Request(PAGE), data)) is is_good
