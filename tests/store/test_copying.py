import asyncio

import pytest
import sqlalchemy as sql

from crawler.errors import CrawlError, SetupError, UsageError
from crawler.settings import Settings
from crawler.store import schema
from crawler.store.copying import copy_archive
from crawler.store.files import open_files
from tests.cluster import postgres_server, s3  # noqa: F401
from tests.stocked import STORY, Stocked, jpeg

pytestmark = pytest.mark.usefixtures("s3")


@pytest.fixture
def local(tmp_path):
    archive = Stocked(Settings(data=tmp_path))
    with archive.database:
        for title in ("Quay", "Quay to be rebuilt"):
            archive.store({"name": "quay", "title": title, "text": STORY, "images": [archive.picture(jpeg(1))]})
        yield archive


@pytest.fixture
def target(postgres_server, tmp_path):  # noqa: F811
    return Settings(
        data=tmp_path / "none", database=postgres_server.new_database(), files=f"s3://archive/{tmp_path.name}"
    )


def copy(local, target):
    asyncio.run(copy_archive(local.settings, target, print))


def rows(archive):
    tables = [table for table in schema.metadata.sorted_tables if table is not schema.unindexed]
    with archive.database.reading() as connection:
        return {
            table.name: connection.execute(sql.select(table).order_by(*table.primary_key)).all() for table in tables
        }


def test_the_copy_is_whole_and_can_be_searched_and_added_to(local, target):
    copy(local, target)
    shared = Stocked(target)
    with shared.database:
        assert rows(shared) == rows(local)
        (file,) = local.files.values()
        assert asyncio.run(open_files(target).get(file.path)) == jpeg(1)
        shared.store({"name": "later", "title": "Harbour fees", "text": "They rise."})
        assert sorted(shared.names("harbour")) == ["later", "quay"]
    with pytest.raises(UsageError, match="holds an archive already"):
        copy(local, target)


def test_a_damaged_file_stops_the_copy_and_it_can_be_tried_again(local, target, tmp_path):
    (file,) = local.files.values()
    (tmp_path / file.path).write_bytes(b"altered")
    with pytest.raises(CrawlError, match="missing or altered"):
        copy(local, target)
    (tmp_path / file.path).write_bytes(jpeg(1))
    copy(local, target)


async def test_a_missing_file_and_a_missing_bucket():
    with pytest.raises(FileNotFoundError):
        await open_files(Settings(files="s3://archive/prefix")).get("files/absent")
    with pytest.raises(SetupError, match="s3://absent: The specified bucket does not exist"):
        await open_files(Settings(files="s3://absent")).put("files/a", b"a")
