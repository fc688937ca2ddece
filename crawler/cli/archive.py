"""Commands that read the archive."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.options import ARCHIVE, Site, with_settings
from crawler.cli.terminal import say
from crawler.errors import UsageError

if TYPE_CHECKING:
    from crawler.settings import Settings

commands = typer.Typer()


@commands.command()
@with_settings(*ARCHIVE)
def export(
    settings: "Settings",
    format: Annotated[str, typer.Option(metavar="jsonl", help="One JSON object a line.")] = "jsonl",
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="Write here instead of to stdout.")] = None,
    site: Site = None,
) -> None:
    """Write out the records."""
    from crawler.store.database import Database
    from crawler.store.export import replacing, write_jsonl
    from crawler.store.reading import read_records
    from crawler.store.schema import records

    if format.lower() != "jsonl":
        raise UsageError(f"There is no format {format!r}; choose jsonl.")
    with Database(settings) as database, database.reading() as connection:
        conditions = [records.c.site == site] if site else []
        with replacing(out) if out else nullcontext(sys.stdout.buffer) as stream:
            count = write_jsonl(read_records(connection, *conditions), stream)
    if out:
        say(f"Wrote {count:,} records to {out}.")
