"""Decides about short, undated pages that no list names: "About us" on a news site, but the content of a manual."""

from collections import Counter

from crawler.adapters.base import Context
from crawler.adapters.routes import route_of
from crawler.model import Task

_MEMORY = "plain pages"
_A_SECTION = 4  # so many in one folder are content
_A_SITE = 12  # and so are so many anywhere, if the site's lists hold fewer


class PlainPages:
    """They are set aside until there are enough of them, or until the site turns out to have no lists."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._waiting: dict[str, str] = {}  # key -> route
        self._wanted: list[str] = []  # routes; "*" is all
        self._entries = 0

    async def load(self) -> None:
        stored = await self._context.recall(_MEMORY) or {}
        self._waiting, self._wanted = stored.get("waiting", {}), stored.get("wanted", [])
        self._entries = stored.get("entries", 0)

    def count_entries(self, count: int) -> None:
        self._entries += count

    def are_wanted(self, task: Task) -> bool:
        return bool(self._wanted) and ("*" in self._wanted or route_of(task.url) in self._wanted)

    async def set_aside(self, task: Task) -> list[str]:
        """Returns the keys of the pages that are wanted after all, now that there is one more."""
        route = self._waiting[task.key] = route_of(task.url)
        if route.count("/") > 1 and not route.startswith("/{") and Counter(self._waiting.values())[route] >= _A_SECTION:
            self._wanted.append(route)
        elif len(self._waiting) >= max(_A_SITE, self._entries):
            self._wanted.append("*")
        return await self._release()

    async def conclude(self) -> list[str]:
        if self._waiting and not self._entries:
            self._wanted.append("*")
        return await self._release() if self._waiting else []

    async def _release(self) -> list[str]:
        keys = [key for key, route in self._waiting.items() if "*" in self._wanted or route in self._wanted]
        self._waiting = {key: route for key, route in self._waiting.items() if key not in keys}
        state = {"waiting": self._waiting, "wanted": self._wanted, "entries": min(self._entries, 1000)}
        await self._context.remember(_MEMORY, state)
        return keys
