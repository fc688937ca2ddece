"""Parquet, with the whole record in typed columns. The schema is the model's, so every export has the same one."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from types import UnionType
from typing import Any, BinaryIO, get_args, get_origin

import orjson
import pyarrow as arrow
from pyarrow.parquet import ParquetWriter
from pydantic import BaseModel

from crawler.model import Record
from crawler.store.export.selection import Exported

_GROUP_ROWS = 5000
_GROUP_CHARACTERS = 3_000_000
_SCALARS = {int: arrow.int64(), bool: arrow.bool_(), datetime: arrow.timestamp("us", tz="UTC")}


def write_parquet(records: Iterable[Exported], stream: BinaryIO) -> int:
    schema, count = arrow.schema(_fields(Record)), 0
    with ParquetWriter(stream, schema, compression="zstd") as writer:
        for group in _row_groups(records):
            writer.write_table(arrow.Table.from_pylist(group, schema))
            count += len(group)
    return count


def _row_groups(records: Iterable[Exported]) -> Iterator[list[Exported]]:
    group, size = [], 0
    for record in records:
        times = {name: record[name] and datetime.fromisoformat(record[name]) for name in ("published_at", "crawled_at")}
        group.append(record | times | {"extra": orjson.dumps(record["extra"]).decode()})
        size += len(record["text"]) + sum(len(file["text"] or "") for file in record["attachments"])
        if len(group) == _GROUP_ROWS or size > _GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group


def _fields(model: type[BaseModel]) -> list[tuple[str, Any]]:
    return [(name, _type(field.annotation)) for name, field in model.model_fields.items() if not field.exclude]


def _type(annotation: Any) -> Any:
    """Anything else is text, `extra` included, because its keys differ from site to site."""
    if get_origin(annotation) is UnionType:
        return _type(get_args(annotation)[0])
    if get_origin(annotation) is list:
        return arrow.list_(_type(get_args(annotation)[0]))
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return arrow.struct(_fields(annotation))
    return _SCALARS.get(annotation, arrow.string())
