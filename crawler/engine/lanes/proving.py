"""From samples to the cheapest recipe that gives the browser's records."""

import asyncio
import logging
from dataclasses import dataclass, field

from crawler.adapters.pages import has_page
from crawler.adapters.recipe import PageRecipe
from crawler.engine.lanes.replaying import Attempt, as_observed, replay, with_cause
from crawler.engine.lanes.site import Site
from crawler.learn.audit import differences
from crawler.learn.edits import with_edits
from crawler.learn.page import WAYS, Lesson, Way, learn_page, markup_lesson
from crawler.learn.study import Sample
from crawler.model import Harvest

log = logging.getLogger(__name__)

SAMPLES_FOR_PROOF = 4  # three to learn from, and one to prove on
_MOST_SAMPLES_FOR_PROOF = 10


@dataclass
class Verdict:
    recipe: PageRecipe
    way: Way
    harvests: list[Harvest]  # for the new samples
    is_proven: bool
    refusals: list[str] = field(default_factory=list)  # why each cheaper way was no good


@dataclass
class Prover:
    site: Site
    match: str
    written: PageRecipe | None = None

    async def learn(self, samples: list[Sample], way: Way) -> Lesson:
        site = self.site
        try:
            lesson = await site.learn(
                lambda m: learn_page(samples, self.match, way, m, site.zone), samples[0].capture.url
            )
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            if not self.match:
                raise  # a row has no markup to fall back on
            log.debug("Learning %s failed", self.match, exc_info=error)
            site.context.note(
                f"The data of pages like {self.match} could not be learned ({error}), so only their markup is read."
            )
            lesson = markup_lesson(self.match, way)
        lesson.recipe = with_edits(lesson.recipe, self.written)
        return lesson

    async def _as_observed(self, recipe: PageRecipe, samples: list[Sample]) -> list[Harvest]:
        return [await as_observed(self.site, recipe, sample) for sample in samples]

    async def judge(self, old: list[Sample], new: list[Sample], cheapest: Way | None) -> Verdict:
        """`cheapest` is the way that was proven on the old samples, if any was."""
        samples, refusals = old + new, []
        is_static = not any(sample.capture.rendered for sample in samples)
        if is_static or len(samples) < SAMPLES_FOR_PROOF:
            way = WAYS[0] if is_static else WAYS[-1]
            recipe = (await self.learn(samples, way)).recipe
            return Verdict(recipe, way, await self._as_observed(recipe, new), is_static)
        for way in self._ways(samples[0], cheapest):
            lesson = await self.learn(samples, way)
            if way.borrow and not lesson.unexplained and not cheapest:
                continue
            # Requests need another page than the one that lent its tokens.
            outcome = await self._replayed(lesson, new if len(new) > 1 or cheapest else samples[-2:])
            if isinstance(outcome, str):
                refusals.append(outcome)
                continue
            is_proven = bool(cheapest) or await self._holds_on_unseen_page(samples, way, lesson.recipe)
            return Verdict(lesson.recipe, way, [each.harvest for each in outcome[-len(new) :]], is_proven, refusals)
        recipe = (await self.learn(samples, WAYS[-1])).recipe
        return Verdict(recipe, WAYS[-1], await self._as_observed(recipe, new), True, refusals)

    def _ways(self, sample: Sample, cheapest: Way | None) -> list[Way]:
        ways = WAYS[WAYS.index(cheapest) if cheapest else 0 : -1]
        if not has_page(sample.task):
            return [way for way in ways if not way.render]
        return [way for way in ways if way.render or self.site.context.settings.render != "always"]

    async def _replayed(self, lesson: Lesson, samples: list[Sample]) -> list[Attempt] | str:
        recipe = lesson.recipe
        if "a download" in lesson.unmapped:
            return "a download could not be traced to the page's data"
        if lesson.unmapped and not has_page(samples[0].task):
            return f"{lesson.unmapped[0]} could not be traced to the page's data"
        if not recipe.render and any(call.is_outline for call in recipe.requests.values()):
            return "a request's path could not be explained"
        if recipe.render == "in_app":
            # Twice over, so that each tab is on the site already when it is put to the test.
            await asyncio.gather(*(replay(self.site, recipe, sample) for sample in reversed(samples)))
        results = await asyncio.gather(*(replay(self.site, recipe, sample) for sample in samples))
        reason = next((result for result in results if isinstance(result, str)), None)
        if reason and not recipe.render:
            return with_cause(reason, lesson.unexplained)
        return reason or [result for result in results if isinstance(result, Attempt)]

    async def _holds_on_unseen_page(self, samples: list[Sample], way: Way, recipe: PageRecipe) -> bool:
        """Whether learning without one page would have given that page's record all the same."""
        if len(samples) >= _MOST_SAMPLES_FOR_PROOF:
            return True  # each page was new in some way, and pages like that go on being checked
        for unseen in (samples[-1], samples[-2]):
            blind = (await self.learn([sample for sample in samples if sample is not unseen], way)).recipe
            result = await replay(self.site, blind, unseen)
            (wanted,) = (await as_observed(self.site, recipe, unseen)).records
            if isinstance(result, Attempt) and not differences(
                wanted, result.harvest.records[0], is_generic=recipe.has_generic_body
            ):
                return True
        return False
