"""Which pages a job has reached, which wait to be read, and when each is worth reading again."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Connection, Row

from crawler.model import Task, now
from crawler.store.database import among, look_up, update, upsert
from crawler.store.results import UNFINISHED, Claim, Outcome, Result, Run
from crawler.store.schema import frontier, pages
from crawler.store.values import address_of

SECOND_LOOKS = [timedelta(days=days) for days in (1, 7, 30)]
_STAMPS_KEPT = 8
_FILTERED = (Outcome.TOO_OLD, Outcome.EXCLUDED, Outcome.OUT_OF_SCOPE)
_FRESH = {"state": "waiting", "attempt": 0, "retry_at": None}

_of_job = frontier.c.job == sql.bindparam("job")
_place = [frontier.c.id.label("place"), *frontier.c["state", "depth", "barren", "attempt", "watermark"]]
_KNOWN = (
    sql.select(pages, frontier.c.id.label("place"), frontier.c.state, frontier.c.run_id.label("read_in"))
    .outerjoin(frontier, (frontier.c.page_id == pages.c.id) & _of_job)
    .where(among(pages.c.id))
)
_WAITING = (
    sql.select(*pages.c["key", "url", "kind", "data", "stamps", "published_at", "validators"], *_place)
    .join_from(frontier, pages, frontier.c.page_id == pages.c.id)
    .where(_of_job, frontier.c.state == "waiting", frontier.c.is_list == sql.bindparam("lists"))
    .where(frontier.c.retry_at.is_(None) | (frontier.c.retry_at <= sql.bindparam("now")))
    .order_by(frontier.c.id)
    .limit(sql.bindparam("count"))
)


def reopen(connection: Connection, run: Run, starts: list[Task]) -> None:
    """Queue the start URLs, what the job's last run left, and whatever is worth another look."""
    discover(connection, Result(run, tasks=starts))
    worth_reading = sql.or_(
        (pages.c.kind == "list") & (pages.c.outcome != Outcome.GONE),
        pages.c.outcome.in_(UNFINISHED),
        pages.c.due_at <= now(),
        pages.c.id.in_([run.page_id(task.key) for task in starts]),
    )
    again = (frontier.c.state != "idle") | sql.exists().where(pages.c.id == frontier.c.page_id, worth_reading)
    connection.execute(frontier.update().where(frontier.c.job == run.job, sql.true() if run.full else again), _FRESH)


def take(connection: Connection, run: Run, lists: int, items: int) -> list[Claim]:
    """Claim up to so many lists and so many other pages, oldest first."""
    rows = [
        row
        for is_list, count in ((True, lists), (False, items))
        if count > 0
        for row in connection.execute(_WAITING, {"job": run.job, "lists": is_list, "now": now(), "count": count})
    ]
    update(connection, frontier, [{"row_id": row.place, "state": "taken"} for row in rows])
    return [_claim(row, run.full) for row in rows]


def waiting(connection: Connection, run: Run) -> int:
    query = sql.select(sql.func.count()).where(frontier.c.job == run.job, frontier.c.state != "idle")
    return connection.scalar(query) or 0


def doubt(connection: Connection, run: Run, keys: Sequence[str]) -> int:
    """Queue finished pages again. One that is being read is queued when it ends, and its result is dropped."""
    rows = [row for row in look_up(connection, _KNOWN, map(run.page_id, keys), job=run.job) if row.place]
    update(connection, pages, [{"row_id": row.id, "validators": None} for row in rows])
    states = {row.place: "doubted" if row.state in ("taken", "doubted") else "waiting" for row in rows}
    changes = [{"row_id": place, **_FRESH, "state": state, "watermark": None} for place, state in states.items()]
    update(connection, frontier, changes)
    return len(rows)


def finish(connection: Connection, run: Run, results: Sequence[Result]) -> set[str]:
    """Note how these tasks ended. Returns the keys of those that fell into doubt meanwhile."""
    ended = {result.page_id: result for result in results if result.task and result.outcome}
    doubted, page_rows, places, marks = set(), [], [], []
    for row in look_up(connection, _KNOWN, ended, job=run.job):
        result = ended[row.id]
        assert result.task
        place = {"row_id": row.place, "run_id": run.id, "is_list": result.is_list}
        if row.state == "doubted":
            doubted.add(result.task.key)
            places.append(place | _FRESH)
            continue
        state = "waiting" if result.retry_at else "idle"
        places.append(place | {"state": state, "attempt": result.task.attempt + 1, "retry_at": result.retry_at})
        page_rows.append(_after_reading(row, result))
        if result.watermark:
            marks.append({"row_id": row.place, "watermark": result.watermark})
    update(connection, pages, page_rows)
    update(connection, frontier, places)
    update(connection, frontier, marks)
    return doubted


def mark_incomplete(connection: Connection, page_id: str, detail: str) -> None:
    """Have the next crawl read a page again."""
    update(
        connection, pages, [{"row_id": page_id, "outcome": Outcome.INCOMPLETE, "detail": detail, "validators": None}]
    )
    connection.execute(frontier.update().where(frontier.c.page_id == page_id, frontier.c.is_list), {"watermark": None})


def next_look(published: datetime, read: datetime) -> datetime | None:
    """Many sites signal no edits, so an article is read again a day, a week and a month after it came out."""
    start = min(published, read)
    return next((start + delay for delay in SECOND_LOOKS if start + delay > read), None)


def _claim(row: Row[Any], full: bool) -> Claim:
    watermark = None if full else row.watermark
    validators = (watermark or {}).get("validators") if row.kind == "list" else row.validators
    stamp = row.stamps[-1] if row.stamps else None
    task = Task(row.url, row.kind, row.data, row.key, row.depth, stamp, row.published_at, attempt=row.attempt)
    task.validators = {} if full else validators or {}
    return Claim(task, row.barren, watermark)


def _after_reading(row: Row[Any], result: Result) -> dict[str, Any]:
    read = now()
    dates = [entry.record.published_at for entry in result.entries if not result.is_list]
    published = next(filter(None, dates), row.published_at)
    return {
        "row_id": row.id,
        "kind": "list" if result.is_list else row.kind,
        "published_at": published,
        "validators": result.validators,
        "outcome": result.outcome,
        "detail": result.detail,
        "lane": result.lane or row.lane,
        "read_at": read,
        "due_at": next_look(published or row.found_at, read),
        "run_id": result.run.id,
    }


def discover(connection: Connection, result: Result) -> int:
    """Add the tasks that a result found, and return how many were queued."""
    run = result.run
    tasks = {run.page_id(task.key): task for task in sorted(result.tasks, key=lambda task: bool(task.data))}
    tasks = {page_id: tasks[page_id] for page_id in (run.page_id(task.key) for task in result.tasks)}
    refused = {run.page_id(refusal.task.key): refusal for refusal in result.refused}
    known = {row.id: row for row in look_up(connection, _KNOWN, tasks.keys() | refused.keys(), job=run.job)}
    new_pages, changes, new_places, requeued = [], [], [], []
    for page_id, task in tasks.items():
        row = known.get(page_id)
        queued = row is None or _needs_reading(run, task, row)
        if row is None:
            new_pages.append(_new_page(page_id, task, result))
        elif change := _news(task, row):
            changes.append(change)
        if row is None or row.place is None:
            is_list = task.kind == "list" or (row is not None and row.kind == "list")
            place = {"job": run.job, "page_id": page_id, "is_list": is_list, "depth": task.depth, "attempt": 0}
            new_places.append(place | {"barren": result.barren, "state": "waiting" if queued else "idle"})
        elif queued:
            requeued.append({"row_id": row.place, **_FRESH})
    reasons = []
    for page_id, refusal in refused.items():
        row = known.get(page_id)
        if page_id not in tasks and (row is None or not (row.read_at or row.place)):
            new_pages += [] if row else [_new_page(page_id, refusal.task, result)]
            reasons.append({"row_id": page_id, "outcome": refusal.outcome, "detail": refusal.detail, "run_id": run.id})
    upsert(connection, pages, new_pages, keep=True)
    update(connection, pages, changes)
    update(connection, pages, reasons)
    upsert(connection, frontier, new_places, keep=True)
    update(connection, frontier, requeued)
    return len(requeued) + sum(place["state"] == "waiting" for place in new_places)


def _new_page(page_id: str, task: Task, result: Result) -> dict[str, Any]:
    return {
        "id": page_id,
        "site": result.run.site,
        "key": task.key,
        "url": task.url,
        "address": address_of(task.url),
        "kind": task.kind,
        "data": task.data,
        "stamps": [task.stamp] if task.stamp else [],
        "published_at": task.published_at,
        "found_on": result.task and result.task.url,
        "found_at": now(),
    }


def _news(task: Task, row: Row[Any]) -> dict[str, Any] | None:
    """What a second sighting adds to a known page, such as a list's data to a sitemap's bare address."""
    is_new_stamp = task.stamp and task.stamp not in row.stamps
    values = {
        "url": task.url if task.data or address_of(task.url) != row.address else row.url,
        "kind": task.kind if row.kind == "page" else row.kind,
        "data": row.data | task.data,
        "stamps": [*row.stamps, task.stamp][-_STAMPS_KEPT:] if is_new_stamp else row.stamps,
        "published_at": row.published_at or task.published_at,
    }
    if all(getattr(row, name) == value for name, value in values.items()):
        return None
    return {"row_id": row.id, "address": address_of(task.url), **values}


def _needs_reading(run: Run, task: Task, row: Row[Any]) -> bool:
    if row.place and (row.state != "idle" or row.read_in == run.id):
        return False
    if run.full or "list" in (task.kind, row.kind) or (task.stamp and task.stamp not in row.stamps):
        return True
    if row.place:
        return False  # `reopen` has weighed it
    is_due = row.due_at is not None and row.due_at <= now()
    return is_due or row.read_at is None or row.outcome in (*UNFINISHED, *_FILTERED)
