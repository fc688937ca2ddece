"""Writes a learned recipe as TOML that a person can read and correct."""

import textwrap

import tomlkit

from crawler.adapters.recipe import ListRecipe, PageRecipe, Recipe, Section
from crawler.model import Json

_WIDTH = 110
_NOTES = {
    "learned": "The browser checks anything unfamiliar, and your edits below stay in force",
    "steps": "How the browser reaches this list",
    "render": "Needs the browser",
    "shared": "Asked for once, and again when it stops working",
    "on_click": "The page makes this request when a button is pressed",
    "optional": "A 404 means that there is nothing",
    "expect": "Anything else is an error, even with status 200",
    "when": "Only then does the page ask for it",
    "stamp": "When this changes, the item is read again",
    "key": "What tells one item from another",
    "shown": "The copy that the page displays",
    "documents": "Links in the body that give files",
    "originals": "Pattern in a picture's address -> what gives its full size",
}


def _value(value: Json) -> str:
    if isinstance(value, dict):
        return (
            "{ " + ", ".join(f"{tomlkit.key(k).as_string()} = {_value(v)}" for k, v in value.items()) + " }"
            if value
            else "{}"
        )
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, str) and ('"' in value or "\\" in value) and "'" not in value and value.isprintable():
        return f"'{value}'"
    return '"{{null}}"' if value is None else str(tomlkit.item(value).as_string())


def _table(header: str, values: dict[str, Json], comment: str = "") -> list[str]:
    lines = ["", *([f"# {comment}"] if comment else []), header]
    for key, value in values.items():
        lines.append(
            f"{tomlkit.key(key).as_string()} = {_value(value)}" + (f"  # {_NOTES[key]}" if key in _NOTES else "")
        )
    return lines


def _requests(prefix: str, section: Section) -> list[str]:
    return [
        line
        for name, call in section.requests.items()
        for line in _table(f"[{prefix}.requests.{name}]", call.written())
    ]


def _page(prefix: str, header: str, page: PageRecipe, comment: str) -> list[str]:
    values = page.written()
    lines = _table(
        header, {key: values[key] for key in ("match", "render", "originals", "documents") if values.get(key)}, comment
    )
    lines += _requests(prefix, page)
    lines += _table(
        f"[{prefix}.fields]", values.get("fields", {}), "A field that is left out is found in the page's markup."
    )
    for n, part in enumerate(page.content):
        lines += _table(f"[[{prefix}.content]]", part.written(), "" if n else "The body, pictures and files, in order.")
    lines += ["", "# What this section was proven on. There is no need to edit it.", f"[{prefix}.proven]"]
    for key, value in values.get("proven", {}).items():
        text = f"{key} = {_value(value)}"
        lines += textwrap.wrap(text, _WIDTH, subsequent_indent="  ") if key in ("shapes", "digests") else [text]
    return lines


def _list(recipe: ListRecipe) -> list[str]:
    values = recipe.written()
    tables = {key: values.pop(key, None) for key in ("request", "paging", "window", "requests", "item", "proven")}
    comment = (
        "A list: where its entries are, and where each leads."
        if recipe.items
        else "A list that is read from its markup."
    )
    lines = _table("[[list]]", {"url": recipe.url} | values, comment) + _requests("list", recipe)
    for key in ("request", "paging", "window"):
        lines += _table(f"[list.{key}]", tables[key]) if tables[key] else []
    return lines + (
        _page("list.item", "[list.item]", recipe.item, "Its entries have no pages of their own.") if recipe.item else []
    )


def recipe_text(recipe: Recipe, name: str) -> str:
    head = {key: value for key, value in recipe.written().items() if key not in ("list", "page")}
    lines = [
        f"# Written by `crawl discover`. Run it with `crawl site {name}`, and check an edit with `crawl test {name}`."
    ]
    lines += _table("", head)[2:]
    lines += [line for each in recipe.lists for line in _list(each)]
    lines += [line for page in recipe.pages for line in _page("page", "[[page]]", page, "A kind of page.")]
    return "\n".join(lines) + "\n"
