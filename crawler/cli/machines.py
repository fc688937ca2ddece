"""Commands for crawling on several machines."""

from datetime import UTC
from typing import TYPE_CHECKING

import typer

from crawler.cli.options import ARCHIVE, with_settings
from crawler.cli.terminal import say, show, show_json, table
from crawler.errors import UsageError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from crawler.settings import Settings

commands = typer.Typer()


@commands.command()
@with_settings(*ARCHIVE, "proxy")
def worker(settings: "Settings") -> None:
    """Work on the crawls that are submitted to a shared database with --distributed."""
    from crawler.cli.running import run_async
    from crawler.engine.workers.serving import serve

    run_async(serve(settings, say))


@commands.command()
@with_settings(*ARCHIVE)
def copy(settings: "Settings") -> None:
    """Copy the archive in --data, whole, to --database and --files."""
    from crawler.cli.running import run_async
    from crawler.store.copying import copy_archive

    if not settings.database:
        raise UsageError("Say where to: crawl copy --database postgresql://user@host/name --files s3://bucket/prefix")
    run_async(copy_archive(settings.model_copy(update={"database": None, "files": None}), settings, say))


def show_workers(connection: "Connection", as_json: bool) -> None:
    from crawler.store.cluster.board import roster

    workers = roster(connection)
    if as_json:
        for entry in workers:
            show_json({"worker": entry.pop("name"), **entry})
    elif workers:
        rows: list[list[object]] = [["WORKER", "STATE", "PAGES", "LAST SEEN (UTC)", "SITES"]]
        for entry in workers:
            state = "lost" if not entry["alive"] else "working" if entry["sites"] else "idle"
            seen = f"{entry['seen_at'].astimezone(UTC):%Y-%m-%d %H:%M:%S}"
            rows.append([entry["name"], state, entry["pages"], seen, " ".join(entry["sites"])])
        show(f"\n{table(rows)}")
