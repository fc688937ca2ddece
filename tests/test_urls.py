import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.urls import clean_url, origin_of, resolve, site_of, url_key

BASE = "https://example.org/news/today.html"
seeded = settings(derandomize=True, deadline=None, max_examples=100)
paths = st.text("abAB/.-%2", max_size=8).map(lambda path: f"https://example.org/{path}")
parameters = st.dictionaries(st.text("abc", min_size=1, max_size=2), st.text("12%+", max_size=3), max_size=4)
links = st.lists(st.sampled_from([*"/?#&=:[]@!;. \\é\0\ud800", "http://", "a", "utm_x", ";jsessionid=1"])).map("".join)


def with_query(path, pairs):
    return path + "?" + "&".join(f"{name}={value}" for name, value in pairs)


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        (" ../a b\n", "https://example.org/a%20b"),
        ("//CDN.example.org:443/a%2Fb?sig=a%2Bb", "https://cdn.example.org/a%2Fb?sig=a%2Bb"),
        ("http://[oops/", None),
        ("javascript:go()", None),
        ("file:///a", None),
    ],
)
def test_links_resolve_as_in_a_browser(link, expected):
    assert resolve(BASE, link) == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/a", "/a/"),
        ("/a", "/A"),
        ("/?a=1&a=2", "/?a=2&a=1"),
        ("/#/post/1", "/#/post/2"),
        ("/#!post", "/"),
        ("/#post/1", "/#post/2"),
    ],
)
def test_pages_that_may_differ_are_kept_apart(first, second):
    assert url_key(resolve(BASE, first)) != url_key(resolve(BASE, second))


@pytest.mark.parametrize(
    "url", ["http://www.example.org/", "https://example.org", "https://example.org/#top", "https://example.org/#/"]
)
def test_spellings_of_one_page_share_a_key(url):
    assert url_key(url) == url_key("https://example.org/")


def test_a_password_is_no_part_of_a_site_or_key():
    url = "https://ada:secret@www.example.org:8443/a"
    assert (origin_of(url), site_of(url)) == ("https://www.example.org:8443", "example.org:8443")
    assert url_key(url) == "example.org:8443/a"


@seeded
@given(links)
def test_any_link_resolves_to_a_settled_address_or_none(link):
    if url := resolve(BASE, link):
        assert resolve(BASE, url) == url
        assert clean_url(clean_url(url)) == clean_url(url)
        assert url_key(clean_url(url)) == url_key(url)
        assert url_key(url).startswith(site_of(url))


@seeded
@given(paths, parameters, st.sampled_from(["utm_source", "fbclid", "SPM"]), st.integers(0, 4))
def test_cleaning_removes_tracking_and_nothing_else(path, query, tracker, position):
    pairs = list(query.items())
    tracked = [*pairs[:position], (tracker, "x"), *pairs[position:]]
    assert clean_url(with_query(path, tracked) + "#top") == with_query(path, pairs).removesuffix("?")


@seeded
@given(paths, parameters, parameters)
def test_keys_are_equal_exactly_when_the_parameters_are(path, first, second):
    same = url_key(with_query(path, first.items())) == url_key(with_query(path, reversed(second.items())))
    assert same == (first == second)
