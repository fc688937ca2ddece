"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "alerts",
        sa.Column("receiver", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("raised_at", sa.DateTime(), nullable=False),
        sa.Column("sent_at", sa.DateTime()),
        sa.Column("error", sa.Text()),
        sa.PrimaryKeyConstraint("receiver", "key"),
    )
    op.create_index("ix_alerts_sent_at", "alerts", ["sent_at"])
    op.create_table(
        "assets",
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text()),
        sa.Column("status", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("record_id", "position"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_assets_sha256", "assets", ["sha256"])
    op.create_table(
        "captures",
        sa.Column("page_id", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("captured_at", sa.DateTime(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("page_id", "part"),
    )
    op.create_table(
        "downloads",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text()),
        sa.Column("sha256", sa.Text()),
        sa.Column("filename", sa.Text()),
        sa.Column("pixels", sa.Integer()),
        sa.Column("found_on", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index(
        "ix_downloads_unstored",
        "downloads",
        ["run_id"],
        sqlite_where=sa.text("sha256 IS NULL"),
        postgresql_where=sa.text("sha256 IS NULL"),
    )
    op.create_table(
        "files",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("mime_type", sa.Text(), nullable=False),
        sa.Column("size_bytes", sa.BigInteger(), nullable=False),
        sa.Column("width", sa.Integer()),
        sa.Column("height", sa.Integer()),
        sa.Column("hashes", sa.JSON()),
        sa.Column("needs_ocr", sa.Boolean(), nullable=False),
        sa.Column("problem", sa.Text()),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("content", sa.JSON()),
        sa.PrimaryKeyConstraint("sha256"),
    )
    op.create_index(
        "ix_files_ocr",
        "files",
        ["sha256"],
        sqlite_where=sa.text("needs_ocr = 1"),
        postgresql_where=sa.text("needs_ocr"),
    )
    op.create_index(
        "ix_files_unread",
        "files",
        ["run_id"],
        sqlite_where=sa.text("problem IS NOT NULL"),
        postgresql_where=sa.text("problem IS NOT NULL"),
    )
    op.create_table(
        "frontier",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("page_id", sa.Text(), nullable=False),
        sa.Column("is_list", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("barren", sa.Integer(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.DateTime()),
        sa.Column("run_id", sa.Integer()),
        sa.Column("watermark", sa.JSON()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_frontier_page", "frontier", ["job", "page_id"], unique=True)
    op.create_index("ix_frontier_queue", "frontier", ["job", "state", "is_list", "id"])
    op.create_table(
        "memory",
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON()),
        sa.PrimaryKeyConstraint("site", "name"),
    )
    op.create_table(
        "origins",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.Column("page_id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_origins_address", "origins", ["address"])
    op.create_index("ix_origins_page_id", "origins", ["page_id"])
    op.create_index("ix_origins_record_id", "origins", ["record_id"])
    op.create_table(
        "pages",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.Column("stamps", sa.JSON(), nullable=False),
        sa.Column("published_at", sa.DateTime()),
        sa.Column("found_on", sa.Text()),
        sa.Column("found_at", sa.DateTime(), nullable=False),
        sa.Column("validators", sa.JSON()),
        sa.Column("outcome", sa.Text()),
        sa.Column("detail", sa.Text()),
        sa.Column("lane", sa.Text()),
        sa.Column("read_at", sa.DateTime()),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("run_id", sa.Integer()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_pages_address", "pages", ["address"])
    op.create_index("ix_pages_run_id", "pages", ["run_id"])
    op.create_table(
        "records",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("title", sa.Text()),
        sa.Column("category", sa.Text()),
        sa.Column("published_at", sa.DateTime()),
        sa.Column("crawled_at", sa.DateTime(), nullable=False),
        sa.Column("complete", sa.Boolean(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("duplicate_of", sa.Text()),
        sa.Column("first_run", sa.Integer(), nullable=False),
        sa.Column("changed_run", sa.Integer(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id"),
    )
    op.create_index("ix_records_changed_run", "records", ["changed_run"])
    op.create_index("ix_records_duplicate_of", "records", ["duplicate_of"])
    op.create_index("ix_records_fingerprint", "records", ["fingerprint"])
    op.create_index("ix_records_published_at", "records", ["published_at"])
    op.create_index("ix_records_site", "records", ["site"])
    op.create_table(
        "rulings",
        sa.Column("first", sa.Text(), nullable=False),
        sa.Column("second", sa.Text(), nullable=False),
        sa.Column("together", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("first", "second"),
    )
    op.create_index("ix_rulings_second", "rulings", ["second"])
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("adapter", sa.Text(), nullable=False),
        sa.Column("urls", sa.JSON(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime()),
        sa.Column("exit_code", sa.Integer()),
        sa.Column("verdict", sa.Text()),
        sa.Column("counts", sa.JSON()),
        sa.Column("lanes", sa.JSON()),
        sa.Column("notes", sa.JSON()),
        sa.Column("problems", sa.JSON()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_runs_site", "runs", ["site"])
    op.create_table(
        "text_bands",
        sa.Column("band", sa.BigInteger(), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("band", "record_id"),
        sqlite_with_rowid=False,
    )
    is_reprint = sa.text("duplicate_of IS NOT NULL")
    op.create_index(
        "ix_records_reprints", "records", ["first_run", "number"], sqlite_where=is_reprint, postgresql_where=is_reprint
    )
    op.create_table(
        "unindexed",
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("record_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "versions",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.Column("replaced_at", sa.DateTime(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("ix_versions_record_id", "versions", ["record_id"])
    op.create_table(
        "icons",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("md5", sa.Text(), nullable=False),
        sa.Column("mmh3", sa.Integer(), nullable=False),
        sa.Column("phash", sa.Text(), nullable=False),
        sa.Column("png_path", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("sha256"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "icon_sites",
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("sha256", sa.Text()),
        sa.Column("icon_url", sa.Text()),
        sa.Column("source", sa.Text()),
        sa.Column("change", sa.Text()),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("site"),
    )
    op.create_index("ix_icon_sites_host", "icon_sites", ["host"])
    op.create_index("ix_icon_sites_sha256", "icon_sites", ["sha256"])
    op.create_table(
        "icon_changes",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("change", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text()),
        sa.Column("icon_url", sa.Text()),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("ix_icon_changes_site", "icon_changes", ["site"])
