"""A recipe's expressions: JMESPath, `css:…`, `xpath:…`, or text with any of those between `{{` and `}}`."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import jmespath
import orjson
from jmespath.exceptions import JMESPathError, JMESPathTypeError
from jmespath.visitor import TreeInterpreter

from crawler.adapters.functions import RecipeFunctions
from crawler.model import Json

Scope = dict[str, Json]

PLACEHOLDER = re.compile(r"\{\{(?!\{)(.+?)\}\}")
_INTERPRETER = TreeInterpreter(jmespath.Options(custom_functions=RecipeFunctions()))
_CHAINS = {"subexpression", "index_expression", "projection", "value_projection", "filter_projection", "pipe"}


class ExpressionError(ValueError):
    pass


def literal(value: Json) -> str:
    """`value`, written so that JMESPath reads it back unchanged."""
    if isinstance(value, str) and not re.search(r"['\\\n]|\}\}|\{\{", value):
        return f"'{value}'"
    written = orjson.dumps(value).decode()
    for character in "`{}":
        written = written.replace(character, f"\\u{ord(character):04x}")
    return f"`{written}`"


@lru_cache(maxsize=4096)
def _syntax_tree(expression: str) -> dict[str, Any]:
    language, colon, selector = expression.strip().partition(":")
    if colon and language in ("css", "xpath"):
        expression = f"{language}(document, {literal(selector.strip())})"
    try:
        return dict(jmespath.compile(expression).parsed)
    except JMESPathError:
        raise ExpressionError(f"{expression!r} is not a JMESPath, css: or xpath: expression") from None


def search(expression: str, scope: Json) -> Json:
    try:
        return _INTERPRETER.visit(_syntax_tree(expression), scope)
    except (ValueError, SyntaxError, re.error) as error:
        if isinstance(error, JMESPathTypeError) and error.current_value is None:
            return None  # a gap in the data, as anywhere else in an expression
        raise ExpressionError(f"{expression!r} failed: {' '.join(str(error).split())[:200]}") from None


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def as_list(value: Json) -> list[Json]:
    """The values in a result of any depth, without the empty ones."""
    if isinstance(value, list):
        return [inner for member in value for inner in as_list(member)]
    return [] if value is None or value is False or value == "" else [value]


def first(value: Json) -> Json:
    return next(iter(as_list(value)), None)


def fill(template: str, scope: Scope, escape: Callable[[str, str], str] | None = None) -> list[str]:
    """The template's text: nothing if a placeholder is empty, and one for each member if it gives a list."""
    pieces = PLACEHOLDER.split(template)
    columns = [as_list(search(expression, scope)) for expression in pieces[1::2]]
    if not all(columns):
        return []
    results = []
    for row in range(max(map(len, columns), default=1)):
        text = pieces[0]
        for column, following in zip(columns, pieces[2::2], strict=True):
            value = as_text(column[min(row, len(column) - 1)])
            text += (escape(text, value) if escape else value) + following
        results.append(text)
    return results


def evaluate(expression: str, scope: Scope) -> Json:
    if not expression:
        return None
    return fill(expression, scope) if "{{" in expression else search(expression, scope)


def names_in(expression: str) -> set[str]:
    """The names that an expression reads from its scope."""
    if not expression:
        return set()
    inner = PLACEHOLDER.findall(expression) if "{{" in expression else [expression]
    return {name for each in inner for name in _roots(_syntax_tree(each))}


def _roots(node: dict[str, Any]) -> Iterator[str]:
    if node["type"] == "field":
        yield node["value"]
    elif node["type"] not in ("expref", "slice"):
        for child in node["children"][:1] if node["type"] in _CHAINS else node["children"]:
            yield from _roots(child)


def with_element(scope: Scope, name: str, element: Json) -> Scope:
    """The scope for one element of a list. Selectors then apply within the element, if it is HTML."""
    return scope | {name: element} | ({"document": element} if isinstance(element, str) and "<" in element else {})
