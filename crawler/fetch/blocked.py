"""Tell a page from a refusal: an error status, a bot challenge or a sign-in wall. Both lanes ask here."""

import re
from collections.abc import Mapping
from html import unescape
from http.client import responses
from urllib.parse import unquote, urlsplit

from crawler.errors import Blocked, Disallowed, FetchError, Gone
from crawler.fetch.headers import shown
from crawler.model import Response

PROXY_ERROR = "x-crawl-error"  # how our own proxy tells why it did not forward a request

_WALL_LETTERS = 600  # a wall says little; a page that says more is content, whatever it mentions
_TITLE = re.compile(r"<title[^<>]*>([^<]{0,300})<", re.IGNORECASE)
_HEADING = re.compile(r"<h1[^<>]*>([^<]{0,300})<")
_TITLE_PARTS = re.compile(r"\s[-–—·•/]\s|[|:_»‹]")
_CHALLENGE_TITLE = re.compile(
    r"just a moment|one moment, please|attention required|access denied|access to this page has been denied"
    r"|(security|browser|bot|robot|human) (check(point)?|verification)|checking your browser.*|ddos-guard|captcha"
    r"|(please )?(verify(ing)?|confirm) (that )?you( are|'re) (a )?(human|not a (ro)?bot)|are you (a )?(human|robot)"
    r"|making sure you're not a bot|pardon our interruption|request (rejected|blocked)|verification required"
    r"|(请完成)?(安全|人机|访问|滑动)验证|验证码|访问(被拒绝|受限|异常)",
    re.IGNORECASE,
)
_CHALLENGE_MARKS = (
    "_cf_chl_opt",
    "cf-browser-verification",
    "captcha-delivery.com",
    'id="px-captcha"',
    "Incapsula incident",
    "anubis_challenge",
    "window.gokuProps",
)
_CHALLENGE_WORDS = re.compile(
    r"(verify|confirm|prove) (that )?you( are|'re|’re) (a )?(human|not a (ro)?bot)|checking your browser"
    r"|unusual traffic from your|complete the (security check|captcha)|请完成.{0,4}验证|访问过于频繁",
    re.IGNORECASE,
)
_SIGN_IN_HEADING = re.compile(
    r"(please |member |user |subscriber |account )?(sign|log)[ -]?(in|on)( required| to .{1,50}| or .{1,20})?"
    r"|(authentication|password) required|(members|subscribers) only|(your )?session (has )?expired"
    r"|(请先?|用户|会员|账号)?(登录|登入)|ログイン|로그인|anmeld(en|ung)|connexion|se connecter|iniciar sesión|вход",
    re.IGNORECASE,
)
_SIGN_IN_PATH = re.compile(r"/(wp-)?(log[-_]?[io]n|sign[-_]?in|sso|authorize|sessions?/new)(\.\w+|/)?$", re.IGNORECASE)
_PASSWORD_FIELD = re.compile(r"""type=["']?[Pp]assword""")
_NOT_CONTENT = (
    "//script|//style|//noscript|//template|//svg|//nav|//footer|//aside|//dialog[not(@open)]"
    "|//body//*[@hidden or @aria-hidden='true' or contains(translate(@style, ' ', ''), 'display:none')]"
)
_FEED = re.compile(r"<(rss|feed|rdf:RDF|urlset|sitemapindex)\b")


class SignInNeeded(Blocked):
    """401, or a sign-in page in place of the one asked for."""

    page: Response | None = None  # what was answered, when it came over plain HTTP


def check_page(url: str, status: int, headers: dict[str, str], html: str, requested: str | None = None) -> None:
    """Raise unless this is the page itself. `url` is where the request for `requested` ended."""
    check_forwarded(status, headers)
    if status in (404, 410):
        raise Gone(_answered(url, status), status)
    if _FEED.search(html, 0, 1000):
        html = ""  # its entries may say anything
    if status != 429 and _is_challenge(headers, html):
        raise Blocked(f"{shown(url)} answered with a challenge for robots instead of the page.", status)
    if status == 401:
        raise SignInNeeded(_answered(url, status), status)
    if status in (403, 451):
        raise Blocked(_answered(url, status), status)
    if status >= 400:
        raise FetchError(_answered(url, status), status)
    if _is_sign_in_wall(url, html, requested):
        raise SignInNeeded(f"{shown(requested or url)} answered with a sign-in page.", status)


def check_forwarded(status: int, headers: Mapping[str, str]) -> None:
    """Raise if this answer is our own proxy's, in place of the site's."""
    if reason := headers.get(PROXY_ERROR):
        raise (Disallowed if status == 403 else FetchError)(unquote(reason))


def _answered(url: str, status: int) -> str:
    return f"{shown(url)} answered {status} {responses.get(status, 'with an error')}."


def _is_challenge(headers: dict[str, str], html: str) -> bool:
    if headers.get("cf-mitigated") == "challenge" or headers.get("x-amzn-waf-action") in ("challenge", "captcha"):
        return True
    if any(mark in html for mark in _CHALLENGE_MARKS):
        return _Wall(html).is_brief
    if _says(_title(html), _CHALLENGE_TITLE) or (len(html) < 5000 and _CHALLENGE_WORDS.search(html)):
        wall = _Wall(html)
        return wall.is_brief and not wall.is_article
    return False


def _is_sign_in_wall(url: str, html: str, requested: str | None) -> bool:
    if requested and _is_sign_in_address(requested):
        return False  # a link to the sign-in page, which stands in for nothing
    if _is_sign_in_address(url):
        return requested is not None or (_PASSWORD_FIELD.search(html) is not None and _Wall(html).is_brief)
    is_titled = _says(_title(html), _SIGN_IN_HEADING)
    first_heading = match[1] if (match := _HEADING.search(html)) else ""
    if not (is_titled or _says(first_heading, _SIGN_IN_HEADING) or _PASSWORD_FIELD.search(html)):
        return False
    wall = _Wall(html)
    return (is_titled or _says(wall.heading, _SIGN_IN_HEADING)) and wall.is_brief and not wall.is_article


def _is_sign_in_address(url: str) -> bool:
    parts = urlsplit(url)
    return any(_SIGN_IN_PATH.search(path) for path in (parts.path, parts.fragment.partition("?")[0]))


def _title(html: str) -> str:
    return unescape(match[1]) if (match := _TITLE.search(html, 0, 100_000)) else ""


def _says(title: str, phrases: re.Pattern[str]) -> bool:
    """Whether a whole part of the title, such as the one before the site's name, is one of the phrases."""
    return any(phrases.fullmatch(part.strip(" \n\r\t.…!?！")) for part in _TITLE_PARTS.split(title))


class _Wall:
    """What a suspect page shows. Only suspects are parsed."""

    def __init__(self, html: str) -> None:
        from parsel import Selector

        page = Selector(text=html, type="html")
        for element in page.xpath(_NOT_CONTENT):
            element.drop()
        text = "".join(page.xpath("string(//body)").get("").split())
        self.is_brief = len(text.encode("utf-8", "replace")) < _WALL_LETTERS
        self.is_article = bool(
            page.xpath("//article[not(.//form)]//p|//time|//meta[@property='article:published_time']")
        )
        self.heading = page.xpath("normalize-space((//h1|//h2[not(//h1 or ancestor::header)])[1])").get("")
