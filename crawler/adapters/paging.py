"""The values that lead from one page of answers to the next."""

import re

from crawler.adapters.expressions import Scope, as_list, evaluate, first
from crawler.adapters.recipe import Pager
from crawler.model import Json


def _start(value: Json, scope: Scope) -> Json:
    whole = re.fullmatch(r"\{\{(.+)\}\}", value) if isinstance(value, str) else None
    return first(evaluate(whole[1], scope)) if whole else value


def first_page(pagers: dict[str, Pager], scope: Scope) -> dict[str, Json]:
    return {name: _start(pager.start, scope) for name, pager in pagers.items()}


def _next_value(expression: str, scope: Scope) -> Json:
    """A cursor may itself be an array, such as the sort values of the last item."""
    value = evaluate(expression, scope)
    return value if as_list(value) and not re.search(r"\{\{|css|xpath", expression) else first(value)


def following_page(pagers: dict[str, Pager], paging: dict[str, Json], scope: Scope) -> dict[str, Json] | None:
    moved = {
        name: paging[name] + pager.step if pager.step else _next_value(pager.next, scope)
        for name, pager in pagers.items()
    }
    return paging | moved if moved and None not in moved.values() and paging | moved != paging else None
