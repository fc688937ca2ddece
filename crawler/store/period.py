"""The span of time that `--since` and `--until` name, and where in time a record falls."""

import re
from datetime import datetime, timedelta, tzinfo

from crawler.errors import UsageError
from crawler.model import Json
from crawler.settings import parse_date

_COARSE = {"year": "%Y", "month": "%Y-%m", "day": "%Y-%m-%d"}
_YEARS = range(2, 9999)  # so that moving to UTC, or to the next year, cannot overflow


def period(since: str | None, until: str | None, zone: tzinfo) -> tuple[datetime | None, datetime | None]:
    """Its first moment, and the first one after it. `until` takes in the whole of its day, month or year."""
    start = _moment(since, zone) if since else None
    end = _after(until.strip(), _moment(until, zone)) if until else None
    if start and end and start >= end:
        raise UsageError(f"The period ends ({until}) before it begins ({since}).")
    return start, end


def published_time(record: Json) -> datetime | None:
    if not record["published_at"]:
        return None
    return placed(datetime.fromisoformat(record["published_at"]), record["published_precision"])


def placed(moment: datetime, precision: str | None) -> datetime:
    """A bare date is stored as the site's midnight, which in UTC may be the day before, so this moves it past noon."""
    return moment + timedelta(hours=13) if precision in _COARSE else moment


def published(record: Json, zone: tzinfo, *, with_time: bool = False) -> str:
    """For a reader, and no more exact than the site was."""
    if not (moment := published_time(record)):
        return ""
    if pattern := _COARSE.get(record["published_precision"]):
        return moment.strftime(pattern)
    return moment.astimezone(zone).strftime("%Y-%m-%d %H:%M %Z" if with_time else "%Y-%m-%d")


def _moment(text: str, zone: tzinfo) -> datetime:
    try:
        moment = parse_date(text)
    except ValueError as error:
        raise UsageError(f"{error}.") from None
    if moment.year not in _YEARS:
        raise UsageError(f"The year {moment.year} is out of range.")
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _after(text: str, moment: datetime) -> datetime:
    if re.fullmatch(r"\d{4}", text):
        return moment.replace(year=moment.year + 1)
    if re.fullmatch(r"\d{4}[-/.]\d\d?", text):
        return (moment + timedelta(days=31)).replace(day=1)
    return moment + (timedelta(seconds=1) if ":" in text else timedelta(days=1))
