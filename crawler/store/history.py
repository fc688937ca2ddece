"""What happened to one page or file, in sentences."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Connection, Row

from crawler.credentials import masked
from crawler.store.reading import read_records
from crawler.store.schema import downloads, files, frontier, origins, pages, records, versions
from crawler.store.values import address_of, digest

_LANES = {"api": "from the site's API", "html": "over plain HTTP", "browser": "in the browser"}


def explain(connection: Connection, url: str) -> list[str]:
    """Nothing, if no crawl has met this URL."""
    address = address_of(url)
    lines: list[str] = []
    found = connection.execute(sql.select(pages).where(pages.c.address == address)).all()
    for page in found:
        lines += _page(connection, page)
    here = (origins.c.address == address) | origins.c.page_id.in_([page.id for page in found if page.kind != "list"])
    for record_id in connection.scalars(sql.select(origins.c.record_id).where(here).distinct().limit(10)).all():
        lines += _record(connection, record_id, address)
    asked = sql.select(downloads, *files.c["path", "problem"]).outerjoin(files, files.c.sha256 == downloads.c.sha256)
    download = connection.execute(asked.where(downloads.c.key == digest(url))).first()
    if not download and not lines:  # one that was asked for by POST, or stood in; rare enough to look through them all
        download = connection.execute(asked.where(downloads.c.url == url)).first()
    return list(map(masked, [*lines, *_file(download)] if download else lines))


def _page(connection: Connection, page: Row[Any]) -> Iterator[str]:
    yield f"{page.kind.capitalize()} of {page.site}: {page.url}"
    yield f"  Found {_time(page.found_at)}, " + (f"on {page.found_on}" if page.found_on else "as a start URL")
    if page.read_at:
        yield f"  Last read {_time(page.read_at)} {_LANES.get(page.lane, '')}".rstrip() + f", in run {page.run_id}"
    if page.outcome:
        yield f"  {_outcome(page)}"
    if connection.scalar(sql.select(sql.exists().where(frontier.c.page_id == page.id, frontier.c.state != "idle"))):
        yield "  Waiting to be read; run the same crawl again"
    elif page.due_at and page.kind != "list":
        yield f"  To be read again after {_time(page.due_at)}"


def _record(connection: Connection, record_id: str, address: str) -> Iterator[str]:
    for record in read_records(connection, records.c.id == record_id):
        yield f"Record {record_id}: {record['title'] or '(no title)'}"
        if address_of(record["url"]) != address:
            yield f"  Kept as one record with {record['url']}"
        for alias in record["aliases"]:
            yield f"  Also at {alias}"
        if record["duplicate_of"]:
            original = connection.scalar(sql.select(records.c.url).where(records.c.id == record["duplicate_of"]))
            yield f"  A near-duplicate of {original}"
        replaced = sql.select(versions.c.replaced_at).where(versions.c.record_id == record_id)
        for time in connection.scalars(replaced.order_by(versions.c.number)):
            yield f"  An earlier version is kept; it was replaced {_time(time)}"
        for kind, name in (("Picture", "images"), ("Attachment", "attachments")):
            for asset in record[name]:
                yield f"  {kind}, {asset['status'].replace('_', ' ')}: {asset['path'] or asset['source_url']}"


def _file(download: Row[Any]) -> Iterator[str]:
    yield f"{download.kind.capitalize()}: {download.url}"
    yield f"  Found on {download.found_on}, in run {download.run_id}"
    yield f"  Stored as {download.path}" if download.path else f"  {_outcome(download)}"
    if download.path and download.detail:
        yield f"  {download.detail}"
    if download.problem:
        yield f"  Not read in full: {download.problem}"


def _outcome(row: Row[Any]) -> str:
    return str(row.outcome.replace("_", " ").capitalize()) + (f": {row.detail}" if row.detail else "")


def _time(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
