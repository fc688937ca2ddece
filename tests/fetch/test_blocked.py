import pytest

from crawler.errors import Blocked
from crawler.fetch.blocked import SignInNeeded, check_page

URL = "https://example.org/story/1"
PROSE = "<p>The council met on Tuesday and talked for three hours about the harbour wall.</p>" * 12
FORM = '<form><input name="user"><input type="password"><button>Sign in</button></form>'


def page(title, body):
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>"


@pytest.mark.parametrize("status", [200, 403, 503])
@pytest.mark.parametrize(
    "html",
    [
        page("Just a moment...", "<noscript>Enable JavaScript and cookies to continue</noscript>"),
        page("Attention Required! | Shield", "<h1>Sorry, you have been blocked</h1>"),
        page("example.org", '<script src="https://ct.captcha-delivery.com/c.js"></script>'),
        page("The Post", "<h1>Please verify you are a human</h1><div class='g-recaptcha'></div>"),
        page("安全验证", "<div>请完成下方验证后继续操作</div>"),
    ],
)
def test_challenges(html, status):
    with pytest.raises(Blocked, match="challenge"):
        check_page(URL, status, {}, html)


@pytest.mark.parametrize(
    ("url", "html"),
    [
        (URL, page("Sign in | The Post", FORM)),
        (URL, page("The Post", f"<nav>{PROSE}</nav><h1>Log in to continue</h1>{FORM}")),
        (URL, page("用户登录", FORM)),
        (URL, page("The Post", "<h1>Members only</h1><a href=/sso>Continue with your company account</a>")),
        ("https://example.org/account/login?next=/story/1", page("The Post", "<div id=app></div>")),
        ("https://example.org/#/signin", page("The Post", FORM)),
    ],
)
def test_sign_in_walls(url, html):
    with pytest.raises(SignInNeeded):
        check_page(url, 200, {}, html, URL)


@pytest.mark.parametrize(
    "html",
    [
        page("CAPTCHA | The Post", f"<h1>Verify you are human</h1>{PROSE}"),
        page("Access denied - The Post", "<article><h1>Access denied</h1><p>The beach is closed.</p></article>"),
        page("Why sites ask you to verify you are human", "<time>Today</time><p>Verify you are human, they say.</p>"),
        page("Road closed", f"<header><h2>Sign in</h2>{FORM}</header><h1>Road closed</h1><p>Until Friday.</p>"),
        page("Sign in | The Post", PROSE + FORM),
        page("The Post", f"<div id=app></div><div hidden><h1>Sign in</h1>{FORM}</div>"),
        page("The Post", f'<div id=app></div><div style="display: none"><h2>Log in</h2>{FORM}</div>'),
        page("The Post", f"<header><h2>Sign in</h2>{FORM}</header><div id=app></div>"),
        page("Contact", "<form><div class='g-recaptcha'></div></form>"),
        page("Captcha", "<p>A test.</p>").replace("<html>", "<rss><channel>"),
        "",
    ],
)
def test_pages_that_only_resemble_a_wall(html):
    assert check_page(URL, 200, {}, html, URL) is None


def test_a_link_to_the_sign_in_page_is_no_refusal():
    url = "https://example.org/login"
    assert check_page(url, 200, {}, page("Sign in", FORM), url) is None
