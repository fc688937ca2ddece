"""One browser context: its cache, its script and its cookies, which are kept level with the HTTP client's."""

from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any, Self

from playwright.async_api import BrowserContext

from crawler.fetch.access import Access
from crawler.fetch.browser.chromium import Chromium
from crawler.fetch.browser.faults import Faults
from crawler.fetch.browser.script import page_script

ContextHook = Callable[[BrowserContext], Awaitable[None]]

# Tall, so that most of what loads on scrolling loads at once.
_VIEWPORT: Any = {"width": 1280, "height": 2400}


class Session:
    def __init__(self, chromium: Chromium, context: BrowserContext, access: Access) -> None:
        self.chromium, self.context = chromium, context
        self.wear = 0  # roughly, how many requests the driver is still keeping for this context
        self.tabs = 0
        self._access = access
        self._shared: dict[tuple[str, str, str], dict[str, Any]] = {}
        self._read_at = 0.0

    @classmethod
    async def open(cls, chromium: Chromium, access: Access, faults: Faults, hook: ContextHook | None) -> Self:
        state: Any = access.storage_state and {**access.storage_state, "cookies": []}
        context = await chromium.browser.new_context(
            http_credentials=access.browser_login,
            user_agent=access.user_agent,
            viewport=_VIEWPORT,
            service_workers="block",
            accept_downloads=False,
            reduced_motion="reduce",
            storage_state=state,
        )
        context.set_default_timeout(0)  # our own deadlines cover every call
        await context.expose_binding("__crawlFault", lambda source, fault: faults.may_retry(source["page"].url, fault))
        await context.expose_binding("__crawlPace", lambda source: access.pacer.wait(source["page"].url))
        await context.add_init_script(page_script())
        if hook:
            await hook(context)
        return cls(chromium, context, access)

    async def give_cookies(self) -> None:
        """Costs nothing unless the HTTP client has a cookie that the browser has not."""
        changed: Any = [it for it in self._access.export_cookies() if self._value(it) != it["value"]]
        if changed:
            self._shared.update({_key(cookie): cookie for cookie in changed})
            await self.context.add_cookies(changed)

    async def take_cookies(self, unless_within: float = 0) -> None:
        if monotonic() - self._read_at < unless_within:
            return
        self._read_at, before = monotonic(), dict(self._shared)
        held = {_key(cookie): dict(cookie) for cookie in await self.context.cookies()}
        removed = [{**cookie, "expires": 0} for key, cookie in before.items() if key not in held]
        self._access.import_cookies([*removed, *(it for it in held.values() if self._value(it) != it["value"])])
        self._shared = {key: cookie for key, cookie in self._shared.items() if key not in before} | held

    def _value(self, cookie: Any) -> str | None:
        return self._shared.get(_key(cookie), {}).get("value")


def _key(cookie: Any) -> tuple[str, str, str]:
    return cookie["domain"], cookie["path"], cookie["name"]
