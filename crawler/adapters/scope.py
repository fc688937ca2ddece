"""The names that a recipe's expressions can read, drawn from a Capture of any lane."""

from crawler.adapters.calls import answers
from crawler.adapters.expressions import Scope
from crawler.adapters.recipe import Call
from crawler.adapters.routes import match_route
from crawler.model import Capture, Task


def given_scope(match: str, task: Task, capture: Capture | None = None) -> Scope:
    """What is known before any request is made."""
    scope: Scope = {"url": match_route(match, task.url), "item": task.data.get("item")}
    if capture:
        scope["document"] = capture.html
        scope["state"] = {exchange.name: exchange.data for exchange in capture.exchanges if exchange.embedded}
    return scope


def bind(calls: dict[str, Call], scope: Scope, capture: Capture) -> Scope:
    """Add each call's answer, whether we made the request or the page did."""
    scope = dict(scope)
    unnamed = [exchange for exchange in capture.exchanges if exchange.name is None]
    for name, call in calls.items():
        found = [exchange for exchange in capture.exchanges if exchange.name == name and not exchange.embedded]
        if not found and unnamed:
            found = answers(call, scope, capture.url, unnamed)
        scope[name] = [exchange.data for exchange in found] if call.is_many else found[-1].data if found else None
    return scope
