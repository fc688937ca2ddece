from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from crawler.store import browsing, trends
from tests.stocked import STORY, jpeg

EVENING = datetime(2026, 3, 1, 20, tzinfo=UTC)
GONE = {"url": "https://paper.example/x", "outcome": "gone", "detail": "404"}


def test_each_day_has_its_yield_and_rates(stocked):
    stocked.store({"name": "a", "text": STORY, "title": "Quay"}, {"name": "b", "text": "Brief."}, at=EVENING)
    stocked.store({"name": "a", "text": STORY + " More soon."}, site="other", at=EVENING, problems=[GONE])
    with stocked.database.reading() as connection:
        first, second = trends.days_until(connection, date(2026, 3, 2), 2, UTC)
        assert (first.runs, first.articles, first.duplicate_rate, first.success_rate) == (2, 3, 1 / 3, 3 / 4)
        assert (second.runs, second.duplicate_rate, second.success_rate) == (0, None, None)
        in_shanghai = trends.days_until(connection, date(2026, 3, 2), 2, ZoneInfo("Asia/Shanghai"), "paper")
        assert [day.articles for day in in_shanghai] == [0, 2]
        coverage = trends.coverage(connection, date(2026, 3, 1), UTC)["paper"]
        assert (coverage["records"], coverage["title"], coverage["authors"]) == (2, 1, 0)
        assert [pair.copy["site"] for pair in browsing.reprints(connection, 5, 0)] == ["other"]


def test_the_wall_goes_on_from_inside_a_gallery_and_shows_each_picture_once(stocked):
    pictures = [stocked.picture(jpeg(n, (90, 60)), alt=str(n)) for n in range(5)]
    stocked.store({"name": "a", "images": pictures[3:]}, {"name": "b"}, {"name": "c", "images": pictures[:3]})
    with stocked.database.reading() as connection:
        first = browsing.wall(connection, None, None, 3)
        rest = browsing.wall(connection, "paper", first[2].place, 10)
    assert [tile.image["alt"] for tile in first[:2] + rest] == list("01234")
