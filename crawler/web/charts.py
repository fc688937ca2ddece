"""The figures of a bar chart; the template draws it."""

from dataclasses import dataclass
from datetime import date
from itertools import count

from crawler.store.trends import Day


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    note: str
    points: list[tuple[date, float | None]]
    top: float  # of the scale
    is_share: bool = True


def daily_charts(days: list[Day]) -> list[Chart]:
    articles = [(day.date, day.articles if day.runs else None) for day in days]
    reprints = [(day.date, day.duplicate_rate) for day in days]
    successes = [(day.date, day.success_rate) for day in days]
    most, highest = max(day.articles for day in days), max(day.duplicate_rate or 0 for day in days)
    return [
        Chart("Daily yield", "New articles", list(articles), _round_up(most), is_share=False),
        Chart("Duplicate rate", "Reprints among new articles", reprints, _round_up(highest * 100) / 100),
        Chart("Success rate", "Articles and files stored, against failures", successes, 1),
    ]


def _round_up(value: float) -> int:
    """A round number whose half is round too."""
    return next(top for power in count() for step in (2, 4, 6, 8, 10) if (top := int(step * 10**power)) >= value)
