"""The command that learns a site and writes its recipe."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.options import with_settings
from crawler.cli.terminal import one_line, say, show, table
from crawler.errors import SetupError, UsageError

if TYPE_CHECKING:
    from crawler.engine.discovery import Discovery
    from crawler.settings import Settings

commands = typer.Typer()

_UNUSED_SHOWN = 15


@commands.command()
@with_settings("data", "max_rate", "render", "include", "exclude", "proxy", "zone")
def discover(
    settings: "Settings",
    url: Annotated[str, typer.Argument(metavar="URL", help="A home page or a list.")],
    name: Annotated[str, typer.Option(metavar="NAME", help="What to call the adapter.")],
    force: Annotated[bool, typer.Option("--force", help="Replace an adapter of that name.")] = False,
) -> None:
    """Show a site's APIs, and write its recipe and fixture."""
    from crawler.adapters.registry import LOCAL_FOLDER
    from crawler.cli.running import run_async
    from crawler.engine import discovery
    from crawler.engine.fixtures import record_fixture
    from crawler.engine.sources import typed_url
    from crawler.learn.writing import recipe_text

    if not re.fullmatch(r"[^\W_][\w.-]*", name):
        raise UsageError(f"{name!r} will not do as a name; use letters, digits, '-' and '_'.")
    file = LOCAL_FOLDER / f"{name}.toml"
    if file.exists() and not force:
        raise UsageError(f"{file} exists already; choose another --name, or add --force to replace it.")
    found = run_async(discovery.discover(typed_url(url), name, settings))
    _describe(found)
    try:
        file.parent.mkdir(exist_ok=True)
        file.write_text(recipe_text(found.recipe, name), encoding="utf-8")
    except OSError as error:
        raise SetupError(f"{file} cannot be written: {error.strerror}.") from None
    say(f"\nWrote {file}")
    say(f"Wrote {run_async(record_fixture(name, None, settings))}")
    say(f"Next: crawl test {name}\n      crawl site {name}")


def _clipped(value: object, width: int = 90) -> str:
    text = one_line(value)
    return text if len(text) <= width else text[: width - 1] + "…"


def _describe(found: "Discovery") -> None:
    rows = [[row.role, row.calls, _clipped(row.endpoint)] for row in found.endpoints]
    show(table([["ROLE", "CALLS", "ENDPOINT"], *rows]) if rows else "The pages call no API; their markup is read.")
    record = found.sample
    kept = [
        ["url", record.url],
        ["title", record.title or "(none)"],
        ["authors", ", ".join(record.authors) or "(none)"],
    ]
    kept += [["published", record.published_at.isoformat() if record.published_at else "(none)"]]
    kept += [["text", f"{len(record.text):,} characters: {record.text[:100]}"]]
    kept += [["picture", image.source_url] for image in record.images]
    kept += [["file", file.source_url] for file in record.attachments]
    show("\nKept, in a sample record:\n" + table([[key, _clipped(value)] for key, value in kept], "  "))
    if dropped := [[path, _clipped(value, 60)] for path, value in found.unused.items()]:
        more = f"\n  and {len(dropped) - _UNUSED_SHOWN} more" if len(dropped) > _UNUSED_SHOWN else ""
        show("\nDropped:\n" + table(dropped[:_UNUSED_SHOWN], "  ") + more)
    for note in found.notes:
        show(f"\n{note}")
