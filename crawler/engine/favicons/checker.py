"""Checking the sites that the frontier hands out, here or on a worker."""

import asyncio
import logging

from crawler.credentials import without_login
from crawler.engine.downloads import shown_url
from crawler.engine.favicons.inspection import Inspector
from crawler.engine.favicons.search import Search
from crawler.engine.services import Services
from crawler.errors import FetchError, SetupError
from crawler.settings import Settings
from crawler.store import frontier, icon_checks
from crawler.store.archive import Batcher
from crawler.store.icon_checks import Check
from crawler.store.results import Claim, Outcome, Result, Run

log = logging.getLogger(__name__)

SITE = "favicons"  # under this name they share the frontier and the list of runs
SITES_AT_ONCE = 400
_TAKEN_AT_ONCE = 50
_MAX_FILE_MB = 10
_LINGER_SECONDS = 0.1


def for_icons(settings: Settings) -> Settings:
    """Hundreds of downloads are in memory at once, so the limit on each is lower."""
    return settings.model_copy(update={"max_file_mb": min(settings.max_file_mb, _MAX_FILE_MB)})


class Checker:
    def __init__(self, services: Services, run: Run) -> None:
        self._services, self._run = services, run
        self._inspector = Inspector(services.pool)
        self._saves = Batcher[Check, None](
            lambda checks: services.archive.write(icon_checks.save, checks), _LINGER_SECONDS
        )

    async def work(self, claim: Claim) -> None:
        """Returns once the check is committed."""
        result = Result(self._run, claim.task, Outcome.SKIPPED, "The site has no icon.")
        try:
            check = await self._check(result)
        except SetupError:
            raise
        except Exception as error:  # among a million sites, one that breaks a parser must not end the run
            log.debug("%s failed", claim.task.url, exc_info=True)
            is_foreseen = isinstance(error, FetchError)
            result.outcome = error.outcome if isinstance(error, FetchError) else Outcome.FAILED
            result.detail = str(error) if is_foreseen else f"Reading the site raised {type(error).__name__}: {error}"
            check = Check(result, error=result.detail)
        await self._saves.submit(check)

    async def give_up(self, claim: Claim, reason: str) -> None:
        await self._saves.submit(Check(Result(self._run, claim.task, Outcome.FAILED, reason), error=reason))

    async def run(self) -> None:
        """Check whatever the frontier holds or comes to hold, until cancelled."""
        room = asyncio.Semaphore(SITES_AT_ONCE)
        async with asyncio.TaskGroup() as group:
            while True:
                claims = await self._services.archive.write(frontier.take, self._run, 0, _TAKEN_AT_ONCE)
                for claim in claims:
                    await room.acquire()
                    group.create_task(self.work(claim)).add_done_callback(lambda _: room.release())
                if not claims:
                    await asyncio.sleep(_LINGER_SECONDS)

    async def _check(self, result: Result) -> Check:
        assert result.task
        services = self._services
        found = await Search(services.fetcher, self._inspector, services.settings.render).find(result.task)
        if not found:
            return Check(result)
        icon, url = found.inspected.icon, found.candidate.url
        await services.archive.files.put(icon.original.path, found.data)
        await services.archive.files.put(icon.copy.path, found.inspected.png)
        result.outcome, result.detail = Outcome.STORED, None
        return Check(
            result, icon, shown_url(url) if url.startswith("data:") else without_login(url), found.candidate.source
        )
