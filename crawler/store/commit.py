"""One transaction for a batch of results: records, files, follow-up tasks and "done" land together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from crawler.store import captures, frontier, media, records
from crawler.store.results import Result, Run


@dataclass(slots=True)
class Receipt:
    queued: int = 0  # pages that now wait to be read because of this result
    changed: list[str] = field(default_factory=list)  # ids of the records that were new or changed
    doubted: bool = False  # the result was dropped, and its task waits again


def commit(connection: Connection, results: Sequence[Result]) -> list[Receipt]:
    receipts = [Receipt() for _ in results]
    by_run: defaultdict[Run, list[Result]] = defaultdict(list)
    for result, receipt in zip(results, receipts, strict=True):
        by_run[result.run].append(result)
        if result.redo:  # first, so that a redo also beats a result in this very batch
            receipt.queued += frontier.doubt(connection, result.run, result.redo)
    doubted = {run: frontier.finish(connection, run, ended) for run, ended in by_run.items()}
    for result, receipt in zip(results, receipts, strict=True):
        receipt.doubted = bool(result.task and result.task.key in doubted[result.run])
        if result.tasks or result.refused:
            receipt.queued += frontier.discover(connection, result)
    trusted = [result for result, receipt in zip(results, receipts, strict=True) if not receipt.doubted]
    media.save(connection, results)
    changed = {id(entry) for entry in records.save(connection, trusted)}
    for result, receipt in zip(results, receipts, strict=True):
        receipt.changed = [entry.record.id for entry in result.entries if id(entry) in changed]
    captures.save(
        connection, [result for result, receipt in zip(results, receipts, strict=True) if _keeps(result, receipt)]
    )
    return receipts


def _keeps(result: Result, receipt: Receipt) -> bool:
    """Whether the capture is worth keeping: never in place of the one that a good record came from."""
    if result.is_list or any(entry.unfinished or entry.is_partial for entry in result.entries):
        return bool(receipt.changed)
    return bool(result.entries) and not receipt.doubted
