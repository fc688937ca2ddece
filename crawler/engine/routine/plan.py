"""The `[[sources]]` and `[[alerts]]` of `crawl.toml`, checked. A mistake names the file, the key and a valid choice."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from crawler.adapters.registry import adapter_files, find_adapter
from crawler.engine.routine.schedules import Schedule, parse_schedule
from crawler.engine.sources import Source, for_adapter, for_urls, typed_url
from crawler.errors import AdapterError, UsageError
from crawler.settings import SETTINGS_FILE, Settings, keyword_list, read_file, suggestion
from crawler.urls import site_of

DEFAULT_SCHEDULE = "1h"
_OWN_SETTINGS = ("category", "zone", "since", "max_pages", "max_rate", "render", "include", "exclude", "proxy")
_SOURCE_KEYS = ("name", "url", "feed", "adapter", "schedule", *_OWN_SETTINGS)
_ALERT_KEYS = ("to", "name", "keywords", "sources", "health")
_NAME = re.compile(r"[^-/\\\x00-\x1f][^/\\\x00-\x1f]*")
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SCHEME = re.compile(r"([a-z][a-z\d]{1,19})://", re.IGNORECASE)

Table = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Listed:
    """One of the `[[sources]]`. Its name is also its site's name in the archive."""

    name: str
    adapter: str | None
    url: str | None
    schedule: Schedule
    settings: Settings

    def source(self) -> Source:
        """With an adapter of its own, because adapters keep what they learn during a run."""
        source = for_adapter(self.adapter, self.url) if self.adapter else for_urls([self.url or ""])[0]
        return replace(source, site=self.name)


@dataclass(frozen=True, slots=True)
class Receiver:
    """One address of the `[[alerts]]`. The URL holds secrets, so only the name is ever shown or stored."""

    name: str
    url: str = field(repr=False)
    keywords: tuple[str, ...]
    sources: list[str]
    health: bool

    def follows(self, site: str) -> bool:
        return not self.sources or site in self.sources


@dataclass(frozen=True, slots=True)
class Plan:
    settings: Settings
    sources: dict[str, Listed]
    receivers: list[Receiver]

    def settings_for(self, site: str) -> Settings:
        return self.sources[site].settings if site in self.sources else self.settings

    def source_named(self, name: str) -> Listed | None:
        """None for what may be an adapter's name instead."""
        if (
            name in self.sources
            or not self.sources
            or name.lower() in map(str.lower, adapter_files())
            or Path(name).is_file()
        ):
            return self.sources.get(name)
        raise UsageError(f"There is no source or adapter {name!r}{suggestion(name, [*self.sources, *adapter_files()])}")

    def all_sources(self) -> list[Listed]:
        if not self.sources:
            raise UsageError(f"There are no [[sources]] in {SETTINGS_FILE}; add some with: crawl add URL-OR-FILE")
        return list(self.sources.values())


def load_plan(settings: Settings, *, with_alerts: bool = True) -> Plan:
    document = read_file()
    with at(f"{SETTINGS_FILE}: schedule"):
        schedule = parse_schedule(document.get("schedule", DEFAULT_SCHEDULE))
    sources: dict[str, Listed] = {}
    for place, table in _tables(document, "sources", _SOURCE_KEYS):
        source = _source(place, table, schedule, settings)
        if sources.setdefault(source.name, source) is not source:
            raise UsageError(f"{place}: an earlier source is also called {source.name!r}; give this one its own name.")
    return Plan(settings, sources, list(_receivers(document, sources)) if with_alerts else [])


def check_name(name: str | None, place: str) -> None:
    if name and not _NAME.fullmatch(name):
        raise UsageError(f"{place}: it cannot begin with a hyphen, or hold a slash or a line break.")


def _source(place: str, table: Table, schedule: Schedule, settings: Settings) -> Listed:
    adapter, url, feed, name = (_text(place, table, key) for key in ("adapter", "url", "feed", "name"))
    if feed and (adapter or url):
        raise UsageError(f"{place}: feed takes the place of url and adapter; give one or the other.")
    if not (adapter or url or feed):
        raise UsageError(f"{place}: it needs a url, a feed or an adapter.")
    if adapter and adapter not in (known := adapter_files()) and not Path(adapter).is_file():
        raise UsageError(f"{place}: adapter: there is no adapter {adapter!r}{suggestion(adapter, known)}")
    with at(f"{place}: {'feed' if feed else 'url'}"):
        url = typed_url(address) if (address := feed or url) else None
    with suppress(AdapterError):  # a broken adapter fails only its own source, when that runs
        if adapter and adapter != "demo" and not url and not find_adapter(adapter).url:
            raise UsageError(f"{place}: url: the {adapter} adapter needs one.")
    check_name(name, f"{place}: name")
    with at(f"{place}: schedule"):
        schedule = parse_schedule(table["schedule"]) if "schedule" in table else schedule
    own = settings.for_source({key: table[key] for key in _OWN_SETTINGS if key in table}, place)
    name = name or (site_of(url) if url else Path(adapter or "").stem)
    return Listed(name, "feed" if feed else adapter, url, schedule, own)


def _receivers(document: Table, known: Collection[str]) -> Iterator[Receiver]:
    names: Counter[str] = Counter()
    for place, table in _tables(document, "alerts", _ALERT_KEYS):
        with at(f"{place}: keywords"):
            keywords = tuple(keyword_list(table.get("keywords", [])))
        sources = _texts(place, table, "sources")
        if unknown := [name for name in sources if name not in known]:
            raise UsageError(f"{place}: sources: there is no source {unknown[0]!r}{suggestion(unknown[0], known)}")
        if not isinstance(health := table.get("health", True), bool):
            raise UsageError(f"{place}: health: it should be true or false, without quotes.")
        for text in _texts(place, table, "to") or [""]:
            url = _with_variables(text, place)
            if not (scheme := _SCHEME.match(url)):
                raise UsageError(f"{place}: to: it should be a URL such as json://host/path or mailto://user@host.")
            names[name := _text(place, table, "name") or scheme[1].lower()] += 1
            yield Receiver(name if names[name] == 1 else f"{name}-{names[name]}", url, keywords, sources, health)


def _with_variables(text: str, place: str) -> str:
    if unset := [name for name in _VARIABLE.findall(text) if not os.environ.get(name)]:
        raise UsageError(f"{place}: to: the variable {unset[0]} is not set.")
    return _VARIABLE.sub(lambda found: os.environ[found[1]].strip(), text)


def _tables(document: Table, name: str, keys: Collection[str]) -> Iterator[tuple[str, Table]]:
    """Each table of an array, with the words that lead a reader to it."""
    tables = document.get(name, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise UsageError(f"{SETTINGS_FILE}: {name}: begin each one with a line that says [[{name}]].")
    for number, written in enumerate(tables, 1):
        table = {key.lower().replace("-", "_"): value for key, value in written.items()}
        place = f"{SETTINGS_FILE}: [[{name}]] {number}" + (f" ({table['name']})" if "name" in table else "")
        for key in table:
            if key not in keys and key in Settings.model_fields and key != "categories":
                raise UsageError(f"{place}: {key} belongs at the top of the file, above the first [[{name}]].")
            if key not in keys:
                ending = suggestion(key, keys).replace(".", f"; the keys are {', '.join(keys)}.")
                raise UsageError(f"{place}: there is no key {key!r}{ending}")
        yield place, table


def _text(place: str, table: Table, key: str) -> str | None:
    if not isinstance(value := table.get(key, ""), str):
        raise UsageError(f"{place}: {key}: it should be one piece of text, in quotes.")
    return value.strip() or None


def _texts(place: str, table: Table, key: str) -> list[str]:
    """One needs no brackets."""
    values = table.get(key, [])
    return [
        text
        for value in (values if isinstance(values, list) else [values])
        if (text := _text(place, {key: value}, key))
    ]


@contextmanager
def at(place: str) -> Iterator[None]:
    """Say where a mistake is."""
    try:
        yield
    except (ValueError, UsageError) as error:
        problem = str(error)
        raise UsageError(f"{place}: {problem}{'' if problem.endswith(('.', '?')) else '.'}") from None
