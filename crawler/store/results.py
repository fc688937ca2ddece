"""What the engine and the store hand each other."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from crawler.model import Capture, Json, Lane, Record, Task
from crawler.store.values import digest


class Outcome(StrEnum):
    """What happened to a page or file. The last five are those of FetchError and its subclasses."""

    STORED = "stored"
    LISTED = "listed"
    EMPTY = "empty"
    SKIPPED = "skipped"
    TOO_OLD = "too_old"
    EXCLUDED = "excluded"
    OUT_OF_SCOPE = "out_of_scope"
    NOT_AN_IMAGE = "not_an_image"
    NOT_A_DOCUMENT = "not_a_document"
    INCOMPLETE = "incomplete"
    CUT_SHORT = "cut_short"
    FAILED = "failed"
    BLOCKED = "blocked"
    GONE = "gone"
    DISALLOWED = "disallowed"
    OVER_LIMIT = "over_limit"


UNFINISHED = (Outcome.INCOMPLETE, Outcome.CUT_SHORT, Outcome.FAILED, Outcome.BLOCKED)  # a later try may work
LOST = (Outcome.GONE, Outcome.DISALLOWED, Outcome.OVER_LIMIT, Outcome.NOT_AN_IMAGE, Outcome.NOT_A_DOCUMENT)
PASSED_OVER = (Outcome.SKIPPED, Outcome.TOO_OLD, Outcome.EXCLUDED)


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    site: str
    job: str
    full: bool = False

    def page_id(self, key: str) -> str:
        return digest(self.site, key)


@dataclass(slots=True)
class Claim:
    """A task that was taken from the frontier."""

    task: Task
    barren: int = 0
    watermark: Json = None


@dataclass(slots=True)
class StoredFile:
    sha256: str
    path: str
    mime_type: str
    size_bytes: int
    width: int | None = None
    height: int | None = None
    hashes: Json = None
    needs_ocr: bool = False
    problem: str | None = None
    content: Json = None


@dataclass(slots=True)
class Fetched:
    """What one file address gave."""

    key: str
    url: str
    kind: str
    found_on: str
    outcome: str = Outcome.STORED
    detail: str | None = None
    filename: str | None = None
    pixels: int | None = None
    file: StoredFile | None = None

    @property
    def is_stand_in(self) -> bool:
        """The file came from `url`, which is not the address that was asked for; `detail` says why."""
        return self.file is not None and self.detail is not None


@dataclass(slots=True)
class Entry:
    """A record whose files have been seen to."""

    record: Record
    signature: bytes | None = None
    unfinished: str | None = None  # what is missing that a later try may bring
    is_partial: bool = False  # the adapter had only part of the article, such as a feed's teaser


@dataclass(frozen=True, slots=True)
class Refusal:
    task: Task
    outcome: Outcome
    detail: str


@dataclass(slots=True)
class Result:
    """Everything that one page gave. It is committed whole or not at all."""

    run: Run
    task: Task | None = None  # None for start URLs and reviews, which no page gave
    outcome: str | None = None  # None while a list goes on
    detail: str | None = None
    retry_at: datetime | None = None
    is_list: bool = False
    lane: Lane | None = None
    validators: dict[str, str] = field(default_factory=dict)
    watermark: Json = None
    capture: Capture | None = None
    captured_for: Task | None = None  # a list's later pages have tasks of their own
    entries: list[Entry] = field(default_factory=list)
    fetched: list[Fetched] = field(default_factory=list)
    files: list[StoredFile] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    barren: int = 0  # for `tasks`
    refused: list[Refusal] = field(default_factory=list)
    redo: list[str] = field(default_factory=list)
    page_id: str = ""

    def __post_init__(self) -> None:
        if self.task and not self.page_id:
            self.page_id = self.run.page_id(self.task.key)
