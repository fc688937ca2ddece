"""The recipe format: what a person writes in TOML, and what the learner writes for them. See docs/recipes.md."""

import difflib
import re
import tomllib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from crawler.adapters.expressions import PLACEHOLDER, ExpressionError, names_in
from crawler.errors import AdapterError
from crawler.model import Json, Step

Render = bool | Literal["in_app", "thorough"]
CORE_FIELDS = ("title", "authors", "published")
TEXT_KINDS = ("html", "markdown", "text", "heading")
GIVEN_NAMES = frozenset({"url", "item", "it", "state", "document", "cookie", "paging", "response", "links", "null"})


def _nearest(word: str, choices: Any) -> str:
    close = difflib.get_close_matches(word, sorted(choices), n=1)
    return f"did you mean {close[0]!r}?" if close else f"the choices are {', '.join(sorted(choices))}"


def _templates(value: Json) -> Iterator[str]:
    if isinstance(value, str) and "{{" in value:
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _templates(member)


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        known = {field.alias or name for name, field in cls.model_fields.items()}
        for key in given if isinstance(given, dict) else ():
            if key not in known and key not in cls.model_fields:
                raise ValueError(f"there is no key {key!r}; {_nearest(key, known)}")
        return given

    def written(self) -> dict[str, Json]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def but(self, **changes: Any) -> Self:
        return type(self)(**{name: getattr(self, name) for name in type(self).model_fields} | changes)


class Pager(Table):
    """A value that changes from page to page: by `step`, or to what `next` finds in the last answer."""

    start: Json = None
    step: int = 0
    next: str = ""

    @model_validator(mode="after")
    def _moves(self) -> Self:
        if bool(self.step) == bool(self.next) or (self.step and not isinstance(self.start, int)):
            raise ValueError("give either a whole-number start and step, or next")
        return self


class Call(Table):
    """A request template."""

    url: str
    method: str = ""
    headers: dict[str, str] = {}
    json_body: Json = Field(default=None, alias="json")
    form: dict[str, str] | None = None
    body: str | None = None
    each: str = ""
    paging: dict[str, Pager] = {}
    when: str = ""
    expect: str = ""
    shared: bool = False
    render: bool = False
    on_click: bool = False
    optional: bool = False

    def expressions(self) -> list[str]:
        return [self.each, self.when, *_templates([self.url, self.headers, self.json_body, self.form, self.body])]

    @property
    def is_many(self) -> bool:
        """Whether its answer is a list of answers."""
        return bool(self.each or self.paging)

    @property
    def is_outline(self) -> bool:
        """With `*` in its path, it can pick out a request that the page made, but cannot be made by us."""
        return "*" in PLACEHOLDER.sub("", self.url).partition("?")[0]

    @cached_property
    def names(self) -> set[str]:
        return set().union(*map(names_in, self.expressions()))


class Part(Table):
    """One source of an item's content."""

    each: str = ""
    html: str = ""
    markdown: str = ""
    text: str = ""
    heading: str = ""
    image: str = ""
    shown: str = ""
    alt: str = ""
    caption: str = ""
    credit: str = ""
    file: str | Call = ""
    name: str = ""
    builtin: Literal["", "article", "downloads"] = ""

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        kinds = (*TEXT_KINDS, "image", "file", "builtin")
        if sum(bool(getattr(self, kind)) for kind in kinds) != 1:
            raise ValueError(f"give exactly one of {', '.join(kinds)}")
        return self

    def expressions(self) -> list[str]:
        plain = [value for key, value in self.written().items() if isinstance(value, str) and key != "builtin"]
        return plain + (self.file.expressions() if isinstance(self.file, Call) else [])


class Fields(Table):
    """None leaves a field to generic extraction; an empty string says that the site does not have it."""

    title: str | None = None
    authors: str | None = None
    published: str | None = None
    language: str = ""
    category: str = ""
    extra: dict[str, str] = {}

    def expressions(self) -> dict[str, str]:
        named = {name: getattr(self, name) for name in (*CORE_FIELDS, "language", "category")}
        return {name: value for name, value in named.items() if value} | self.extra


class Proven(Table):
    """What a learned section was proven on. Data that looks different is checked in the browser."""

    shapes: list[str] = []
    tags: list[str] = []
    ties: dict[str, list[str]] = {}
    shortest: int = 0
    digests: list[str] = []

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset(self.shapes)


class Section(Table):
    render: Render = False
    steps: list[Step] = []
    requests: dict[str, Call] = {}
    proven: Proven | None = None

    def expressions(self) -> Iterator[tuple[str, str]]:
        """Each expression, with the key that holds it."""
        for name, call in self.requests.items():
            yield from ((f"requests.{name}", expression) for expression in call.expressions())

    @cached_property
    def names(self) -> set[str]:
        return {name for _, expression in self.expressions() for name in names_in(expression)}

    @model_validator(mode="after")
    def _reads_known_names(self) -> Self:
        known = GIVEN_NAMES | set(self.requests)
        for key, expression in self.expressions():
            try:
                unknown = names_in(expression) - known
            except ExpressionError as error:
                raise ValueError(f"{key}: {error}") from None
            for name in unknown:
                raise ValueError(f"{key}: nothing is called {name!r}; {_nearest(name, known - {'null'})}")
        return self


class PageRecipe(Section):
    """How one kind of item becomes a record."""

    match: str = "*"
    fields: Fields = Fields()
    content: list[Part] = []
    originals: dict[str, str] = {}
    documents: list[str] = []

    def expressions(self) -> Iterator[tuple[str, str]]:
        yield from super().expressions()
        yield from ((f"fields.{name}", expression) for name, expression in self.fields.expressions().items())
        for n, part in enumerate(self.content, 1):
            yield from ((f"content[{n}]", expression) for expression in part.expressions())

    @field_validator("originals")
    @classmethod
    def _are_patterns(cls, originals: dict[str, str]) -> dict[str, str]:
        for pattern, replacement in originals.items():
            try:
                re.sub(pattern, replacement, "")
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression with a replacement: {error}") from None
        return originals

    @cached_property
    def is_generic(self) -> bool:
        """Whether any of the record comes from generic extraction."""
        left_out = any(getattr(self.fields, name) is None for name in CORE_FIELDS)
        return left_out or self.has_generic_body

    @cached_property
    def has_generic_body(self) -> bool:
        return not self.content or any(part.builtin == "article" for part in self.content)

    @cached_property
    def needs_document(self) -> bool:
        return self.is_generic or bool(self.names & {"state", "document"})


class Window(Table):
    """A date filter that gets past a cap on results: the list is asked for again, up to its oldest date so far."""

    request: Call
    format: str = "%Y-%m-%d"


class ListRecipe(Section):
    """How one list is read, page by page."""

    url: str = ""
    request: Call | None = None
    paging: dict[str, Pager] = {}
    window: Window | None = None
    advance: Step | None = None
    items: str = ""
    link: str = ""
    key: str = ""
    title: str = ""
    published: str = ""
    stamp: str = ""
    total: str = ""
    more: str = ""
    item: PageRecipe | None = None

    def expressions(self) -> Iterator[tuple[str, str]]:
        yield from super().expressions()
        yield from (("request", expression) for expression in (self.request.expressions() if self.request else ()))
        yield from ((f"paging.{name}", pager.next) for name, pager in self.paging.items())
        for key in ("items", "link", "key", "title", "published", "stamp", "total", "more"):
            yield key, getattr(self, key)

    @model_validator(mode="after")
    def _says_where_items_lead(self) -> Self:
        if self.items and not (self.link or self.item or self.key):
            raise ValueError("give link, or an [list.item] table for items that have no page")
        return self


class Recipe(Table):
    description: str = ""
    url: str | None = None
    zone: str | None = None
    category: str | None = None
    learned: bool = False
    lists: list[ListRecipe] = Field(default=[], alias="list")
    pages: list[PageRecipe] = Field(default=[], alias="page")

    @field_validator("zone")
    @classmethod
    def _is_a_zone(cls, zone: str) -> str:
        try:
            return zone and ZoneInfo(zone).key
        except (KeyError, ValueError):
            raise ValueError(f"{zone!r} is not a time zone such as 'Europe/Paris'") from None


def load_recipe(path: Path) -> Recipe:
    try:
        return Recipe.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        problem = error.errors()[-1]
        place = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in problem["loc"]).lstrip(".")
        reason = problem["msg"].removeprefix("Value error, ").replace("valid list", "list, written [[like this]]")
        raise AdapterError(f"{path} is broken{f' at {place}' if place else ''}: {reason}") from None
    except (OSError, ValueError) as error:
        raise AdapterError(f"{path} cannot be read as UTF-8 TOML: {error}") from None
