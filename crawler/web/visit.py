"""What a view is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from sqlalchemy import Connection
from starlette.exceptions import HTTPException
from starlette.requests import Request

from crawler.errors import UsageError
from crawler.settings import Settings
from crawler.store import icons
from crawler.store.database import Database
from crawler.store.files import open_files
from crawler.store.values import clean
from crawler.web.grouping import PictureGroups
from crawler.web.rendering import render

T = TypeVar("T")
Page = tuple[str, dict[str, Any]]  # a template's name, and its values

_MAX_DIGITS = 12


class Dashboard:
    """What lasts from one request to the next."""

    def __init__(self, settings: Settings, database: Database) -> None:
        self.database, self.files = database, open_files(settings)
        self.zone = ZoneInfo(settings.zone or "UTC")
        self.picture_groups = PictureGroups(database, self.files)

    def render(self, connection: Connection, page: Page, request: Request) -> str:
        def link(**changes: object) -> str:
            """This page's address, with other parameters."""
            parameters = {**request.query_params, **changes}
            return "?" + urlencode({name: value for name, value in parameters.items() if value})

        name, values = page
        has_icons = bool(icons.sites(connection, limit=1))
        return render(name, zone=self.zone, link=link, asked=request.query_params, has_icons=has_icons, **values)


@dataclass(frozen=True, slots=True)
class Pager:
    number: int
    size: int
    total: int

    @property
    def last(self) -> int:
        return max(-(-self.total // self.size), 1)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size


@dataclass(frozen=True, slots=True)
class Visit:
    dashboard: Dashboard
    request: Request
    connection: Connection

    def text(self, name: str) -> str:
        """A parameter of the path or the query."""
        return str(clean(self.request.path_params.get(name, self.request.query_params.get(name, "")))).strip()

    def number(self, name: str, default: int = 0) -> int:
        text = self.text(name)
        if text and not (text.isdecimal() and len(text) <= _MAX_DIGITS):
            raise UsageError(f"The {name} must be a whole number.")
        return int(text or default)

    def pager(self, size: int, total: int = 0) -> Pager:
        return Pager(max(self.number("page"), 1), size, total)


View = Callable[[Visit], Page]


def found(value: T | None) -> T:
    if not value:
        raise HTTPException(404)
    return value
