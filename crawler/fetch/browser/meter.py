"""Counts what a tab's pages ask for by themselves against each host's pace."""

from crawler.fetch.pacer import Pacer, host_of
from crawler.model import Json


class Meter:
    """A page's requests are known only afterwards, so each page pays ahead for as many as the one before it made."""

    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._host = ""
        self._pages = self._made = self._paid = 0

    def begin_page(self, url: str, *, in_app: bool) -> None:
        """The tab has just had its turn, which in-app navigation does not spend on a document."""
        if host_of(url) != self._host:
            self._host, self._pages, self._made, self._paid = host_of(url), 0, 0, 0
        self._paid += in_app
        if (due := self._made - self._paid) > 0:
            self._pacer.charge(url, due)
            self._paid += due
        self._pages, self._made = self._pages + 1, 0

    def count(self, requests: list[Json]) -> None:
        """The scripts and styles of a tab's first page are let off: the cache keeps them for all the rest."""
        for url in (request["url"] for request in requests if request["isData"] or self._pages > 1):
            is_own = host_of(url) == self._host
            self._made += is_own
            if is_own and self._paid:
                self._paid -= 1
            else:
                self._pacer.charge(url, 1)
