"""Raw captures, compressed and without credentials, so that pages can be extracted again."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import replace

import orjson
import sqlalchemy as sql
from pydantic import ConfigDict, TypeAdapter
from sqlalchemy import Connection

from crawler.credentials import HIDDEN, public_body, public_url
from crawler.model import Capture, Request, Task
from crawler.store.database import upsert
from crawler.store.results import Result
from crawler.store.schema import captures, runs
from crawler.store.values import digest, to_json

_PACKED = TypeAdapter(tuple[Task, Capture], config=ConfigDict(defer_build=True))
_SECRET = re.compile(r"cookie|auth|token|secret|session|key|sign|csrf|xsrf|password|credential|jwt|ticket")
_SIGNS_IN = re.compile(r"authorization|(?<!page-)token|secret|[cx]srf|password|credential|jwt|api-?key")
_SHORTEST_TOKEN = 16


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
    # A file is known by the request that fetched it, so that has to stay as it was.
    downloads = [replace(it, request=_without_secret_headers(it.request), body=None) for it in capture.downloads]
    kept = replace(capture, exchanges=exchanges, downloads=downloads, headers=_public(capture.headers))
    text = to_json([task, kept])
    for token in _tokens_sent(capture):  # from wherever the page got them: its markup, its state or another answer
        text = _without_token(text, token)
    return zlib.compress(text.encode(), 1)


def _tokens_sent(capture: Capture) -> set[str]:
    requests = [each.request for each in capture.exchanges] + [each.request for each in capture.downloads]
    headers = (header for request in requests for header in request.headers.items())
    values = {value.rpartition(" ")[2] for name, value in headers if _SIGNS_IN.search(name)}
    return {value for value in values if len(value) >= _SHORTEST_TOKEN and not value.isdigit()}


def _without_token(text: str, token: str) -> str:
    """Only where it is a whole quoted value. In a link it is part of the address that a file is known by."""
    for spelling in {token, token.replace("/", "\\\\/")} if '"' not in token else ():
        for quote in ('"', "'"):
            text = text.replace(quote + spelling + quote, quote + HIDDEN + quote)
        text = text.replace(f'"{spelling}\\"', f'"{HIDDEN}\\"')
    return text


def _request(request: Request) -> Request:
    body = request.body and public_body(request.body)
    return Request(public_url(request.url), request.method, _public(request.headers), body)


def _without_secret_headers(request: Request) -> Request:
    return replace(request, headers=_public(request.headers))


def _public(headers: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if not _SECRET.search(name)}
