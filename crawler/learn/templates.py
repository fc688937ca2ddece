"""Explains a text that varies from page to page, such as a URL, as a template over values that were known."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile

from crawler.adapters.expressions import PLACEHOLDER

Known = dict[str, str]  # expression -> its value, the most trusted first
Case = tuple[str, Known]


def is_distinctive(value: str) -> bool:
    """Too particular to turn up in a URL by chance."""
    return len(value) >= 8 or (len(value) >= 4 and any(map(str.isdigit, value)))


def _standing_alone(value: str) -> str:
    def edge(character: str) -> str:
        return r"\d" if character.isdigit() else "[A-Za-z]" if character.isalpha() else r"(?!)"

    return rf"(?<!{edge(value[0])}){re.escape(value)}(?!{edge(value[-1])})"


def holds(text: str, value: str) -> bool:
    """Whether the value is in the text, and not as part of a longer word or number."""
    return value == text or (len(value) > 1 and value in text and bool(re.search(_standing_alone(value), text)))


def _substitute(template: str, expression: str, value: str) -> str:
    pieces = PLACEHOLDER.split(template)
    placeholder = "{{" + expression + "}}"
    return "".join(
        "{{" + piece + "}}" if n % 2 else re.sub(_standing_alone(value), lambda _: placeholder, piece)
        for n, piece in enumerate(pieces)
    )


def explain(cases: list[Case], anchor: str | None = None) -> str | None:
    """The template that gives each case's text from its values, or None. `anchor` is tried before the others."""
    first_known = cases[0][1]
    fitting = [e for e in first_known if all(e in known and holds(text, known[e]) for text, known in cases)]
    fitting.sort(key=lambda expression: (expression != anchor, -len(first_known[expression])))
    templates = [text for text, _ in cases]
    for expression in fitting:
        values = {known[expression] for _, known in cases}
        is_sure = expression == anchor or len(values) > 1
        is_own = expression.startswith("url.")
        if is_sure or is_own or (is_distinctive(min(values)) and re.search(r"\d|-.*-", min(values))):
            changed = [
                _substitute(t, expression, known[expression]) for t, (_, known) in zip(templates, cases, strict=True)
            ]
            if len(set(changed)) <= len(set(templates)) and all(
                a != b for a, b in zip(changed, templates, strict=True)
            ):
                templates = changed
    return templates[0] if len(set(templates)) == 1 else None


def escape_fixed_text(template: str, escape: Callable[[str], str]) -> str:
    return "".join("{{" + p + "}}" if n % 2 else escape(p) for n, p in enumerate(PLACEHOLDER.split(template)))


def shared_start(*sequences: Sequence[str]) -> list[str]:
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False))]


def rewrite_between(pairs: list[tuple[str, str]]) -> tuple[str, str] | None:
    """One pattern and replacement that turn the first URL of each pair into the second."""
    old, new = (re.split(r"([/_.?&=,!@-])", url) for url in pairs[0])
    same = len(shared_start(old, new))
    shared_end = len(shared_start(old[same:][::-1], new[same:][::-1]))
    # The separators on either side keep the pattern from matching elsewhere.
    start, spare = same - (same > 0 and not old[same - 1].isalnum()), max(shared_end - 1, 0)
    before, after = ("".join(tokens[start : len(tokens) - spare]) for tokens in (old, new))
    if not shared_end and not re.search(r"\w", before):
        before, after = "".join(old[start - 1 :]), "".join(new[start - 1 :])
    pattern = re.sub(r"\d+", r"\\d+", re.escape(before)) + ("" if shared_end else "$")
    fits = all(re.sub(pattern, lambda _: after, shown) == wanted for shown, wanted in pairs)
    is_general = not any(re.fullmatch(r"(?=.*\d)\w{8,}", token) for token in re.split(r"\W", after))
    return (pattern, after) if before and fits and is_general else None
