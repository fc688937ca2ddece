"""Starting and ending Chromium and Playwright's driver."""

import asyncio
import os
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Self

import psutil
from playwright.async_api import Browser, Error, Playwright, async_playwright

from crawler.errors import SetupError

_START_SECONDS = 60
_CLOSE_SECONDS = 2
_FLAGS = (
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--autoplay-policy=user-gesture-required",
    "--disable-gpu",
    "--disable-smooth-scrolling",
    "--disable-domain-reliability",
    "--no-pings",
    # These two could otherwise leave without going through the proxy.
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)


class Chromium:
    """One browser with a driver of its own. Both end when we do, however we end, because their pipes close."""

    def __init__(self, driver: Playwright, browser: Browser, process_id: int) -> None:
        self.browser = browser
        self._driver = driver
        self._process = _launched(psutil.Process(process_id))
        self._has_hung = False

    @classmethod
    async def start(cls, executable: Path, proxy_url: str) -> Self:
        driver = await async_playwright().start()
        try:
            browser = await _launch(driver, executable, proxy_url)
            session = await browser.new_browser_cdp_session()
            processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
            return cls(driver, browser, next(process["id"] for process in processes if process["type"] == "browser"))
        except BaseException:
            await driver.stop()
            raise

    @property
    def is_alive(self) -> bool:
        return self.browser.is_connected() and not self._has_hung

    def kill(self) -> None:
        self._has_hung = True
        with suppress(psutil.Error):
            for process in (self._process, *self._process.children(recursive=True)):
                with suppress(psutil.Error):
                    process.kill()

    async def close(self) -> None:
        """Nothing in the profile is worth saving, so the quick way is also the sure one."""
        self.kill()
        with suppress(Exception):  # Playwright raises a bare Exception once its driver is gone
            await asyncio.wait_for(self._driver.stop(), _CLOSE_SECONDS)


def _launched(browser: psutil.Process) -> psutil.Process:
    """What the driver started. That may be a script around the browser, which holds its pipes open too."""
    line = [browser, *browser.parents()]
    return next((process for process, parent in pairwise(line) if parent.ppid() == os.getpid()), browser)


async def _launch(driver: Playwright, executable: Path, proxy_url: str) -> Browser:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    reason = ""
    for sandbox in (False,) if is_root else (True, False):
        try:
            return await driver.chromium.launch(
                executable_path=executable,
                args=_FLAGS,
                proxy={"server": proxy_url, "bypass": "<-loopback>"},
                chromium_sandbox=sandbox,
                timeout=_START_SECONDS * 1000,
                handle_sigint=False,
            )
        except Error as error:
            reason = error.message.partition("\n")[0].removeprefix("BrowserType.launch: ").rstrip(".")
            if "sandbox" not in error.message.lower():
                break
    raise SetupError(f"The browser {executable} did not start ({reason}); run `crawl doctor` to check it.")
