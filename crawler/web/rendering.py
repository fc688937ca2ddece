"""Templates, and how values are written in them."""

from datetime import datetime, tzinfo
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from crawler.model import Json, now
from crawler.store.period import published
from crawler.store.search.passages import pieces
from crawler.urls import site_of

FOLDER = Path(__file__).parent
_LANES = {"api": "API", "html": "HTTP", "browser": "Browser"}


def render(name: str, **values: object) -> str:
    return _templates.get_template(f"{name}.html").render(values)


def web_address(url: str) -> str:
    """Nothing, unless a link to it can only open a web page."""
    return url if url.lower().startswith(("http://", "https://")) else ""


def _count(number: int, noun: str = "", plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 or not noun else plural or noun + 's'}".rstrip()


def _percent(share: float | None) -> str:
    """Never rounded to all or nothing."""
    if share is None:
        return "–"
    return f"{min(max(share, 0.001), 0.999):.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def _ago(moment: datetime) -> str:
    seconds = int((now() - moment).total_seconds())
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{_count(seconds // length, unit)} ago"
    return "just now"


@pass_context
def _time(context: Context, moment: datetime | str) -> str:
    zone: tzinfo = context["zone"]
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}"


@pass_context
def _published(context: Context, record: Json, with_time: bool = False) -> str:
    return published(record, context["zone"], with_time=with_time)


_templates = Environment(
    loader=FileSystemLoader(FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "ago": _ago,
    "count_of": _count,
    "host": site_of,
    "in_words": lambda name: name.replace("_", " ").capitalize(),
    "lane": lambda name: _LANES.get(name, name.capitalize()),
    "percent": _percent,
    "pieces": pieces,
    "published": _published,
    "time": _time,
    "web_address": web_address,
}
