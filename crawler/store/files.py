"""Where pictures and documents are kept, each under the SHA-256 of its bytes."""

import asyncio
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Protocol
from uuid import uuid4

from crawler.errors import SetupError, UsageError
from crawler.settings import Settings
from crawler.store.database import unwritable

_QUICK_BYTES = 1 << 20  # writing less than this costs less than handing it to a thread
_ABANDONED_SECONDS = 3600


class FileStore(Protocol):
    async def put(self, path: str, data: bytes) -> None:
        """Store the file whole or not at all."""

    async def get(self, path: str) -> bytes:
        """Raises FileNotFoundError."""

    def tidy(self) -> None:
        """Remove what killed runs left half written."""


def open_files(settings: Settings) -> FileStore:
    location = (settings.files or str(settings.data)).removeprefix("file://")
    if location.startswith("s3://"):
        try:
            from crawler.store.bucket import Bucket
        except ImportError as error:
            raise SetupError("Keeping files in S3 needs obstore: pip install 'crawl[cluster]'") from error
        return Bucket(location)
    if "://" in location:
        raise UsageError(f"Files cannot be kept at a {location.partition(':')[0]}:// address; give a folder or s3://.")
    return Folder(Path(location))


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._partial = root / "partial"

    async def put(self, path: str, data: bytes) -> None:
        if len(data) < _QUICK_BYTES:
            self._write(path, data)
        else:
            await asyncio.to_thread(self._write, path, data)

    async def get(self, path: str) -> bytes:
        return await asyncio.to_thread((self.root / path).read_bytes)

    def tidy(self) -> None:
        for file in self._partial.glob("*"):
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    file.unlink()

    def _write(self, path: str, data: bytes) -> None:
        # Plain strings: pathlib interns every name, which grows with the crawl.
        temporary, target = f"{self._partial}/{uuid4().hex}", f"{self.root}/{path}"
        try:
            try:
                _write_and_rename(temporary, target, data)
            except FileNotFoundError:
                for folder in (self._partial, Path(target).parent):
                    folder.mkdir(parents=True, exist_ok=True)
                _write_and_rename(temporary, target, data)
        except OSError as error:
            with suppress(OSError):
                Path(temporary).unlink()
            raise unwritable(self.root, error) from error


def _write_and_rename(temporary: str, target: str, data: bytes) -> None:
    with open(temporary, "wb") as file:  # noqa: PTH123
        file.write(data)
    os.replace(temporary, target)  # noqa: PTH105
