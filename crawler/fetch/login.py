"""Signing in: a person does it in a window, or brings a session from elsewhere."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from crawler.errors import CrawlError, SetupError, UsageError
from crawler.fetch.executable import find_browser
from crawler.fetch.forwarder import Forwarder
from crawler.fetch.guard import Guard
from crawler.fetch.headers import USER_AGENT, shown
from crawler.fetch.pacer import LocalPacer
from crawler.fetch.sessions import State, is_spent, read_state, save_session
from crawler.fetch.upstream import Upstream
from crawler.settings import Settings


def import_session(settings: Settings, name: str, file: Path) -> Path:
    if is_spent(state := read_state(file)):
        raise UsageError(f"{file} holds no cookies, or only expired ones.")
    return save_session(settings, name, state)


async def sign_in(settings: Settings, name: str, url: str, say: Callable[[str], None]) -> Path:
    """Open `url` in a window, and save the session once that is closed."""
    if not _has_screen():
        raise SetupError(f"There is no screen here; sign in elsewhere and run `crawl login {name} --from FILE`.")
    executable, guard = find_browser(settings, windowed=True), Guard()
    guard.allow(urlsplit(url).hostname or "")
    forwarder = Forwarder(Upstream(guard, settings.proxy), LocalPacer(settings.max_rate))
    say("Sign in in the window that opens, then close that window.")
    try:
        state = await _watch_window(executable, await forwarder.start(), url)
    finally:
        await forwarder.close()
    if is_spent(state):
        raise CrawlError(f"{shown(url)} left no cookies or storage, so there is no sign-in to save.")
    return save_session(settings, name, state)


def _has_screen() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


async def _watch_window(executable: Path, proxy_url: str, url: str) -> State:
    from playwright.async_api import Error, async_playwright

    try:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(
                executable_path=executable,
                headless=False,
                chromium_sandbox=hasattr(os, "geteuid") and os.geteuid() != 0,
                proxy={"server": proxy_url, "bypass": "<-loopback>"},
            )
            context = await browser.new_context(user_agent=USER_AGENT, no_viewport=True)
            page = await context.new_page()
            async with page.expect_event("close", timeout=0):
                await page.goto(url, wait_until="commit")
            return dict(await context.storage_state(indexed_db=True))
    except Error as error:
        cause = error.message.splitlines()[0].replace(url, shown(url))
        raise CrawlError(f"The browser stopped before the sign-in was saved: {cause}") from None
