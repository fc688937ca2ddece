from datetime import UTC, datetime, timedelta

import pytest

from crawler.engine.alerts import raise_alerts
from crawler.engine.routine.plan import Receiver
from crawler.store import alerts, media, runs

RECEIVERS = [
    Receiver("desk", "json://127.0.0.1", ("tariff*", "关税"), [], True),
    Receiver("elsewhere", "json://127.0.0.1", ("tariff*",), ["wire"], True),
]


@pytest.fixture
def run(stocked):
    """Store a day's run, and return the alerts that it raised."""
    stocked.store({"name": "old", "title": "Tariffs of old"}, at=(start := datetime(2026, 3, 1, tzinfo=UTC)))
    with stocked.database.writing() as connection:
        alerts.begin(connection)
    days = (start + timedelta(day) for day in range(1, 99))

    def run(*records, **outcome):
        stocked.store(*records, at=next(days), **outcome)
        with stocked.database.reading() as connection:
            before, (summary,) = alerts.recent(connection, None), runs.latest(connection)
        raise_alerts(stocked.database, RECEIVERS, summary)
        with stocked.database.reading() as connection:
            return [alert for alert in alerts.recent(connection, None) if alert not in before]

    return run


def test_a_keyword_is_told_once_and_only_if_it_is_news(run):
    article = {"name": "a", "title": "Ports", "text": "港口提高关税。"}
    (alert,) = run(article, {"name": "b", "text": "Fog"}, {"name": "old", "title": "Tariffs of old, corrected"})
    assert (alert.receiver, alert.title) == ("desk", "“关税” in Ports")
    assert alert.body == "港口提高关税。\nhttps://paper.example/a"
    assert run(article | {"text": "港口降低关税。"}) == []


def test_what_a_killed_run_stored_is_told_after_the_next(run, stocked):
    stocked.store({"name": "a", "title": "Tariff"}, exit_code=130)
    assert [alert.title for alert in run()] == ["“Tariff” in Tariff"]


def test_a_scan_is_told_when_it_has_been_read(run, stocked):
    document = stocked.document("Fees.pdf", ["One", "A new tariff."])
    file = stocked.files[document.sha256]
    content, file.content, file.needs_ocr = file.content, {"text": "", "problem": None}, True
    assert run({"name": "old", "title": "Tariffs of old", "attachments": [document]}) == []
    file.content, file.needs_ocr = content, False
    with stocked.database.writing() as connection:
        media.save_reading(connection, file, [], 2)
    assert [alert.body.split("\n")[0] for alert in run()] == ["Fees.pdf, page 2: One A new tariff."]


def test_each_spell_of_failure_is_told_once(run):
    kinds = [
        [alert.kind for alert in run(exit_code=code, verdict="Why")] for code in (1, 1, 130, 1, 0, 1, 0, 3, 3, 3, 3)
    ]
    assert kinds == [["failing"], [], [], [], [], ["failing"], [], [], [], ["unfinished"], []]


def test_low_yield_and_lost_fields_are_told_once(run):
    names = iter(range(999))

    def day(count, **fields):
        return [alert.body for alert in run(*({"name": str(next(names))} | fields for _ in range(count)))]

    assert not any(day(10, authors=["Lee"]) for _ in range(5))
    assert [day(10), day(10)] == [["0 of the last 10 articles have an author; before, 50 of 51 had."], []]
    assert day(0) == ["0 new articles in the last 24 hours. Every earlier spell of that length had at least 10."]
    assert not any(day(0) for _ in range(12))
