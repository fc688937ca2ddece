"""Commands for the sources and alerts of `crawl.toml`."""

from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from crawler.cli.options import ARCHIVE, CRAWL, AsJson, with_settings
from crawler.cli.terminal import one_line, say, show, show_json, table
from crawler.credentials import masked
from crawler.errors import ExitCode, UsageError

if TYPE_CHECKING:
    from crawler.engine.routine.follow_up import Note
    from crawler.engine.routine.plan import Listed, Plan
    from crawler.engine.run import Watch
    from crawler.engine.sources import Source
    from crawler.settings import Settings
    from crawler.store.runs import Summary

commands = typer.Typer()

_SKIPPED_SHOWN = 10


@commands.command()
@with_settings()
def add(
    settings: "Settings",
    targets: Annotated[
        list[str], typer.Argument(metavar="URL|FILE", help="A site or feed, an OPML file, or a list of URLs.")
    ],
    category: Annotated[str | None, typer.Option(metavar="NAME", help="File their articles under this.")] = None,
    schedule: Annotated[str | None, typer.Option(metavar="WHEN", help="30m, 6h, 08:00 or cron.  [default: 1h]")] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="What to call a single source.")] = None,
) -> None:
    """Add sources to crawl.toml."""
    from crawler.engine.routine.adding import add_sources
    from crawler.engine.routine.lists import read_target
    from crawler.engine.routine.plan import load_plan

    plan, readings = load_plan(settings, with_alerts=False), list(map(read_target, targets))
    for target, reading in zip(targets, readings, strict=True):
        for skipped in reading.skipped[:_SKIPPED_SHOWN]:
            say(one_line(f"{target}: left out {skipped}"))
        if len(reading.skipped) > _SKIPPED_SHOWN:
            say(f"{target}: left out {len(reading.skipped) - _SKIPPED_SHOWN:,} more.")
    found = [entry for reading in readings for entry in reading.found]
    added = add_sources(plan, found, name=name, category=category, schedule=schedule)
    if added:
        rows = [
            [entry["name"], entry.get("category", ""), masked(entry.get("feed") or entry["url"])] for entry in added
        ]
        show(table([["NAME", "CATEGORY", "ADDRESS"], *rows]))
    known = f"; {len(found) - len(added):,} listed already" if len(found) > len(added) else ""
    say(f"Added {len(added):,} source{'s' * (len(added) != 1)} to crawl.toml{known}.")
    say("Next: crawl site --all, or crawl watch")


@commands.command()
@with_settings(*ARCHIVE)
def sources(settings: "Settings", json: AsJson = False) -> None:
    """List the sources in crawl.toml, and when each is due."""
    from crawler.engine.routine.plan import load_plan
    from crawler.engine.routine.watching import due_at, last_runs

    listed, last_of = load_plan(settings).all_sources(), last_runs(settings)
    rows = [["NAME", "CATEGORY", "SCHEDULE", "LAST RUN", "STATE", "NEXT RUN", "ADDRESS"]]
    for source in listed:
        last, category, url = (
            last_of.get(source.name),
            source.settings.category,
            source.url and masked(source.url),
        )
        started, state, due = last and last.started_at, last and last.state, due_at(source, last)
        if json:
            facts = {"name": source.name, "adapter": source.adapter, "url": url, "category": category}
            show_json(facts | {"schedule": source.schedule.text, "last_run": started, "state": state, "next_run": due})
        times = [_clock(started) if started else "never", state or "", _when(due)]
        rows.append([source.name, category or "", source.schedule.text, *times, url or f"({source.adapter} adapter)"])
    if not json:
        show(table(rows))


@commands.command()
@with_settings(*CRAWL)
def watch(settings: "Settings") -> None:
    """Run the sources in crawl.toml on their schedules."""
    from crawler.cli.running import run_async
    from crawler.engine.routine.plan import load_plan
    from crawler.engine.routine.watching import Watcher

    def log(text: str) -> None:
        say(f"{datetime.now():%Y-%m-%d %H:%M:%S}  {one_line(text)}")

    def on_run(summary: "Summary", due: datetime | None) -> None:
        articles = summary.counts.get("articles", {})
        counts = "".join(f", {articles[kind]:,} {kind}" for kind in ("new", "changed", "failed") if articles.get(kind))
        log(f"{summary.site}: {summary.state}{counts}. {summary.verdict or ''} Next run: {_when(due)}")

    run_async(Watcher(load_plan(settings), open_source, on_run, log).run())


@commands.command()
@with_settings(*ARCHIVE)
def alerts(
    settings: "Settings",
    test: Annotated[bool, typer.Option("--test", help="Send a test message to each address.")] = False,
    send: Annotated[bool, typer.Option("--send", help="Send the alerts that are waiting.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many to list; 0 lists all.")] = 20,
    json: AsJson = False,
) -> None:
    """List recent alerts, or test where they go."""
    if test or send:
        _send(settings, test)
        return
    from dataclasses import asdict

    from crawler.store.alerts import recent
    from crawler.store.database import Database

    with Database(settings) as database, database.reading() as connection:
        shown = recent(connection, limit or None)
    for alert in shown:
        if json:
            show_json(asdict(alert))
        else:
            state = f"sent to {alert.receiver}" if alert.sent_at else f"waiting for {alert.receiver}"
            show(one_line(f"{_clock(alert.raised_at)} {alert.site}: {alert.title}"))
            show(
                "\n".join(
                    f"  {line}"
                    for line in (*alert.body.split("\n"), f"({state}{': ' * bool(alert.error)}{alert.error or ''})")
                )
            )
    if not shown:
        say("There have been no alerts.")


@asynccontextmanager
async def open_source(listed: "Listed") -> AsyncIterator["Source"]:
    if listed.adapter == "demo" and not listed.url:
        from dataclasses import replace

        from crawler.api import named_source

        async with named_source("demo") as source:
            yield replace(source, site=listed.name)
    else:
        yield listed.source()


def run_sources(plan: "Plan", listed: "list[Listed]", distributed: bool) -> NoReturn:
    from crawler.engine.routine.running import run_listed

    async def submit(watch: "Watch") -> None:
        from crawler.engine.workers.submit import submit_sources

        async with AsyncExitStack() as stack:
            opened = [await stack.enter_async_context(open_source(source)) for source in listed]
            await submit_sources(plan.settings, opened, watch, say, {source.name: source.settings for source in listed})

    run_planned(plan, submit if distributed else lambda watch: run_listed(plan.settings, listed, open_source, watch))


def run_planned(plan: "Plan", crawl: Callable[["Watch"], Coroutine[Any, Any, None]]) -> NoReturn:
    """As `run_crawl`, followed by the day's CSV and the alerts. If those fail, work remains that a rerun can finish."""
    from crawler.cli.running import run_crawl
    from crawler.engine.routine.follow_up import Note, follow_up, prepare

    notes: list[Note] = []

    async def whole(watch: "Watch") -> None:
        await prepare(plan)
        await crawl(watch)
        if len(watch.summaries) > 1:  # or a failure would be lost among forty summaries
            others = [f"{summary.site} ({summary.state})" for summary in watch.summaries if summary.exit_code]
            done = f"{len(watch.summaries) - len(others)} of {len(watch.summaries)} sites are done"
            notes.append(Note(f"{done}; not {', '.join(others)}." if others else f"{done}."))
        notes.extend(await follow_up(plan, watch.summaries))

    try:
        run_crawl(plan.settings, whole)
    except typer.Exit as end:
        _finish(notes, end.exit_code)


def _send(settings: "Settings", is_test: bool) -> None:
    from crawler.cli.running import run_async
    from crawler.engine.alerts import sending
    from crawler.engine.routine.follow_up import Note, follow_up
    from crawler.engine.routine.plan import load_plan

    plan = load_plan(settings)
    if not plan.receivers:
        raise UsageError('There are no [[alerts]] in crawl.toml; add a line [[alerts]], and under it: to = "URL"')
    run_async(sending.check(plan.receivers))
    if not is_test:
        _finish(run_async(follow_up(plan, [])) or [Note("No alert is waiting.")])
    errors = {receiver.name: run_async(sending.send_test(receiver)) for receiver in plan.receivers}
    for name, error in errors.items():
        say(f"Could not send to {name}: {error}." if error else f"Sent a test message to {name}.")
    if any(errors.values()):
        raise typer.Exit(ExitCode.FAILED)


def _finish(notes: "list[Note]", exit_code: int = ExitCode.DONE) -> NoReturn:
    for note in notes:
        say(note.text)
    raise typer.Exit(exit_code or (ExitCode.UNFINISHED if any(note.is_trouble for note in notes) else ExitCode.DONE))


def _clock(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def _when(due: datetime | None) -> str:
    return _clock(due) if due and due > datetime.now(due.tzinfo) else "now"
