import csv
from datetime import UTC, datetime

from crawler.store import runs
from crawler.store.export.daily import write_days


def test_each_day_has_its_new_records_once(stocked, tmp_path):
    settings = stocked.settings.model_copy(update={"daily_csv": tmp_path / "daily", "zone": "Asia/Shanghai"})

    def run(day, hour, *names, is_killed=False):
        stocked.store(*({"name": name} for name in names), at=datetime(2026, 3, day, hour, tzinfo=UTC))
        with stocked.database.reading() as connection:
            ended = runs.latest(connection)
        return [] if is_killed else [path.name for path in write_days(stocked.database, settings, ended)]

    assert run(1, 8, "a") == run(1, 9, "a", "b") == ["2026-03-01.csv"]
    assert run(1, 10, "a", "b") == []
    run(1, 17, "c", is_killed=True)  # past midnight in Shanghai
    assert run(3, 8, "c", "d") == ["2026-03-02.csv", "2026-03-03.csv"]
    days = [csv.DictReader(path.read_text("utf-8-sig").splitlines()) for path in sorted(settings.daily_csv.iterdir())]
    assert ["".join(row["url"][-1] for row in day) for day in days] == ["ab", "c", "d"]
