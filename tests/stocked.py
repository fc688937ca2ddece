"""An archive that tests stock with records of their own, through the same commit that a crawl uses."""

import asyncio
import io
from hashlib import sha256
from itertools import accumulate

import pytest
from PIL import Image as Bitmap

from crawler.channels.reprints import signature
from crawler.engine.jobs import examine_picture, fill
from crawler.model import Attachment, Image, Record, now
from crawler.settings import Settings
from crawler.store import runs
from crawler.store.commit import commit
from crawler.store.database import Database
from crawler.store.files import open_files
from crawler.store.results import Entry, Result, Run, StoredFile
from crawler.store.search import index, query
from crawler.store.search.entries import Filters
from crawler.store.values import file_path, fingerprint, record_id

STORY = (
    "The harbour trust published its accounts for the quarter on Monday, and said that the east quay is to be rebuilt "
    "by the spring. Crews have long asked for deeper berths, since the larger boats must now wait outside the bar "
    "until the tide turns. The work will be paid for from reserves, so that fees can stay where they are. Engineers "
    "found that most of the old timber piles had rotted below the water line, and that the crane was no longer safe."
)


class Stocked:
    def __init__(self, settings):
        self.settings, self.database = settings, Database(settings, create=True)
        self.files = {}

    def picture(self, data, **fields):
        file = self._keep(examine_picture(data), data)
        return fill(Image(source_url=f"https://cdn.example/{file.path}", **fields), file)

    def document(self, filename, pages, *, tables=(), data=None, mime_type="application/pdf"):
        data = data or filename.encode()
        digest = sha256(data).hexdigest()
        content = pdf_content(pages) | {"tables": tables}
        file = self._keep(StoredFile(digest, file_path(digest, "pdf"), mime_type, len(data), content=content), data)
        return fill(Attachment(source_url=f"https://cdn.example/{file.path}", filename=filename), file)

    def store(self, *records, site="paper", at=None, **outcome):
        """One run. Each record is a dict of fields, with a `name` for its address. Returns their ids."""
        entries = [_entry(site, **fields) for fields in records]
        with self.database.writing() as connection:
            summary = runs.begin(connection, site, "", "generic", [f"https://{site}.example/"])
            commit(
                connection,
                [Result(Run(summary.id, site, ""), entries=entries, files=[*self.files.values()], page_id="page")],
            )
            runs.tally(connection, summary)
            summary.counts["articles"]["failed"] = len(outcome.get("problems", ()))
            usual = {"started_at": at or now(), "finished_at": at or now(), "exit_code": 0, "lanes": {"api": 1}}
            for name, value in (usual | outcome).items():
                setattr(summary, name, value)
            runs.save(connection, summary)
        return [entry.record.id for entry in entries]

    def search(self, words, filters=None, limit=20, offset=0):
        index.catch_up(self.database)
        with self.database.reading() as connection:
            return list(query.search(connection, words, filters or Filters(), limit, offset).hits)

    def names(self, words, filters=None, **page):
        return [hit.record["url"].rpartition("/")[2] for hit in self.search(words, filters, **page)]

    def _keep(self, file, data):
        asyncio.run(open_files(self.settings).put(file.path, data))
        self.files[file.sha256] = file
        return file


def pdf_content(pages):
    starts = list(accumulate((len(page) + 2 for page in pages[:-1]), initial=0))
    return {"text": "\n\n".join(pages), "pages": len(pages), "page_starts": starts}


def jpeg(seed, size=(1200, 800)):
    """A smooth picture that no other seed gives."""
    colours = Bitmap.frombytes("RGB", (4, 2), sha256(str(seed).encode()).digest()[:24])
    out = io.BytesIO()
    colours.resize(size, Bitmap.Resampling.BICUBIC).save(out, "JPEG")
    return out.getvalue()


def _entry(site, name, **fields):
    record = Record(**{"url": f"https://{site}.example/{name}", "site": site, "crawled_at": now()} | fields)
    record.id, record.fingerprint = record_id(site, record), fingerprint(record)
    return Entry(record, signature(record.text))


@pytest.fixture(params=["sqlite", "postgresql"])
def stocked(request, tmp_path):
    url = request.getfixturevalue("postgres_server").new_database() if request.param == "postgresql" else None
    archive = Stocked(Settings(data=tmp_path, database=url))
    with archive.database:
        yield archive
