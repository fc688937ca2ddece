"""What adapters keep about a site from one run to the next."""

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.model import Json
from crawler.store.database import upsert
from crawler.store.schema import memory


def recall(connection: Connection, site: str, name: str) -> Json:
    return connection.scalar(sql.select(memory.c.value).where(memory.c.site == site, memory.c.name == name))


def remember(connection: Connection, site: str, name: str, value: Json) -> None:
    upsert(connection, memory, [{"site": site, "name": name, "value": value}])
