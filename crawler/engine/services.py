"""What all the sites in one process share."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from crawler.engine.ocr import OcrQueue
from crawler.engine.pool import Pool, usable_cores
from crawler.fetch.fetcher import Fetcher
from crawler.settings import Settings
from crawler.store.archive import Archive, open_archive

_MOST_WORKERS = 8  # one event loop cannot feed more
_DOCUMENTS_AT_ONCE = 16  # each is held in memory


@dataclass(frozen=True, slots=True)
class Services:
    """A site with settings or a fetcher of its own gets a copy made with `dataclasses.replace`."""

    settings: Settings
    fetcher: Fetcher
    archive: Archive
    pool: Pool
    ocr: OcrQueue
    is_offline: bool = False
    document_slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_DOCUMENTS_AT_ONCE))


@asynccontextmanager
async def open_services(settings: Settings, fetcher: Fetcher) -> AsyncIterator[Services]:
    size = min(usable_cores(), _MOST_WORKERS)
    async with Pool(size, ["crawler.engine.jobs", "crawler.channels.image"]) as pool:
        await pool.warm()
        async with open_archive(settings) as archive, OcrQueue(archive, size) as ocr:
            yield Services(settings, fetcher, archive, pool, ocr)
