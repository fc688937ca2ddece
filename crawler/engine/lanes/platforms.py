"""Hands a site that runs on a known platform to that platform's adapter."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from crawler.adapters.base import Adapter, Context
from crawler.adapters.registry import find_adapter
from crawler.engine.platforms import recognise
from crawler.extract.feeds import read_feed
from crawler.model import Capture, Harvest, Task

FEED = "feed"


def _marked(tasks: list[Task], name: str) -> list[Task]:
    """A feed's teaser is left to the lanes, which can learn its page; the feed's own words stay at hand."""
    for task in tasks:
        task.data = task.data | {"platform": name}
        if name == FEED and task.data["step"] == "teaser":
            task.data = {"title": task.data["record"].get("title", ""), "teaser": task.data}
    return tasks


def as_teaser(task: Task) -> Task:
    return replace(task, data=task.data["teaser"])


class Platforms:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._adapters: dict[str, Adapter] = {}

    async def take_over(self, task: Task, capture: Capture) -> list[Task]:
        """The platform's own start tasks, or none if the page is on no platform whose API is open."""
        is_allowed = self._context.settings.render != "always"
        adapter = await recognise(capture, self._context) if is_allowed else None
        if not adapter and read_feed(capture):
            adapter = await self.adapter_of(Task(task.url, data={"platform": FEED}))
        if not adapter:
            return []
        self._adapters[adapter.name] = adapter
        self._context.note(f"Read through the {adapter.name} adapter.")
        tasks = _marked(adapter.start(capture.url), adapter.name)
        for start in tasks:
            start.key += " (platform)" * (start.key == task.key)
        return tasks

    async def adapter_of(self, task: Task) -> Adapter:
        name = task.data["platform"]
        if name not in self._adapters:
            adapter = find_adapter(name)
            await adapter.open(self._context)
            self._adapters.setdefault(name, adapter)
        return self._adapters[name]

    async def harvest(self, task: Task) -> AsyncGenerator[Harvest, None]:
        async with aclosing((await self.adapter_of(task)).harvest(task)) as harvests:
            async for harvest in harvests:
                _marked(harvest.tasks, task.data["platform"])
                yield harvest

    def read(self, task: Task, capture: Capture) -> Harvest:
        return self._adapters[task.data["platform"]].read(task, capture)
