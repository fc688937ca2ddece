"""Options that several commands share. `with_settings` adds them to a command and hands it the Settings."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

Command = Callable[..., None]

_OPTIONS: dict[str, Any] = {
    "data": Annotated[Path | None, Option(metavar="DIR", help="Folder of the archive.  [default: ./crawl-data]")],
    "database": Annotated[str | None, Option(metavar="URL", help="Use this database, such as postgresql://host/name.")],
    "files": Annotated[str | None, Option(metavar="URL", help="Keep pictures and documents here instead.")],
    "max_rate": Annotated[
        float | None, Option(metavar="N", help="Requests a second to one host; 0 lifts the cap.  [default: 20]")
    ],
    "max_pages": Annotated[int | None, Option(metavar="N", help="Stop after this many articles.")],
    "since": Annotated[str | None, Option(metavar="DATE", help="Skip older articles: 2026-11-30, or 7d for a week.")],
    "full": Annotated[bool | None, Option("--full", help="Check every page and file again.")],
    "render": Annotated[
        str | None, Option(metavar="auto|always|never", help="When to use the browser.  [default: auto]")
    ],
    "include": Annotated[list[str] | None, Option(metavar="PATTERN", help="Also follow URLs that match.")],
    "exclude": Annotated[list[str] | None, Option(metavar="PATTERN", help="Skip pages and files whose URL matches.")],
    "proxy": Annotated[str | None, Option(metavar="URL", help="Send all traffic through this proxy.")],
    "zone": Annotated[str | None, Option(metavar="NAME", help="Zone of times that name none, such as Asia/Shanghai.")],
}
ARCHIVE = ("data", "database", "files")
CRAWL = tuple(_OPTIONS)

Distributed = Annotated[bool, Option("--distributed", help="Have the workers of --database do it, and wait.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Site = Annotated[str | None, Option(metavar="NAME", help="Only this site, as `crawl status` names it.")]


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Give a command these options. Its `settings` parameter receives them, merged with CRAWL_* and crawl.toml."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            from crawler.settings import load_settings

            settings = load_settings(**{name: arguments.pop(name) for name in names})
            command(settings=settings, **arguments)

        own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "settings"]
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_OPTIONS[name])
            for name in names
        ]
        run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared)}
        return run

    return decorate
