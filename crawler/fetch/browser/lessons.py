"""What each site's pages have shown about their own endpoints, timers and spinners, so that only the first pays."""

from crawler.fetch.recent import Recent
from crawler.urls import site_of

_MOST_A_SITE = 300


class Lessons:
    """Verdicts are set in the page scripts ("feeds", "lingers", "useful", "idle") and by faults.py ("broken")."""

    def __init__(self) -> None:
        self._sites: Recent[dict[str, str]] = Recent(256)

    def about(self, url: str) -> dict[str, str]:
        site = site_of(url)
        known = self._sites.get(site)
        return self._sites.put(site, {}) if known is None else known

    def add(self, url: str, verdicts: dict[str, str]) -> None:
        known = self.about(url)
        # Tabs learn at the same time, and one sight of content outweighs any of none.
        known.update({key: new for key, new in verdicts.items() if known.get(key) not in ("feeds", "useful")})
        while len(known) > _MOST_A_SITE:
            del known[next(iter(known))]
