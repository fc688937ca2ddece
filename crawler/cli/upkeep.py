"""Commands that check and mend."""

from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.options import ARCHIVE, Site, with_settings
from crawler.cli.terminal import one_line, show
from crawler.errors import ExitCode

if TYPE_CHECKING:
    from crawler.settings import Settings

commands = typer.Typer()


@commands.command()
@with_settings(*ARCHIVE, "zone")
def reprocess(settings: "Settings", site: Site = None) -> None:
    """Extract again from stored captures, with no network."""
    from crawler.cli.running import run_crawl
    from crawler.engine.reprocess import reprocess
    from crawler.store.database import Database
    from crawler.store.runs import sites_named

    with Database(settings) as database, database.reading() as connection:
        sites = sites_named(connection, site)
    run_crawl(settings, lambda watch: reprocess(settings, sites, watch))


@commands.command()
@with_settings(*ARCHIVE)
def doctor(
    settings: "Settings",
    repair: Annotated[bool, typer.Option("--repair", help="Have the next crawl fetch damaged files again.")] = False,
) -> None:
    """Check the installation and the archive."""
    from crawler.cli.running import run_async
    from crawler.engine.installation import check_installation
    from crawler.store.database import has_archive

    passed = [_report(check.ok, check.name, check.detail) for check in check_installation(settings)]
    if has_archive(settings):
        passed.append(run_async(_check_archive(settings, repair)))
    else:
        _report(True, "Archive", f"There is none in {settings.data} yet.")
    if not all(passed):
        raise typer.Exit(ExitCode.FAILED)


async def _check_archive(settings: "Settings", repair: bool) -> bool:
    from crawler.store import integrity
    from crawler.store.archive import open_archive

    async with open_archive(settings) as archive:
        faults = await archive.read(lambda connection: list(integrity.check_rows(connection)))
        rows_ok = _report(not faults, "Database", " ".join(faults) or archive.database.name)
        count = damaged = 0
        async for file, fault in integrity.check_files(archive):
            count += 1
            if fault:
                damaged += 1
                _report(False, "File", f"{file.path} {fault}.")
                if repair:
                    await archive.write(integrity.fetch_again, file.sha256)
    advice = "the next crawl will fetch them" if repair else "run `crawl doctor --repair`, then crawl again"
    detail = f"{damaged:,} of {count:,} are damaged; {advice}." if damaged else f"All {count:,} match their hashes."
    return _report(not damaged, "Files", detail) and rows_ok


def _report(ok: bool, name: str, detail: str) -> bool:
    show(f"{'ok' if ok else 'FAIL':4}  {name:8}  {one_line(detail)}")
    return ok
