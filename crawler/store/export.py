"""Exports. Each streams, and replaces its target only when it is complete."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

import orjson

from crawler.model import Json
from crawler.store.database import unwritable


def write_jsonl(records: Iterable[dict[str, Json]], stream: BinaryIO) -> int:
    """Returns the number of records."""
    count = 0
    for record in records:
        stream.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
        count += 1
    return count


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """A file that takes the target's place if the block ends well."""
    try:
        if target.exists() and not target.is_file():  # a pipe or device must stay what it is
            with target.open("wb") as stream:
                yield stream
            return
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{uuid4().hex}.partial")
        try:
            with partial.open("wb") as stream:
                yield stream
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(target, error) from error
