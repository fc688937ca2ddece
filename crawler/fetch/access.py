"""What the two lanes share: identity, cookies, robots.txt, the address guard and each host's pace."""

from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import urlsplit

from crawler.fetch.cookies import Cookie, CookieJar
from crawler.fetch.forwarder import Forwarder
from crawler.fetch.guard import Guard
from crawler.fetch.pacer import LocalPacer, Pacer
from crawler.fetch.redirects import web_url
from crawler.fetch.robots import AGENT, Robots
from crawler.fetch.sessions import load_session
from crawler.fetch.transport import Transport
from crawler.fetch.upstream import Upstream
from crawler.settings import Settings


class Access:
    """Make it inside the event loop, and `close` it."""

    user_agent = f"Mozilla/5.0 (compatible; {AGENT}/0.1)"

    def __init__(self, settings: Settings, site: str | None = None, pacer: Pacer | None = None) -> None:
        self.pacer: Pacer = pacer or LocalPacer(settings.max_rate)
        self.storage_state: dict[str, Any] | None = load_session(settings, site) if site else None
        self.jar = CookieJar()
        self.jar.add(self.storage_state["cookies"] if self.storage_state else ())
        self._guard = Guard()
        self._forwarder = Forwarder(Upstream(self._guard, settings.proxy), self.pacer)
        self.transport = Transport(settings, self.user_agent, self._guard, self.pacer, self.jar)
        self.robots = Robots(self.transport, self.pacer)

    def allow(self, url: str) -> None:
        """Declare a URL that the user named; its host may be a private address."""
        self._guard.allow(urlsplit(web_url(url)).hostname or "")

    async def admit(self, url: str) -> None:
        """Return when the browser may open this URL. Reading robots.txt puts the host through the guard."""
        url = web_url(url)
        await self.robots.check(url)
        await self.pacer.wait(url)

    async def proxy_url(self) -> str:
        """The local proxy that all the browser's traffic must take. Put `<-loopback>` in Chromium's bypass list."""
        return await self._forwarder.start()

    def export_cookies(self) -> list[Cookie]:
        return self.jar.all()

    def import_cookies(self, cookies: Iterable[Mapping[str, Any]]) -> None:
        self.jar.add(cookies)

    async def close(self) -> None:
        await self._forwarder.close()
        await self.robots.close()
        await self.transport.close()
