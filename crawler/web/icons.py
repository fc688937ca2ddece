"""Pages about favicons: every site's, their changes, and look-alikes."""

from crawler.store import icons
from crawler.web.visit import Page, Visit, found

_SITES = 96
_CHANGES = 24


def listing(visit: Visit) -> Page:
    connection, containing, after = visit.connection, visit.text("name"), visit.text("after")
    sites = icons.sites(connection, containing, after=after, limit=_SITES + 1)
    return "icons", {
        "totals": icons.totals(connection),
        "changes": [] if containing or after else icons.recent_changes(connection, _CHANGES),
        "sites": sites[:_SITES],
        "after": sites[_SITES - 1]["site"] if len(sites) > _SITES else None,
    }


def host(visit: Visit) -> Page:
    connection, name = visit.connection, visit.text("host")
    return "icon", {
        "host": name,
        "checks": found(icons.of_host(connection, name)),
        "history": icons.history(connection, name)[::-1],
        "lookalikes": icons.like_host(connection, name, _SITES),
    }
