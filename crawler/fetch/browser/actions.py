"""Doing things to a page, and following where they lead: to a file, or to another page."""

import asyncio
from base64 import b64decode
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from time import monotonic

from playwright.async_api import Frame

from crawler.errors import Disallowed, FetchError
from crawler.fetch.blocked import check_page
from crawler.fetch.browser.exchanges import to_request
from crawler.fetch.browser.tab import Navigated, Tab
from crawler.fetch.decoding import to_capture
from crawler.fetch.headers import download_name, shown
from crawler.fetch.redirects import follow
from crawler.model import Download, Json, Request, Response, Step

_TARGET_SECONDS = {"wait": 15.0}
_USUAL_TARGET_SECONDS = 2.0


async def do_step(tab: Tab, step: Step) -> list[Download]:
    """The files that the step opened or saved. If it led to a page, the tab is there afterwards."""
    if step.action == "seek":
        await _seek(tab, step)
        return []
    await tab.access.pacer.wait(tab.page.url)
    try:
        frame, departures = await _find_and_do(tab, step)
    except Navigated:
        await tab.arrive(tab.page.url)
        return []
    downloads = []
    for index, departure in enumerate(departures):
        if download := await fetch_file(tab, departure, step.target.removeprefix("text=")):
            downloads.append(download)
        elif not departure.get("framed"):
            await go_on(tab, frame, departure, index)
            break
    return downloads


async def _seek(tab: Tab, step: Step) -> None:
    """Page through the list until the target is there."""
    documents: set[int] = set()
    while not any([(await tab.call("step", asdict(step), frame))["result"] for frame in tab.content_frames()]):
        if not await advance(tab, None, documents):
            raise FetchError(f"No page of {shown(tab.page.url)} shows {step.target}.")


async def advance(tab: Tab, step: Step | None, documents: set[int]) -> bool:
    """Bring the list's next page, in the tab or else in one of its frames. False means that the list has ended.

    `documents` holds a hash of each document that has been shown, for pagers that load the last one again and again.
    """
    await tab.access.pacer.wait(tab.page.url)
    for frame in tab.content_frames():
        try:
            answer = await tab.call("advance", step and asdict(step), frame)
        except Navigated:
            await tab.arrive(tab.page.url)
            return await _is_new_document(tab, tab.page.main_frame, documents)
        for index, departure in enumerate(answer["departures"]):
            if "body" not in departure and not departure["framed"]:
                await go_on(tab, frame, departure, index)
                return await _is_new_document(tab, frame, documents)
        if answer["result"]:
            return True
    return False


async def _is_new_document(tab: Tab, frame: Frame, documents: set[int]) -> bool:
    await tab.call("ready", None, frame)
    known = len(documents)
    documents.add(await tab.call("screenHash", None, frame))
    return len(documents) > known


async def go_on(tab: Tab, frame: Frame, departure: Json, index: int) -> None:
    """Let the page go where it wanted to."""
    url = departure["request"]["url"]
    await tab.access.admit(url)
    await tab.keep_exchanges()
    async with tab.deadline(url), tab.page.expect_event("framenavigated", lambda moved: moved is frame):
        with suppress(Navigated):
            await tab.call("depart", index, frame)
    if frame is tab.page.main_frame:
        await tab.arrive(url)


async def fetch_file(tab: Tab, departure: Json, label: str, *, expected: bool = False) -> Download | None:
    """The file that a departure leads to, or None if it leads to a page.

    The browser never asked for it, so an address that is good for one use is still good.
    """
    request = to_request(departure["request"]) if departure["request"] else Request(tab.page.url)
    if "body" in departure:
        name = departure["filename"] or download_name(Response(request.url, 200, departure["headers"], b""))
        return Download(request, label, name, b64decode(departure["body"]))
    request = replace(request, headers={**request.headers, "referer": tab.page.url.partition("#")[0]})
    async with tab.deadline(request.url):
        await tab.session.take_cookies()
    try:
        return await request_file(tab, request, label, departure["filename"])
    except FetchError as error:
        is_expected = expected and not isinstance(error, Disallowed) and not departure["framed"]
        if not is_expected and not _is_named_as_file(request.url, departure["filename"]):
            return None
        return Download(request, label, departure["filename"])  # the file's channel tries again, and says what failed


async def request_file(tab: Tab, request: Request, label: str = "", filename: str | None = None) -> Download | None:
    response = await follow(request, partial(tab.access.send, is_file=True))
    if response.status >= 400:
        check_page(response.url, response.status, response.headers, "")
    is_attachment = response.headers.get("content-disposition", "").lower().startswith("attachment")
    if is_attachment or filename or to_capture(request, response).downloads:
        return Download(request, label, download_name(response) or filename, response.body)
    return None


def _is_named_as_file(url: str, filename: str | None) -> bool:
    return bool(filename) or any(word in url.lower() for word in (".pdf", ".doc", ".xls", ".zip", "download"))


async def _find_and_do(tab: Tab, step: Step) -> tuple[Frame, list[Json]]:
    give_up = monotonic() + _TARGET_SECONDS.get(step.action, _USUAL_TARGET_SECONDS)
    while monotonic() < give_up:
        for frame in (tab.page.main_frame, *tab.frames()):
            answer = await tab.call("step", asdict(step), frame)
            if answer["result"]:
                return frame, answer["departures"]
        await asyncio.sleep(0.1)
    wanted = f"{step.target} with the option {step.value}" if step.action == "select" else step.target
    raise FetchError(f"{shown(tab.page.url)} shows no {wanted} for the step `{step.action}`.")
