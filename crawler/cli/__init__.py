"""The `crawl` command. Command modules import what they need inside each command, so that `--help` is quick."""

import sys

import typer

from crawler.cli import (
    archive,
    crawling,
    dashboard,
    discover,
    export,
    favicons,
    fixtures,
    local,
    machines,
    routine,
    search,
    setup,
    upkeep,
)
from crawler.cli.terminal import say
from crawler.credentials import masked
from crawler.errors import CrawlError, ExitCode

app = typer.Typer(
    help="Archive the articles, pictures and PDFs of JavaScript-heavy sites. To try it: crawl site demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
app.add_typer(crawling.commands)
app.add_typer(routine.commands)
app.add_typer(discover.commands)
app.add_typer(fixtures.commands)
app.add_typer(archive.commands)
app.add_typer(export.commands)
app.add_typer(search.commands)
app.add_typer(dashboard.commands)
app.add_typer(local.commands)
app.add_typer(upkeep.commands)
app.add_typer(favicons.commands)
app.add_typer(machines.commands)
app.add_typer(setup.commands)


def main() -> None:
    try:
        app(prog_name="crawl")
    except CrawlError as error:
        say(masked(f"Error: {error}"))
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(ExitCode.INTERRUPTED)
