"""The script that runs in every frame before the page's own."""

from functools import cache
from importlib.resources import files

_PARTS = (
    "base",
    "words",
    "savings",
    "activity",
    "traffic",
    "requests",
    "settle",
    "controls",
    "departures",
    "consent",
    "snapshot",
    "paging",
    "pressing",
    "downloads",
    "exploring",
    "choices",
    "api",
)


@cache
def page_script() -> str:
    folder = files("crawler.fetch.browser") / "scripts"
    return "(() => {\n" + "\n".join((folder / f"{part}.js").read_text("utf-8") for part in _PARTS) + "\n})();"
