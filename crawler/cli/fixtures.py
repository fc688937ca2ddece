"""Commands that record and test adapters' fixtures."""

from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.options import with_settings
from crawler.cli.terminal import say, show
from crawler.errors import CrawlError, ExitCode, SetupError, UsageError

if TYPE_CHECKING:
    from crawler.replay.verdicts import Verdict
    from crawler.settings import Settings

commands = typer.Typer()

_LIVE = ("data", "max_rate", "proxy")


@commands.command()
@with_settings(*_LIVE, "zone")
def record(
    settings: "Settings",
    name: Annotated[str, typer.Argument(metavar="NAME", help="An adapter, as `crawl sites` lists them.")],
    url: Annotated[str | None, typer.Argument(metavar="URL", help="Where to start, if not its own address.")] = None,
    browser: Annotated[bool, typer.Option("--browser", help="Keep the scripts, to replay in Chromium.")] = False,
) -> None:
    """Save a list and a few items in fixtures/NAME."""
    from crawler.cli.running import run_async
    from crawler.engine.fixtures import record_fixture
    from crawler.replay.folder import EXPECTED, load_fixture

    async def work() -> Path:
        async with _address(name, url) as address:
            return await record_fixture(name, address, settings, browser=browser)

    folder = run_async(work())
    fixture, size = load_fixture(folder), sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    say(f"Recorded {fixture.expected} in {folder} ({size / 1000:,.0f} kB).")
    if browser and fixture.manifest.browser is None:
        say("The adapter never used the browser, so the fixture replays without one.")
    say(f"Check that {folder / EXPECTED} is right, then: crawl test {folder.name}")


@commands.command()
@with_settings(*_LIVE)
def test(
    settings: "Settings",
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="One adapter, instead of all of yours.")] = None,
    url: Annotated[str | None, typer.Argument(metavar="URL", help="With --live: where the site is now.")] = None,
    update: Annotated[bool, typer.Option("--update", help="Accept the new output as what is expected.")] = False,
    live: Annotated[bool, typer.Option("--live", help="Check the real site for drift.")] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the results as JUnit XML.")] = None,
) -> None:
    """Replay fixtures with no network, and compare field by field."""
    import asyncio

    from crawler.engine.fixtures import check_fixture

    if live and update:
        raise UsageError("--update accepts what a fixture gives; to take in the live site, use: crawl record NAME")
    if url and not live:
        raise UsageError("A URL is only for --live; a fixture replays the address that it was recorded from.")
    verdicts = []
    for each in _names(name):
        verdict = asyncio.run(check_live(each, url, settings) if live else check_fixture(each, settings, update=update))
        show(f"{'ok  ' if verdict.passed else 'FAIL'} {each} ({verdict.seconds * 1000:,.0f} ms): {verdict.report}")
        verdicts.append(verdict)
    if junit:
        _write_junit(junit, verdicts, "crawl.drift" if live else "crawl.fixtures")
    failed = sum(not verdict.passed for verdict in verdicts)
    say(f"{len(verdicts) - failed} passed, {failed} failed")
    raise typer.Exit(ExitCode.FAILED if failed else ExitCode.DONE)


async def check_live(name: str, url: str | None, settings: "Settings") -> "Verdict":
    from crawler.engine.fixtures import check_drift

    async with _address(name, url) as address:
        return await check_drift(name, settings, address)


def _address(name: str, url: str | None) -> AbstractAsyncContextManager[str | None]:
    """The demo is served for as long as it is in use."""
    if name != "demo" or url:
        return nullcontext(url)
    from crawler.demo import serve

    return serve()


def _names(name: str | None) -> list[str]:
    from crawler.adapters.registry import find_adapter
    from crawler.engine.fixtures import names_to_check

    names = names_to_check()
    if name and name not in names:
        find_adapter(name)  # a mistyped name is wrong usage, not a failed test
    if not name and not names:
        raise CrawlError("There is nothing to test: ./site_adapters/ has no adapter and ./fixtures/ no fixture.")
    return [name] if name else names


def _write_junit(path: Path, verdicts: "list[Verdict]", suite: str) -> None:
    from crawler.replay.verdicts import junit_xml

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(junit_xml(verdicts, suite))
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from None
