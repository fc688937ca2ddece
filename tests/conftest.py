import os

import pytest

from tests.paper import paper  # noqa: F401


@pytest.fixture(autouse=True)
def _no_settings_from_the_shell(monkeypatch):
    """A developer's CRAWL_DATA or CRAWL_DATABASE must never receive a test's records."""
    for name in list(os.environ):
        if name.startswith("CRAWL_") and name.removeprefix("CRAWL_").lower() in ("data", "database", "files", "proxy"):
            monkeypatch.delenv(name)


def pytest_make_parametrize_id(val, argname):
    """A gzip, ZIP or PDF holds the time at which it was made, and parallel processes must agree on a test's name."""
    return argname if isinstance(val, bytes) else None
