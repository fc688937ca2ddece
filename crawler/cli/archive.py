"""Commands that read the archive."""

from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.machines import show_workers
from crawler.cli.options import ARCHIVE, AsJson, Site, with_settings
from crawler.cli.terminal import one_line, show, show_json
from crawler.errors import CrawlError

if TYPE_CHECKING:
    from crawler.settings import Settings

commands = typer.Typer()


@commands.command()
@with_settings(*ARCHIVE)
def status(
    settings: "Settings",
    site: Site = None,
    problems: Annotated[bool, typer.Option("--problems", help="List all that the last runs could not get.")] = False,
    json: AsJson = False,
) -> None:
    """Summarise each site's last run, or one site's recent runs."""
    from dataclasses import asdict

    from crawler.cli.summaries import describe_run, runs_table
    from crawler.store import runs, schema
    from crawler.store.database import Database

    with Database(settings) as database, database.reading() as connection:
        sites = runs.sites_named(connection, site)
        shown = runs.history(connection, schema.runs.c.site == site, limit=10) if site else runs.latest(connection)
        totals = runs.record_totals(connection)
        if problems:
            for summary in shown[: len(sites)]:
                for problem in runs.problems(connection, summary.id):
                    show_json(problem) if json else show("\t".join(map(one_line, problem.values())))
        elif json:
            for summary in shown:
                show_json(asdict(summary) | {"records": totals.get(summary.site, 0)})
        else:
            show(runs_table(shown, totals))
            for summary in shown[: len(sites)]:
                if len(sites) == 1 or summary.exit_code:
                    show(f"\n{describe_run(summary)}")
        if not problems:
            show_workers(connection, json)


@commands.command()
@with_settings(*ARCHIVE)
def why(settings: "Settings", url: Annotated[str, typer.Argument(metavar="URL", help="A page or a file.")]) -> None:
    """Tell what happened to one page or file, and why."""
    from crawler.store.database import Database
    from crawler.store.history import explain
    from crawler.urls import resolve

    spellings = [url] if "://" in url else [f"https://{url}", f"http://{url}"]
    with Database(settings) as database, database.reading() as connection:
        for spelling in spellings:
            if lines := explain(connection, spelling) or explain(connection, resolve(spelling, spelling) or spelling):
                show("\n".join(line.replace("\n", " ") for line in lines))
                return
    raise CrawlError(f"No crawl has met {url}: none of the pages that were read leads to it.")
