"""What flows through a crawl: a Task is fetched into a Capture, which an adapter maps to Records."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from crawler.urls import url_key

Json = Any
Lane = Literal["api", "html", "browser"]
Precision = Literal["year", "month", "day", "hour", "minute", "second"]
Table = list[list[str]]


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True, slots=True)
class Request:
    """Header names are lower case, here and everywhere."""

    url: str
    method: str = "GET"
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes | None = None


@dataclass(slots=True)
class Response:
    url: str
    status: int
    headers: dict[str, str]
    body: bytes


@dataclass(slots=True)
class Exchange:
    """A request for data with its decoded answer, or a piece of state embedded in the page."""

    request: Request
    data: Json
    status: int = 200  # 0 when the request failed or its body was lost
    headers: dict[str, str] = field(default_factory=dict)
    name: str | None = None  # the variable that held embedded state, or a recipe's name for the request
    embedded: bool = False
    on_click: bool = False  # made only because a download button or picture was pressed


@dataclass(frozen=True, slots=True)
class Step:
    """One thing to do in the browser. `target` is a CSS selector, or `text=` and the words shown.

    `value` is the option to select, the text to fill in, or the text of the row in which to click.
    """

    action: Literal["wait", "click", "select", "fill", "scroll", "seek"]
    target: str = ""
    value: str = ""


@dataclass(frozen=True, slots=True)
class Choice:
    """A tab, filter button or drop-down option that may lead to another list."""

    group: str
    label: str
    step: Step
    selected: bool = False


@dataclass(slots=True)
class Download:
    """A file that the page fetched, saved or opened when something was pressed."""

    request: Request
    label: str = ""
    filename: str | None = None
    body: bytes | None = None  # kept, because the address may be good for one use only


@dataclass(slots=True)
class Capture:
    """The one input to every adapter, whether it came from the browser, plain HTTP or a fixture."""

    url: str
    html: str = ""  # the rendered DOM, or the document's text when nothing was rendered
    exchanges: list[Exchange] = field(default_factory=list)
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    captured_at: datetime = field(default_factory=now)
    rendered: bool = False
    source: str = ""  # the document as served, when `html` is a rendered DOM
    downloads: list[Download] = field(default_factory=list)
    enlarged: dict[str, str] = field(default_factory=dict)  # picture pressed -> picture that then appeared
    choices: list[Choice] = field(default_factory=list)

    @property
    def data(self) -> Json:
        """The first exchange's decoded body: what a plain request to an API answered."""
        return self.exchanges[0].data if self.exchanges else None


@dataclass(frozen=True, slots=True)
class Moment:
    """A time that was read from a site."""

    utc: datetime
    raw: str
    precision: Precision
    zone_assumed: bool


class Asset(BaseModel):
    """An adapter fills in `source_url` and what the page says about the file; the channels do the rest."""

    source_url: str
    path: str | None = None
    sha256: str | None = None
    mime_type: str | None = None
    size_bytes: int | None = None
    status: str = "pending"
    download: Download | None = Field(default=None, exclude=True, repr=False)  # when a plain GET will not do
    fallback_urls: list[str] = Field(default=[], exclude=True, repr=False)  # tried if `source_url` is gone


class Image(Asset):
    width: int | None = None
    height: int | None = None
    alt: str = ""
    caption: str = ""
    credit: str | None = None
    own_page: str | None = Field(default=None, exclude=True, repr=False)  # may hold a larger copy of `source_url`


class Attachment(Asset):
    filename: str | None = None
    problem: str | None = None  # what is missing and why, whenever the status is not "stored"
    pages: int | None = None
    text: str | None = None
    tables: list[Table] = []
    images: list[Image] = []
    page_starts: list[int] = []  # where each page begins in `text`


class Record(BaseModel):
    id: str = ""
    url: str
    aliases: list[str] = []
    site: str = ""
    title: str | None = None
    authors: list[str] = []
    published_at: datetime | None = None
    published_raw: str | None = None
    published_precision: Precision | None = None
    zone_assumed: bool = False
    crawled_at: datetime | None = None
    language: str | None = None
    category: str | None = None
    text: str = ""
    markdown: str = ""
    complete: bool = True
    fingerprint: str | None = None
    duplicate_of: str | None = None
    extra: dict[str, Json] = {}
    images: list[Image] = []
    attachments: list[Attachment] = []
    links: list[str] = Field(default=[], exclude=True, repr=False)  # in the article, but left out of its text
    key: str | None = Field(default=None, exclude=True, repr=False)  # the item's identity, when its URL is not
    is_final: bool = Field(default=False, exclude=True, repr=False)  # not complete, and no retry would add to it

    def set_published(self, moment: Moment | None) -> None:
        if moment:
            self.published_at, self.published_raw = moment.utc, moment.raw
            self.published_precision, self.zone_assumed = moment.precision, moment.zone_assumed


@dataclass(slots=True)
class Task:
    """One entry of the frontier.

    A `list` (an index, feed, sitemap or API listing, with all of its pages) is read again on every run. An `item`
    is read again only when it may have changed. A `page` is not yet known to be either; its Harvest says which.
    """

    url: str
    kind: Literal["page", "list", "item"] = "page"
    data: dict[str, Json] = field(default_factory=dict)  # the adapter's own notes, stored as JSON
    key: str = ""
    depth: int = 0
    stamp: str | None = None  # a modification time or version from the list; a new value means "read it again"
    published_at: datetime | None = None  # as the list gave it, for `--since`
    validators: dict[str, str] = field(default_factory=dict)  # conditional headers, filled in by the frontier
    attempt: int = 0

    def __post_init__(self) -> None:
        self.key = self.key or url_key(self.url)


@dataclass(slots=True)
class Harvest:
    """What one capture gave. It is committed whole or not at all."""

    records: list[Record] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    next: Task | None = None  # this list's next page
    is_list: bool = False  # a `page` task turned out to be a list
    newest_first: bool = True  # False forbids stopping at the watermark, as for sitemaps and A-Z indexes
    total: int | None = None  # how many entries the site says the whole list has
    cut_short: str | None = None  # why the list ends here although it has more
    skipped: str | None = None  # why this page gives no record
    redo: list[str] = field(default_factory=list)  # keys of finished tasks that are now in doubt
    capture: Capture | None = None  # status 304 means that nothing changed
    lane: Lane = "html"
