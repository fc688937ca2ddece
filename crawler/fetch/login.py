"""Signing in: a person does it in a window, or brings a session from elsewhere."""

import os
import sys
from pathlib import Path

from crawler.errors import CrawlError, SetupError, UsageError
from crawler.fetch.access import Access
from crawler.fetch.executable import find_browser
from crawler.fetch.headers import shown
from crawler.fetch.sessions import State, is_spent, read_state, save_session
from crawler.settings import Settings


def import_session(settings: Settings, name: str, file: Path) -> Path:
    if is_spent(state := read_state(file)):
        raise UsageError(f"{file} holds no cookies, or only expired ones.")
    return save_session(settings, name, state)


async def sign_in(settings: Settings, name: str, url: str) -> Path:
    """Open `url` in a window, and save the session once that is closed."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise SetupError(f"There is no screen here; sign in elsewhere and run `crawl login {name} --from FILE`.")
    access = Access(settings)
    try:
        access.allow(url)
        state = await _watch_window(find_browser(settings, windowed=True), access, url)
    finally:
        await access.close()
    if is_spent(state):
        raise CrawlError(f"{shown(url)} left no cookies or storage, so there is no sign-in to save.")
    return save_session(settings, name, state)


async def _watch_window(executable: Path, access: Access, url: str) -> State:
    from playwright.async_api import Error, async_playwright

    try:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(
                executable_path=executable,
                headless=False,
                chromium_sandbox=hasattr(os, "geteuid") and os.geteuid() != 0,
                proxy={"server": await access.proxy_url(), "bypass": "<-loopback>"},
            )
            context = await browser.new_context(user_agent=access.user_agent, no_viewport=True)
            page = await context.new_page()
            async with page.expect_event("close", timeout=0):
                await page.goto(url, wait_until="commit")
            return dict(await context.storage_state(indexed_db=True))
    except Error as error:
        cause = error.message.splitlines()[0].replace(url, shown(url))
        raise CrawlError(f"The browser stopped before the sign-in was saved: {cause}") from None
