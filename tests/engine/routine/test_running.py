import asyncio
from pathlib import Path

from crawler.cli.routine import open_source
from crawler.engine.routine import watching
from crawler.engine.routine.running import run_listed
from crawler.engine.routine.watching import Watcher, last_runs
from crawler.engine.run import Watch
from crawler.store.database import Database
from crawler.store.reading import read_records


def source(name, url, **keys):
    return "\n".join(["[[sources]]", *(f'{k} = "{v}"' for k, v in ({"name": name, "feed": url} | keys).items()), ""])


async def test_sources_have_their_own_settings_and_fail_alone(planned, server, tmp_path):
    (tmp_path / "broken.py").write_text("1 / 0")
    plan = planned(
        '[categories]\nEnergy = ["oil"]\n[[sources]]\nadapter = "broken.py"\nurl = "localhost"\nname = "broken"\n'
        + source("gone", f"http://{server.host}/gone")
        + source("tokyo", server.feed("a", "Oil", "Fog"), zone="Asia/Tokyo", category="Japan", max_rate=50)
    )
    await run_listed(plan.settings, plan.all_sources(), open_source, watch := Watch())
    assert {summary.site: summary.exit_code for summary in watch.summaries} == {"broken": 1, "gone": 1, "tokyo": 0}
    assert "ZeroDivisionError" in last_runs(plan.settings)["broken"].verdict
    with Database(plan.settings) as database, database.reading() as connection:
        stored = {record["title"]: (record["category"], record["published_at"]) for record in read_records(connection)}
    assert stored == {"Oil": ("Energy", "2026-03-01T00:00:00Z"), "Fog": ("Japan", "2026-03-02T00:00:00Z")}


class Watching:
    def __init__(self, plan):
        self.ran, self.lines = [], []
        self._watcher = Watcher(
            plan, open_source, lambda summary, due: self.ran.append(summary.site), self.lines.append
        )

    async def __aenter__(self):
        self._task = asyncio.create_task(self._watcher.run())
        return self

    async def __aexit__(self, *_):
        self._task.cancel()
        await asyncio.wait([self._task])
        assert self._task.cancelled()

    async def until(self, condition):
        async with asyncio.timeout(120):
            while not condition() and not self._task.done():  # noqa: ASYNC110
                await asyncio.sleep(0.02)


async def test_watching(planned, server, monkeypatch):
    monkeypatch.setattr(watching, "_TICK_SECONDS", 0.02)
    text = source("hourly", server.feed("hourly", "One")) + source(
        "gone", f"http://{server.host}/gone", schedule="0.1s"
    )
    text += source("slow", server.feed("slow", "Two"), schedule="0.1s")
    async with Watching(planned(text)) as first:
        await first.until(lambda: first.ran.count("gone") >= 2 and "hourly" in first.ran)
    assert (first.ran.count("hourly"), server.requests.count("/slow")) == (1, 1)

    server.slow_feed_may_answer.set()
    async with Watching(planned()) as second:  # the source that was cut off is due again; the hourly one is not
        await second.until(lambda: "slow" in second.ran)
        await asyncio.to_thread(Path("crawl.toml").write_text, f"{text}shedule = 1")
        await second.until(lambda: "did you mean 'schedule'? Going on" in second.lines[-1])
        planned(text + source("added", server.feed("added", "Three")))
        await second.until(lambda: "added" in second.ran)
    assert set(second.ran) - {"gone"} == {"slow", "added"}
