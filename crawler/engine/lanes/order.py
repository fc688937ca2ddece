"""Finds out whether a list that shows no dates is newest first, since only then may a later run stop early."""

from dataclasses import dataclass, field
from datetime import datetime

from crawler.adapters.base import Context
from crawler.model import Harvest, Task

_COMPARED = 2


@dataclass
class _Question:
    memory: str
    keys: list[str]  # an entry from the middle of the first page, and its last
    times: dict[str, datetime] = field(default_factory=dict)


class ListOrder:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._verdicts: dict[str, bool] = {}
        self._questions: dict[str, _Question] = {}

    async def observe(self, task: Task, harvest: Harvest) -> None:
        if harvest.is_list:
            entries = [entry for entry in harvest.tasks if entry.kind == "item"]
            if entries and "platform" not in task.data and not any(entry.published_at for entry in entries):
                harvest.newest_first = harvest.newest_first and await self._verdict(task, entries)
        elif (question := self._questions.pop(task.key, None)) and harvest.records and harvest.records[0].published_at:
            question.times[task.key] = harvest.records[0].published_at
            if len(question.times) == _COMPARED:
                upper, lower = (question.times[key] for key in question.keys)
                await self._context.remember(question.memory, upper >= lower)

    async def _verdict(self, task: Task, entries: list[Task]) -> bool:
        """A first pass is told yes: it has nothing to stop at, and only a newest-first list leaves a watermark."""
        if task.key not in self._verdicts:
            memory = f"order {task.key}"
            known = await self._context.recall(memory)
            self._verdicts[task.key] = known is not False
            if known is None:
                await self._context.remember(memory, False)
            if not known:
                question = _Question(memory, [entries[max(len(entries) // 2 - 1, 0)].key, entries[-1].key])
                self._questions |= dict.fromkeys(question.keys, question)
        return self._verdicts[task.key]
