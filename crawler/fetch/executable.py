"""Find Chromium without starting Playwright."""

import os
import shutil
import sys
from pathlib import Path

from crawler.errors import SetupError
from crawler.settings import Settings

# The headless shell comes first because it takes about a third less CPU.
_SHELLS = ("chromium-headless-shell", "chrome-headless-shell", "headless_shell")
_WINDOWED = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_PLAYWRIGHT_SHELLS = ("chromium_headless_shell-*/*/*headless[-_]shell", "chromium_headless_shell-*/*/*shell.exe")
_PLAYWRIGHT_WINDOWED = ("chromium-*/*/chrome", "chromium-*/*/chrome.exe", "chromium-*/*/*.app/Contents/MacOS/*")


def find_browser(settings: Settings, *, windowed: bool = False) -> Path:
    """The browser in the settings, or one on PATH, or Playwright's own. `windowed` leaves out headless shells."""
    if settings.browser:
        if found := shutil.which(settings.browser.expanduser()):
            return Path(found)
        raise SetupError(f"The browser {settings.browser} is not an executable file; correct the `browser` setting.")
    for name in _WINDOWED if windowed else _SHELLS + _WINDOWED:
        if found := shutil.which(name):
            return Path(found)
    for pattern in _PLAYWRIGHT_WINDOWED if windowed else _PLAYWRIGHT_SHELLS + _PLAYWRIGHT_WINDOWED:
        if builds := list(_playwright_folder().glob(pattern)):
            return max(builds, key=lambda build: build.stat().st_mtime)
    if windowed:
        raise SetupError("No Chromium that can open a window was found; run `crawl setup --windowed` to install one.")
    raise SetupError("No Chromium browser was found; run `crawl setup` to install one.")


def _playwright_folder() -> Path:
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        return Path(chosen)
    caches = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}
    return (
        Path(caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "ms-playwright"
    )
