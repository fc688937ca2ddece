"""Puts each address that a tab is sent on to, by a redirect or a script, through robots.txt before it is asked for."""

from base64 import b64encode
from contextlib import suppress
from typing import Self

from playwright.async_api import CDPSession, Page

from crawler.errors import FetchError
from crawler.fetch.robots import Robots
from crawler.model import Json

# A page whose departure is aborted never finishes loading, so it is given somewhere to go.
_STAND_IN = {
    "responseCode": 403,
    "responseHeaders": [{"name": "content-type", "value": "text/plain"}],
    "body": b64encode(b"Not requested.").decode(),
}


class Gate:
    """Playwright's `route` sees no redirects and turns the cache off, so this asks Chromium itself for documents."""

    def __init__(self, devtools: CDPSession, main_frame: str, robots: Robots) -> None:
        self.refusal: FetchError | None = None
        self._devtools, self._main_frame, self._robots = devtools, main_frame, robots
        devtools.on("Fetch.requestPaused", self._decide)

    @classmethod
    async def open(cls, page: Page, robots: Robots) -> Self:
        devtools = await page.context.new_cdp_session(page)
        gate = cls(devtools, (await devtools.send("Page.getFrameTree"))["frameTree"]["frame"]["id"], robots)
        await devtools.send("Fetch.enable", {"patterns": [{"urlPattern": "http*", "resourceType": "Document"}]})
        return gate

    def raise_refusal(self) -> None:
        if self.refusal:
            raise self.refusal

    async def _decide(self, paused: Json) -> None:
        command, answer = "Fetch.continueRequest", {"requestId": paused["requestId"]}
        if paused["frameId"] == self._main_frame:
            try:
                await self._robots.check(paused["request"]["url"])
            except FetchError as error:
                self.refusal, command, answer = error, "Fetch.fulfillRequest", answer | _STAND_IN
        with suppress(Exception):  # the tab has gone; Playwright raises a bare Exception if its driver has too
            await self._devtools.send(command, answer)
