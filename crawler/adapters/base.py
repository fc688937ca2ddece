"""The adapter contract. An adapter says what to ask for and maps the answer; the engine does the rest."""

from collections.abc import AsyncGenerator, Callable
from typing import Protocol, TypeVar

from crawler.errors import UsageError
from crawler.fetch.fetcher import Fetcher
from crawler.model import Capture, Harvest, Json, Lane, Request, Task
from crawler.settings import Settings

T = TypeVar("T")


class Context(Protocol):
    """What the engine lends an adapter for one site's run."""

    @property
    def fetcher(self) -> Fetcher: ...

    @property
    def settings(self) -> Settings: ...

    async def offload(self, function: Callable[..., T], /, *args: object) -> T:
        """Run a module-level function in a worker process, under a deadline."""

    async def recall(self, name: str) -> Json:
        """What `remember` kept for this site in any run, or None."""

    async def remember(self, name: str, value: Json) -> None: ...

    def in_scope(self, url: str) -> bool:
        """Whether a page belongs to this crawl."""

    def widen_scope(self, url: str) -> None:
        """A start URL redirected here, so this host belongs to the crawl too."""

    def note(self, message: str) -> None:
        """Add a line to the closing summary, such as why the site stayed in the browser."""


class Adapter:
    """Subclasses write `read`, and `start` or `fetch` where the defaults do not fit."""

    name = ""
    description = ""
    url: str | None = None  # where to start; None means that the user gives the URL
    zone: str | None = None
    category: str | None = None
    lane: Lane = "html"
    file = ""  # set by the registry, for error messages

    async def open(self, context: Context) -> None:
        """Called once, before anything else."""
        self.context = context

    def start(self, url: str | None) -> list[Task]:
        if not (address := url or self.url):
            raise UsageError(f"The {self.name} adapter needs a URL: crawl site {self.name} URL")
        return [Task(address, "list")]

    async def fetch(self, task: Task) -> Capture:
        return await self.context.fetcher.get(Request(task.url, headers=task.validators))

    async def prepare(self, task: Task) -> None:
        """Load whatever `read` needs for a task that this run has not fetched."""

    def read(self, task: Task, capture: Capture) -> Harvest:
        """Map a capture, with no I/O, so that it can be done again from a fixture or the archive."""
        raise NotImplementedError

    async def harvest(self, task: Task) -> AsyncGenerator[Harvest, None]:
        """One Harvest for an item; one for each page of a list, until it ends or the engine has enough."""
        page: Task | None = task
        while page:
            capture = await self.fetch(page)
            harvest = Harvest() if capture.status == 304 else self.read(page, capture)
            harvest.capture, harvest.lane = capture, "browser" if capture.rendered else self.lane
            yield harvest
            page = harvest.next

    async def review(self) -> Harvest:
        """Called whenever the frontier runs dry. Tasks or keys to redo that it returns keep the run going."""
        return Harvest()
