"""Runs and their counts. The counts are taken from the rows, so retries and kills cannot skew them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from itertools import islice
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.credentials import masked
from crawler.errors import ExitCode, UsageError
from crawler.model import now
from crawler.settings import suggestion
from crawler.store.reading import reached_by
from crawler.store.results import LOST, PASSED_OVER, UNFINISHED, Outcome, Run
from crawler.store.schema import assets, downloads, files, frontier, pages, records, runs

COLUMNS = ("new", "changed", "unchanged", "skipped", "failed")
_ROWS = {"picture": "pictures", "document": "pdfs"}
_STATES: dict[int | None, str] = {
    None: "running or killed",
    ExitCode.DONE: "done",
    ExitCode.UNFINISHED: "unfinished",
    ExitCode.INTERRUPTED: "interrupted",
}
PROBLEMS_KEPT = 20
ENDED_CRAWL = (runs.c.adapter != "reprocess") & (runs.c.exit_code != ExitCode.INTERRUPTED.value)
_count = sql.func.count()


@dataclass(slots=True)
class Summary:
    """One run of one site. `pdfs` counts every linked document."""

    id: int
    site: str
    job: str  # empty when the run covers the whole site
    adapter: str
    urls: list[str]
    started_at: datetime
    finished_at: datetime | None = None
    exit_code: int | None = None
    verdict: str | None = None
    counts: dict[str, dict[str, int]] = field(default_factory=dict)
    lanes: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[dict[str, str]] = field(default_factory=list)

    @property
    def state(self) -> str:
        return _STATES.get(self.exit_code, "failed")


def begin(connection: Connection, site: str, job: str, adapter: str, urls: list[str]) -> Summary:
    """The caller holds the site's lock, so any run of it that is still open was killed."""
    for killed in history(connection, runs.c.site == site, runs.c.exit_code.is_(None)):
        killed.exit_code, killed.verdict = ExitCode.INTERRUPTED, "The run was killed."
        tally(connection, killed)
        save(connection, killed)
    summary = Summary(0, site, job, adapter, urls, now())
    values = {name: value for name, value in asdict(summary).items() if name != "id"}
    summary.id = connection.execute(runs.insert().returning(runs.c.id), values).scalar_one()
    return summary


def save(connection: Connection, summary: Summary) -> None:
    summary.verdict, summary.notes = summary.verdict and masked(summary.verdict), list(map(masked, summary.notes))
    connection.execute(runs.update().where(runs.c.id == summary.id), asdict(summary))


def history(connection: Connection, *conditions: sql.ColumnElement[bool], limit: int | None = None) -> list[Summary]:
    """Runs that meet the conditions on `runs`, newest first."""
    query = sql.select(*(runs.c[field.name] for field in fields(Summary))).where(*conditions)
    return [Summary(*row) for row in connection.execute(query.order_by(runs.c.id.desc()).limit(limit))]


def latest(connection: Connection, *conditions: sql.ColumnElement[bool]) -> list[Summary]:
    """Each site's last run, of those that meet the conditions."""
    last = sql.select(sql.func.max(runs.c.id)).where(*conditions).group_by(runs.c.site)
    return history(connection, runs.c.id.in_(last))


def sites_named(connection: Connection, name: str | None) -> list[str]:
    """All of the archive's sites, or the one that was asked for."""
    sites = list(connection.scalars(sql.select(runs.c.site).distinct().order_by(runs.c.site)))
    if name and name not in sites:
        raise UsageError(f"The archive has no site {name!r}{suggestion(name, sites)}")
    return [name] if name else sites


def record_totals(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(sql.select(records.c.site, _count).group_by(records.c.site)).all())


def page_outcomes(connection: Connection, run: Run) -> Counter[str]:
    """How every page that the job has reached stands now, whichever run read it."""
    query = sql.select(pages.c.outcome, _count).join(frontier, frontier.c.page_id == pages.c.id)
    return Counter(dict(connection.execute(query.where(frontier.c.job == run.job).group_by(pages.c.outcome)).all()))


def tally(connection: Connection, summary: Summary) -> None:
    """Fill in the counts, lanes and problems."""
    counts = {row: dict.fromkeys(COLUMNS, 0) for row in ("articles", *_ROWS.values())}
    _count_stored(connection, summary, counts)
    of_run = pages.c.run_id == summary.id
    unstored = (downloads.c.run_id == summary.id) & downloads.c.sha256.is_(None)
    by_outcome = sql.select(pages.c.outcome, _count).where(of_run).group_by(pages.c.outcome)
    for outcome, count in connection.execute(by_outcome):
        if outcome in (*PASSED_OVER, *LOST, Outcome.FAILED, Outcome.BLOCKED):
            counts["articles"][_column(outcome)] += count
    groups = downloads.c["kind", "outcome"]
    for row in connection.execute(sql.select(*groups, _count.label("files")).where(unstored).group_by(*groups)):
        counts[_ROWS[row.kind]][_column(row.outcome)] += row.files
    lanes = sql.select(pages.c.lane, _count).where(of_run, pages.c.lane.is_not(None)).group_by(pages.c.lane)
    summary.counts, summary.lanes = counts, dict(connection.execute(lanes).all())
    summary.problems = list(islice(problems(connection, summary.id), PROBLEMS_KEPT))


def problems(connection: Connection, run_id: int) -> Iterator[dict[str, str]]:
    """The pages and files that a run could not have or could not read, unless a later run has."""
    for table, unstored in ((pages, sql.true()), (downloads, downloads.c.sha256.is_(None))):
        query = sql.select(*table.c["url", "outcome", "detail"]).where(table.c.run_id == run_id, unstored)
        query = query.where(table.c.outcome.in_(UNFINISHED + LOST)).order_by(table.c.outcome.in_(LOST), table.c.url)
        with connection.execute(query) as rows:
            yield from (_problem(*row) for row in rows)
    is_unread = (files.c.run_id == run_id) & files.c.problem.is_not(None)
    if connection.scalar(sql.select(sql.exists().where(is_unread))):
        unread = sql.select(sql.func.min(downloads.c.url), files.c.problem).where(is_unread)
        unread = unread.join_from(downloads, files, files.c.sha256 == downloads.c.sha256).group_by(files.c.sha256)
        for url, problem in connection.execute(unread).all():
            yield _problem(url, "unread", problem)


def _problem(url: str, outcome: str, detail: str | None) -> dict[str, str]:
    return {"url": masked(url), "outcome": outcome, "detail": masked(detail or "")}


def _count_stored(connection: Connection, summary: Summary, counts: dict[str, dict[str, int]]) -> None:
    state: Any = sql.case(
        (records.c.first_run == summary.id, "new"), (records.c.changed_run == summary.id, "changed"), else_="unchanged"
    ).label("state")
    reached = reached_by(summary.job) if summary.job else records.c.site == summary.site
    counts["articles"] |= dict(connection.execute(sql.select(state, _count).where(reached).group_by("state")).all())
    is_new = (files.c.run_id == summary.id).label("is_new")
    query = (
        sql.select(assets.c.kind, is_new, state, _count)
        .join_from(records, assets, assets.c.record_id == records.c.id)
        .join(files, files.c.sha256 == assets.c.sha256)
    )
    for kind, new, record_state, count in connection.execute(query.where(reached).group_by("kind", "is_new", "state")):
        counts[_ROWS[kind]]["new" if new or record_state == "new" else "unchanged"] += count


def _column(outcome: str) -> str:
    return "skipped" if outcome in (*PASSED_OVER, Outcome.DISALLOWED) else "failed"
