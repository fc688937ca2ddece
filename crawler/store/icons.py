"""Reading favicons: each site's icon, how it has changed, and which others look like it.

Every query gives dicts. `path` is the original and `png_path` its 64 by 64 copy; both are None without an icon.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.store.database import among, look_up
from crawler.store.schema import files, icon_changes, icon_sites, icons

if TYPE_CHECKING:
    from crawler.channels.image import ImageFacts

Entry = dict[str, Any]

_MAX_GAP = 0.6  # between sketches: resizing moves one by 0.1, and a small badge by 0.3
_COMPARED_AT_ONCE = 5000
_FACTS = (*icons.c["md5", "mmh3", "phash"], files.c.path, icons.c.png_path, *files.c["mime_type", "width", "height"])


def _with_facts(table: sql.Table, *columns: sql.ColumnElement[Any]) -> sql.Select[Any]:
    joined = table.outerjoin(icons, icons.c.sha256 == table.c.sha256).outerjoin(files, files.c.sha256 == table.c.sha256)
    return sql.select(*columns, *_FACTS).select_from(joined)


_SITES = _with_facts(icon_sites, *(column for column in icon_sites.c if column.name != "run_id"))
_CHANGES = _with_facts(icon_changes, *icon_changes.c["site", "seen_at", "change", "sha256", "icon_url"])
_CHECKED = _SITES.where(among(icon_sites.c.site), icon_sites.c.run_id >= sql.bindparam("since"))
_SKETCHES = sql.select(*icons.c["sha256", "phash"], files.c.hashes["sketch"].as_string().label("sketch")).join_from(
    icons, files, (files.c.sha256 == icons.c.sha256) & files.c.width.is_not(None)
)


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
    return like(connection, sha256, _stored_facts(connection, sha256), limit, other_than=host)


def like(connection: Connection, sha256: str, facts: "ImageFacts", limit: int, other_than: str = "") -> list[Entry]:
    """Sites whose icon looks like this picture, nearest first, with `identical` and the hashes' `distance`."""
    found: list[Entry] = []
    for distance, other in _similar_icons(connection, sha256, facts):
        query = _SITES.where(icon_sites.c.sha256 == other, icon_sites.c.host != other_than).order_by(icon_sites.c.site)
        likeness = {"distance": distance, "identical": other == sha256}
        found += [entry | likeness for entry in _entries(connection, query.limit(limit - len(found)))]
        if len(found) == limit:
            break
    return found


def _similar_icons(connection: Connection, sha256: str, facts: "ImageFacts") -> list[tuple[int, str]]:
    """Colour sketches decide. A symmetrical shape, as many icons are, leaves half of a perceptual hash to chance."""
    import numpy as np

    from crawler.channels.image import sketch_distance, sketch_of

    sketch, phash, near = sketch_of(facts), int(facts.phash, 16), []
    for rows in connection.execute(_SKETCHES.execution_options(yield_per=_COMPARED_AT_ONCE)).partitions():
        others = np.frombuffer(bytes.fromhex("".join(row.sketch for row in rows)), np.uint8).reshape(len(rows), -1)
        gaps = sketch_distance(sketch, others.astype(np.float32)).tolist()
        near += [(row.sha256 != sha256, gap, row) for gap, row in zip(gaps, rows, strict=True) if gap < _MAX_GAP]
    return [((int(row.phash, 16) ^ phash).bit_count(), row.sha256) for *_, row in sorted(near)]


def _stored_facts(connection: Connection, sha256: str) -> "ImageFacts":
    from crawler.channels.image import ImageFacts

    row = connection.execute(sql.select(files).where(files.c.sha256 == sha256)).one()
    return ImageFacts(row.mime_type, "", row.width, row.height, **row.hashes)


def _entries(connection: Connection, query: sql.Select[Any]) -> list[Entry]:
    return [row._asdict() for row in connection.execute(query)]
