"""Adding sources to `crawl.toml`. They go at its end, so that every byte that was there stays."""

import tomllib
from collections.abc import Iterable, Iterator
from itertools import count
from urllib.parse import unquote, urlsplit

import tomlkit

from crawler.engine.routine.lists import Found
from crawler.engine.routine.plan import Plan, at, check_name
from crawler.engine.routine.schedules import parse_schedule
from crawler.errors import UsageError
from crawler.settings import SETTINGS_FILE
from crawler.store.export import replacing, slug
from crawler.urls import site_of, url_key


def add_sources(
    plan: Plan, found: Iterable[Found], *, name: str | None, category: str | None, schedule: str | None
) -> list[dict[str, str]]:
    """Returns the tables of those that were not listed yet."""
    check_name(name, "--name")
    with at("--schedule"):
        schedule = schedule and parse_schedule(schedule).text
    names = set(plan.sources)
    known = {url_key(source.url) for source in plan.sources.values() if source.url}
    tables = []
    for entry in found:
        if (key := url_key(entry.url)) not in known:
            own_name = name or next(choice for choice in _names(entry) if choice not in names)
            if own_name in names:
                raise UsageError(f"Only one source can be called {own_name!r}.")
            known.add(key)
            names.add(own_name)
            table = {"name": own_name, "feed" if entry.is_feed else "url": entry.url}
            table |= {"category": category or entry.category, "schedule": schedule or ""}
            tables.append({key: value for key, value in table.items() if value})
    if tables:
        _append(tables)
    return tables


def _names(entry: Found) -> Iterator[str]:
    """The most readable first. A bare host is the name that `crawl url` gives, so its records carry over."""
    host = site_of(entry.url)
    yield from filter(None, (slug(entry.title), host, f"{host}-{slug(unquote(urlsplit(entry.url).path))}".rstrip("-")))
    yield from (f"{host}-{number}" for number in count(2))


def _append(tables: list[dict[str, str]]) -> None:
    before = SETTINGS_FILE.read_bytes() if SETTINGS_FILE.exists() else b""
    text = tomlkit.dumps({"sources": tables})
    if before:
        text = ("\n" if before.endswith(b"\n") else "\n\n") + text
    after = before + (text.replace("\n", "\r\n") if b"\r\n" in before else text).encode()
    try:
        tomllib.loads(after.decode("utf-8-sig"))
    except ValueError:
        raise UsageError(f"{SETTINGS_FILE}: sources: to add more, write each under a line [[sources]].") from None
    with replacing(SETTINGS_FILE) as stream:
        stream.write(after)
