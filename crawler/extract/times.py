"""Times as sites write them, turned into UTC."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from crawler import model
from crawler.extract.time_words import AMOUNTS, DAYS_AGO, JUST_NOW, MONTHS, UNITS
from crawler.extract.zones import default_zone, site_zone, written_zone
from crawler.model import Moment, Precision

__all__ = ["default_zone", "find_times", "parse_exact", "parse_time"]

_LONGEST = 100  # no time is written in more characters
_YEAR = r"(?P<year>(?:1[89]|20)\d\d)"
_MONTH = r"(?P<month>\d\d?)"
_DAY = r"(?P<day>\d\d?)"
_NAME = r"(?P<name>[^\W\d_]{3,12})\.?"
_ORDINAL = r"(?:st|nd|rd|th|er|º|\.)?"
_START = r"(?<![\d:])(?<!\d[./-])(?<!\b[vV])(?<!ersion )"
_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"

_YEAR_FIRST = rf"{_START}{_YEAR}(?P<mark>[-/.]) ?{_MONTH}(?P=mark) ?{_DAY}(?:(?!\d)|(?=\d\d:))"
_CJK_DATE = rf"{_YEAR} ?[年년] ?{_MONTH} ?[月월] ?{_DAY} ?[日号일]?"
_DAY_FIRST = rf"{_START}{_DAY}{_ORDINAL}[ -]?(?:de |of )?{_NAME},?[ -]?(?:del? )?{_YEAR}(?!\d)"
_NAME_FIRST = rf"\b{_NAME} ?{_DAY}{_ORDINAL}(?: ?, ?| ){_YEAR}(?!\d)"
_YEAR_LAST = (
    rf"{_START}(?P<first>\d\d?)(?P<mark>[-/.]| [|/.]) ?(?P<second>\d\d?)(?P=mark)(?: ?{_YEAR}|(?P<short>\d\d))(?!\.?\d)"
)
_FULL_DATES = [re.compile(form) for form in (_YEAR_FIRST, _CJK_DATE, _DAY_FIRST, _NAME_FIRST, _YEAR_LAST)]
_EXACT_DATES = [re.compile(form) for form in (_YEAR_FIRST, _CJK_DATE, _WEEKDAY + _DAY_FIRST, _WEEKDAY + _NAME_FIRST)]
_YEARLESS_DATES = [
    re.compile(form)
    for form in (
        rf"(?<![\d年]){_MONTH}月{_DAY}[日号]",
        rf"{_START}{_DAY}{_ORDINAL} (?:de |of )?{_NAME}(?!\w)",
        rf"\b{_NAME} {_DAY}{_ORDINAL}(?![\w:])",
        rf"{_START}(?P<month>\d\d)[-/](?P<day>\d\d)(?= \d\d?:\d\d|$)",
    )
]
_WHOLE_MONTH = [re.compile(form) for form in (rf"{_YEAR}(?:[-/]|年){_MONTH}月?", rf"{_NAME},? (?:de )?{_YEAR}")]
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?(Z|[+-]\d{4})?)?")
_EPOCH = re.compile(r"(\d{9,10}(?:\.\d+)?)|(\d{12,13})(?:\.0)?|\\?/Date\((-?\d{1,13})(?:[+-]\d{4})?\)\\?/")

_CLOCK = (
    r"(?P<half>上午|下午|中午|晚上|凌晨|早上|午前|午後|오전|오후)? ?"
    r"(?P<hour>\d\d?)(?:(?:[:：h时時点]|\.(?=\d\d(?![.\d])))(?P<minute>\d\d)分?(?:[:：]?(?P<sec>\d\d)(?:[.,]\d+|秒)?)?"
    r"|(?= ?(?i:[ap]\.?m\b))|[时時点])(?!\d)"
    r"(?: ?(?P<meridiem>(?i:[ap]))(?i:\.? ?m\b\.?))?(?: Uhr)?"
    r"(?:,? ?\(?(?P<zone>(?:UTC|GMT)? ?[+−-]\d\d:?\d\d|(?:UTC|GMT) ?[+−-]\d\d?|(?<=\d)[+-]\d\d$|[A-Z]{1,4}\b)\)?)?"
)
_CLOCK_AFTER = re.compile(
    r"(?: ?[(（]?(?:星期|周|週)?[一二三四五六日天月火水木金土][)）]?)?"
    r"(?:T|[ ,.|·•/@–—-]{0,4}(?i:(?:at|um|à|a las|às|alle(?: ore)?|ore|om|klo?\.?|godz\.|в) )?)" + _CLOCK
)
_CLOCK_BEFORE = re.compile(r"(?<![\d:.])" + _CLOCK + r"[ ,|·•–-]{1,3}(?:on )?(?:[A-Z][a-z]{2,8}\.?,? )?$")
_CLOCK_ALONE = re.compile(_CLOCK)
_C_STYLE = re.compile(r"^\w{3} (\w{3}) (\d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$")  # Wed Oct 10 20:19:24 +0000 2018
_AFTERNOON = frozenset(("p", "P", "下午", "中午", "晚上", "午後", "오후"))

_AMOUNT = r"(?P<amount>\d{1,3}|\b[^\W\d]{1,5}(?= ))"
_AGO = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_AMOUNT} ?(?P<unit>[a-z]{{1,9}})\.? (?:ago|fa)\b",
        rf"\b(?:vor|il y a|hace|há) {_AMOUNT} ?(?P<unit>[^\W\d]{{1,9}})",
        r"(?P<amount>\d{1,3}|[半一两兩二三四五六七八九十]) ?[个個]?(?P<unit>[\u3041-\u9fff]{1,2}?)[以之]?前",
    )
]
_NAMED_DAY = re.compile("(?<![a-z])(?:" + "|".join(DAYS_AGO) + ")(?![a-z])", re.IGNORECASE)
_SPANS: dict[str, tuple[float, Precision]] = {
    "seconds": (1, "second"),
    "minutes": (60, "minute"),
    "hours": (3600, "hour"),
    "days": (86400, "day"),
    "weeks": (7 * 86400, "day"),
    "months": (30.44 * 86400, "month"),
    "years": (365.25 * 86400, "year"),
}


@dataclass(frozen=True, slots=True)
class _Context:
    """What a site's reader knows without being told."""

    zone: tzinfo
    now: datetime
    language: str

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()


_Found = tuple[int, int, Moment]  # start and end in the text


def parse_exact(value: str | int | float, zone: str | None = None) -> Moment | None:
    """A value that is wholly a time in a form that needs no language and no clock to be read."""
    raw = str(value).strip()
    if not 8 <= len(raw) <= _LONGEST:
        return None
    if moment := _compact(raw, zone) or _epoch(raw):
        return moment
    text = _C_STYLE.sub(r"\2 \1 \4 \3", " ".join(raw.split()))
    for form in _EXACT_DATES:
        if (match := form.match(text)) and (day := _date_of(match, None)):
            _, end, moment = _with_clock(day, match, site_zone(zone))
            if end == len(text) or text[end:].lstrip()[0] in "([":  # a zone's name may follow in brackets
                return Moment(moment.utc, raw, moment.precision, moment.zone_assumed)
    return None


def parse_time(
    value: str | int | float, *, now: datetime | None = None, zone: str | None = None, language: str | None = None
) -> Moment | None:
    """The time that a field holds. `now` is the capture time, from which "yesterday" is counted."""
    if moment := parse_exact(value, zone):
        return moment
    raw = " ".join(str(value).split())
    context = _context(now, zone, language)
    if raw.lower() in JUST_NOW:
        return Moment(context.now, raw, "minute", False)
    if found := _find(raw, context):
        return found[0]
    return _partial(raw, context) or _by_dateparser(raw, context)


def find_times(
    text: str, *, now: datetime | None = None, zone: str | None = None, language: str | None = None
) -> list[Moment]:
    """The times that are written in a piece of visible text, in order."""
    return _find(" ".join(text.split()), _context(now, zone, language))


def _context(now: datetime | None, zone: str | None, language: str | None) -> _Context:
    return _Context(site_zone(zone), (now or model.now()).astimezone(UTC), (language or "").lower().replace("_", "-"))


def _find(text: str, context: _Context) -> list[Moment]:
    found: dict[int, Moment] = {}
    taken = bytearray(len(text))
    readers: tuple[Callable[[str, _Context], Iterator[_Found]], ...] = (_dates, _spans_ago, _named_days)
    for reader in readers:
        for start, end, moment in reader(text, context):
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                found[start] = moment
    return [found[start] for start in sorted(found)]


def _dates(text: str, context: _Context) -> Iterator[_Found]:
    if not re.search(r"\d", text):
        return
    for form in _FULL_DATES + _YEARLESS_DATES:
        for match in form.finditer(text):
            if day := _date_of(match, context):
                yield _with_clock(day, match, context.zone)


def _date_of(match: re.Match[str], context: _Context | None) -> date | None:
    parts = match.groupdict()
    if "name" in parts:
        month, day = MONTHS.get(parts["name"].lower(), 0), int(parts.get("day", 1))
    elif "first" in parts and context:
        month, day = _month_and_day(int(parts["first"]), int(parts["second"]), parts["mark"], context)
    else:
        month, day = int(parts["month"]), int(parts.get("day", 1))
    try:
        if parts.get("year") or not context:
            return date(int(parts["year"]), month, day)
        if short := parts.get("short"):
            return date(int(short) + (2000 if int(short) <= context.today.year % 100 + 1 else 1900), month, day)
        latest = context.today + timedelta(days=1)  # the zone may be only a guess
        return date(latest.year - ((month, day) > (latest.month, latest.day)), month, day)
    except ValueError:
        return None


def _month_and_day(first: int, second: int, mark: str, context: _Context) -> tuple[int, int]:
    """03/04 is 4 March only in American English."""
    american = context.language in ("", "en", "en-us") and str(context.zone).startswith(("UTC", "America/"))
    month_first = second > 12 or (first <= 12 and american and mark != ".")
    return (first, second) if month_first else (second, first)


def _with_clock(day: date, match: re.Match[str], zone: tzinfo) -> _Found:
    """The day, with the time of day that is written just after or before it."""
    text, (start, end) = match.string, match.span()
    clock = _CLOCK_AFTER.match(text, end) or (_CLOCK_BEFORE.search(text, max(0, start - 40), start) if start else None)
    if not clock or not (time_of_day := _time_of_day(clock)):
        return start, end, Moment(datetime.combine(day, time(), zone).astimezone(UTC), match[0], "day", True)
    stated = _zone_of(clock)
    start, end = min(start, clock.start()), max(end, clock.end())
    utc = datetime.combine(day, time_of_day, stated or zone).astimezone(UTC)
    precision: Precision = "second" if clock["sec"] else "minute" if clock["minute"] else "hour"
    return start, end, Moment(utc, text[start:end].strip(), precision, stated is None)


def _zone_of(clock: re.Match[str]) -> tzinfo | None:
    name = (clock["zone"] or "").strip()
    is_range = name.startswith("-") and ":" in name and not clock["sec"] and not clock[0].startswith("T")  # 9:00-11:30
    return None if is_range else written_zone(name)


def _time_of_day(clock: re.Match[str]) -> time | None:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "sec"))
    if (half := clock["meridiem"] or clock["half"]) and hour <= 12 and (half, hour) != ("中午", 11):
        hour = hour % 12 + 12 * (half in _AFTERNOON)
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None


def _spans_ago(text: str, context: _Context) -> Iterator[_Found]:
    for form in _AGO:
        for match in form.finditer(text):
            amount = int(match["amount"]) if match["amount"].isdecimal() else AMOUNTS.get(match["amount"].lower())
            if amount is not None and (unit := UNITS.get(match["unit"].lower())):
                seconds, precision = _SPANS[unit]
                utc = (context.now - timedelta(seconds=amount * seconds)).replace(microsecond=0)
                yield *match.span(), Moment(utc, match[0], precision, False)


def _named_days(text: str, context: _Context) -> Iterator[_Found]:
    for match in _NAMED_DAY.finditer(text):
        word = match[0].lower()
        if word in DAYS_AGO and (word != "hier" or context.language.startswith("fr")):  # German for "here"
            yield _with_clock(context.today - timedelta(days=DAYS_AGO[word]), match, context.zone)


def _compact(raw: str, zone: str | None) -> Moment | None:
    if not (match := _COMPACT.fullmatch(raw)):
        return None
    stated = written_zone(match[7]) if match[7] else None
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    try:
        local = datetime(year, month, day, hour, minute, second, tzinfo=stated or site_zone(zone))
    except ValueError:
        return None
    return Moment(local.astimezone(UTC), raw, "second" if match[6] else "minute" if match[5] else "day", stated is None)


def _epoch(raw: str) -> Moment | None:
    if not (match := _EPOCH.fullmatch(raw)):
        return None
    seconds = int(float(match[1])) if match[1] else int(match[2] or match[3]) // 1000
    if not match[3] and not 631_152_000 <= seconds < 4_102_444_800:  # outside 1990 to 2100 it is some other number
        return None
    return Moment(datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds), raw, "second", False)


def _partial(raw: str, context: _Context) -> Moment | None:
    """A year, a month or a time of day, with nothing else."""
    if re.fullmatch(_YEAR + "年?", raw):
        return Moment(datetime(int(raw[:4]), 1, 1, tzinfo=context.zone).astimezone(UTC), raw, "year", True)
    for form in _WHOLE_MONTH:
        if (match := form.fullmatch(raw)) and (day := _date_of(match, context)):
            return Moment(datetime.combine(day, time(), context.zone).astimezone(UTC), raw, "month", True)
    if "." not in raw[:3] and (clock := _CLOCK_ALONE.fullmatch(raw)) and (time_of_day := _time_of_day(clock)):
        stated = _zone_of(clock)
        today = datetime.combine(context.today, time_of_day, stated or context.zone)
        latest = today - timedelta(days=today > context.now)
        return Moment(latest.astimezone(UTC), raw, "second" if clock["sec"] else "minute", stated is None)
    return None


def _by_dateparser(raw: str, context: _Context) -> Moment | None:
    """For other languages. It finds dates in placeholders and bare numbers, so it gets only words with digits."""
    language = context.language.partition("-")[0]
    if (
        language in ("", "en", "zh")
        or len(raw) > _LONGEST
        or not (re.search(r"\d", raw) and re.search(r"[^\W\d]", raw))
    ):
        return None
    from dateparser.date import DateDataParser

    local_now = context.now.astimezone(context.zone).replace(tzinfo=None)
    settings = {"RELATIVE_BASE": local_now, "PREFER_DATES_FROM": "past", "RETURN_TIME_AS_PERIOD": True}
    try:
        parsed = DateDataParser(languages=[language], settings=settings).get_date_data(raw)
    except (ValueError, OverflowError):  # also a language that it does not know
        return None
    if not (local := parsed.date_obj):
        return None
    periods: dict[str, Precision] = {"time": "minute", "month": "month", "year": "year"}
    utc = local.replace(tzinfo=local.tzinfo or context.zone).astimezone(UTC)
    return Moment(utc, raw, periods.get(parsed.period, "day"), local.tzinfo is None)
