"""OCR, behind the crawl and in processes of its own. A file stays marked in the archive until it has been read."""

import asyncio
from dataclasses import replace
from typing import Self

from crawler.engine import jobs
from crawler.engine.pool import Pool
from crawler.errors import CrawlError
from crawler.store import media
from crawler.store.archive import Archive
from crawler.store.results import StoredFile

_DEADLINE_SECONDS = 4 * 3600  # a scanned book; each page has a deadline of its own


class OcrQueue:
    def __init__(self, archive: Archive, size: int) -> None:
        self._archive, self._pool, self._slots = archive, Pool(size), asyncio.Semaphore(size)
        self._jobs: dict[str, asyncio.Task[str | None]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for job in self._jobs.values():
            job.cancel()
        await asyncio.gather(*self._jobs.values(), return_exceptions=True)
        await self._pool.__aexit__()

    def add(self, file: StoredFile, run_id: int) -> asyncio.Task[str | None]:
        """Start on a committed file. The task's result is the reason, if the file is still unread."""
        if file.sha256 not in self._jobs:
            self._jobs[file.sha256] = asyncio.create_task(self._read(replace(file), run_id))
        return self._jobs[file.sha256]

    async def _read(self, file: StoredFile, run_id: int) -> str | None:
        try:
            async with self._slots:
                data = await self._archive.files.get(file.path)
                reading = await self._pool.run(jobs.read_document, data, True, seconds=_DEADLINE_SECONDS)
                reading.describe(file)
                for picture, body in reading.pictures:
                    await self._archive.files.put(picture.path, body)
                await self._archive.write(
                    media.save_reading, file, [picture for picture, _ in reading.pictures], run_id
                )
                return file.problem if file.needs_ocr else None  # for want of Tesseract or a usual language
        except (CrawlError, OSError) as error:
            return str(error)
        finally:
            del self._jobs[file.sha256]
