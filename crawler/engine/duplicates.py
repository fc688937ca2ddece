"""Near-duplicates in the archive or in a folder, after a person's corrections."""

from dataclasses import dataclass, field
from pathlib import Path

from crawler.channels.lookalikes import Group, group_folder
from crawler.errors import CrawlError, UsageError
from crawler.settings import Settings
from crawler.store import groups
from crawler.store.database import Database, has_archive
from crawler.store.files import open_files
from crawler.store.groups import Pair

Rulings = list[tuple[Pair, bool]]


@dataclass(frozen=True, slots=True)
class Duplicates:
    pictures: list[Group]
    articles: list[list[str]] = field(default_factory=list)
    sources: dict[str, dict[str, str]] = field(default_factory=dict)  # each picture's `source_url` and `alt`


def in_archive(settings: Settings, rulings: Rulings) -> Duplicates:
    with Database(settings) as database:
        for pair, together in rulings:
            with database.writing() as connection:
                groups.rule_in_archive(connection, pair, together)
        with database.reading() as connection:
            try:
                pictures = groups.picture_groups(connection, open_files(settings))
            except FileNotFoundError as error:
                raise CrawlError(f"{error.filename} is missing; `crawl doctor --repair` will see to it.") from None
            sources = groups.picture_sources(connection, [path for group in pictures for path in group.members])
            return Duplicates(pictures, groups.article_groups(connection), sources)


def in_folder(settings: Settings, folder: Path, rulings: Rulings) -> tuple[list[Group], dict[str, str]]:
    """The groups, and each file that was left out with the reason. Only corrections need an archive."""
    if not rulings and not has_archive(settings):
        return group_folder(folder)
    prefix = folder.resolve().as_posix().rstrip("/") + "/"
    full = [((prefix + _name(folder, a), prefix + _name(folder, b)), together) for (a, b), together in rulings]
    with Database(settings, create=True) as database, database.writing() as connection:
        for pair, together in full:
            groups.rule(connection, pair, together)
        joined, split = (
            [(a.removeprefix(prefix), b.removeprefix(prefix)) for a, b in groups.ruled_pairs(connection, together)]
            for together in (True, False)
        )
    return group_folder(folder, joined, split)


def _name(folder: Path, given: str) -> str:
    for path in (folder / given, Path(given)):
        if path.is_file() and path.parent.resolve().is_relative_to(folder.resolve()):
            return (path.parent.resolve() / path.name).relative_to(folder.resolve()).as_posix()
    raise UsageError(f"There is no file {given} in {folder}.")
