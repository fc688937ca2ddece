"""Finds the request behind a list's date filter, by which a list that caps its results is read in parts."""

import re
from datetime import UTC, date, datetime, time

from crawler.adapters.calls import Place, places
from crawler.adapters.expressions import as_text
from crawler.extract.page import Element, squeeze
from crawler.learn.requests import DAY_FORMATS
from crawler.learn.view import View
from crawler.model import Request, Step

LONG_AGO = date(1971, 2, 3)
_DATE_FIELD = re.compile(r"yyyy|\d{4}-\d\d-\d\d|日期|时间|\b(date|from|until|since)\b", re.IGNORECASE)
_SUBMIT = re.compile(r"search|filter|apply|find|show|go\b|submit|update|查询|搜索|检索|筛选|确定", re.IGNORECASE)
_DAY_AND_A_ZONE = 38 * 3600


def _selector(element: Element) -> str:
    steps: list[str] = []
    for each in (element, *element.iterancestors()):
        if each.tag == "body" or re.fullmatch(r"[A-Za-z][\w-]*", each.get("id", "")):
            return " > ".join(reversed([*steps, "body" if each.tag == "body" else f"#{each.get('id')}"]))
        steps.append(f"{each.tag}:nth-of-type({1 + sum(1 for _ in each.itersiblings(each.tag, preceding=True))})")
    return ""


def filter_steps(view: View, until: date) -> list[Step]:
    """How to ask the page for everything up to a day. Empty if it has no pair of date fields."""
    fields = [
        field
        for field in view.roots[0].iter("input")
        if field.get("type") == "date"
        or (field.get("type", "text") == "text" and _DATE_FIELD.search(" ".join(field.attrib.values())))
    ]
    if len(fields) < 2:
        return []
    steps = [
        Step("fill", _selector(field), day.isoformat()) for field, day in zip(fields, (LONG_AGO, until), strict=False)
    ]
    buttons = fields[1].xpath(
        "following::*[self::button or self::input[@type='submit' or @type='button']][position() < 4]"
    )
    named = [button for button in buttons if _SUBMIT.search(squeeze(button.text_content()) or button.get("value", ""))]
    return steps + [Step("click", _selector(button)) for button in named[:1]]


def date_place(request: Request, day: date) -> tuple[Place, str, str] | None:
    """Where the request carries this day: the place, its template, and the format that the day is written in."""
    midnight = datetime.combine(day, time(), UTC).timestamp()
    for place, value in places(request).items():
        text = as_text(value)
        for form in DAY_FORMATS:
            if day.strftime(form) in text:
                return place, text.replace(day.strftime(form), "{{paging.until}}"), form
        for form, scale in (("seconds", 1), ("milliseconds", 1000)):
            if text.isdigit() and abs(int(text) / scale - midnight) <= _DAY_AND_A_ZONE:
                return place, "{{paging.until}}", form
    return None
