"""Every error that we raise on purpose. Each message is one sentence that names the cause."""

from enum import IntEnum


class ExitCode(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    UNFINISHED = 3
    INTERRUPTED = 130


class CrawlError(Exception):
    exit_code = ExitCode.FAILED


class UsageError(CrawlError):
    """The command, an option or a settings file is wrong."""

    exit_code = ExitCode.USAGE


class SetupError(CrawlError):
    """The machine lacks something, such as a browser or a writable folder. Ends the run."""


class AdapterError(CrawlError):
    """An adapter is broken or no longer fits its site. The message names its file, field and URL."""


class FetchError(CrawlError):
    """A page or file could not be had this time; a later try may work."""

    outcome = "failed"
    final = False

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Blocked(FetchError):
    """The site answered with a refusal (401, 403), a challenge or a sign-in page."""

    outcome = "blocked"


class Gone(FetchError):
    """404 or 410."""

    outcome, final = "gone", True


class Disallowed(FetchError):
    """robots.txt or the address guard forbids the request."""

    outcome, final = "disallowed", True


class OverLimit(FetchError):
    """The input is past one of our stated limits."""

    outcome, final = "over_limit", True
