"""Commands that show the archive in a browser."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from crawler.cli.options import ARCHIVE, with_settings
from crawler.cli.terminal import say

if TYPE_CHECKING:
    from crawler.settings import Settings

commands = typer.Typer()


@commands.command()
@with_settings(*ARCHIVE, "zone")
def serve(
    settings: "Settings",
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="[default: 8000, or the next that is free]")
    ] = None,
) -> None:
    """Serve a read-only dashboard of the archive, to this machine only."""
    from crawler.web import app

    app.serve(settings, port, lambda url: say(f"The dashboard is at {url} (Ctrl-C stops it)."))


@commands.command()
@with_settings(*ARCHIVE, "zone")
def report(
    settings: "Settings",
    date: Annotated[
        str | None, typer.Option("--date", metavar="DATE", help="2026-11-30, or 1d for yesterday.  [default: today]")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="[default: ./report-DATE.html]")] = None,
) -> None:
    """Write a day's quality report as one HTML file."""
    from crawler.store.database import Database
    from crawler.store.export import replacing
    from crawler.web.health import day_named, report_file

    zone = ZoneInfo(settings.zone or "UTC")
    day = day_named(date, zone)
    with Database(settings) as database, database.reading() as connection:
        html = report_file(connection, day, zone)
    target = out or Path()
    if target.is_dir():
        target /= f"report-{day}.html"
    with replacing(target) as stream:
        stream.write(html.encode())
    say(f"Wrote the report for {day} to {target}.")
