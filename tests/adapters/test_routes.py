import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.adapters.routes import match_route, route_of


@pytest.mark.parametrize(
    ("address", "route"),
    [
        ("/story/spring-tides", "/story/{slug}"),
        ("/a/20261130/42.html", "/a/{part2}/{id}.html"),
        ("/news/detail?id=7&utm_source=x", "/news/detail?id={id}"),
        ("/#/notes/tides", "/#/notes/{slug}"),
        ("/about", "/{slug}"),
    ],
)
def test_the_route_of_an_address(address, route):
    assert route_of(f"https://example.org{address}") == route


@pytest.mark.parametrize(
    ("route", "address", "variables"),
    [
        ("/story/{slug}", "/story/caf%C3%A9?ref=1", {"slug": "café"}),
        ("/story/{slug}", "/story/a/b", None),
        ("/view?type=news&id={id}", "/view?id=7&type=news", {"id": "7"}),
        ("/view?type=news&id={id}", "/view?id=7&type=video", None),
        ("/blog/*", "/blog/a/b", {}),
    ],
)
def test_a_route_names_the_parts_of_an_address(route, address, variables):
    assert match_route(route, f"https://example.org{address}") == variables


word = st.text("abc-_1.", min_size=1, max_size=8).filter(lambda text: text.strip("."))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(word, max_size=4), st.dictionaries(word, word, max_size=3), st.sampled_from(["", "/#", "/app#!"]))
def test_every_address_fits_its_own_route(segments, query, hash_route):
    parameters = "&".join(f"{name}={value}" for name, value in query.items())
    url = f"https://example.org{hash_route}/{'/'.join(segments)}" + (f"?{parameters}" if query else "")
    assert match_route(route_of(url), url) is not None
