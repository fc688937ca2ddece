"""Sending the alerts that wait. One that fails is kept, with a reason that cannot hold a secret."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.util import find_spec

from crawler.engine.alerts import courier
from crawler.engine.pool import Pool, WorkerLost
from crawler.engine.routine.plan import Receiver
from crawler.errors import CrawlError, SetupError, UsageError
from crawler.settings import SETTINGS_FILE
from crawler.store import alerts
from crawler.store.alerts import Alert
from crawler.store.archive import Archive

_LOCK = "\nalerts"  # no site has such a name
_SECONDS = 45
_QUOTED = 20  # of the matches in one message; the rest are counted


@dataclass(frozen=True, slots=True)
class Delivery:
    receiver: str
    count: int
    error: str | None = None

    def __str__(self) -> str:
        what = f"{self.count:,} alert{'s' * (self.count != 1)}"
        if self.error:
            return f"Could not send {what} to {self.receiver}: {self.error}. Kept for the next try."
        return f"Sent {what} to {self.receiver}."


async def check(receivers: Sequence[Receiver]) -> None:
    if not find_spec("apprise"):
        raise SetupError("Alerts need Apprise: pip install 'crawl[alerts]'")
    async with Pool(1) as pool:
        for receiver in receivers:
            if not await pool.run(courier.is_usable, receiver.url):
                raise UsageError(
                    f"{SETTINGS_FILE}: [[alerts]]: to: Apprise does not understand the URL for {receiver.name}; "
                    "a webhook is jsons://host/path, and docs/alerts.md has the others."
                )


async def send_test(receiver: Receiver) -> str | None:
    """Returns why it failed, if it did."""
    async with Pool(1) as pool:
        return await _send(pool, receiver, "Test from crawl", "Alerts will reach you here.")


async def send_waiting(archive: Archive, receivers: Sequence[Receiver]) -> list[Delivery]:
    with ExitStack() as stack:
        try:
            stack.enter_context(archive.database.site_lock(_LOCK))
        except SetupError:
            raise
        except CrawlError:  # another process is sending them
            return []
        async with Pool(1) as pool:
            return [delivery for receiver in receivers for delivery in await _send_to(archive, pool, receiver)]


async def _send_to(archive: Archive, pool: Pool, receiver: Receiver) -> list[Delivery]:
    sent, failed, error = 0, 0, None
    for group in _messages(await archive.read(alerts.waiting, receiver.name)):
        # A receiver that is down gets no more tries. One that refused a message may yet take the next.
        if not error or error.startswith(("it answered 4", "it refused")):
            outcome = await _send(pool, receiver, *_worded(group))
        await archive.write(alerts.settle, group, outcome)
        if outcome:
            failed, error = failed + len(group), outcome
        else:
            sent += len(group)
    deliveries = (Delivery(receiver.name, sent), Delivery(receiver.name, failed, error))
    return [delivery for delivery in deliveries if delivery.count]


async def _send(pool: Pool, receiver: Receiver, title: str, body: str) -> str | None:
    try:
        return await pool.run(courier.deliver, receiver.url, title, body, seconds=_SECONDS)
    except WorkerLost:
        return f"it did not answer within {_SECONDS} seconds"
    except Exception as error:  # whose text may quote the URL
        return f"Apprise raised {type(error).__name__}"


def _messages(waiting: list[Alert]) -> list[list[Alert]]:
    """A source's keyword alerts share one message, so that a busy day is no flood."""
    groups = defaultdict(list)
    for alert in waiting:
        groups[alert.site, "" if alert.kind == "keyword" else alert.key].append(alert)
    return list(groups.values())


def _worded(group: list[Alert]) -> tuple[str, str]:
    first = group[0]
    if len(group) == 1:
        return f"{first.site}: {first.title}", first.body
    parts = [f"{alert.title}\n{alert.body}" for alert in group[:_QUOTED]]
    if len(group) > _QUOTED:
        parts.append(f"And {len(group) - _QUOTED:,} more. To list them all: crawl alerts --limit 0")
    return f"{first.site}: {len(group):,} new matches for your keywords", "\n\n".join(parts)
