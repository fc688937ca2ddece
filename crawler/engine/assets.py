"""Seeing to a record's files: download, check, store, and write the outcome into the record."""

import asyncio
from dataclasses import replace
from hashlib import sha256

from crawler.channels.document import identify
from crawler.credentials import masked
from crawler.engine import jobs
from crawler.engine.downloads import download_keys, kind_of, name_in_url, shown_url
from crawler.engine.pool import WorkerLost
from crawler.engine.scope import Scope
from crawler.engine.services import Services
from crawler.engine.wanted import Wanted
from crawler.extract.markdown import destination
from crawler.fetch.headers import download_name
from crawler.model import Asset, Attachment, Image, Record, Response
from crawler.store import media
from crawler.store.results import LOST, PASSED_OVER, UNFINISHED, Entry, Fetched, Outcome, Result, StoredFile
from crawler.store.values import file_path

_PDF_SECONDS = 300
_PICTURES_AT_ONCE = 12


class FileWork:
    """The files of one record. What is to be committed about them goes into `result`."""

    def __init__(self, services: Services, scope: Scope, record: Record, page_url: str, result: Result) -> None:
        self.services, self.scope, self.record, self.page_url, self.result = services, scope, record, page_url, result
        self.signature: bytes | None = None

    async def run(self) -> Entry:
        wanted = await self._wanted()
        needed = [item for item in wanted if not self._is_settled(item)]
        pictures = [item for item in needed if isinstance(item.asset, Image)]
        async with asyncio.TaskGroup() as group:
            for item in needed:
                if isinstance(item.asset, Attachment):
                    group.create_task(self._document(item))
            for start in range(0, max(len(pictures), 1), _PICTURES_AT_ONCE):
                await self._pictures(pictures[start : start + _PICTURES_AT_ONCE])
        for item in needed:
            if item.fetched.outcome != Outcome.STORED and item.earlier and item.earlier.file:
                item.fetched = item.earlier  # a failed second look takes nothing away
            else:
                self.result.fetched += [
                    replace(item.fetched, key=key) for key in item.keys[: 2 if item.fetched.file else 1]
                ]
        return self._entry(wanted)

    async def _wanted(self) -> list[Wanted]:
        wanted, seen = [], set()
        for position, asset in enumerate((*self.record.images, *self.record.attachments)):
            keys, kind = download_keys(asset, self.record, position), kind_of(asset)
            if (keys[0], kind) not in seen or asset.download:
                seen.add((keys[0], kind))
                fetched = Fetched(keys[0], shown_url(asset.source_url), kind, self.record.url, Outcome.FAILED)
                wanted.append(Wanted(asset, keys, fetched, self.page_url, self.services))
        if wanted:
            known = await self.services.archive.earlier_downloads([key for item in wanted for key in item.keys])
            for item in wanted:
                found = (known[key] for key in item.keys if key in known and known[key].kind == item.fetched.kind)
                item.earlier = min(found, key=lambda earlier: earlier.file is None, default=None)
        return wanted

    def _is_settled(self, item: Wanted) -> bool:
        if pattern := self.scope.excluding(item.asset.source_url):
            item.fail(Outcome.EXCLUDED, f"It matches --exclude {pattern}.")
            if not item.earlier:
                self.result.fetched.append(item.fetched)
            return True
        earlier, settings = item.earlier, self.services.settings
        if not earlier or settings.full or (item.asset.download and item.asset.download.body):
            return False
        is_junk = earlier.outcome == Outcome.SKIPPED and (earlier.pixels or 0) < settings.min_image_pixels
        if earlier.file or is_junk or (self.services.is_offline and earlier.outcome in LOST):
            item.fetched = earlier
        return item.fetched is earlier

    async def _pictures(self, items: list[Wanted]) -> None:
        while items or self.signature is None:
            responses = await asyncio.gather(*(item.next_response() for item in items))
            arrived = [(item, response) for item, response in zip(items, responses, strict=True) if response]
            verdicts = await self._examine([response.body for _, response in arrived])
            items = []
            for (item, response), verdict in zip(arrived, verdicts, strict=True):
                if isinstance(verdict, StoredFile):
                    await self._keep_picture(item, verdict, response.body)
                else:
                    await item.reject_picture(response, verdict)
                    items.append(item)

    async def _examine(self, bodies: list[bytes]) -> list[StoredFile | jobs.Rejected]:
        text = self.record.text if self.signature is None else ""
        self.signature = self.signature or b""
        if not bodies and not text:
            return []
        try:
            verdicts, signature = await self.services.pool.run(jobs.examine, bodies, text)
        except WorkerLost as error:
            if len(bodies) <= 1:
                return [jobs.Rejected(Outcome.FAILED, str(error))] * len(bodies)
            return [verdict for body in bodies for verdict in await self._examine([body])]  # find the culprit
        self.signature = self.signature or signature
        return verdicts

    async def _keep_picture(self, item: Wanted, file: StoredFile, body: bytes) -> None:
        pixels = (file.width or 0) * (file.height or 0)
        if pixels < self.services.settings.min_image_pixels:
            item.fetched.outcome, item.fetched.pixels = Outcome.SKIPPED, pixels
            item.fetched.detail = f"At {file.width} by {file.height} pixels, it is taken for an icon."
        else:
            await self._store(file, body)
            item.succeed(file)

    async def _document(self, item: Wanted) -> None:
        async with self.services.document_slots:
            while response := await item.next_response():
                name = _file_name(item.asset, response)
                if file := await self._identified(response.body, name):
                    item.fetched.filename = name
                    item.succeed(file)
                    return
                await item.reject_document(response)

    async def _identified(self, body: bytes, name: str | None) -> StoredFile | None:
        if not (kind := identify(body, name)):
            return None
        digest = sha256(body).hexdigest()
        if known := (await self.services.archive.read(media.known_files, [digest])).get(digest):
            await self.services.archive.files.put(known.path, body)  # mends a file that was lost
            return known
        file = StoredFile(digest, file_path(digest, kind.extension), kind.mime_type, len(body))
        if kind.extension == "pdf":
            try:
                reading = await self.services.pool.run(jobs.read_document, body, False, seconds=_PDF_SECONDS)
            except WorkerLost as error:
                reading = jobs.Reading({"status": "damaged", "problem": str(error)}, False, [])
            reading.describe(file)
            for picture, data in reading.pictures:
                await self._store(picture, data)
        await self._store(file, body)
        return file

    async def _store(self, file: StoredFile, body: bytes) -> None:
        await self.services.archive.files.put(file.path, body)
        self.result.files.append(file)

    def _entry(self, wanted: list[Wanted]) -> Entry:
        record, kept, hashes = self.record, [], set()
        entry = Entry(record, self.signature, is_partial=not record.complete)
        if not record.complete and not record.is_final:
            entry.unfinished = "Part of the page's data did not load."
        for item in wanted:
            asset, fetched = item.asset, item.fetched
            asset.source_url = shown_url(asset.source_url)
            if fetched.file and (fetched.kind, fetched.file.sha256) not in hashes:
                hashes.add((fetched.kind, fetched.file.sha256))
                kept.append(self._stored(asset, fetched, fetched.file))
            elif not fetched.file and fetched.outcome not in PASSED_OVER:
                asset.status, record.complete = str(fetched.outcome), False
                kept.append(asset)
                if isinstance(asset, Attachment):
                    asset.problem = masked(fetched.detail or "")
                if fetched.outcome in UNFINISHED:
                    entry.unfinished = f"{asset.source_url} is missing: {fetched.detail}"
        record.images = [asset for asset in kept if isinstance(asset, Image)]
        record.attachments = [asset for asset in kept if isinstance(asset, Attachment)]
        return entry

    def _stored(self, asset: Asset, fetched: Fetched, file: StoredFile) -> Asset:
        if fetched.is_stand_in:
            self.record.markdown = self.record.markdown.replace(destination(asset.source_url), destination(fetched.url))
            asset.source_url = fetched.url
        if isinstance(asset, Attachment):
            asset.filename = fetched.filename or asset.filename
        return jobs.fill(asset, file)


def _file_name(asset: Asset, response: Response) -> str | None:
    assert isinstance(asset, Attachment)
    served = download_name(response) if "content-disposition" in response.headers else None
    return served or (asset.download and asset.download.filename) or asset.filename or name_in_url(response.url)
