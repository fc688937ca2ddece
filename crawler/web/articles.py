"""Pages about articles: search, one article, its versions and attachments, and reprints."""

from dataclasses import replace

from crawler.errors import UsageError
from crawler.model import Json
from crawler.store import browsing, runs
from crawler.store.search import query
from crawler.store.search.index import catch_up
from crawler.store.search.passages import Finder, pdf_pages
from crawler.store.search.words import parse_query
from crawler.web.comparing import compare
from crawler.web.markup import article_html
from crawler.web.visit import Page, Visit, found

_HITS = 20
_PAIRS = 8
_COPIES = 20
_PDF_PAGES = 20
_TABLES, _ROWS = 3, 30  # in an article; the attachment's own page has them all


def listing(visit: Visit) -> Page:
    catch_up(visit.dashboard.database)
    connection, words, pager = visit.connection, visit.text("q"), visit.pager(_HITS)
    values = {"sites": runs.sites_named(connection, None), "categories": query.categories(connection)}
    try:
        site, category, since, until = map(visit.text, ("site", "category", "since", "until"))
        filters = query.filters_for(connection, site, category, since, until, visit.dashboard.zone)
        if words:
            results = query.search(connection, words, filters, _HITS, pager.offset)
        else:
            results = query.newest(connection, filters, _HITS, pager.offset)
    except UsageError as error:
        return "articles", values | {"mistake": str(error)}
    pager = replace(pager, total=results.total)
    return "articles", values | {"hits": list(results.hits), "has_more": results.has_more, "pager": pager}


def article(visit: Visit) -> Page:
    record = _record(visit)
    body, other_pictures = article_html(record)
    return "article", {
        "record": record,
        "body": body,
        "other_pictures": other_pictures,
        "versions": browsing.version_times(visit.connection, record["id"]),
        "copies": browsing.copies(visit.connection, record, _COPIES),
        "max_tables": _TABLES,
        "max_rows": _ROWS,
    }


def version(visit: Visit) -> Page:
    """An earlier version beside the one that replaced it."""
    record, number = _record(visit), visit.number("number")
    times = {row.number: row.replaced_at for row in browsing.version_times(visit.connection, record["id"])}
    replaced_at = found(times.get(number))
    following = min((other for other in times if other > number), default=None)
    before = browsing.version(visit.connection, number)
    after = browsing.version(visit.connection, following) if following else record
    return "version", {
        "record": record,
        "replaced_at": replaced_at,
        "is_last": following is None,
        "pair": _side_by_side(before, after, abridged=False),
    }


def attachment(visit: Visit) -> Page:
    record, position = _record(visit), visit.number("position")
    file = found(record["attachments"][position : position + 1])[0]
    pages, finder = pdf_pages(file), Finder(parse_query(visit.text("q")))
    pager = visit.pager(_PDF_PAGES, len(pages))
    if wanted := visit.number("at"):
        pager = replace(pager, number=(wanted - 1) // _PDF_PAGES + 1)
    shown = list(enumerate(pages, 1))[pager.offset :][:_PDF_PAGES]
    marked = [(number, text, finder.marks(text)) for number, text in shown]
    return "attachment", {"record": record, "file": file, "pages": marked, "pager": pager}


def reprints(visit: Visit) -> Page:
    pager = visit.pager(_PAIRS, browsing.reprint_count(visit.connection))
    pairs = [
        _side_by_side(reprint.original, reprint.copy, abridged=True) | {"is_ruled": reprint.is_ruled}
        for reprint in browsing.reprints(visit.connection, _PAIRS, pager.offset)
    ]
    return "reprints", {"pairs": pairs, "pager": pager}


def _record(visit: Visit) -> Json:
    return found(browsing.record(visit.connection, visit.text("id")))


def _side_by_side(left: Json, right: Json, *, abridged: bool) -> dict[str, Json]:
    titles = compare(left["title"] or "", right["title"] or "")
    texts = compare(left["text"], right["text"], abridged=abridged)
    return {"left": left, "right": right, "titles": titles, "texts": texts}
