"""`pytest -p tests.on_postgres` gives each test a PostgreSQL database where it would have had SQLite."""

import pytest

from tests.cluster import postgres_server  # noqa: F401


@pytest.fixture(autouse=True)
def _database(postgres_server, monkeypatch):  # noqa: F811
    monkeypatch.setenv("CRAWL_DATABASE", postgres_server.new_database())
