"""What the two lanes share: identity, cookies, robots.txt, the address guard and each host's pace."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import unquote, urlsplit

from crawler.credentials import without_login
from crawler.errors import FetchError
from crawler.fetch.cookies import Cookie, CookieJar
from crawler.fetch.forwarder import Forwarder
from crawler.fetch.guard import Guard
from crawler.fetch.headers import USER_AGENT, shown
from crawler.fetch.pacer import LocalPacer, Pacer
from crawler.fetch.recent import Recent
from crawler.fetch.redirects import web_url
from crawler.fetch.robots import Robots
from crawler.fetch.sessions import SignIns, State
from crawler.fetch.transport import Transport
from crawler.fetch.upstream import Upstream, basic_login
from crawler.model import Request, Response
from crawler.settings import Settings
from crawler.urls import origin_of, site_of

_OPEN_FILES = 10_000


class Access:
    """Make it inside the event loop, and `close` it."""

    user_agent = USER_AGENT

    def __init__(self, settings: Settings, site: str | None = None, pacer: Pacer | None = None) -> None:
        self.pacer: Pacer = pacer or LocalPacer(settings.max_rate)
        self.jar = CookieJar()
        self.sign_ins = SignIns(settings, self.jar)
        if site:
            self.sign_ins.use(site)
        self._logins: Recent[str] = Recent()
        self.browser_login: Any = None  # the last URL's password, as Playwright's `http_credentials`
        self._guard = Guard()
        self._forwarder = Forwarder(Upstream(self._guard, settings.proxy), self.pacer)
        self.transport = Transport(settings, self._guard, self.pacer, self.jar, self._forwarder)
        self.robots = Robots(self.transport, self.pacer)
        _allow_many_sockets()

    @property
    def storage_state(self) -> State | None:
        """The saved sign-ins in use, as Playwright takes them."""
        return self.sign_ins.storage_state()

    def allow(self, url: str) -> None:
        """Declare a URL that the user named: its host may be private, and its password or saved sign-in is used."""
        parts = urlsplit(url := web_url(url))
        self._guard.allow(parts.hostname or "")
        self.sign_ins.use(site_of(url))
        if login := basic_login(parts):
            self._logins.put(origin_of(url), login)
            name, password = unquote(parts.username or ""), unquote(parts.password or "")
            self.browser_login = {"username": name, "password": password, "origin": origin_of(url)}

    async def admit(self, url: str) -> None:
        """Return when the browser may open this URL. Reading robots.txt puts the host through the guard."""
        url = web_url(url)
        await self.robots.check(url)
        await self.pacer.wait(url)

    async def send(self, request: Request, *, is_file: bool) -> Response:
        """One hop of a plain request."""
        await self.robots.check(request.url)
        if login := basic_login(urlsplit(request.url)) or self._logins.get(origin_of(request.url)):
            request = replace(
                request, url=without_login(request.url), headers={"authorization": login} | request.headers
            )
        if not is_file:
            return await self.transport.send(request)
        # A viewer asks for a file in pieces; an API may page by the same header.
        whole = {name: value for name, value in request.headers.items() if name not in ("range", "if-range")}
        response = await self.transport.send(replace(request, headers=whole), is_file=True)
        if response.status == 206 and not response.headers.get("content-range", "").endswith(f"/{len(response.body)}"):
            raise FetchError(f"{shown(response.url)} gave only a part of the file.", 206)
        return response

    async def proxy_url(self) -> str:
        """The local proxy that all the browser's traffic must take. Put `<-loopback>` in Chromium's bypass list."""
        return await self._forwarder.start()

    def export_cookies(self) -> list[Cookie]:
        return self.jar.all()

    def import_cookies(self, cookies: Iterable[Mapping[str, Any]]) -> None:
        self.jar.add(cookies)

    async def close(self) -> None:
        await self.robots.close()
        await self.transport.close()
        await self._forwarder.close()
        self.sign_ins.renew()


def _allow_many_sockets() -> None:
    """The usual soft limit, 256 or 1,024 open files, is too low for many hosts at once."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < _OPEN_FILES else _OPEN_FILES, hard))
