"""The Fetcher that answers from a fixture, with the network closed and the clock at capture time."""

import socket
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, NoReturn
from unittest.mock import patch

import time_machine

from crawler.fetch.fetcher import Visit
from crawler.model import Capture, Json, Request, Response
from crawler.replay.calls import Kind, NotRecorded, read_capture, read_response, write_request, write_visit
from crawler.replay.tape import Tape
from crawler.settings import Settings

if TYPE_CHECKING:
    from crawler.fetch.browser import Browser


class Player:
    def __init__(self, tape: Tape, browser: "Browser | None" = None) -> None:
        self._tape, self._browser = tape, browser

    def allow(self, url: str) -> None:
        """There is no network to guard."""

    async def check(self, url: str) -> None:
        """robots.txt had its say when the fixture was recorded."""

    async def send(self, request: Request, *, is_file: bool = False) -> Response:
        return read_response(self._answer("send", write_request(request)))

    async def file(self, request: Request) -> Response:
        return read_response(self._answer("file", write_request(request)))

    async def get(self, request: Request) -> Capture:
        return _capture(self._answer("get", write_request(request)))

    async def render(self, visit: Visit) -> Capture:
        if self._browser:
            return await self._browser.render(visit)
        return _capture(self._answer("render", write_visit(visit)))

    async def walk(self, visit: Visit) -> AsyncGenerator[Capture, None]:
        if self._browser:
            async with aclosing(self._browser.walk(visit)) as captures:
                async for capture in captures:
                    yield capture
            return
        call = self._tape.play("walk", write_visit(visit))
        for page in call.answer:
            yield _capture(page)
        call.raise_error()

    async def sitemaps(self, url: str) -> list[str]:
        return list(self._answer("sitemaps", {"url": url}))

    def cookies(self, url: str) -> dict[str, str]:
        return dict(self._answer("cookies", {"url": url}))

    def _answer(self, kind: Kind, request: dict[str, Json]) -> Json:
        call = self._tape.play(kind, request)
        call.raise_error()
        return call.answer


@asynccontextmanager
async def open_player(tape: Tape, moment: datetime, storage: Json, settings: Settings) -> AsyncIterator[Player]:
    """`storage` is the browser's state, for a fixture that replays through Chromium, and otherwise None."""
    async with AsyncExitStack() as stack:
        browser = None
        if storage is not None:
            from crawler.replay.browser import offline_browser

            browser = await stack.enter_async_context(offline_browser(tape, moment, storage, settings))
        with time_machine.travel(moment.timestamp(), tick=False), _closed_network():
            yield Player(tape, browser)


def _capture(written: Json) -> Capture:
    capture = read_capture(written)
    if not any(exchange.embedded for exchange in capture.exchanges) and (served := served_html(written)):
        from crawler.extract.payloads import embedded_exchanges

        capture.exchanges[:0] = embedded_exchanges(served, capture.url)
    return capture


def served_html(written: Json) -> str:
    """The document that a capture's embedded state was read from."""
    return str(written.get("source" if written.get("rendered") else "html", ""))


@contextmanager
def _closed_network() -> Iterator[None]:
    """For a Python adapter that brings an HTTP client of its own."""

    def refuse(*_: object, **__: object) -> NoReturn:
        raise NotRecorded("The adapter opened a connection of its own; only the fetcher's requests can be replayed.")

    with patch.object(socket.socket, "connect", refuse), patch.object(socket, "getaddrinfo", refuse):
        yield
