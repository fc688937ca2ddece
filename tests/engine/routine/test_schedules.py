from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from crawler.engine.routine.schedules import parse_schedule

PARIS = ZoneInfo("Europe/Paris")
SATURDAY = datetime.fromisoformat("2026-03-28T09:00Z")  # the clocks go forward that night


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("30m", "03-28T09:30"),
        ("Every 2 hours", "03-28T11:00"),
        ("1.5h", "03-28T10:30"),
        ("daily", "03-29T09:00"),
        ("08:00, 17:30", "03-28T16:30"),
        ("daily at 8:00", "03-29T06:00"),
        ("02:30", "03-29T01:00"),
        ("0 9 * * mon-fri", "03-30T07:00"),
    ],
)
def test_the_next_run(text, due):
    assert parse_schedule(text).due(SATURDAY, SATURDAY, PARIS) == datetime.fromisoformat(f"2026-{due}Z")


def test_a_long_run_is_followed_by_a_pause():
    ended = SATURDAY + timedelta(hours=5)
    assert parse_schedule("1h").due(SATURDAY, ended, PARIS) == ended + timedelta(hours=1)


@pytest.mark.parametrize("text", ["", 30, "0m", "25:00", "0 0 31 2 *", "soon"])
def test_nonsense_is_refused(text):
    with pytest.raises(ValueError, match="is not a"):
        parse_schedule(text)
