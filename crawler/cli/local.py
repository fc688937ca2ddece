"""Commands for files that are on this machine already."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.options import ARCHIVE, AsJson, with_settings
from crawler.cli.terminal import one_line, say, show, show_json
from crawler.errors import CrawlError, ExitCode, UsageError

if TYPE_CHECKING:
    from crawler.engine.duplicates import Duplicates
    from crawler.settings import Settings

commands = typer.Typer()

Pair = tuple[str, str] | None


@commands.command()
@with_settings("zone")
def extract(
    settings: "Settings",
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="HTML, PDF or picture files.")],
    url: Annotated[str | None, typer.Option(help="The address that a page was saved from, for its links.")] = None,
) -> None:
    """Read local files, and print a line of JSON for each."""
    from crawler.cli.running import run_async
    from crawler.engine.local import read_file
    from crawler.engine.pool import Pool
    from crawler.engine.sources import typed_url

    address = url and typed_url(url)

    async def read(pool: Pool, path: Path) -> str | None:
        try:
            content = await pool.run(read_file, path, address, settings, seconds=3600)
        except CrawlError as error:
            return str(error)
        show_json(content)
        is_blank = content["kind"] == "article" and not (content["text"] or content["images"] or content["attachments"])
        return "No article was found in it." if is_blank else content.get("problem")

    async def read_all() -> bool:
        failed = False
        async with Pool(1) as pool:
            for path in files:
                if problem := await read(pool, path):
                    say(one_line(f"Error: {path}: {problem}"))
                    failed = True
        return failed

    if run_async(read_all()):
        raise typer.Exit(ExitCode.FAILED)


@commands.command()
@with_settings(*ARCHIVE)
def duplicates(
    settings: "Settings",
    folder: Annotated[
        Path | None, typer.Argument(metavar="FOLDER", help="Pictures to group, if not the archive's.")
    ] = None,
    json: AsJson = False,
    join: Annotated[Pair, typer.Option(metavar="A B", help="From now on, keep these two together.")] = None,
    split: Annotated[Pair, typer.Option(metavar="A B", help="From now on, keep these two apart.")] = None,
) -> None:
    """Group near-duplicate pictures and articles. Nothing is deleted."""
    from crawler.engine.duplicates import Duplicates, in_archive, in_folder

    rulings = [(pair, together) for pair, together in ((join, True), (split, False)) if pair]
    if folder:
        if not folder.is_dir():
            raise UsageError(f"{folder} is not a folder.")
        pictures, skipped = in_folder(settings, folder, rulings)
        for name, reason in skipped.items():
            say(one_line(f"Left out {name}: {reason}"))
        found = Duplicates(pictures)
    else:
        found = in_archive(settings, rulings)
    if json:
        of_archive = {} if folder else {"articles": found.articles, "sources": found.sources}
        show_json({"groups": [group.members for group in found.pictures]} | of_archive)
    else:
        _show_groups(found)


def _show_groups(found: "Duplicates") -> None:
    for group in found.pictures:
        for member in group.members:
            is_best = member == group.best
            remark = f"best: {group.reason}" if is_best else group.evidence[member]
            show(f"{'' if is_best else '  '}{one_line(member)}  ({remark})")
            if source := found.sources.get(member):
                alt = source["alt"] and f"(alt text: {source['alt']})"
                show("      " + one_line(f"from {source['source_url']} {alt}"))
    for first, *reprints in found.articles:
        show(f"{first}  (first copy)")
        for reprint in reprints:
            show(f"  {reprint}  (reprint)")
    say(f"Groups of near-duplicates: {len(found.pictures) + len(found.articles):,}")
