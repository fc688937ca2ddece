"""One pass over a list of sites. Lines are read back from the archive, so a resumed run prints them all."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from crawler.engine.favicons.checker import SITE, Checker, for_icons
from crawler.engine.favicons.sitelist import task_for
from crawler.engine.loop import Progress
from crawler.engine.run import Watch, recorded
from crawler.engine.services import Services, open_services
from crawler.errors import ExitCode
from crawler.fetch.client import open_fetcher
from crawler.model import Task
from crawler.settings import Settings
from crawler.store import icon_checks, icons, runs
from crawler.store.archive import Archive
from crawler.store.database import batched
from crawler.store.icons import Entry
from crawler.store.results import Run
from crawler.store.runs import Summary

Deliver = Callable[[list[Entry]], None]
Work = Callable[[Run], Coroutine[Any, Any, None]]  # sees that queued sites are checked, until it is cancelled

_CHUNK = 250
_POLL_SECONDS = 0.1
_OF_ICON = ("sha256", "mmh3", "md5", "phash", "path", "png_path", "mime_type", "width", "height", "icon_url", "source")
_NO_ADDRESS = {"status": "error", "error": "This is not a host or a web address."}


async def collect_here(settings: Settings, sites: Iterable[str], deliver: Deliver, watch: Watch) -> None:
    settings = for_icons(settings)
    async with open_fetcher(settings) as fetcher, open_services(settings, fetcher) as services:
        await collect(services, sites, deliver, watch, lambda run: Checker(services, run).run())


async def collect(services: Services, sites: Iterable[str], deliver: Deliver, watch: Watch, work: Work) -> None:
    """Deliver a line for each site, in the order given."""
    archive = services.archive
    with TemporaryDirectory() as folder, archive.database.site_lock(SITE):
        spool, progress = Path(folder, "sites"), Progress(SITE, done=Counter(sites=0))
        list_id, progress.waiting = await asyncio.to_thread(_spool, sites, spool)
        summary = await archive.write(runs.begin, SITE, list_id, SITE, [])
        run = Run(summary.id, SITE, SITE, full=True)
        async with recorded(services, summary, progress, watch), asyncio.TaskGroup() as group:
            began = await archive.write(icon_checks.begin_pass, run, list_id)
            since = run.id if services.settings.full else began
            group.create_task(_queue(archive, run, spool, since))
            working = group.create_task(work(run))
            for chunk in _chunks(spool):
                deliver(lines := await _lines(archive, chunk, since))
                progress.waiting -= len(lines)
                progress.done.update([*(line["status"] for line in lines), *(line["change"] for line in lines)])
                progress.done["sites"] += len(lines)
            working.cancel()
            unfinished = await archive.read(icon_checks.unfinished, run, since)
            _judge(summary, progress.done, unfinished)


def _spool(sites: Iterable[str], path: Path) -> tuple[str, int]:
    """Copy the list to disk, where it can be read twice, and return its identity and length."""
    identity, count = hashlib.sha256(), 0
    with path.open("wb") as spool:
        for chunk in batched(sites, _CHUNK):
            tasks = [(site, *((task.key, task.url) if (task := task_for(site)) else ("", ""))) for site in chunk]
            spool.write(line := orjson.dumps(tasks, option=orjson.OPT_APPEND_NEWLINE))
            identity.update(line)
            count += len(chunk)
    return identity.hexdigest()[:24], count


def _chunks(path: Path) -> Iterator[list[list[str]]]:
    """Each site as written, with its key and URL. Those are empty if it is no address."""
    with path.open("rb") as spool:
        yield from map(orjson.loads, spool)


async def _queue(archive: Archive, run: Run, spool: Path, since: int) -> None:
    for chunk in _chunks(spool):
        await archive.write(icon_checks.queue, run, [Task(url, "item", key=key) for _, key, url in chunk if key], since)


async def _lines(archive: Archive, chunk: list[list[str]], since: int) -> list[Entry]:
    checked: dict[str, Entry] = {"": _NO_ADDRESS}
    wanted = {key for _, key, _ in chunk}
    while True:
        checked |= await archive.read(icons.checked_since, wanted - checked.keys(), since)
        if wanted <= checked.keys():
            return [_line(site, checked[key]) for site, key, _ in chunk]
        await asyncio.sleep(_POLL_SECONDS)


def _line(site: str, entry: Entry) -> Entry:
    facts = {name: entry[name] if entry["status"] == "icon" else None for name in _OF_ICON}
    rest = {name: entry.get(name) for name in ("change", "error", "checked_at")}
    return {"site": site, "status": entry["status"], **facts, **rest}


def _judge(summary: Summary, done: Counter[str], unfinished: int) -> None:
    summary.notes = [
        f"{done['sites']:,} sites: {done['icon']:,} with an icon, {done['none']:,} with none, {done['error']:,} errors",
        f"Icons: {done['new']:,} new, {done['changed']:,} changed, {done['removed']:,} removed",
    ]
    summary.exit_code = ExitCode.DONE
    if done["error"] == done["sites"]:
        summary.exit_code, summary.verdict = ExitCode.FAILED, "No site could be checked; each line says why."
    elif unfinished:
        summary.exit_code = ExitCode.UNFINISHED
        summary.verdict = f"{unfinished:,} of the sites failed or refused us; another run may reach them."
    elif done["error"] > done["sites"] / 2:
        summary.exit_code, summary.verdict = ExitCode.FAILED, "Most sites could not be checked; each line says why."
