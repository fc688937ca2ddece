"""What a Fetcher was asked and what it answered, as plain JSON that can be redacted, stored and read in a diff."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from hashlib import sha256
from typing import Literal

from pydantic import BaseModel, field_validator

from crawler.errors import Blocked, CrawlError, Disallowed, FetchError, Gone, OverLimit
from crawler.fetch.fetcher import Visit
from crawler.model import Capture, Choice, Download, Exchange, Json, Request, Response, Step

Kind = Literal["get", "send", "file", "render", "walk", "sitemaps", "cookies", "browser"]

_ERRORS = {error.outcome: error for error in (FetchError, Blocked, Gone, Disallowed, OverLimit)}
_STUB = b"\0crawl fixture: "  # stands for a file's bytes; the NUL makes it binary to whatever sniffs it
# These differ from one recording to the next, name the machine, or describe bytes that we keep decoded.
_NOISE = re.compile(
    r"date|age|expires|etag|last-modified|via|vary|server.*|connection|keep-alive|pragma|alt-svc|nel|report.*|if-.*"
    r"|content-(length|encoding|md5|security.*)|transfer-encoding|accept-ranges|strict-.*|sec-.*|user-agent|cf-.*"
    r"|proxy-.*|(set-)?cookie|x-(amz|envoy|vercel|varnish|served|timer|runtime|powered|forwarded|real-ip|fastly).*"
    r"|.*(cache|request-?id|correlation|trace|rate-?limit|response-time).*"
)


class NotRecorded(CrawlError):
    """The adapter asked for something that its fixture does not hold."""


class Call(BaseModel):
    kind: Kind
    request: dict[str, Json]
    answer: Json = None
    error: dict[str, Json] | None = None  # raised in place of the answer, or after the pages of a walk

    @field_validator("request")
    @classmethod
    def _has_url(cls, request: dict[str, Json]) -> dict[str, Json]:
        if not isinstance(request.get("url"), str):
            raise ValueError("it has no url")
        return request

    def fail(self, error: FetchError) -> None:
        self.error = {"outcome": error.outcome, "message": str(error), "status": error.status}

    def raise_error(self) -> None:
        if self.error:
            raise _ERRORS[self.error["outcome"]](self.error["message"], self.error["status"])


def objects(node: Json) -> Iterator[dict[str, Json]]:
    """Our own objects in a request or an answer. The site's data is not entered."""
    if isinstance(node, dict):
        yield node
        node = [node.get(key) for key in ("request", "exchanges", "downloads")]
    for member in node if isinstance(node, list) else ():
        yield from objects(member)


def file_facts(body: bytes) -> dict[str, Json]:
    if body.startswith(_STUB):
        return dict(json.loads(body.removeprefix(_STUB)))
    return {"sha256": sha256(body).hexdigest(), "size_bytes": len(body)}


def write_request(request: Request) -> dict[str, Json]:
    written = _given(method=request.method != "GET" and request.method, url=request.url)
    written |= _given(headers=_headers(request.headers))
    try:
        return written | ({"json": json.loads(request.body)} if request.body else {})
    except ValueError:
        return written | _write_body(request.body, as_file=False)


def read_request(written: Json) -> Request:
    body = json.dumps(written["json"], separators=(",", ":")).encode() if "json" in written else _read_body(written)
    return Request(written["url"], written.get("method", "GET"), dict(written.get("headers", {})), body)


def write_visit(visit: Visit) -> dict[str, Json]:
    """How the tab gets there makes no difference to what it shows, so `in_app` is left out."""
    options = _given(
        steps=[asdict(step) for step in visit.steps],
        advance=visit.advance and asdict(visit.advance),
        thorough=visit.thorough,
        downloads=visit.downloads,
        dom=visit.dom,
    )
    return _given(url=visit.url, json=options)


def write_response(response: Response, *, as_file: bool) -> dict[str, Json]:
    head = {"url": response.url, "status": response.status, "headers": _headers(response.headers)}
    return head | _write_body(response.body, as_file)


def read_response(written: Json) -> Response:
    return Response(written["url"], written["status"], dict(written["headers"]), _read_body(written) or b"")


def write_capture(capture: Capture) -> dict[str, Json]:
    downloads = [
        _given(request=write_request(each.request), label=each.label, filename=each.filename)
        | _write_body(each.body, as_file=True)
        for each in capture.downloads
    ]
    return _given(
        url=capture.url,
        status=capture.status,
        headers=_headers(capture.headers),
        rendered=capture.rendered,
        html=capture.html,
        source=capture.source,
        exchanges=[_write_exchange(exchange) for exchange in capture.exchanges],
        downloads=downloads,
        enlarged=dict(capture.enlarged),
        choices=[asdict(choice) for choice in capture.choices],
    )


def read_capture(written: Json) -> Capture:
    fields = _copy(written)
    fields["exchanges"] = [
        Exchange(**each | {"request": read_request(each["request"])}) for each in fields.get("exchanges", ())
    ]
    fields["downloads"] = [
        Download(read_request(each["request"]), each.get("label", ""), each.get("filename"), _read_body(each))
        for each in fields.get("downloads", ())
    ]
    fields["choices"] = [Choice(**each | {"step": Step(**each["step"])}) for each in fields.get("choices", ())]
    return Capture(**fields)


def _write_exchange(exchange: Exchange) -> dict[str, Json]:
    notes = _given(name=exchange.name, embedded=exchange.embedded, on_click=exchange.on_click)
    head = {"request": write_request(exchange.request), "status": exchange.status}
    return notes | head | _given(headers=_headers(exchange.headers)) | {"data": _copy(exchange.data)}


def _write_body(body: bytes | None, as_file: bool) -> dict[str, Json]:
    if body is None:
        return {}
    return {"file": file_facts(body)} if as_file else {"body": body.decode(errors="surrogateescape")}


def _read_body(written: Json) -> bytes | None:
    if "file" in written:
        return _STUB + json.dumps(written["file"]).encode()
    return written["body"].encode(errors="surrogateescape") if "body" in written else None


def _headers(headers: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in sorted(headers.items()) if not _NOISE.fullmatch(name)}


def _given(**fields: Json) -> dict[str, Json]:
    return {name: value for name, value in fields.items() if value}


def _copy(data: Json) -> Json:
    """Adapters may change what they are given."""
    return json.loads(json.dumps(data))
