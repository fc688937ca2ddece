"""Alerts. They are raised from what the archive holds, so a run that was killed loses none."""

from collections.abc import Sequence

from crawler.engine.alerts.health import Health
from crawler.engine.alerts.mentions import Mentions
from crawler.engine.routine.plan import Receiver
from crawler.store import alerts, memory
from crawler.store.alerts import Alert
from crawler.store.database import Database
from crawler.store.runs import Summary

_STATE = "alerts"


def raise_alerts(database: Database, receivers: Sequence[Receiver], summary: Summary) -> None:
    """Store the alerts that are due now that this run has ended."""
    site = summary.site
    receivers = [receiver for receiver in receivers if receiver.follows(site)]
    with database.writing() as connection:
        start = alerts.begin(connection)
    with database.reading() as connection:
        state = memory.recall(connection, site, _STATE) or {}
        raised = list(Mentions(connection, summary, start, state).alerts(receivers))
        for trouble in Health(connection, summary, state).troubles():
            key = f"{trouble.kind} {trouble.key}"
            raised += [
                Alert(receiver.name, key, site, trouble.kind, trouble.title, trouble.body)
                for receiver in receivers
                if receiver.health
            ]
    with database.writing() as connection:
        alerts.add(connection, raised)
        memory.remember(connection, site, _STATE, state)
