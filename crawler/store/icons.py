"""Reading favicons: each site's icon, how it has changed, and which others look like it.

Every query gives dicts. `path` is the original and `png_path` its 64 by 64 copy; both are None without an icon.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.store.database import among, look_up
from crawler.store.schema import files, icon_changes, icon_sites, icons

if TYPE_CHECKING:
    from crawler.channels.image import ImageFacts

Entry = dict[str, Any]

MAX_DISTANCE = 12  # of the perceptual hash's 64 bits
_MAX_SKETCH_DISTANCE = 0.4
_FACTS = (*icons.c["md5", "mmh3", "phash"], files.c.path, icons.c.png_path, *files.c["mime_type", "width", "height"])


def _with_facts(table: sql.Table, *columns: sql.ColumnElement[Any]) -> sql.Select[Any]:
    joined = table.outerjoin(icons, icons.c.sha256 == table.c.sha256).outerjoin(files, files.c.sha256 == table.c.sha256)
    return sql.select(*columns, *_FACTS).select_from(joined)


_SITES = _with_facts(icon_sites, *(column for column in icon_sites.c if column.name != "run_id"))
_CHANGES = _with_facts(icon_changes, *icon_changes.c["site", "seen_at", "change", "sha256", "icon_url"])
_CHECKED = _SITES.where(among(icon_sites.c.site), icon_sites.c.run_id >= sql.bindparam("since"))


def totals(connection: Connection) -> dict[str, int]:
    """How many sites have each status: icon, none or error."""
    query = sql.select(icon_sites.c.status, sql.func.count()).group_by(icon_sites.c.status)
    return dict(connection.execute(query).all())


def sites(connection: Connection, containing: str = "", *, after: str = "", limit: int = 100) -> list[Entry]:
    """The last check of each site, in order of name. `after` is the last site of the page before."""
    query = _SITES.where(icon_sites.c.site > after, icon_sites.c.site.icontains(containing, autoescape=True))
    return _entries(connection, query.order_by(icon_sites.c.site).limit(limit))


def of_host(connection: Connection, host: str) -> list[Entry]:
    """The last check of each site on a host, latest first. Hosts are as `urls.site_of` gives them."""
    return _entries(connection, _SITES.where(icon_sites.c.host == host).order_by(icon_sites.c.checked_at.desc()))


def checked_since(connection: Connection, names: Iterable[str], run_id: int) -> dict[str, Entry]:
    return {row.site: row._asdict() for row in look_up(connection, _CHECKED, names, since=run_id)}


def history(connection: Connection, host: str) -> list[Entry]:
    """Each time that a host's icon was new, changed or removed, oldest first."""
    on_host = icon_changes.c.site.in_(sql.select(icon_sites.c.site).where(icon_sites.c.host == host))
    return _entries(connection, _CHANGES.where(on_host).order_by(icon_changes.c.number))


def recent_changes(connection: Connection, limit: int = 100) -> list[Entry]:
    """Icons that were changed or removed, newest first, each with its `host`."""
    query = _CHANGES.add_columns(icon_sites.c.host).join(icon_sites, icon_sites.c.site == icon_changes.c.site)
    query = query.where(icon_changes.c.change != "new")
    return _entries(connection, query.order_by(icon_changes.c.number.desc()).limit(limit))


def like_host(connection: Connection, host: str, limit: int = 100) -> list[Entry]:
    """Sites on other hosts whose icon looks like this host's."""
    sha256 = next((entry["sha256"] for entry in of_host(connection, host) if entry["sha256"]), None)
    if not sha256:
        return []
    return like(connection, sha256, _stored_facts(connection, [sha256])[sha256], limit, other_than=host)


def like(connection: Connection, sha256: str, facts: "ImageFacts", limit: int, other_than: str = "") -> list[Entry]:
    """Sites whose icon looks like this picture, nearest first, each with its `distance` and `identical`."""
    found: list[Entry] = []
    for distance, other in _similar_icons(connection, sha256, facts):
        query = _SITES.where(icon_sites.c.sha256 == other, icon_sites.c.host != other_than).order_by(icon_sites.c.site)
        likeness = {"distance": distance, "identical": other == sha256}
        found += [entry | likeness for entry in _entries(connection, query.limit(limit - len(found)))]
        if len(found) == limit:
            break
    return found


def _similar_icons(connection: Connection, sha256: str, facts: "ImageFacts") -> Iterator[tuple[int, str]]:
    """The hash nominates and the colours confirm: simple shapes, as icons are, often share most of a hash."""
    from crawler.channels.image import sketch_distance, sketch_of

    wanted, sketch = int(facts.phash, 16), sketch_of(facts)
    rows = connection.execute(sql.select(*icons.c["sha256", "phash"]).execution_options(yield_per=10_000))
    near = {other: bits for other, phash in rows if (bits := (int(phash, 16) ^ wanted).bit_count()) <= MAX_DISTANCE}
    stored = _stored_facts(connection, near)
    for other in sorted(near, key=lambda other: (other != sha256, near[other], other)):
        if other == sha256 or sketch_distance(sketch, sketch_of(stored[other])) < _MAX_SKETCH_DISTANCE:
            yield near[other], other


def _stored_facts(connection: Connection, hashes: Iterable[str]) -> dict[str, "ImageFacts"]:
    from crawler.channels.image import ImageFacts

    query = sql.select(*files.c["sha256", "mime_type", "width", "height", "hashes"]).where(among(files.c.sha256))
    return {
        row.sha256: ImageFacts(row.mime_type, "", row.width, row.height, **row.hashes)
        for row in look_up(connection, query, hashes)
    }


def _entries(connection: Connection, query: sql.Select[Any]) -> list[Entry]:
    return [row._asdict() for row in connection.execute(query)]
