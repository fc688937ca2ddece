"""The tables. A change here needs a migration in `migrations/versions`, and its name in REVISION."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    DateTime,
    Dialect,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    true,
)

REVISION = "0001"


class UtcTime(TypeDecorator[datetime]):
    """SQLite drops offsets, so times are kept in UTC without one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _only(condition: ColumnElement[bool]) -> dict[str, Any]:
    """Makes an index partial."""
    return {"sqlite_where": condition, "postgresql_where": condition}


Serial = BigInteger().with_variant(Integer, "sqlite")
metadata = MetaData()

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("site", Text, nullable=False, index=True),
    Column("job", Text, nullable=False),  # the same for runs with the same start URLs and filters
    Column("adapter", Text, nullable=False),
    Column("urls", JSON, nullable=False),
    Column("started_at", UtcTime, nullable=False),
    Column("finished_at", UtcTime),
    Column("exit_code", Integer),
    Column("verdict", Text),  # why the exit code is not 0
    Column("counts", JSON),  # {"articles": {"new": 3, ...}, "pictures": ..., "pdfs": ...}
    Column("lanes", JSON),
    Column("notes", JSON),
    Column("problems", JSON),  # a sample, each with url, outcome and detail
)

# Every page that a crawl has heard of, and what last happened to it.
pages = Table(
    "pages",
    metadata,
    Column("id", Text, primary_key=True),
    Column("site", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("address", Text, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("data", JSON, nullable=False),
    Column("stamps", JSON, nullable=False),  # several, because a sitemap and a list write them differently
    Column("published_at", UtcTime),
    Column("found_on", Text),
    Column("found_at", UtcTime, nullable=False),
    Column("validators", JSON),
    Column("outcome", Text),
    Column("detail", Text),
    Column("lane", Text),
    Column("read_at", UtcTime),
    Column("due_at", UtcTime),
    Column("run_id", Integer, index=True),
)

# The pages that a job's start URLs lead to, and which of them wait to be read.
frontier = Table(
    "frontier",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("job", Text, nullable=False),
    Column("page_id", Text, nullable=False),
    Column("is_list", Boolean, nullable=False),
    Column("state", Text, nullable=False),  # waiting, taken, doubted (taken, and to be redone) or idle
    Column("depth", Integer, nullable=False),
    Column("barren", Integer, nullable=False),  # pages in a row, on the way here, that showed no article
    Column("attempt", Integer, nullable=False),
    Column("retry_at", UtcTime),
    Column("run_id", Integer),  # the last run that read it
    Column("watermark", JSON),
    Index("ix_frontier_page", "job", "page_id", unique=True),
    Index("ix_frontier_queue", "job", "state", "is_list", "id"),
)

captures = Table(
    "captures",
    metadata,
    Column("page_id", Text, primary_key=True),
    Column("part", Text, primary_key=True),  # tells a list's pages apart
    Column("site", Text, nullable=False),
    Column("run_id", Integer, nullable=False),
    Column("captured_at", UtcTime, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

records = Table(
    "records",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("site", Text, nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("title", Text),
    Column("category", Text),
    Column("published_at", UtcTime, index=True),  # for filters, as `period.placed` gives it
    Column("crawled_at", UtcTime, nullable=False),
    Column("complete", Boolean, nullable=False),
    Column("fingerprint", Text, nullable=False, index=True),
    Column("duplicate_of", Text, index=True),
    Column("first_run", Integer, nullable=False),
    Column("changed_run", Integer, nullable=False, index=True),
    Column("body", Text, nullable=False),  # JSON, without what `files` and `origins` hold
)
Index("ix_records_reprints", records.c.first_run, records.c.number, **_only(records.c.duplicate_of.is_not(None)))

# Records whose words the search index has yet to take in, or to forget.
unindexed = Table("unindexed", metadata, Column("record_id", Text, primary_key=True), sqlite_with_rowid=False)

versions = Table(
    "versions",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("record_id", Text, nullable=False, index=True),
    Column("replaced_at", UtcTime, nullable=False),
    Column("body", Text, nullable=False),
)

# Each place where a record was found. `id` is the id that it would have there; any other record_id makes it an alias.
origins = Table(
    "origins",
    metadata,
    Column("id", Text, primary_key=True),
    Column("record_id", Text, nullable=False, index=True),
    Column("page_id", Text, nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("address", Text, nullable=False, index=True),
)

text_bands = Table(
    "text_bands",
    metadata,
    Column("band", BigInteger, primary_key=True),
    Column("record_id", Text, primary_key=True),
    sqlite_with_rowid=False,
)

assets = Table(
    "assets",
    metadata,
    Column("record_id", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("kind", Text, nullable=False),  # picture or document
    Column("sha256", Text, index=True),
    Column("status", Text, nullable=False),
    sqlite_with_rowid=False,
)

files = Table(
    "files",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("path", Text, nullable=False),
    Column("mime_type", Text, nullable=False),
    Column("size_bytes", BigInteger, nullable=False),
    Column("width", Integer),
    Column("height", Integer),
    Column("hashes", JSON),  # a picture's perceptual hashes
    Column("needs_ocr", Boolean, nullable=False),
    Column("problem", Text),  # why a PDF could not be read in full
    Column("run_id", Integer, nullable=False),
    Column("content", JSON),  # a PDF's status, pages, text, page_starts, tables and images
)
Index("ix_files_ocr", files.c.sha256, **_only(files.c.needs_ocr == true()))
Index("ix_files_unread", files.c.run_id, **_only(files.c.problem.is_not(None)))

# What each file address gave, so that it is not fetched twice.
downloads = Table(
    "downloads",
    metadata,
    Column("key", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("detail", Text),
    Column("sha256", Text),
    Column("filename", Text),
    Column("pixels", Integer),  # of a picture that was too small to keep
    Column("found_on", Text, nullable=False),
    Column("run_id", Integer, nullable=False),
)
Index("ix_downloads_unstored", downloads.c.run_id, **_only(downloads.c.sha256.is_(None)))

memory = Table(
    "memory",
    metadata,
    Column("site", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", JSON),
)

# Every alert, for each receiver. A receiver is named here, never its URL.
alerts = Table(
    "alerts",
    metadata,
    Column("receiver", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("site", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("raised_at", UtcTime, nullable=False),
    Column("sent_at", UtcTime, index=True),
    Column("error", Text),  # why the last try failed
)

# A person's word on a pair of near-duplicates: record ids, paths of stored files, or paths in a folder.
rulings = Table(
    "rulings",
    metadata,
    Column("first", Text, primary_key=True),
    Column("second", Text, primary_key=True, index=True),
    Column("together", Boolean, nullable=False),
)

# Each distinct favicon. The original and its 64 by 64 copy have rows in `files`.
icons = Table(
    "icons",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("md5", Text, nullable=False),
    Column("mmh3", Integer, nullable=False),
    Column("phash", Text, nullable=False),
    Column("png_path", Text, nullable=False),
    sqlite_with_rowid=False,
)

# The last check of each site's favicon.
icon_sites = Table(
    "icon_sites",
    metadata,
    Column("site", Text, primary_key=True),
    Column("host", Text, nullable=False, index=True),
    Column("status", Text, nullable=False),  # icon, none or error
    Column("error", Text),
    Column("sha256", Text, index=True),  # an error leaves the icon that was last seen
    Column("icon_url", Text),
    Column("source", Text),
    Column("change", Text),  # what this check found: new, changed or removed
    Column("checked_at", UtcTime, nullable=False),
    Column("run_id", Integer, nullable=False),
)

icon_changes = Table(
    "icon_changes",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("site", Text, nullable=False, index=True),
    Column("change", Text, nullable=False),
    Column("sha256", Text),
    Column("icon_url", Text),
    Column("seen_at", UtcTime, nullable=False),
)
