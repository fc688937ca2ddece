import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.fetch.cookies import CookieJar
from crawler.model import Request

PAGE = "https://www.example.co.uk/news/1"


@pytest.mark.parametrize(
    ("line", "url", "sent"),
    [
        ('a=x/y=="z"', PAGE, 'a=x/y=="z"'),
        ("a=1", "https://www.example.co.uk/newsroom", ""),
        ("a=1; Path=/", "https://cdn.www.example.co.uk/", ""),
        ("a=1; path=/; DOMAIN=.Example.co.uk", "http://img.example.co.uk/", "a=1"),
        ("a=1; Path=/; Domain=example.co.uk", "https://badexample.co.uk/", ""),
        ("a=1; Path=/; Domain=co.uk", "https://other.co.uk/", ""),
        ("a=1; Path=/; Domain=example.org", "https://example.org/", ""),
        ("a=1; Secure", PAGE.replace("https", "http"), ""),
        ("a=1; Expires=Thu, 01-Jan-1970 00:00:01 GMT", PAGE, ""),
        ("a=1; Expires=Thu, 01 Jan 1970 00:00:01 GMT; Max-Age=60", PAGE, "a=1"),
        ("a=1; Max-Age=-1", PAGE, ""),
        ("a=1; Expires=soon", PAGE, "a=1"),
    ],
)
def test_a_cookie_goes_where_a_browser_would_send_it(line, url, sent):
    jar = CookieJar()
    jar.receive(PAGE, [line])
    assert jar.header(url) == sent


def test_the_longest_path_comes_first_and_a_deleted_cookie_is_gone():
    jar = CookieJar()
    jar.receive(PAGE, ["a=site; Path=/", "a=news", "b=1", "b=; Max-Age=0"])
    assert jar.header(PAGE) == "a=news; a=site"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["a=1", ";", "Domain=", "Expires=", "Max-Age=", "Path=/", "9" * 30]) | st.text()))
def test_no_line_breaks_a_header_or_reaches_another_site(pieces):
    jar = CookieJar()
    jar.receive(PAGE, ["".join(pieces)])
    assert not set(jar.header(PAGE)) & set("\r\n\0")
    assert not jar.header("https://other.co.uk/news/1")


async def test_cookies_are_kept_out_of_captures(http, stub):
    capture = await http.get(Request(stub.on("/", b"<p>ok", set_cookie="id=secret")))
    assert "secret" not in repr(capture)
    assert http.cookies(stub.url) == {"id": "secret"}
