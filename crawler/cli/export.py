"""The export command."""

import signal
import sys
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crawler.cli.options import ARCHIVE, with_settings
from crawler.cli.terminal import say, show
from crawler.errors import UsageError

if TYPE_CHECKING:
    from crawler.settings import Settings

commands = typer.Typer()


@commands.command()
@with_settings(*ARCHIVE, "zone")
def export(
    settings: "Settings",
    format: Annotated[
        str | None,
        typer.Option(
            metavar="F", help="jsonl, csv, xlsx, parquet, markdown or imagefolder.  [default: by --out, or jsonl]"
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="PATH", help="Write here instead of to stdout.")
    ] = None,
    site: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this site; may be repeated.")] = None,
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Only this category.")] = None,
    run: Annotated[
        str | None, typer.Option(metavar="N|last", help="Only what this run, or each site's last, added or changed.")
    ] = None,
    from_date: Annotated[
        str | None, typer.Option("--since", metavar="DATE", help="Published on or after 2026-11-30, or within 7d.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Published on or before this date.")] = None,
    unique: Annotated[bool, typer.Option("--unique", help="Keep one of each group of near-duplicates.")] = False,
) -> None:
    """Write out the records, in one of six formats."""
    from crawler.store.export import formats
    from crawler.store.export.selection import Selection

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a half-written export is removed
    out = None if out == Path("-") else out and out.expanduser()
    format = formats.format_named(format, out)
    stdout = sys.stdout.buffer
    if not out and sys.stdout.isatty() and format not in formats.FOLDER_FORMATS:
        if format not in formats.TEXT_FORMATS:
            raise UsageError(f"The {format} format is not for a terminal; name a file with --out.")
        stdout = _Terminal()
    count = formats.export(
        settings, format, Selection(site or (), category, run, from_date, until, unique), out or stdout
    )
    if out:
        say(f"Wrote {count:,} {'picture' if format == 'imagefolder' else 'record'}{'s' * (count != 1)} to {out}.")
    elif not count:
        say("No record matches.")


class _Terminal(BytesIO):
    """The text formats write whole lines, so each write can be decoded by itself."""

    def write(self, line: Any) -> int:
        show(line.decode("utf-8-sig").rstrip("\r\n"))
        return len(line)
