"""Pages about runs: the overview, each source's health, and the day's report."""

from collections import defaultdict
from datetime import date, datetime, timedelta, tzinfo
from itertools import islice
from typing import Any

from markupsafe import Markup
from sqlalchemy import Connection

from crawler.store import browsing, runs, schema, trends
from crawler.store.period import period
from crawler.store.search import query
from crawler.store.search.entries import Filters
from crawler.store.search.index import catch_up
from crawler.web.charts import daily_charts
from crawler.web.rendering import FOLDER, render
from crawler.web.visit import Page, Visit, found

DAYS = 30
_RUNS_SHOWN = 20
_PROBLEMS_SHOWN = 100
_LATEST_SHOWN = 6


def overview(visit: Visit) -> Page:
    catch_up(visit.dashboard.database)
    values = _sources(visit.connection) | _trend(visit.connection, None, visit.dashboard.zone)
    latest = query.newest(visit.connection, Filters(), _LATEST_SHOWN).hits
    return "overview", values | {"latest": list(latest), "files": browsing.file_count(visit.connection)}


def sources(visit: Visit) -> Page:
    return "sources", _sources(visit.connection)


def source(visit: Visit) -> Page:
    connection, site = visit.connection, visit.text("site")
    recent = found(runs.history(connection, schema.runs.c.site == site, limit=_RUNS_SHOWN))
    problems = list(islice(runs.problems(connection, recent[0].id), _PROBLEMS_SHOWN + 1)) or recent[0].problems
    return "source", _trend(connection, None, visit.dashboard.zone, site) | {
        "site": site,
        "runs": recent,
        "total": runs.record_totals(connection).get(site, 0),
        "problems": problems[:_PROBLEMS_SHOWN],
        "has_more_problems": len(problems) > _PROBLEMS_SHOWN,
    }


def report(visit: Visit) -> Page:
    zone = visit.dashboard.zone
    return "report", _report(visit.connection, day_named(visit.text("date"), zone), zone)


def report_file(connection: Connection, day: date, zone: tzinfo) -> str:
    """The report as one document that needs nothing else."""
    styles = Markup((FOLDER / "static" / "style.css").read_text(encoding="utf-8"))
    return render("report", styles=styles, zone=zone, **_report(connection, day, zone))


def day_named(text: str | None, zone: tzinfo) -> date:
    """Today, if none is named."""
    start, _ = period(text, None, zone)
    return (start or datetime.now(zone)).astimezone(zone).date()


def _sources(connection: Connection) -> dict[str, Any]:
    last_runs = sorted(runs.latest(connection), key=lambda run: (not run.exit_code, run.site))
    return {"last_runs": last_runs, "totals": runs.record_totals(connection)}


def _trend(connection: Connection, last: date | None, zone: tzinfo, site: str | None = None) -> dict[str, Any]:
    days = trends.days_until(connection, last or datetime.now(zone).date(), DAYS, zone, site)
    return {"day": days[-1], "charts": daily_charts(days)}


def _report(connection: Connection, day: date, zone: tzinfo) -> dict[str, Any]:
    by_site = defaultdict(list)
    for run in runs.history(connection, trends.started_between(day, day, zone)):
        by_site[run.site].append(run)
    earlier = schema.runs.c.started_at < trends.midnight(day, zone)
    return _trend(connection, day, zone) | {
        "by_site": dict(sorted(by_site.items(), key=lambda item: (not item[1][0].exit_code, item[0]))),
        "silent": [site for site in trends.sites_with_runs(connection, earlier) if site not in by_site],
        "coverage": trends.coverage(connection, day, zone),
        "fields": trends.FIELDS,
        "previous": day - timedelta(1),
        "next": day + timedelta(1) if day < datetime.now(zone).date() else None,
    }
