"""What each site's pages have shown about their own endpoints, timers and spinners, so that only the first pays."""

from crawler.fetch.recent import Recent
from crawler.urls import site_of

_MOST_A_SITE = 300
# Tabs learn at the same time, so a verdict gives way only to one that is at least as well founded.
_WEIGHTS = {"feeds": 1, "useful": 1, "polls": 2}


class Lessons:
    """An endpoint `feeds` the page, `lingers` unanswered, `polls` in a loop or is `broken`.

    A timer is `useful` or `idle`; a spinner that never goes is `idle`; a button that changes page `leaves`.
    """

    def __init__(self) -> None:
        self._sites: Recent[dict[str, str]] = Recent(256)
        self._failures: Recent[int] = Recent()

    def about(self, url: str) -> dict[str, str]:
        site = site_of(url)
        known = self._sites.get(site)
        return self._sites.put(site, {}) if known is None else known

    def add(self, url: str, verdicts: dict[str, str]) -> None:
        known = self.about(url)
        for key, verdict in verdicts.items():
            if _WEIGHTS.get(verdict, 0) >= _WEIGHTS.get(known.get(key, ""), 0):
                known[key] = verdict
        while len(known) > _MOST_A_SITE:
            del known[min(known, key=lambda key: _WEIGHTS.get(known[key], 0))]

    def count_failure(self, url: str, key: str) -> int:
        key = f"{site_of(url)} {key}"
        return self._failures.put(key, (self._failures.get(key) or 0) + 1)
