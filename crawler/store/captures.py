"""Raw captures, compressed and without credentials, so that pages can be extracted again."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import replace

import orjson
import sqlalchemy as sql
from pydantic import ConfigDict, TypeAdapter
from sqlalchemy import Connection

from crawler.model import Capture, Request, Task
from crawler.store.database import upsert
from crawler.store.results import Result
from crawler.store.schema import captures, runs
from crawler.store.values import digest, to_json

_PACKED = TypeAdapter(tuple[Task, Capture], config=ConfigDict(defer_build=True))
_SECRET = re.compile(r"cookie|auth|token|secret|session|key|sign|csrf|xsrf|password|credential|jwt|ticket")


def save(connection: Connection, results: Sequence[Result]) -> None:
    rows = [
        {
            "page_id": result.page_id,
            "part": digest(*(entry.record.id for entry in result.entries)) if result.is_list else "",
            "site": result.run.site,
            "run_id": result.run.id,
            "captured_at": result.capture.captured_at,
            "body": _pack(result.captured_for or result.task, result.capture),
        }
        for result in results
        if result.task and result.capture
    ]
    upsert(connection, captures, rows)


def index(connection: Connection, site: str) -> list[tuple[str, str, str]]:
    """The page id, part and adapter of each of a site's captures, newest first."""
    query = sql.select(*captures.c["page_id", "part"], runs.c.adapter).join(runs, runs.c.id == captures.c.run_id)
    query = query.where(captures.c.site == site).order_by(captures.c.captured_at.desc())
    return [tuple(row) for row in connection.execute(query)]


def load(connection: Connection, page_id: str, part: str) -> tuple[Task, Capture]:
    query = sql.select(captures.c.body).where(captures.c.page_id == page_id, captures.c.part == part)
    return _PACKED.validate_python(orjson.loads(zlib.decompress(connection.execute(query).scalar_one())))


def _pack(task: Task, capture: Capture) -> bytes:
    exchanges = [
        replace(exchange, request=_request(exchange.request), headers=_public(exchange.headers))
        for exchange in capture.exchanges
    ]
    downloads = [replace(download, request=_request(download.request), body=None) for download in capture.downloads]
    kept = replace(capture, exchanges=exchanges, downloads=downloads, headers=_public(capture.headers))
    return zlib.compress(to_json([task, kept]).encode(), 1)


def _request(request: Request) -> Request:
    return Request(request.url, request.method, _public(request.headers), request.body)


def _public(headers: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if not _SECRET.search(name)}
