"""Files in an S3 bucket. The usual AWS_* variables give the credentials, the region and the endpoint."""

import os
import re
from datetime import timedelta

from obstore.exceptions import BaseError
from obstore.store import S3Store

from crawler.errors import SetupError

_RETRY_FOR = timedelta(minutes=1)
_TRANSFER_FOR = timedelta(minutes=10)
_SERVERS_WORDS = re.compile(r"<Message>([^<]+)")


class Bucket:
    def __init__(self, url: str) -> None:
        self._url = url
        is_plain = any(name.startswith("AWS_ENDPOINT") and value[:5] == "http:" for name, value in os.environ.items())
        try:
            self._store = S3Store.from_url(
                url,
                client_options={"allow_http": is_plain, "timeout": _TRANSFER_FOR},
                retry_config={"retry_timeout": _RETRY_FOR},
            )
        except (BaseError, ValueError) as error:
            raise self._unusable(error) from error

    async def put(self, path: str, data: bytes) -> None:
        try:
            await self._store.put_async(path, data)
        except (BaseError, OSError) as error:
            raise self._unusable(error) from error

    async def get(self, path: str) -> bytes:
        try:
            return bytes(await (await self._store.get_async(path)).bytes_async())
        except BaseError as error:
            raise self._unusable(error) from error

    def tidy(self) -> None:
        """An upload that breaks off leaves no object."""

    def _unusable(self, error: Exception) -> SetupError:
        said = _SERVERS_WORDS.search(str(error))
        cause = said[1] if said else str(error).partition("\n")[0]
        return SetupError(f"Cannot use {self._url}: {cause.rstrip('.')}.")
