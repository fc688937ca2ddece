from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from crawler.engine.alerts.health import drought, is_far_below

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)


def history(counts, hours=24):
    return [(MONDAY + timedelta(hours=hours * number), count) for number, count in enumerate(counts)]


def office_hours(random, weeks):
    """Hourly counts for a newsroom that sleeps at night and rests at weekends."""
    is_open = (hour // 24 % 7 < 5 and 8 <= hour % 24 < 18 for hour in range(weeks * 168))
    return [sum(random.random() < 0.2 for _ in range(10)) * open_now for open_now in is_open]


@pytest.mark.parametrize(
    ("counts", "is_low"),
    [
        ([900, 40, 52, 38, 45, 0], True),
        ([900, 40, 52, 38, 45, 5], True),
        ([900, 40, 52, 38, 45, 25], False),
        ([900, 40, 0], False),
        ([900, 0, 0, 0, 0, 0], False),
        ([9, 1, 2, 1, 1, 0], False),
    ],
)
def test_daily_runs(counts, is_low):
    assert bool(drought(history(counts))) == is_low


def test_a_rerun_by_hand_is_no_drought():
    runs = history([900, 40, 52, 38, 45, 41])
    assert not drought([*runs, (runs[-1][0] + timedelta(hours=3), 0)])


def test_nights_and_weekends_are_learned_and_silence_is_noticed():
    counts = office_hours(Random(1), 4)
    assert not any(drought(history(counts[:end], 1)) for end in range(168, len(counts), 7))
    assert drought(history(counts + [0] * 72, 1))


@pytest.mark.parametrize(
    ("counts", "is_low"),
    [
        ((0, 10, 190, 200), True),
        ((0, 10, 10, 10), True),
        ((5, 10, 200, 200), False),
        ((0, 10, 60, 200), False),
        ((0, 10, 2, 2), False),
    ],
)
def test_coverage(counts, is_low):
    assert is_far_below(*counts) == is_low
