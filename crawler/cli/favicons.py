"""Commands that collect favicons and look through them."""

import sys
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from crawler.cli.options import ARCHIVE, AsJson, Distributed, with_settings
from crawler.cli.terminal import say, show, show_json, table
from crawler.errors import CrawlError, UsageError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from crawler.settings import Settings

commands = typer.Typer()
icon_commands = typer.Typer(help="Look through the favicons that have been collected.", no_args_is_help=True)
commands.add_typer(icon_commands, name="icons")


@commands.command()
@with_settings(*ARCHIVE, "max_rate", "full", "render", "proxy")
def favicons(
    settings: "Settings",
    file: Annotated[str, typer.Argument(metavar="FILE", help="Hosts or URLs, as a list or CSV; - is stdin.")] = "-",
    distributed: Distributed = False,
) -> None:
    """Collect the icons of a list of sites, and print one JSON object for each."""
    from crawler.cli.running import run_crawl
    from crawler.engine.favicons.run import collect_here
    from crawler.engine.favicons.sitelist import read_sites

    with _open_list(file) as lines:
        if distributed:
            from crawler.engine.workers.submit import submit_icons

            run_crawl(settings, lambda watch: submit_icons(settings, read_sites(lines), _print, watch, say))
        run_crawl(settings, lambda watch: collect_here(settings, read_sites(lines), _print, watch))


@icon_commands.command()
@with_settings(*ARCHIVE)
def history(settings: "Settings", host: Annotated[str, typer.Argument(metavar="HOST")], json: AsJson = False) -> None:
    """Show each icon that a host has had, oldest first."""
    from crawler.store import icons
    from crawler.store.database import Database

    with Database(settings) as database, database.reading() as connection:
        changes = icons.history(connection, _checked_host(connection, host))
    _show(changes, ("seen_at", "change", "site", "mmh3", "path"), json, f"No icon has been found for {host}.")


@icon_commands.command()
@with_settings(*ARCHIVE)
def like(
    settings: "Settings",
    target: Annotated[str, typer.Argument(metavar="FILE|HOST", help="A picture, or a host that has been checked.")],
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="Show at most this many.")] = 1000,
    json: AsJson = False,
) -> None:
    """List the sites whose icon looks like this one, nearest first."""
    from hashlib import sha256

    from crawler.channels.icon import inspect_icon
    from crawler.store import icons
    from crawler.store.database import Database

    with Database(settings) as database, database.reading() as connection:
        if Path(target).is_file():
            data = Path(target).read_bytes()
            found = icons.like(connection, sha256(data).hexdigest(), inspect_icon(data).picture, limit)
        else:
            found = icons.like_host(connection, _checked_host(connection, target), limit)
    _show(found, ("site", "identical", "distance", "mmh3", "path"), json, f"No site's icon looks like {target}.")
    if len(found) == limit:
        say(f"These are the nearest {limit:,}; --limit shows more.")


def _open_list(file: str) -> TextIO:
    if file == "-" and sys.stdin.isatty():
        raise UsageError("Name a file of hosts or URLs, or pipe them in.")
    try:
        stream = sys.stdin.buffer if file == "-" else Path(file).open("rb")  # noqa: SIM115 - the caller closes it
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    return TextIOWrapper(stream, "utf-8-sig", errors="replace")


def _print(lines: list[dict[str, Any]]) -> None:
    for line in lines:
        show_json(line)
    sys.stdout.flush()


def _checked_host(connection: "Connection", text: str) -> str:
    from crawler.engine.sources import typed_url
    from crawler.store import icons
    from crawler.urls import site_of

    if not icons.of_host(connection, host := site_of(typed_url(text))):
        raise CrawlError(f"{text} is not among the sites that `crawl favicons` has checked.")
    return host


def _show(entries: list[dict[str, Any]], columns: tuple[str, ...], as_json: bool, if_none: str) -> None:
    if not entries:
        say(if_none)
    elif as_json:
        _print(entries)
    else:
        rows = [[_cell(entry[name]) for name in columns] for entry in entries]
        show(table([[name.upper().replace("_AT", " (UTC)") for name in columns], *rows]))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{value:%Y-%m-%d %H:%M}" if hasattr(value, "strftime") else str(value)
