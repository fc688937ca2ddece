from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from crawler.errors import UsageError
from crawler.store.period import period


@pytest.mark.parametrize(
    ("until", "end"),
    [("2026", "2027-01-01"), ("2026-02", "2026-03-01"), ("2026/12", "2027-01-01"), ("2026-11-30", "2026-12-01")],
)
def test_until_takes_in_all_that_it_names(until, end):
    assert period(None, until, UTC) == (None, datetime.fromisoformat(end).replace(tzinfo=UTC))


def test_days_are_those_of_the_zone():
    assert period("2026-11-30", None, ZoneInfo("Asia/Shanghai"))[0] == datetime(2026, 11, 29, 16, tzinfo=UTC)


@pytest.mark.parametrize(("since", "until"), [("soon", None), (None, "9999"), ("2026-02-01", "2026-01-31")])
def test_a_wrong_period_is_refused(since, until):
    with pytest.raises(UsageError):
        period(since, until, UTC)
