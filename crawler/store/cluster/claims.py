"""What only a distributed run asks of the frontier."""

import sqlalchemy as sql
from sqlalchemy import Connection

from crawler.store import frontier as queue
from crawler.store.database import among, look_up
from crawler.store.results import Claim, Run
from crawler.store.schema import frontier, pages


def still_taken(connection: Connection, run: Run, claims: list[Claim]) -> list[Claim]:
    """What a batch's earlier worker left undone."""
    is_taken = frontier.c.state.in_(("taken", "doubted"))
    query = sql.select(frontier.c.page_id).where(frontier.c.job == run.job, is_taken, among(frontier.c.page_id))
    taken = {row.page_id for row in look_up(connection, query, (run.page_id(claim.task.key) for claim in claims))}
    return [claim for claim in claims if run.page_id(claim.task.key) in taken]


def doubt_articles(connection: Connection, run: Run) -> None:
    """Queue again every page, other than a list, that this run has read or is reading."""
    is_touched = (frontier.c.run_id == run.id) | (frontier.c.state == "taken")
    query = sql.select(pages.c.key).join(frontier, frontier.c.page_id == pages.c.id)
    keys = connection.scalars(query.where(frontier.c.job == run.job, ~frontier.c.is_list, is_touched)).all()
    queue.doubt(connection, run, keys)
