"""What an adapter is lent for one site's run."""

from collections.abc import Callable
from typing import TypeVar

from crawler.engine.scope import Scope
from crawler.engine.services import Services
from crawler.model import Json
from crawler.store import memory

T = TypeVar("T")

_NOTES_KEPT = 50


class SiteContext:
    def __init__(self, services: Services, site: str, scope: Scope, notes: list[str]) -> None:
        self.fetcher, self.settings = services.fetcher, services.settings
        self._services, self._site, self._scope, self._notes = services, site, scope, notes

    async def offload(self, function: Callable[..., T], /, *args: object) -> T:
        return await self._services.pool.run(function, *args)

    async def recall(self, name: str) -> Json:
        return await self._services.archive.read(memory.recall, self._site, name)

    async def remember(self, name: str, value: Json) -> None:
        await self._services.archive.write(memory.remember, self._site, name, value)

    def in_scope(self, url: str) -> bool:
        return url in self._scope

    def widen_scope(self, url: str) -> None:
        self._scope.widen(url)

    def note(self, message: str) -> None:
        if message not in self._notes and len(self._notes) < _NOTES_KEPT:
            self._notes.append(message)
