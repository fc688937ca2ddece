"""Identities, and the one place where strings are made fit for a database."""

import hashlib
import re
from dataclasses import fields, is_dataclass
from typing import Any

import orjson

from crawler.model import Json, Record
from crawler.urls import url_key

_SURROGATE = re.compile("[\ud800-\udfff]")


def clean(value: Any) -> Any:
    """Drop NUL, which PostgreSQL refuses, and lone surrogates, which UTF-8 does, at any depth."""
    if isinstance(value, str):
        text = value.replace("\0", "")
        return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
    if isinstance(value, dict):
        return {clean(key): clean(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [clean(item) for item in value]
    if is_dataclass(value):
        return {field.name: clean(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return str(value)  # more digits than JSON readers keep
    return value


def to_json(value: Json) -> str:
    """Clean JSON. Nearly every value is clean already, so look before walking it."""
    options = orjson.OPT_UTC_Z | orjson.OPT_NON_STR_KEYS
    try:
        encoded = orjson.dumps(value, _as_text, options)
        if b"\\u0000" not in encoded:
            return encoded.decode()
    except orjson.JSONEncodeError:
        pass
    return orjson.dumps(clean(value), _as_text, options).decode()


def _as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:24]


def address_of(url: str) -> str:
    """A short name under which any spelling of a URL can be looked up."""
    return digest(url_key(url))


def file_path(sha256: str, extension: str) -> str:
    return f"files/{sha256[:2]}/{sha256}.{extension.lstrip('.')}"


def record_id(site: str, record: Record) -> str:
    return digest(site, record.key or url_key(record.url))


def fingerprint(record: Record) -> str:
    """Covers the title, the text and the files, but not how white space falls."""
    words = ("".join(clean(text).split()) for text in (record.title or "", record.text))
    hashes = (asset.sha256 or "" for asset in (*record.images, *record.attachments))
    return hashlib.sha256("\n".join((*words, *hashes)).encode()).hexdigest()
