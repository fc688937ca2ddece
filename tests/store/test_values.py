from datetime import datetime, timedelta, timezone

from crawler.store.reading import read_records
from crawler.store.schema import records


def test_text_and_numbers_that_a_database_refuses_do_not_cost_the_record(stocked):
    stocked.store({"name": "a", "title": "Quay\0", "extra": {"key\0": ["\ud83d", 2**70]}})
    with stocked.database.reading() as connection:
        (record,) = read_records(connection)
    assert (record["title"], record["extra"]) == ("Quay", {"key": ["\ufffd", str(2**70)]})


def test_a_time_keeps_its_moment_whatever_its_zone(stocked):
    moment = datetime(2026, 3, 1, 7, tzinfo=timezone(timedelta(hours=8)))
    stocked.store({"name": "a", "published_at": moment})
    with stocked.database.reading() as connection:
        assert connection.execute(records.select().where(records.c.published_at == moment)).one().published_at == moment
