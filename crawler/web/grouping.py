"""Grouping every picture can take minutes, so it runs behind the dashboard, and again only when the archive changes."""

import threading
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from crawler.errors import CrawlError
from crawler.store import browsing
from crawler.store.database import Database
from crawler.store.files import FileStore

if TYPE_CHECKING:
    from crawler.channels.lookalikes import Group


class PictureGroups:
    def __init__(self, database: Database, files: FileStore) -> None:
        self._database, self._files = database, files
        self._lock = threading.Lock()
        self._state: object = None
        self.groups: list[Group] | None = None  # the last that were worked out
        self.problem: str | None = None
        self.is_working = False

    def refresh(self, connection: Connection) -> None:
        state = browsing.file_count(connection), browsing.all_rulings(connection)
        with self._lock:
            if state != self._state and not self.is_working:
                self._state, self.is_working = state, True
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        from crawler.store.groups import picture_groups

        try:
            with self._database.reading() as connection:
                self.groups, self.problem = picture_groups(connection, self._files), None
        except (CrawlError, OSError) as error:
            self.problem = str(error)
        finally:
            self.is_working = False
