"""The search command."""

import re
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from crawler.cli.options import ARCHIVE, Site, with_settings
from crawler.cli.terminal import one_line, printable, say, show_json
from crawler.errors import UsageError

if TYPE_CHECKING:
    from crawler.settings import Settings
    from crawler.store.search.passages import Span
    from crawler.store.search.query import Hit

commands = typer.Typer()

_OPTION = re.compile(r"--[a-z][a-z-]*(=.*)?")


# A word may begin with a hyphen, so unknown options are taken as words, and `-h` must not be picked out of `-north`.
@commands.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@with_settings(*ARCHIVE, "zone")
def search(
    settings: "Settings",
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(metavar="QUERY", help='Words that must all occur; "quote" a phrase.')],
    site: Site = None,
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Only this category.")] = None,
    from_date: Annotated[
        str | None, typer.Option("--since", metavar="DATE", help="Published on or after 2026-11-30, or within 7d.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Published on or before this date.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many to show; 0 shows all.")] = 20,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
) -> None:
    """Search articles, captions and the text of PDFs."""
    from crawler.store.database import Database
    from crawler.store.period import published
    from crawler.store.search import index, query

    if words == ["-h"]:
        typer.echo(context.get_help())
        return
    if unknown := next(filter(_OPTION.fullmatch, words), None):
        raise UsageError(f"There is no option {unknown}; `crawl search --help` lists them.")
    zone = ZoneInfo(settings.zone or "UTC")
    with Database(settings) as database:
        index.catch_up(database)
        with database.reading() as connection:
            filters = query.filters_for(connection, site, category, from_date, until, zone)
            results = query.search(connection, " ".join(words), filters, limit or None)
            for hit in results.hits:
                show_json(hit.as_json()) if json else _show(hit, published(hit.record, zone))
    count = f"{'more than ' * results.has_more}{results.total:,}"
    if not results.total:
        say("Nothing matches.")
    elif results.has_more or results.total > limit > 0:
        say(f"These are the best {limit:,} of {count} matches; --limit 0 shows all.")
    elif not json:
        say(f"{count} {'match' if results.total == 1 else 'matches'}.")


def _show(hit: "Hit", date: str) -> None:
    record = hit.record
    facts = (record["site"], record["category"], date, record["url"])
    lines = [_marked(record["title"] or "(no title)", hit.title_marks, bold=True)]
    lines.append("  " + typer.style(one_line("  ".join(filter(None, facts))), dim=True))
    for snippet in hit.snippets:
        place = snippet.passage.place and typer.style(f"{one_line(snippet.passage.place)}: ", fg="cyan")
        lines.append(f"  {place}{_marked(snippet.text, snippet.marks)}")
    typer.echo("\n".join(lines) + "\n")  # which drops the colours unless this is a terminal


def _marked(text: str, marks: "list[Span]", *, bold: bool = False) -> str:
    from crawler.store.search.passages import pieces

    return "".join(
        typer.style(printable(piece).replace("\n", " "), bold=bold or is_match, fg="yellow" if is_match else None)
        for piece, is_match in pieces(text, marks)
    )
