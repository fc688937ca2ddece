"""When a source is due: at an interval, at times of day, or as a cron expression says."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from cronsim import CronSim, CronSimError

from crawler.model import now
from crawler.settings import suggestion

_UNITS = {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week"}
_NAMED = {"hourly": "1h", "daily": "1d", "weekly": "1w"}
_INTERVAL = re.compile(r"(?:every )?(\d{1,4}(?:\.\d+)?)? ?(s|m|h|d|w|(?:sec|second|min|minute|hr|hour|day|week)s?)")
_CLOCK = re.compile(r"(?:(?:daily )?at |daily )?([01]?\d|2[0-3]):([0-5]\d)")
_EXAMPLES = "'30m', '6h', 'daily', '08:00, 17:30' or '0 9 * * mon-fri'"


@dataclass(frozen=True, slots=True)
class Schedule:
    text: str
    interval: timedelta | None = None
    crons: tuple[str, ...] = ()

    def due(self, started: datetime, finished: datetime, zone: tzinfo) -> datetime:
        """The time for the run after this one. Times that passed while it was running are not made up for."""
        due = self._after(started, zone)
        return due if due > finished else self._after(finished, zone)

    def _after(self, moment: datetime, zone: tzinfo) -> datetime:
        if self.interval:
            return moment + self.interval
        return min(next(CronSim(cron, moment.astimezone(zone))).astimezone(UTC) for cron in self.crons)


def parse_schedule(value: object) -> Schedule:
    """Raises ValueError."""
    text = " ".join(str(value).lower().split())
    if (found := _INTERVAL.fullmatch(_NAMED.get(text, text))) and (count := float(found[1] or 1)):
        return Schedule(text, interval=timedelta(**{f"{_UNITS[found[2][0]]}s": count}))
    clocks = [_CLOCK.fullmatch(part) for part in re.split(", ?| and ", text)]
    if all(clocks):
        return Schedule(text, crons=tuple(f"{clock[2]} {clock[1]} * * *" for clock in clocks if clock))
    if len(text.split()) != 5:
        raise ValueError(f"{text!r} is not a schedule such as {_EXAMPLES}{suggestion(text, _NAMED)}")
    try:
        next(CronSim(text, now()))
    except (CronSimError, StopIteration) as error:
        raise ValueError(f"{text!r} is not a cron expression: {str(error).lower() or 'it is never due'}") from None
    return Schedule(text, crons=(text,))
