import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.errors import UsageError
from crawler.extract.times import default_zone, find_times, parse_exact, parse_time

NOW = datetime(2025, 3, 10, 17, 0, tzinfo=UTC)  # already the 11th in Shanghai


def read(value, zone="Asia/Shanghai", language=None):
    moment = parse_time(value, now=NOW, zone=zone, language=language)
    return moment and (f"{moment.utc:%Y-%m-%d %H:%M}", moment.precision, moment.zone_assumed)


@pytest.mark.parametrize(
    "value",
    [
        "2024-05-08T10:30:00.123+08:00", "2024-05-08 02:30:00Z", "2024-05-08T04:30:00+02", "20240508T023000Z",
        "Wed, 08 May 2024 02:30:00 GMT", "Wed, 8 May 2024 04:30:00 MEST", "Wed May 08 02:30:00 +0000 2024",
        "Wed May 08 2024 10:30:00 GMT+0800 (China Standard Time)", "May 7, 2024 at 10:30:00 p.m. ET",
        1715135400, 1715135400.5, 1715135400000, "1715135400000", "/Date(1715135400000+0800)/",
    ],
)  # fmt: skip
def test_forms_that_state_their_zone(value):
    moment = parse_exact(value, "America/Lima")
    assert (moment.utc, moment.raw) == (datetime(2024, 5, 8, 2, 30, tzinfo=UTC), str(value))
    assert (moment.precision, moment.zone_assumed) == ("second", False)


@pytest.mark.parametrize(
    "value",
    [
        "2024-05-08 14:30", "2024/5/8 14:30", "202405081430", "2024年5月8日 14:30", "2024年05月08日 星期三 下午2:30",
        "2024年5月8日14时30分", "2024년 5월 8일 오후 2:30", "8. Mai 2024, 14.30 Uhr", "8 mai 2024 à 14h30",
        "08.05.24 14:30",
        "8 de mayo de 2024 a las 14:30", "May 8th, 2024 2:30 PM", "2:30 pm, May 8, 2024", "08 May 2024 14:30 CST",
        "发布时间：2024-05-08 14:30",
    ],
)  # fmt: skip
def test_forms_that_take_the_sites_zone(value):
    assert read(value) == ("2024-05-08 06:30", "minute", True)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("3小时前", ("2025-03-10 14:00", "hour", False)),
        ("半小时前", ("2025-03-10 16:30", "hour", False)),
        ("an hour ago", ("2025-03-10 16:00", "hour", False)),
        ("vor 5 Minuten", ("2025-03-10 16:55", "minute", False)),
        ("刚刚", ("2025-03-10 17:00", "minute", False)),
        ("昨天 10:30", ("2025-03-10 02:30", "minute", True)),
        ("Yesterday", ("2025-03-09 16:00", "day", True)),
        ("23 November", ("2024-11-22 16:00", "day", True)),
        ("03-09 08:00", ("2025-03-09 00:00", "minute", True)),
        ("22:15", ("2025-03-10 14:15", "minute", True)),
        ("2024年5月", ("2024-04-30 16:00", "month", True)),
    ],
)
def test_incomplete_times_are_counted_back_from_the_capture(value, expected):
    assert read(value) == expected


@pytest.mark.parametrize(
    ("value", "language", "day"),
    [
        ("03/04/2024", "en-US", "2024-03-04"),
        ("03/04/2024", "en-GB", "2024-04-03"),
        ("03/04/2024", "fr", "2024-04-03"),
        ("25/04/2024", "en-US", "2024-04-25"),
        ("2026-05-08", "de", "2026-05-08"),
        ("8. toukokuuta 2024", "fi", "2024-05-08"),
    ],
)
def test_order_of_day_and_month(value, language, day):
    assert read(value, "UTC", language)[0][:10] == day


@pytest.mark.parametrize(
    "value", ["", "N/A", "-", "12", 0, "0000-00-00 00:00:00", "2024-02-30", "1.2.3", "hier", 1e300]
)
def test_placeholders_are_not_times(value):
    assert read(value, language="de") is None


@pytest.mark.parametrize(
    "value", ["2024-05-08 is the day", "/2024/05/08/", "yesterday", 123456789, "13912345678", True]
)
def test_exact_parsing_takes_whole_values_only(value):
    assert parse_exact(value) is None


def test_times_in_visible_text():
    text = "Version 1.2.10 by Ada May · Published 6 May 2024, 09:15 BST · Updated 2 hours ago"
    assert [moment.raw for moment in find_times(text, now=NOW)] == ["6 May 2024, 09:15 BST", "2 hours ago"]


def test_a_range_of_hours_is_not_an_offset():
    assert read("2024年5月8日 09:00-11:30") == ("2024-05-08 01:00", "minute", True)


@pytest.mark.parametrize(
    ("url", "language", "zone"),
    [
        ("https://example.gov.cn/", "en", "Asia/Shanghai"),
        ("http://127.0.0.1:8000/", "zh", "Asia/Shanghai"),
        ("https://example.com/", "zh-TW", "Asia/Taipei"),
        ("https://example.com/", "en", "UTC"),
    ],
)
def test_default_zone(url, language, zone):
    assert default_zone(url, language) == zone


def test_an_unknown_zone_is_named():
    with pytest.raises(UsageError, match="Mars/Olympus"):
        parse_time("2024-05-08", zone="Mars/Olympus")


def test_common_work_imports_no_heavy_library():
    script = (
        "import sys; from crawler.extract import article, content, times;"
        "times.parse_time('3小时前'); times.parse_time('N/A', language='de'); content.read_html('<p>a', 'http://a/');"
        "print({'dateparser', 'markdown_it'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.datetimes(datetime(1991, 1, 1), datetime(2099, 1, 1)), st.integers(-48, 56))
def test_machine_forms_round_trip(local, quarters):
    moment = local.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)))
    for value in (moment.isoformat(), format_datetime(moment), int(moment.timestamp()) * 1000):
        assert parse_exact(value).utc == moment


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*"0139 :-/.+T年月日前", "2024", "99", "May", "pm", "years ago", "today"])).map("".join)
)
def test_any_text_gives_utc_or_nothing(text):
    moment = parse_time(text, now=NOW, zone="Europe/Berlin")
    assert moment is None or moment.utc.utcoffset() == timedelta(0)
