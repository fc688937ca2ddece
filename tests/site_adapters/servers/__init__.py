"""Real publishing platforms on loopback, each seeded with the same posts."""

import tempfile
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

from tests.site_adapters.servers.posts import write_posts
from tests.site_adapters.servers.processes import Server, free_port

NAMES = ("wordpress", "ghost", "mediawiki", "wagtail")


@contextmanager
def running(name, port=None):
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        server = Server(folder, port or free_port(), write_posts(folder), cleanup)
        import_module(f"{__name__}.{name}").start(server)
        yield server
