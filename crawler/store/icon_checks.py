"""Writing favicons: queueing sites in the frontier, and saving what each check found."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.errors import ExitCode
from crawler.model import Task, now
from crawler.store import frontier, media, runs, schema
from crawler.store.database import among, look_up, upsert
from crawler.store.results import UNFINISHED, Result, Run, StoredFile
from crawler.store.schema import icon_changes, icon_sites, icons
from crawler.urls import site_of

_LAST = sql.select(*icon_sites.c["site", "sha256", "run_id"]).where(among(icon_sites.c.site))


@dataclass(frozen=True, slots=True)
class Icon:
    original: StoredFile
    copy: StoredFile
    md5: str
    mmh3: int


@dataclass(slots=True)
class Check:
    """One site's icon, or that it has none, or the error that keeps us from knowing."""

    result: Result
    icon: Icon | None = None
    icon_url: str | None = None
    source: str | None = None
    error: str | None = None


def begin_pass(connection: Connection, run: Run, list_id: str) -> int:
    """Empty the queue, and return the run that began this pass over the list: an earlier one if it was broken off."""
    connection.execute(schema.frontier.delete().where(schema.frontier.c.job == run.job))
    earlier = runs.history(connection, schema.runs.c.job == list_id, schema.runs.c.id < run.id)
    broken_off = takewhile(lambda summary: summary.exit_code == ExitCode.INTERRUPTED, earlier)
    return min((summary.id for summary in broken_off), default=run.id)


def queue(connection: Connection, run: Run, tasks: list[Task], since: int) -> int:
    """Queue the sites that no run from `since` on has checked, and return how many."""
    done = {row.site for row in look_up(connection, _LAST, (task.key for task in tasks)) if row.run_id >= since}
    return frontier.discover(connection, Result(run, tasks=[task for task in tasks if task.key not in done]))


def save(connection: Connection, checks: Sequence[Check]) -> list[None]:
    """Saving a check twice, as a worker that lost its connection may, changes nothing."""
    for run in {check.result.run for check in checks}:
        frontier.finish(connection, run, [check.result for check in checks if check.result.run == run])
    found = [(check.icon, check.result.run.id) for check in checks if check.icon]
    media.save_files(connection, [(file, run_id) for icon, run_id in found for file in (icon.original, icon.copy)])
    upsert(connection, icons, [_icon_row(icon) for icon, _ in found], keep=True)
    by_site = {check.result.task.key: check for check in checks if check.result.task}
    last = {row.site: row for row in look_up(connection, _LAST, by_site)}
    rows = [
        _site_row(check, last[site].sha256 if site in last else None)
        for site, check in by_site.items()
        if site not in last or last[site].run_id < check.result.run.id
    ]
    upsert(connection, icon_sites, rows)
    changes = [
        {name: row[name] for name in ("site", "change", "sha256", "icon_url")} | {"seen_at": row["checked_at"]}
        for row in rows
        if row["change"]
    ]
    upsert(connection, icon_changes, changes, keep=True)
    return [None] * len(checks)


def unfinished(connection: Connection, run: Run, since: int) -> int:
    """How many of this pass's errors another try might clear."""
    pages = schema.pages.c
    of_pass = (pages.site == run.site) & (pages.run_id >= since)
    return connection.scalar(sql.select(sql.func.count()).where(of_pass, pages.outcome.in_(UNFINISHED))) or 0


def _icon_row(icon: Icon) -> dict[str, object]:
    hashes = {"sha256": icon.original.sha256, "md5": icon.md5, "mmh3": icon.mmh3}
    return hashes | {"phash": icon.original.hashes["phash"], "png_path": icon.copy.path}


def _site_row(check: Check, before: str | None) -> dict[str, object]:
    assert check.result.task
    sha256 = check.icon.original.sha256 if check.icon else before if check.error else None
    change = "new" if not before else "changed" if sha256 else "removed"
    return {
        "site": check.result.task.key,
        "host": site_of(check.result.task.url),
        "status": "icon" if check.icon else "error" if check.error else "none",
        "error": check.error,
        "sha256": sha256,
        "icon_url": check.icon_url,
        "source": check.source,
        "change": change if sha256 != before else None,
        "checked_at": now(),
        "run_id": check.result.run.id,
    }
