"""A fixture on disk: `fixture.json`, `expected.json`, `calls.json`, and documents and scripts in `bodies/`."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from crawler.errors import CrawlError, SetupError
from crawler.model import Json
from crawler.replay.calls import Call, objects

FIXTURES = Path("fixtures")
VERSION = 1
MANIFEST, EXPECTED, _CALLS, _BODIES = "fixture.json", "expected.json", "calls.json", "bodies"

_TEXTS = ("html", "source", "body")
_LONGEST_INLINE = 200
_EXTENSIONS = {"xml": "xml", "javascript": "js", "css": "css", "json": "json", "html": "html"}


class Pick(BaseModel):
    """An entry of the lists. Its position finds it should the adapter come to give it another key."""

    key: str
    position: int


class Manifest(BaseModel):
    version: int = VERSION
    url: str | None = None  # None is the adapter's own
    captured_at: datetime
    zone: str | None = None
    render: Literal["auto", "always", "never"] = "auto"
    items: list[Pick] = []
    browser: dict[str, Json] | None = None  # cookies and storage, if the fixture replays through Chromium


class Outcome(BaseModel):
    """What an adapter made of a fixture or of its site."""

    lists: list[dict[str, Json]] = []
    records: list[dict[str, Json]] = []

    def __str__(self) -> str:
        entries, records = sum(len(each.get("entries", ())) for each in self.lists), len(self.records)
        return f"{entries} list {'entry' if entries == 1 else 'entries'} and {records} record{'s' * (records != 1)}"


class Fixture(BaseModel):
    manifest: Manifest
    calls: list[Call]
    expected: Outcome = Outcome()


def load_fixture(folder: Path) -> Fixture:
    manifest = _read_json(folder / MANIFEST)
    if isinstance(manifest, dict) and manifest.get("version") != VERSION:
        raise CrawlError(
            f"{folder} is in format {manifest.get('version')}, and this crawl reads format {VERSION}; "
            f"upgrade crawl, or run `crawl record {folder.name}` again."
        )
    try:
        fixture = Fixture(manifest=manifest, calls=_read_json(folder / _CALLS), expected=_read_json(folder / EXPECTED))
    except ValidationError as errors:
        error = errors.errors()[0]
        raise CrawlError(f"{folder} is damaged at {'.'.join(map(str, error['loc']))}: {error['msg']}.") from None
    for _, part, key in _texts(fixture.calls):
        if isinstance(part[key], dict):
            part[key] = _read(folder / _BODIES / Path(part[key]["in"]).name).decode(errors="surrogateescape")
    return fixture


def save_fixture(folder: Path, fixture: Fixture) -> None:
    """Files that are not the fixture's own, such as a README, are left alone."""
    calls = [call.model_copy(deep=True) for call in fixture.calls]
    names: dict[bytes, str] = {}
    for call, part, key in _texts(calls):
        if len(part[key]) > _LONGEST_INLINE and not re.search("[\ud800-\udc7f\udd00-\udfff]", part[key]):
            body = part[key].encode(errors="surrogateescape")
            part[key] = {"in": names.setdefault(body, _body_name(call, part, key, set(names.values())))}
    for old in (folder / _BODIES).glob("*"):
        if old.name not in names.values() and old.is_file():
            old.unlink()
    for body, name in names.items():
        _write(folder / _BODIES / name, body)
    _write_json(folder / _CALLS, [call.model_dump(exclude_defaults=True) for call in calls])
    save_expected(folder, fixture.expected)
    _write_json(
        folder / MANIFEST, {"version": VERSION} | fixture.manifest.model_dump(mode="json", exclude_defaults=True)
    )


def save_expected(folder: Path, outcome: Outcome) -> None:
    _write_json(folder / EXPECTED, outcome.model_dump())


def _texts(calls: list[Call]) -> Iterator[tuple[Call, dict[str, Json], str]]:
    return ((call, part, key) for call in calls for part in objects(call.answer) for key in _TEXTS if key in part)


def _body_name(call: Call, part: dict[str, Json], key: str, taken: set[str]) -> str:
    url = urlsplit(call.request["url"])
    words = re.findall(
        r"[a-z\d]+", f"{Path(url.path).with_suffix('') if url.path.strip('/') else ''} {url.query}".lower()
    )
    stem = "-".join([call.kind, *words])[:60] + ("-rendered" if key == "html" and part.get("rendered") else "")
    content_type = part.get("headers", {}).get("content-type", "html")
    extension = next((extension for kind, extension in _EXTENSIONS.items() if kind in content_type), "txt")
    names = (f"{stem}{f'-{number}' if number > 1 else ''}.{extension}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CrawlError(f"Cannot read {path}: {error.strerror}.") from None


def _read_json(path: Path) -> Json:
    try:
        return json.loads(_read(path))
    except ValueError as error:
        raise CrawlError(f"{path} is not JSON: {error}.") from None


def _write_json(path: Path, data: Json) -> None:
    # Half of a surrogate pair, which sites do send, comes out as the escape that JSON has for it.
    _write(path, (json.dumps(data, ensure_ascii=False, indent=1) + "\n").encode(errors="backslashreplace"))


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from None
