"""Judging a source by its own history, so that there is no threshold to tune. Each trouble is told once."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate, takewhile
from math import comb, sqrt

import orjson
import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.errors import ExitCode
from crawler.model import Json
from crawler.store import runs, schema
from crawler.store.runs import Summary

_RUNS_REMEMBERED = 2000
_UNFINISHED_RUNS = 3  # in a row; fewer is the ordinary weather of the web
_FAR_BELOW = 3  # times less
_FEWEST_SPELLS = 4
_DEVIATIONS = 2  # of a count that varies by chance alone, so that small counts raise nothing
_RECENT_ARTICLES, _EARLIER_ARTICLES = 10, 200
_CHANCE = 0.001
_FIELDS = {
    "title": "a title",
    "text": "any text",
    "authors": "an author",
    "published_at": "a date",
    "images": "a picture",
    "attachments": "a document",
}


@dataclass(frozen=True, slots=True)
class Trouble:
    kind: str
    key: str  # the same for as long as the trouble lasts
    title: str
    body: str


@dataclass(frozen=True, slots=True)
class Drought:
    length: timedelta
    found: int
    fewest_before: int


class Health:
    """`state` remembers the troubles that have been told and have not ended."""

    def __init__(self, connection: Connection, summary: Summary, state: dict[str, Json]) -> None:
        self._connection, self._summary, self._state = connection, summary, state
        self._key = f"{summary.site} {summary.id}"

    def troubles(self) -> Iterator[Trouble]:
        table = schema.runs
        so_far = (table.c.site == self._summary.site) & (table.c.id <= self._summary.id) & runs.ENDED_CRAWL
        history = runs.history(self._connection, so_far, limit=_RUNS_REMEMBERED)
        yield from self._failures(history)
        if not _has_failed(self._summary):
            alike = [run for run in reversed(history) if run.urls == self._summary.urls and not _has_failed(run)]
            yield from self._low_yield(alike)
            yield from self._low_coverage()

    def _failures(self, history: list[Summary]) -> Iterator[Trouble]:
        site, verdict = self._summary.site, self._summary.verdict
        failed = len(list(takewhile(_has_failed, history)))
        unfinished = len(list(takewhile(lambda run: run.exit_code, history)))
        spell = failed or unfinished
        key = f"{site} {history[spell].id if spell < len(history) else 0}"  # the last run that was better
        body = f"{verdict}\nFor more: crawl status --site {site}"
        if failed:
            yield Trouble("failing", key, "the source is failing", body)
        elif unfinished >= _UNFINISHED_RUNS:
            yield Trouble("unfinished", key, f"{unfinished} runs in a row did not finish", body)

    def _low_yield(self, history: list[Summary]) -> Iterator[Trouble]:
        if not (low := drought([(run.started_at, _new(run)) for run in history])):
            return
        told, moment = self._state.get("drought_told"), self._summary.started_at.timestamp()
        self._state["drought_told"] = moment
        if not told or moment - told > 2 * low.length.total_seconds():
            body = (
                f"{low.found} new articles in the last {_duration(low.length)}. "
                f"Every earlier spell of that length had at least {low.fewest_before}."
            )
            yield Trouble("yield", self._key, "far fewer articles than usual", body)

    def _low_coverage(self) -> Iterator[Trouble]:
        if not _new(self._summary):
            return
        count = min(max(_new(self._summary), _RECENT_ARTICLES), _EARLIER_ARTICLES)
        table = schema.records
        query = sql.select(table.c.body).where(table.c.site == self._summary.site).order_by(table.c.number.desc())
        bodies = map(orjson.loads, self._connection.scalars(query.limit(count + _EARLIER_ARTICLES)))
        filled = [{name for name in _FIELDS if body[name]} for body in bodies]
        recent, earlier = filled[:count], filled[count:]
        told: dict[str, float] = self._state.setdefault("fields_told", {})
        lines = []
        for name, words in _FIELDS.items() if earlier else ():
            have, had = (sum(name in fields for fields in part) for part in (recent, earlier))
            if name in told:
                if have / count >= told[name] * 2 / 3:
                    del told[name]
            elif is_far_below(have, count, had, len(earlier)):
                told[name] = had / len(earlier)
                lines.append(f"{have} of the last {count} articles have {words}; before, {had} of {len(earlier)} had.")
        if lines:
            yield Trouble("coverage", self._key, "articles have lost a field", "\n".join(lines))


def drought(history: Sequence[tuple[datetime, int]]) -> Drought | None:
    """Whether the last run, or the last several, found far less than every earlier spell of the same length.

    Comparing with the leanest spell, not the average, allows for nights, weekends and uneven schedules. `history` has
    each run's time and new articles, oldest first. No spell takes in the first run, which reads the back catalogue.
    """
    times, totals = [time for time, _ in history], list(accumulate(count for _, count in history))
    span = 1
    while (edge := len(history) - 1 - span) > 0:
        length, found = times[-1] - times[edge], totals[-1] - totals[edge]
        spells = list(_spells(times, totals, edge, length))
        if len(spells) >= _FEWEST_SPELLS and times[edge] - times[0] >= length * (_FEWEST_SPELLS - 0.5):
            fewest = min(spells)
            if found * _FAR_BELOW < fewest and fewest - found > _DEVIATIONS * sqrt(fewest):
                return Drought(length, found, fewest)
        span += span // 2 or 1
    return None


def _spells(times: list[datetime], totals: list[int], last: int, length: timedelta) -> Iterator[int]:
    """The articles in about this much time before each run. Runs are never quite evenly spaced."""
    for end in range(1, last + 1):
        wanted = times[end] - length
        after = bisect_left(times, wanted)
        start = after - 1 if after and wanted - times[after - 1] < times[after] - wanted else after
        if length * 0.7 < (actual := times[end] - times[start]) < length * 1.3:
            yield round((totals[end] - totals[start]) * min(1, length / actual))


def is_far_below(have: int, recent: int, had: int, earlier: int) -> bool:
    """Whether a field that most articles had is now far rarer, by more than chance explains (Fisher's exact test)."""
    if had * 2 < earlier or have / recent * _FAR_BELOW > had / earlier:
        return False
    ways = sum(comb(recent, count) * comb(earlier, have + had - count) for count in range(have + 1))
    return ways / comb(recent + earlier, have + had) < _CHANCE


def _has_failed(run: Summary) -> bool:
    return run.exit_code in (ExitCode.FAILED, ExitCode.USAGE)


def _new(run: Summary) -> int:
    return run.counts.get("articles", {}).get("new", 0)


def _duration(length: timedelta) -> str:
    seconds = length.total_seconds()
    unit, size = next(
        (u for u in (("days", 86_400), ("hours", 3600), ("minutes", 60)) if seconds >= 1.9 * u[1]), ("seconds", 1)
    )
    return f"{seconds / size:.0f} {unit}"
