"""Judging a run that has ended. Success is claimed only when nothing is known to be missing."""

from collections import Counter

from crawler.errors import ExitCode
from crawler.store.results import LOST, UNFINISHED, Outcome
from crawler.store.runs import Summary


def judge(summary: Summary, pages: Counter[str], lists: Counter[str], is_filtered: bool) -> tuple[ExitCode, str | None]:
    """`pages` has the outcomes of all that the start URLs lead to, and `lists` those of the lists read in this run."""
    found = {row: counts["new"] + counts["changed"] + counts["unchanged"] for row, counts in summary.counts.items()}
    unfinished, lost = (sum(pages[outcome] for outcome in group) for group in (UNFINISHED, LOST))
    cause = f": {summary.problems[0]['detail']}" if summary.problems else "."
    if not summary.lanes and summary.problems:
        return ExitCode.FAILED, f"Nothing could be read{cause}"
    if not found["articles"] and (summary.problems or not is_filtered or not pages.total() - pages[Outcome.EMPTY]):
        return ExitCode.FAILED, f"No articles were found{cause}"
    if lists and not (
        lists[Outcome.LISTED]
        or lists[Outcome.CUT_SHORT]
        or lists[Outcome.INCOMPLETE]
        or summary.counts["articles"]["new"]
    ):
        return ExitCode.FAILED, f"No list gave any entries{cause}"
    if lost > found["articles"]:
        return ExitCode.FAILED, f"Most pages ({lost}) are gone, disallowed or over a limit{cause}"
    if unfinished:
        return ExitCode.UNFINISHED, f"{unfinished} of the pages could not be finished; run it again to retry."
    missing = summary.counts["pictures"]["failed"] + summary.counts["pdfs"]["failed"]
    if missing > found["articles"] / 2 and missing > found["pictures"] + found["pdfs"]:
        return ExitCode.UNFINISHED, f"Most files ({missing}) could not be had{cause}"
    return ExitCode.DONE, None
