"""One pass over a list: when to stop, and whether the pass was complete."""

from datetime import datetime

from crawler.engine.scope import Scope
from crawler.model import Harvest, Json
from crawler.store.values import digest

MAX_PAGES = 50_000
_STALE_PAGES = 3  # in a row with nothing new: the site ignores the page number, or answers past the end
_KNOWN_PAGES = 2  # in a row, because one may hold nothing but pinned posts
_KNOWN_ENTRIES = 50  # and this many, because short pages fill up with them
_MARKED_ENTRIES = 300


class ListPass:
    """The watermark is the top of the list as the last complete pass saw it, with the count that it reached.

    Pinned posts stand above the news, so a pass also goes on until it has met the newest entry of the last one.
    The watermark belongs to this one list, so what feeds and sitemaps have shown cannot make a page look known.
    """

    def __init__(self, watermark: Json, scope: Scope) -> None:
        self._scope = scope
        self._marked: dict[str, str | None] = watermark["entries"] if watermark else {}
        self._earlier_count: int = watermark["count"] if watermark else 0
        self._earlier_newest: str | None = watermark.get("newest") if watermark else None
        self._dates: dict[str, datetime] = {}  # of the entries in `_top`
        self._top: dict[str, str | None] = {}
        self._seen: set[str] = set()
        self._total: int | None = None
        self._validators: dict[str, str] = {}
        self._pages = self._stale = self._known = self._old = self._entries = self._unmarked = 0
        self._known_entries = self._old_entries = 0
        self._stopped_early = False
        self.is_unmodified = False
        self.cut_short: str | None = None

    @property
    def is_empty(self) -> bool:
        return not self._seen and not self.is_unmodified

    def goes_on(self, harvest: Harvest, validators: dict[str, str]) -> bool:
        """Take in a page, and tell whether the next is worth asking for."""
        self._pages += 1
        self._total = harvest.total if harvest.total is not None else self._total
        self.cut_short = harvest.cut_short or self.cut_short
        if self._pages == 1:
            self._validators = validators
        elif not harvest.newest_first or self._entries < _KNOWN_ENTRIES:
            self._validators = {}  # an unchanged first page must vouch for the rest, so it may not be all pinned
        if self._pages == 1 and harvest.capture and harvest.capture.status == 304:
            self.is_unmodified = True
            return False
        self._count(harvest)
        if self._pages >= MAX_PAGES:
            self.cut_short = f"The list has more than {MAX_PAGES} pages."
        self._stopped_early = harvest.newest_first and (
            _is_long_run(self._old, self._old_entries) or self._is_below_watermark()
        )
        return not self._stopped_early and self._stale < _STALE_PAGES and self._pages < MAX_PAGES

    def shortfall(self) -> str | None:
        """Why the pass that has ended was not complete."""
        if not self.cut_short and not self._stopped_early and self._total and len(self._seen) < self._total:
            return f"The site says that the list has {self._total} entries, but it gave {len(self._seen)}."
        return self.cut_short

    def watermark(self) -> Json:
        """For the next pass, if this one was complete."""
        if self.is_unmodified:
            return None
        older = [(key, stamp) for key, stamp in self._marked.items() if key not in self._top]
        entries = self._top | dict(older[: max(0, _MARKED_ENTRIES - len(self._top))])
        count = self._total or (self._earlier_count + self._unmarked if self._stopped_early else self._entries)
        newest = max(self._dates, key=lambda key: self._dates[key].timestamp(), default=None)
        return {"entries": entries, "count": count, "newest": newest, "validators": self._validators}

    def _count(self, harvest: Harvest) -> None:
        items = [task for task in harvest.tasks if task.kind != "list"]
        stamps = {digest(task.key): task.stamp for task in items} | {record.id: None for record in harvest.records}
        keys = stamps.keys() | {digest(task.key) for task in harvest.tasks if task.kind == "list"}
        self._stale = 0 if keys - self._seen else self._stale + 1
        fresh = {key: stamp for key, stamp in stamps.items() if key not in self._seen}
        self._seen |= keys
        if not fresh:
            return
        self._entries += len(fresh)
        self._unmarked += len(fresh.keys() - self._marked.keys())
        self._known = self._known + 1 if fresh.items() <= self._marked.items() else 0
        self._known_entries = self._known_entries + len(fresh) if self._known else 0
        dates = {digest(task.key): task.published_at for task in items}
        dates |= {record.id: record.published_at for record in harvest.records}
        self._old = self._old + 1 if all(self._scope.is_too_old(dates[key]) for key in fresh) else 0
        self._old_entries = self._old_entries + len(fresh) if self._old else 0
        if harvest.newest_first and (self._pages <= 2 * _KNOWN_PAGES or len(self._top) < _MARKED_ENTRIES):
            self._top |= fresh
            self._dates |= {key: date for key in fresh if (date := dates[key])}

    def _is_below_watermark(self) -> bool:
        """A total that has grown by more than the new entries betrays one that was slipped in further down."""
        is_counted = (self._total or 0) <= self._earlier_count + self._unmarked
        is_past_pinned = self._earlier_newest is None or self._earlier_newest in self._seen
        return is_counted and is_past_pinned and _is_long_run(self._known, self._known_entries)


def _is_long_run(pages: int, entries: int) -> bool:
    """Whether so many known or old entries in a row cannot all be pinned."""
    return pages >= _KNOWN_PAGES and entries >= _KNOWN_ENTRIES
