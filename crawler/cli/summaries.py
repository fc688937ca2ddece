"""How a run is put into words."""

from crawler.cli.terminal import one_line, table
from crawler.credentials import masked
from crawler.errors import ExitCode
from crawler.store.runs import COLUMNS, Summary

_LABELS = {"articles": "Articles", "pictures": "Pictures", "pdfs": "PDFs"}
_PROBLEMS_SHOWN = 5


def runs_table(summaries: list[Summary], totals: dict[str, int]) -> str:
    rows: list[list[object]] = [["SITE", "RECORDS", "RUN", "STARTED (UTC)", "STATE", "NEW", "CHANGED", "FAILED"]]
    for run in summaries:
        articles = run.counts.get("articles", {})
        counts = (articles.get(column, 0) for column in ("new", "changed", "failed"))
        rows.append([run.site, totals.get(run.site, 0), run.id, f"{run.started_at:%Y-%m-%d %H:%M}", run.state, *counts])
    return table(rows)


def describe_run(summary: Summary) -> str:
    verdict = one_line(masked(summary.verdict or ""))
    if summary.exit_code in (ExitCode.FAILED, ExitCode.USAGE) and not summary.lanes:
        return f"Error: {summary.site}: {verdict}"
    took = f" in {(summary.finished_at - summary.started_at).total_seconds():.1f} s" if summary.finished_at else ""
    lanes = ", ".join(f"{count:,} by {lane}" for lane, count in summary.lanes.items())
    lines = [f"{summary.site}: {summary.state}{took}" + (f" (pages read: {lanes})" if lanes else "")]
    rows = [[_LABELS[row], *(counts[column] for column in COLUMNS)] for row, counts in summary.counts.items()]
    lines += [table([["", *COLUMNS], *rows], "  ")] if rows else []
    lines += [f"  {one_line(note)}" for note in summary.notes]
    for problem in summary.problems[:_PROBLEMS_SHOWN]:
        lines.append("  " + one_line(f"{problem['outcome'].replace('_', ' ')}: {problem['url']}: {problem['detail']}"))
    if len(summary.problems) > _PROBLEMS_SHOWN:
        lines.append("  `crawl status --problems` lists the rest.")
    return "\n".join([*lines, verdict] if verdict else lines)
