"""Fixtures that keep a page's scripts: noting what Chromium loads, and serving it to Chromium again."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from functools import partial

from playwright import async_api as playwright

from crawler.errors import FetchError
from crawler.fetch.access import Access
from crawler.fetch.browser import Browser
from crawler.fetch.decoding import to_capture
from crawler.fetch.robots import Robots
from crawler.fetch.sessions import State
from crawler.model import Json, Request, Response
from crawler.replay.calls import Call, NotRecorded, read_response, write_request, write_response
from crawler.replay.tape import Tape
from crawler.replay.volatile import CALLBACK, VOLATILE
from crawler.settings import Settings
from crawler.urls import resolve

_KEPT = ("document", "script", "stylesheet", "xhr", "fetch")
_MOST_REDIRECTS = 20
_INTEGRITY = re.compile(rb"""\sintegrity=["']sha[^"']*["']""")  # a script that was redacted no longer has its hash
_CLOCK = """shift => {
  const now = Date.now.bind(Date);
  Date.now = () => now() + shift;
  Date = new Proxy(Date, {
    construct: (real, given, target) => Reflect.construct(real, given.length ? given : [Date.now()], target),
  });
}"""


class RecordingAccess(Access):
    """Adds what its `browser` loads to `calls`. It changes no request, so the pages behave as in any crawl."""

    def __init__(self, settings: Settings, site: str, calls: list[Call]) -> None:
        super().__init__(settings, site)
        self.browser = Browser(settings, self, self._listen)
        self.storage: State | None = None
        self._calls = calls
        self._readings: set[asyncio.Task[None]] = set()

    async def settle(self) -> None:
        """Bodies can be read only until the page is left."""
        await asyncio.gather(*self._readings)

    async def _listen(self, context: playwright.BrowserContext) -> None:
        if self.storage is None:
            origins = (self.storage_state or {}).get("origins", ())
            self.storage = {
                "cookies": [it | {"expires": -1} for it in self.export_cookies() if not it.get("httpOnly")],
                "origins": [{"origin": it["origin"], "localStorage": it.get("localStorage", [])} for it in origins],
            }
        context.on("requestfinished", self._on_finished)
        await context.route("**/*", _let_through)  # or Chromium leaves out the bodies of some requests

    def _on_finished(self, request: playwright.Request) -> None:
        if request.resource_type in _KEPT and request.url.startswith("http"):
            reading = asyncio.create_task(self._read(request))
            self._readings.add(reading)
            reading.add_done_callback(self._readings.discard)

    async def _read(self, sent: playwright.Request) -> None:
        with suppress(playwright.Error, FetchError):
            if received := await sent.response():
                request = _request(sent)
                response = await self._response(request, received)
                answer = write_response(response, as_file=_is_file(request, response))
                lines = await received.header_values("set-cookie")
                if cookies := dict(_cookie(line) for line in lines if "httponly" not in line.lower()):
                    answer["cookies"] = cookies
                self._calls.append(Call(kind="browser", request=write_request(request), answer=answer))

    async def _response(self, request: Request, received: playwright.Response) -> Response:
        headers, body = dict(received.headers), b""
        if not 300 <= received.status < 400:
            with suppress(playwright.Error):
                body = await received.body()
            if not body and received.status in (200, 206) and request.method == "GET":  # lost, or read as a blob
                return await self.transport.send(request, is_file=True)
        if request.url == received.url and received.request.resource_type != "xhr" and _is_recoded(headers, body):
            headers["content-type"] = headers["content-type"].partition(";")[0] + "; charset=utf-8"
        return Response(request.url, received.status, headers, body)

    async def send(self, request: Request, *, is_file: bool) -> Response:
        """The files that a pressed button leads to are fetched beside the browser, not by it."""
        response = await super().send(request, is_file=is_file)
        if is_file:
            answer = write_response(response, as_file=_is_file(request, response))
            self._calls.append(Call(kind="browser", request=write_request(request), answer=answer))
        return response


async def _let_through(route: playwright.Route) -> None:
    with suppress(playwright.Error):  # the page has gone
        await route.continue_()


def _is_recoded(headers: dict[str, str], body: bytes) -> bool:
    """Chromium hands over text as UTF-8, whatever the site sent."""
    try:
        return not body.decode().isascii() and "content-type" in headers
    except UnicodeDecodeError:
        return False


def _request(sent: playwright.Request) -> Request:
    headers = {name: value for name, value in sent.headers.items() if name not in ("referer", "range")}
    return Request(sent.url, sent.method, headers, sent.post_data_buffer)


def _cookie(line: str) -> tuple[str, str]:
    name, _, value = line.partition(";")[0].partition("=")
    return name.strip(), value


def _is_file(request: Request, response: Response) -> bool:
    """Binary data that a script reads is not, since the page needs the bytes."""
    if re.search("wasm|proto|msgpack", response.headers.get("content-type", "")):
        return False
    with suppress(FetchError):
        return bool(to_capture(request, response).downloads)
    return False


class _AnyAddress(Robots):
    async def check(self, url: str) -> None:
        """robots.txt had its say when the fixture was recorded."""


class _OfflineAccess(Access):
    def __init__(self, settings: Settings, tape: Tape, storage: State, dead_end: str) -> None:
        super().__init__(settings)
        self.robots = _AnyAddress(self.transport, self.pacer)
        self._tape, self._storage, self._dead_end = tape, storage, dead_end
        self.import_cookies(storage["cookies"])

    @property
    def storage_state(self) -> State:
        return self._storage

    async def send(self, request: Request, *, is_file: bool) -> Response:
        return read_response(self._tape.play("browser", write_request(request)).answer)

    async def proxy_url(self) -> str:
        return self._dead_end


@asynccontextmanager
async def offline_browser(tape: Tape, moment: datetime, storage: State, settings: Settings) -> AsyncIterator[Browser]:
    """What routing misses, such as a WebSocket, goes to a proxy that hangs up."""
    shift = round((moment.timestamp() - datetime.now().timestamp()) * 1000)

    async def prepare(context: playwright.BrowserContext) -> None:
        await context.add_init_script(f"({_CLOCK})({shift})")
        await context.route("**/*", partial(_serve, tape))

    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0) as server:
        dead_end = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        access = _OfflineAccess(settings.model_copy(update={"max_rate": 0, "proxy": None}), tape, storage, dead_end)
        browser = Browser(settings, access, prepare)
        try:
            yield browser
        finally:
            await browser.close()
            await access.close()


async def _serve(tape: Tape, route: playwright.Route) -> None:
    """Chromium does not route the next hop of a redirect, so we follow it, or have a script move the page."""
    request = _request(route.request)
    with suppress(playwright.Error):  # the page has gone
        for _ in range(_MOST_REDIRECTS):
            try:
                answer = tape.play("browser", write_request(request)).answer
            except NotRecorded:
                break
            response = read_response(answer)
            is_redirect = 300 <= response.status < 400 and "location" in response.headers
            if not is_redirect or not (url := resolve(request.url, response.headers["location"])):
                return await _fulfil(route, response, answer)
            if route.request.is_navigation_request():
                script = f"<script>location.replace({json.dumps(url).replace('<', '%3C')})</script>"
                return await _fulfil(route, Response(url, 200, {"content-type": "text/html"}, script.encode()), answer)
            request = (
                Request(url, request.method, request.headers, request.body) if response.status > 303 else Request(url)
            )
        await route.fulfill(status=404)
    return None


async def _fulfil(route: playwright.Route, response: Response, answer: Json) -> None:
    body = _INTEGRITY.sub(b"", response.body)
    if callback := CALLBACK.search(route.request.url):
        body = body.replace(VOLATILE.encode(), callback[1].encode())
    if cookies := answer.get("cookies"):
        response.headers["set-cookie"] = "\n".join(f"{name}={value}; Path=/" for name, value in cookies.items())
    await route.fulfill(status=response.status, headers=response.headers, body=body)
