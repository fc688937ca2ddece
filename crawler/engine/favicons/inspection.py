"""Checking downloaded bytes in the worker processes, many icons to a job."""

from dataclasses import asdict, dataclass
from hashlib import sha256

from crawler.engine.pool import Pool, WorkerLost
from crawler.errors import CrawlError
from crawler.store.archive import Batcher
from crawler.store.icon_checks import Icon
from crawler.store.results import StoredFile
from crawler.store.values import file_path

_DEADLINE_SECONDS = 20


@dataclass(frozen=True, slots=True)
class Inspected:
    icon: Icon
    png: bytes


class Inspector:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._batches = Batcher[bytes, Inspected | None](self._inspect_all)

    async def inspect(self, data: bytes) -> Inspected | None:
        """None if the bytes are not a picture."""
        return await self._batches.submit(data)

    async def _inspect_all(self, files: list[bytes]) -> list[Inspected | None]:
        try:
            return await self._pool.run(inspect_all, files, seconds=_DEADLINE_SECONDS)
        except WorkerLost:  # one of them hangs or crashes the decoder, and must not take the rest with it
            if len(files) == 1:
                return [None]
            return [inspected for data in files for inspected in await self._inspect_all([data])]


def inspect_all(files: list[bytes]) -> list[Inspected | None]:
    distinct = {data: _inspect(data) for data in set(files)}
    return [distinct[data] for data in files]


def _inspect(data: bytes) -> Inspected | None:
    from crawler.channels.icon import inspect_icon

    try:
        facts = inspect_icon(data)
    except CrawlError:
        return None
    hashes = asdict(facts.picture)
    original = _file(data, hashes.pop("extension"), hashes.pop("mime_type"))
    original.width, original.height, original.hashes = hashes.pop("width"), hashes.pop("height"), hashes
    copy = _file(facts.png, "png", "image/png")  # with no size or hashes, so it is not taken for a crawled picture
    return Inspected(Icon(original, copy, facts.md5, facts.mmh3), facts.png)


def _file(data: bytes, extension: str, mime_type: str) -> StoredFile:
    digest = sha256(data).hexdigest()
    return StoredFile(digest, file_path(digest, extension), mime_type, len(data))
