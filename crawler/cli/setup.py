"""Commands that prepare for crawling."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.options import with_settings
from crawler.cli.terminal import say, table
from crawler.errors import ExitCode

if TYPE_CHECKING:
    from crawler.settings import Settings

commands = typer.Typer()


@commands.command()
@with_settings()
def setup(
    settings: "Settings",
    windowed: Annotated[bool, typer.Option("--windowed", help="Get a browser with windows, for login.")] = False,
) -> None:
    """Install the browser and OCR, where they are missing."""
    from crawler.engine.installation import install_missing

    checks = install_missing(settings, say, windowed=windowed)
    say(table([["ok" if check.ok else "MISSING", check.name, check.detail] for check in checks]))
    if not all(check.ok for check in checks):
        raise typer.Exit(ExitCode.FAILED)


@commands.command()
@with_settings("data", "proxy")
def login(
    settings: "Settings",
    name: Annotated[str, typer.Argument(metavar="NAME", help="An adapter, or a site's address.")],
    url: Annotated[str | None, typer.Argument(metavar="URL", help="The site, if NAME does not say.")] = None,
    file: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Import a Playwright state or cookies.txt file.")
    ] = None,
) -> None:
    """Sign in to a site, and save the session for later crawls."""
    import asyncio

    from crawler.adapters.registry import adapter_files
    from crawler.engine.sources import for_adapter, typed_url
    from crawler.fetch.login import import_session, sign_in
    from crawler.urls import site_of

    source = for_adapter(name, url) if name in adapter_files() else None
    address = source.addresses[0] if source else typed_url(url or name)
    site = source.site if source else site_of(address)
    path = import_session(settings, site, file) if file else asyncio.run(sign_in(settings, site, address, say))
    say(f"Saved the sign-in for {site} in {path}.")
