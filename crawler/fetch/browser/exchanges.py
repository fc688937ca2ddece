"""The page's log of requests, as Exchanges."""

from base64 import b64decode

from crawler.errors import OverLimit
from crawler.extract.page import decode_html
from crawler.extract.payloads import decode_body
from crawler.fetch.headers import shown
from crawler.fetch.transport import MEGABYTE, PAGE_LIMIT
from crawler.model import Exchange, Json, Request


def to_request(described: Json) -> Request:
    body = b64decode(described["body"]) if "body" in described else None
    return Request(described["url"], described["method"], described["headers"], body)


def to_exchange(entry: Json, script: bytes | None) -> Exchange | None:
    """None for a request that brought no data. `script` is the body that a script element loaded."""
    request, status, headers = to_request(entry["request"]), entry["status"], entry.get("headers", {})
    if entry.get("tooLarge"):
        raise OverLimit(f"{shown(request.url)} is larger than the limit of {PAGE_LIMIT // MEGABYTE} MB.")
    if entry["kind"] == "script":
        data = decode_body(script, "text/javascript") if script else None
    else:
        data = _decode(entry, headers.get("content-type", ""))
    if data is None and (entry["kind"] == "script" or not (entry["failed"] or status >= 400)):
        return None
    return Exchange(request, data, status, headers, on_click=entry["onClick"])


def _decode(entry: Json, content_type: str) -> Json:
    body = b64decode(entry["base64"]) if "base64" in entry else entry.get("text", "").encode("utf-8", "replace")
    if entry.get("decoded"):
        content_type = content_type.partition(";")[0] + "; charset=utf-8"
    if not body.strip():
        return None
    data = decode_body(body, content_type)
    is_prose = (
        entry["status"] < 400 and not any(kind in content_type for kind in ("script", "svg")) and b"\0" not in body
    )
    return decode_html(body, content_type) if data is None and is_prose else data
