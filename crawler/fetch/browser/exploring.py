"""The extra work of a thorough visit, and of one that presses download buttons."""

import json

from playwright.async_api import Frame

from crawler.errors import FetchError
from crawler.fetch.browser.actions import fetch_file
from crawler.fetch.browser.tab import Tab
from crawler.fetch.fetcher import Visit
from crawler.fetch.headers import shown
from crawler.model import Capture, Choice, Download, Exchange, Request, Step


async def reveal(tab: Tab, is_item: bool) -> None:
    """Bring into the page what it shows only to a reader who scrolls, expands and turns slides."""
    for frame in tab.content_frames():
        await tab.access.pacer.wait(tab.page.url)
        await tab.call("reveal", is_item, frame)


async def press_and_survey(tab: Tab, visit: Visit, capture: Capture) -> None:
    """Add to a capture whose snapshot has been taken."""
    if visit.thorough:
        await _survey(tab, capture)
    has_pressed = visit.thorough
    for frame in tab.content_frames():
        labels = await tab.call("countDownloads", None, frame) if visit.downloads else []
        for index, label in enumerate(labels):
            capture.downloads += await _press_download(tab, frame, index, label)
            has_pressed = True
        if visit.thorough:
            await tab.access.pacer.wait(tab.page.url)
            capture.enlarged |= (await tab.call("enlarge", None, frame))["result"]
    if has_pressed:
        capture.exchanges += (await tab.read(dom=False)).exchanges


async def _survey(tab: Tab, capture: Capture) -> None:
    embedded = {exchange.name for exchange in capture.exchanges if exchange.embedded}
    for frame in tab.content_frames():
        survey = await tab.call("survey", None, frame)
        capture.choices += [Choice(**{**choice, "step": Step(**choice["step"])}) for choice in survey["choices"]]
        capture.exchanges += [
            Exchange(Request(capture.url), json.loads(state), name=f"live:{name}", embedded=True)
            for name, state in survey["state"].items()
            if name not in embedded
        ]


async def _press_download(tab: Tab, frame: Frame, index: int, label: str) -> list[Download]:
    await tab.access.pacer.wait(tab.page.url)
    answer = await tab.call("pressDownload", index, frame)
    if not answer["result"]:
        raise FetchError(f"The button {label!r} left {shown(tab.page.url)} before it could be pressed.")
    files = [await fetch_file(tab, departure, label, expected=True) for departure in answer["departures"]]
    return [file for file in files if file]
