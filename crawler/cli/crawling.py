"""Commands that crawl."""

from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.options import CRAWL, Distributed, with_settings

if TYPE_CHECKING:
    from crawler.engine.run import Watch
    from crawler.engine.sources import Source
    from crawler.settings import Settings

commands = typer.Typer()


@commands.command()
@with_settings(*CRAWL)
def url(
    settings: "Settings",
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="A home page, a list, an article or a feed.")],
    distributed: Distributed = False,
) -> None:
    """Crawl any site, with no adapter."""
    from crawler.cli.running import run_crawl
    from crawler.engine.sources import for_urls

    sources = for_urls(urls)
    run_crawl(settings, lambda watch: _crawl(settings, sources, watch, distributed))


@commands.command()
@with_settings(*CRAWL)
def site(
    settings: "Settings",
    name: Annotated[str, typer.Argument(metavar="NAME", help="An adapter, as `crawl sites` lists them.")],
    url: Annotated[str | None, typer.Argument(metavar="[URL]", help="Where to start, if not its own address.")] = None,
    distributed: Distributed = False,
) -> None:
    """Crawl a site with its adapter."""
    from crawler.api import named_source
    from crawler.cli.running import run_crawl

    async def crawl(watch: "Watch") -> None:
        async with named_source(name, url) as source:
            await _crawl(settings, [source], watch, distributed)

    run_crawl(settings, crawl)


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
