"""What the lanes of one site share during a run."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from crawler.adapters.base import Context
from crawler.adapters.caller import Caller
from crawler.adapters.recipe import Recipe
from crawler.errors import CrawlError, FetchError
from crawler.learn.measures import Measures
from crawler.model import Request

T = TypeVar("T")

_MEASURING_ROUNDS = 4


@dataclass
class Site:
    context: Context
    zone: str | None
    written: Recipe  # the recipe file that the run started from; empty for `crawl url`
    caller: Caller = field(init=False)
    watching: asyncio.Semaphore = field(init=False)
    measures: Measures = field(default_factory=Measures)
    is_document: dict[str, bool] = field(default_factory=dict)  # by the route of a link in an article
    _studying: asyncio.Lock = field(default_factory=asyncio.Lock)

    def __post_init__(self) -> None:
        self.caller = Caller(self.context.fetcher)
        self.watching = asyncio.Semaphore(self.context.settings.tabs)  # each list being watched holds a tab

    def memory_key(self, name: str) -> str:
        """What was learned with the browser forced on says nothing about the other lanes."""
        return f"{name} (rendered)" if self.context.settings.render == "always" else name

    async def learn(self, learner: Callable[[Measures], T], referer: str) -> T:
        """Run a learner until it has every measurement that it asks for. A thread keeps other work flowing."""
        async with self._studying:
            for _ in range(_MEASURING_ROUNDS):
                self.measures.wanted = set()
                result = await asyncio.to_thread(learner, self.measures)
                if not self.measures.wanted:
                    break
                await asyncio.gather(*(self._measure(url, referer) for url in self.measures.wanted))
            return result

    async def _measure(self, url: str, referer: str) -> None:
        from crawler.channels.image import inspect_image

        try:
            response = await self.context.fetcher.send(Request(url, headers={"referer": referer}), is_file=True)
            self.measures.facts[url] = await self.context.offload(inspect_image, response.body)
        except CrawlError as error:
            if type(error) is FetchError and (error.status or 0) >= 500:
                raise  # or a passing fault would teach us to take the thumbnail
            self.measures.facts[url] = None
