"""The picture wall, and groups of near-duplicate pictures."""

from pathlib import PurePosixPath

from crawler.store import browsing, media, runs
from crawler.web.visit import Page, Visit

_TILES = 60
_GROUPS = 12
_MEMBERS = 12


def wall(visit: Visit) -> Page:
    start = (visit.number("record"), visit.number("position")) if visit.text("record") else None
    tiles = browsing.wall(visit.connection, visit.text("site"), start, _TILES + 1)
    return "pictures", {
        "tiles": tiles[:_TILES],
        "following": tiles[_TILES].place if len(tiles) > _TILES else None,
        "sites": runs.sites_named(visit.connection, None),
    }


def lookalikes(visit: Visit) -> Page:
    work = visit.dashboard.picture_groups
    work.refresh(visit.connection)
    is_working, groups = work.is_working, work.groups or []  # in this order, or work that ends between is missed
    pager = visit.pager(_GROUPS, len(groups))
    shown = groups[pager.offset :][:_GROUPS]
    hashes = [PurePosixPath(path).stem for group in shown for path in group.members[:_MEMBERS]]
    files = media.known_files(visit.connection, hashes).values()
    members = {file.path: (file, browsing.holder(visit.connection, file.sha256)) for file in files}
    values = {"groups": shown, "members": members, "pager": pager, "is_working": is_working, "problem": work.problem}
    return "lookalikes", values
