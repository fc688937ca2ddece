"""The formats, and an export from beginning to end."""

import asyncio
from collections.abc import Iterable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO
from zoneinfo import ZoneInfo

import orjson
from sqlalchemy import Connection

from crawler.errors import CrawlError, SetupError, UsageError
from crawler.settings import SETTINGS_FILE, Settings, suggestion
from crawler.store.database import FILE_NAME, Database
from crawler.store.export.selection import Exported, Selection, one_of_each_group
from crawler.store.export.spreadsheets import write_csv, write_xlsx
from crawler.store.export.targets import replacing, replacing_folder
from crawler.store.files import FileStore, open_files
from crawler.store.reading import read_records

TEXT_FORMATS = ("jsonl", "csv")
FOLDER_FORMATS = ("markdown", "imagefolder")
FORMATS = (*TEXT_FORMATS, "xlsx", "parquet", *FOLDER_FORMATS)
_OTHER_NAMES = {"ndjson": "jsonl", "excel": "xlsx", "md": "markdown"}


def format_named(name: str | None, out: Path | None) -> str:
    """With no name, the target's ending says which."""
    ending = out.suffix.removeprefix(".").lower() if out else ""
    wanted = name.lower() if name else ending if ending not in ("", "json") else "jsonl"
    if (wanted := _OTHER_NAMES.get(wanted, wanted)) not in FORMATS:
        raise UsageError(f"There is no format {wanted!r} among {', '.join(FORMATS)}{suggestion(wanted, FORMATS)}")
    return wanted


def export(settings: Settings, format: str, selection: Selection, out: Path | BinaryIO) -> int:
    """Returns the number of records or, for `imagefolder`, of pictures."""
    if format == "parquet" and not find_spec("pyarrow"):
        raise SetupError("Parquet needs PyArrow: pip install 'crawl[parquet]'")
    if format in FOLDER_FORMATS and not isinstance(out, Path):
        raise UsageError(f"The {format} format is a folder; name one with --out.")
    with Database(settings) as database, database.reading() as connection:
        selected = read_records(connection, *selection.conditions(connection, ZoneInfo(settings.zone or "UTC")))
        if selection.unique and format != "imagefolder":
            selected = one_of_each_group(connection, selected)
        if not isinstance(out, Path):
            return _to_stream(format, selected, out)
        if out.resolve() in {
            path.resolve() for path in (Path(database.name), settings.data / FILE_NAME, SETTINGS_FILE)
        }:
            raise UsageError(f"An export cannot take the place of {out}, which crawl itself needs.")
        if format in FOLDER_FORMATS:
            return _fill(format, selected, out, open_files(settings), connection if selection.unique else None)
        with replacing(out) as stream:
            return _write(format, selected, stream)


def write_jsonl(records: Iterable[Exported], stream: BinaryIO) -> int:
    count = 0
    for record in records:
        stream.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
        count += 1
    return count


def _to_stream(format: str, records: Iterable[Exported], stream: BinaryIO) -> int:
    try:
        count = _write(format, records, stream)
        stream.flush()
    except BrokenPipeError:  # the reader has had enough, as `head` does
        raise
    except OSError as error:
        raise SetupError(f"Cannot write the export: {error.strerror or error}.") from error
    return count


def _write(format: str, records: Iterable[Exported], stream: BinaryIO) -> int:
    if format == "parquet":
        from crawler.store.export.parquet import write_parquet

        return write_parquet(records, stream)
    return {"jsonl": write_jsonl, "csv": write_csv, "xlsx": write_xlsx}[format](records, stream)


def _fill(format: str, records: Iterable[Exported], out: Path, files: FileStore, groups_in: Connection | None) -> int:
    from crawler.store.export.imagefolder import write_imagefolder
    from crawler.store.export.markdown import write_markdown

    with replacing_folder(out) as folder:
        lookalikes = []
        if groups_in and format == "imagefolder":
            from crawler.store.groups import picture_groups

            lookalikes = [group.members for group in picture_groups(groups_in, files)]
        with asyncio.Runner() as runner:
            copy = partial(_copy, runner, files)
            if format == "markdown":
                return write_markdown(records, folder, copy)
            return write_imagefolder(records, folder, copy, lookalikes)


def _copy(runner: asyncio.Runner, files: FileStore, path: str, target: Path) -> None:
    if not target.exists():
        try:
            data = runner.run(files.get(path))
        except OSError:
            raise CrawlError(f"The archive's {path} cannot be read; `crawl doctor` lists all such files.") from None
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
