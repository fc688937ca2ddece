"""The times that stand on their own in a stretch of a page, as opposed to those that a sentence mentions."""

import re
from datetime import datetime

from crawler.extract.survey.outline import Outline
from crawler.extract.times import find_times, parse_time
from crawler.model import Moment

CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?", re.IGNORECASE)
_MAY_BE_TIME = re.compile(
    r"\d\D{0,14}\d|\d.{0,12}(?:ago|前)|(?:vor|il y a|hace) |\bago\b|yesterday|today|[昨今前]天", re.I
)
_LONGEST_LINE = 100
_MOST_BESIDE = 50  # characters on the line that are not the time, such as "Posted by A. Writer on"


class Dates:
    def __init__(self, outline: Outline, now: datetime | None, zone: str | None, language: str | None) -> None:
        self._outline, self._now, self._zone, self._language = outline, now, zone, language
        self._read: dict[int, Moment | None] = {}

    def parse(self, text: str) -> Moment | None:
        return parse_time(text, now=self._now, zone=self._zone, language=self._language)

    def find(self, text: str) -> Moment | None:
        if not _MAY_BE_TIME.search(text):
            return None
        return next(iter(find_times(text, now=self._now, zone=self._zone, language=self._language)), None)

    def at(self, index: int) -> Moment | None:
        """The time that one of the outline's texts states."""
        if index not in self._read:
            self._read[index] = self._stated(index)
        return self._read[index]

    def _stated(self, index: int) -> Moment | None:
        text, owner = self._outline.texts[index], self._outline.owners[index]
        if owner.tag == "time" and (moment := self.parse(owner.element.get("datetime") or text)):
            return moment
        moment = self.find(text.strip("[]()【】")) if len(text) <= _LONGEST_LINE else None
        if not moment:
            return None
        beside = len(text) - len(moment.raw)
        is_sentence = beside > 12 and (text.endswith((".", "。")) or owner.heading or owner.anchor is owner)
        return None if beside > _MOST_BESIDE or is_sentence else moment

    def first(self, start: int, end: int) -> tuple[int, Moment] | None:
        """A card states its date near its beginning or its end."""
        indexes = range(start, end) if end - start <= 16 else (*range(start, start + 8), *range(end - 8, end))
        return next(((index, moment) for index in indexes if (moment := self.at(index))), None)
