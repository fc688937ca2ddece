"""Commands that crawl."""

from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.options import CRAWL, Distributed, with_settings
from crawler.cli.routine import run_planned, run_sources
from crawler.errors import UsageError

if TYPE_CHECKING:
    from crawler.engine.run import Watch
    from crawler.engine.sources import Source
    from crawler.settings import Settings

commands = typer.Typer()


@commands.command()
@with_settings(*CRAWL)
def url(
    settings: "Settings",
    urls: Annotated[list[str], typer.Argument(metavar="URL", help="A home page, a list, an article or a feed.")],
    distributed: Distributed = False,
) -> None:
    """Crawl any site, with no adapter."""
    from crawler.engine.routine.plan import load_plan
    from crawler.engine.sources import for_urls

    sources = for_urls(urls)
    run_planned(load_plan(settings), lambda watch: _crawl(settings, sources, watch, distributed))


@commands.command()
@with_settings(*CRAWL)
def site(
    settings: "Settings",
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="An adapter, or a source in crawl.toml.")] = None,
    url: Annotated[str | None, typer.Argument(metavar="URL", help="Where to start, if not its own address.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Crawl all the sources in crawl.toml.")] = False,
    distributed: Distributed = False,
) -> None:
    """Crawl a site with its adapter, or the sources in crawl.toml."""
    from crawler.api import named_source
    from crawler.engine.routine.plan import load_plan

    if every == bool(name):
        raise UsageError("Give either a NAME, which `crawl sites` and `crawl sources` list, or --all.")
    plan = load_plan(settings)
    if not name:
        run_sources(plan, plan.all_sources(), distributed)
    if not url and (listed := plan.source_named(name)):
        run_sources(plan, [listed], distributed)

    async def crawl(watch: "Watch") -> None:
        async with named_source(name, url) as source:
            await _crawl(settings, [source], watch, distributed)

    run_planned(plan, crawl)


@commands.command()
def sites() -> None:
    """List the adapters."""
    from crawler.adapters.registry import all_adapters
    from crawler.cli.terminal import show, table

    rows = [[adapter.name, adapter.url or "", adapter.description] for adapter in all_adapters()]
    show(table([["NAME", "URL", "DESCRIPTION"], *rows]))


async def _crawl(settings: "Settings", sources: list["Source"], watch: "Watch", distributed: bool) -> None:
    if distributed:
        from crawler.cli.terminal import say
        from crawler.engine.workers.submit import submit_sources

        await submit_sources(settings, sources, watch, say)
    else:
        from crawler.engine.session import crawl_sources

        await crawl_sources(settings, sources, watch)
