"""What the submitter and the workers tell each other."""

from collections import Counter
from typing import Any

from pydantic import BaseModel

from crawler.settings import Settings
from crawler.store.results import Claim, Run

# The rest, such as where the browser is, belong to each machine.
_OF_THE_CRAWL = {
    "max_rate",
    "max_pages",
    "since",
    "full",
    "render",
    "include",
    "exclude",
    "zone",
    "category",
    "categories",
}
_OF_THE_CRAWL |= {"page_timeout", "min_image_pixels", "max_file_mb"}


class Order(BaseModel):
    """All that a worker needs to join a run."""

    run: Run
    adapter: str | None  # None for favicons
    urls: list[str]
    options: dict[str, Any]
    files_mark: str
    edition: int = 0  # goes up when a learned recipe has proved wrong, and every worker must start afresh


class Batch(BaseModel):
    order: Order
    claims: list[Claim]  # none means that the frontier has run dry, and the adapter is to review its work


class Report(BaseModel):
    """One worker's part in one edition of a run, so far."""

    worker: str
    edition: int
    done: Counter[str] = Counter()
    lists: Counter[str] = Counter()
    spent: int = 0  # of --max-pages
    notes: list[str] = []
    hosts: list[str] = []  # where start URLs led, as URLs
    starts: list[str] = []  # keys of the start pages that it has read and not yet reviewed
    corrected: bool = False  # it found that pages read without the browser were wrong
    failure: str | None = None


def crawl_options(settings: Settings) -> dict[str, Any]:
    """A crawl that names a proxy uses it everywhere; one that does not leaves each worker its own."""
    return settings.model_dump(mode="json", include=_OF_THE_CRAWL | ({"proxy"} if settings.proxy else set()))
