"""How a run is put into words."""

from crawler.cli.terminal import one_line, table
from crawler.errors import ExitCode
from crawler.store.runs import COLUMNS, Summary

_LABELS = {"articles": "Articles", "pictures": "Pictures", "pdfs": "PDFs"}
_STATES: dict[int | None, str] = {
    None: "running or killed",
    ExitCode.DONE: "done",
    ExitCode.UNFINISHED: "unfinished",
    ExitCode.INTERRUPTED: "interrupted",
}
_PROBLEMS_SHOWN = 5


def state_of(summary: Summary) -> str:
    return _STATES.get(summary.exit_code, "failed")


def describe_run(summary: Summary) -> str:
    verdict = one_line(summary.verdict or "")
    if summary.exit_code in (ExitCode.FAILED, ExitCode.USAGE) and not summary.lanes:
        return f"Error: {summary.site}: {verdict}"
    took = f" in {(summary.finished_at - summary.started_at).total_seconds():.1f} s" if summary.finished_at else ""
    lanes = ", ".join(f"{count:,} by {lane}" for lane, count in summary.lanes.items())
    lines = [f"{summary.site}: {state_of(summary)}{took}" + (f" (pages read: {lanes})" if lanes else "")]
    rows = [[_LABELS[row], *(counts[column] for column in COLUMNS)] for row, counts in summary.counts.items()]
    lines += [table([["", *COLUMNS], *rows], "  ")] if rows else []
    lines += [f"  {one_line(note)}" for note in summary.notes]
    for problem in summary.problems[:_PROBLEMS_SHOWN]:
        lines.append("  " + one_line(f"{problem['outcome'].replace('_', ' ')}: {problem['url']}: {problem['detail']}"))
    if len(summary.problems) > _PROBLEMS_SHOWN:
        lines.append("  `crawl status --problems` lists the rest.")
    return "\n".join([*lines, verdict] if verdict else lines)
