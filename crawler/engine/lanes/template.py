"""One kind of page: learns it, reads it by the proven lane, and goes back to the browser whenever in doubt."""

import asyncio
import logging
import random
from dataclasses import dataclass, field, replace

from crawler.adapters.generic import read_document
from crawler.adapters.pages import has_page, map_page, scope_of
from crawler.adapters.recipe import PageRecipe
from crawler.engine.lanes.observing import NotAnArticle, observe
from crawler.engine.lanes.proving import SAMPLES_FOR_PROOF, Prover, Verdict
from crawler.engine.lanes.replaying import Attempt, as_observed, attempt, is_passing_fault, replay
from crawler.engine.lanes.site import Site
from crawler.errors import FetchError, Gone
from crawler.learn.audit import contradicts, differences
from crawler.learn.edits import with_edits
from crawler.learn.page import Way, record_of
from crawler.learn.shapes import is_minor, surprises
from crawler.learn.study import Sample
from crawler.model import Capture, Harvest, Record, Task

log = logging.getLogger(__name__)

_CHECK_EVERY = (60, 200, 600)  # pages between spot checks, as trust grows
_GATHER_SECONDS = 0.02
_SAMPLES_KEPT = 8  # beyond these, only samples that taught something
_FALSE_ALARMS = 20  # after which only shapes that could be content are checked
_BROKEN = "a request failed"


@dataclass
class _Case:
    """An item on its way to the browser. With no doubts but a record, it is a spot check."""

    task: Task
    fast: Record | None = None
    doubts: list[str] = field(default_factory=list)
    outcome: Harvest | BaseException | None = None

    @property
    def is_check(self) -> bool:
        return self.fast is not None and not self.doubts


class Template:
    def __init__(self, site: Site, name: str, match: str, written: PageRecipe | None) -> None:
        self._site, self._name, self._prover = site, name, Prover(site, match, written)
        self.recipe: PageRecipe | None = None  # only ever a proven one
        self.samples: list[Sample] = []
        self.misses = 0  # addresses that were not articles
        self._way: Way | None = None  # set once the recipe was proven on `samples`
        self._draft: PageRecipe | None = None  # what the samples' own records were made with
        self._round: tuple[list[_Case], asyncio.Task[None]] | None = None
        self._read: list[str] = []  # keys of the items read without the browser's word
        self._checked_up_to = self._checks = self._false_alarms = self._epoch = 0
        self._next_check = self._interval()
        self._is_observing = False
        self._latest: Task | None = None
        self._in_doubt: list[str] = []

    @property
    def best_so_far(self) -> PageRecipe | None:
        """With too few pages for a proof, the draft is all there is."""
        return self.recipe or self._draft

    async def load(self) -> None:
        stored = await self._site.context.recall(self._site.memory_key(self._name))
        written = self._prover.written
        if not stored and (draft := await self._site.context.recall(f"draft {self._name}")):
            self._draft = PageRecipe.model_validate(draft)
        if stored:
            self.recipe = with_edits(PageRecipe.model_validate(stored), written)
        elif written and (written.render or self._site.context.settings.render != "always" or not self._prover.match):
            self.recipe = written

    async def read(self, task: Task) -> Harvest:
        while True:
            recipe, epoch, case = self.recipe, self._epoch, _Case(task)
            if recipe:
                result = await self._attempt(recipe, task)
                if epoch != self._epoch:
                    continue
                if not result.doubts and not self._is_due_for_check(result):
                    return self._accept(task, result)
                case = _Case(task, next(iter(result.harvest.records), None), result.doubts)
            if await self._join(case, recipe) and case.outcome:
                break
        if isinstance(case.outcome, BaseException):
            self.misses += isinstance(case.outcome, NotAnArticle)
            raise case.outcome
        case.outcome.redo, self._in_doubt = self._in_doubt, []
        return case.outcome

    def read_again(self, task: Task, capture: Capture) -> Harvest:
        """From a stored capture. One that an earlier recipe made may not fit, and its record is then left alone."""
        recipe, zone = self.best_so_far or PageRecipe(), self._site.zone
        generic = read_document(capture, zone).article if recipe.is_generic and capture.html else None
        scope = scope_of(recipe, task, capture)
        record = map_page(recipe, task, capture, scope, generic, zone)
        doubts = [d for d in surprises(recipe, scope, capture, record) if not is_minor(d)] if recipe.proven else []
        if doubts or (recipe.is_generic and not generic):
            return Harvest(skipped="Its capture does not fit the recipe that has been learned since.")
        return Harvest([record])

    async def final_check(self) -> list[str]:
        """Check the last page read, in case the site changed after the check before. Returns the keys to redo."""
        task, self._latest = self._latest, None
        if task and self.recipe and len(self._read) > self._checked_up_to:
            task = replace(task, validators={})
            result = await self._attempt(self.recipe, task)
            await self._join(_Case(task, next(iter(result.harvest.records), None), result.doubts), self.recipe)
        in_doubt, self._in_doubt = self._in_doubt, []
        return in_doubt

    async def _attempt(self, recipe: PageRecipe, task: Task) -> Attempt:
        if recipe.render and not has_page(task):
            return Attempt(await as_observed(self._site, recipe, await observe(self._site, task)), is_certain=True)
        try:
            result = await attempt(self._site, recipe, task)
        except NotAnArticle:
            self.misses += 1
            raise
        except FetchError as error:
            if is_passing_fault(error) or not recipe.requests or recipe.render:
                raise
            log.debug("%s: %s", task.url, error)
            return Attempt(Harvest(), [_BROKEN, str(error)] + ["gone"] * isinstance(error, Gone))
        if self._false_alarms >= _FALSE_ALARMS:
            result.doubts = [doubt for doubt in result.doubts if not is_minor(doubt)]
        if result.doubts and (self._site.context.settings.render == "never" or task.data.get("is_twin")):
            result.harvest.records[0].complete = False
            self._site.context.note(
                f"Some records are marked incomplete: they have something new ({result.doubts[0]})."
            )
            result.doubts = []
        return result

    def _interval(self) -> int:
        return round(_CHECK_EVERY[min(self._checks, len(_CHECK_EVERY) - 1)] * random.uniform(0.75, 1.25))

    def _can_be_checked(self, result: Attempt) -> bool:
        is_allowed = self._site.context.settings.render != "never"
        return is_allowed and bool(result.harvest.records) and not result.is_certain and bool(self._prover.match)

    def _is_due_for_check(self, result: Attempt) -> bool:
        if len(self._read) < self._next_check or self._round or not self._can_be_checked(result):
            return False
        self._checks += 1
        self._next_check = len(self._read) + self._interval()
        return True

    def _accept(self, task: Task, result: Attempt) -> Harvest:
        self._read.append(task.key)
        self._latest = task if self._can_be_checked(result) else self._latest
        if result.reading:
            result.harvest.tasks = [Task(url) for url in result.reading.survey.links]
        return result.harvest

    async def _join(self, case: _Case, tried: PageRecipe | None) -> bool:
        """Take the case to the browser with the others that are waiting. False means: try the recipe again first."""
        if case.task.data.get("is_twin") and not self._round:
            await asyncio.sleep(_GATHER_SECONDS * 10)  # it cannot be a sample, so it waits for those that can
        if self.recipe is not tried and not case.is_check:
            return False
        if self._round is None:
            self._round = (cases := list[_Case]()), asyncio.create_task(self._run_round(cases))
        cases, running = self._round
        room = 1 if self.recipe else max(SAMPLES_FOR_PROOF - len(self.samples), 2)
        is_in = len(cases) < room and not (cases and case.task.data.get("is_twin")) and not self._is_observing
        if is_in:
            cases.append(case)
        await asyncio.shield(running)
        return is_in

    async def _run_round(self, cases: list[_Case]) -> None:
        try:
            await asyncio.sleep(0 if self.recipe else _GATHER_SECONDS)
            self._is_observing = True
            found = await asyncio.gather(*(observe(self._site, case.task) for case in cases), return_exceptions=True)
            for case, each in zip(cases, found, strict=True):
                is_gone = (
                    isinstance(each, NotAnArticle)
                    and "gone" in case.doubts
                    and case.task.kind == "item"
                    and each.is_dead_end
                )
                case.outcome = (
                    Gone(case.doubts[1], 404) if is_gone else each if isinstance(each, BaseException) else None
                )
            if seen := [(case, each) for case, each in zip(cases, found, strict=True) if isinstance(each, Sample)]:
                await self._settle([case for case, _ in seen], [sample for _, sample in seen])
        except Exception as error:
            for case in cases:
                case.outcome = case.outcome or error
        finally:
            self._round, self._is_observing = None, False

    async def _settle(self, cases: list[_Case], new: list[Sample]) -> None:
        case = cases[0]
        verdict = await self._prover.judge(self.samples, new, self._way)
        record = verdict.harvests[0].records[0]
        is_wrong = case.fast is None or bool(differences(record, case.fast, is_generic=verdict.recipe.has_generic_body))
        # No recipe that fits the old samples fits this one too.
        is_at_odds = bool(self.recipe and self.samples) and self._is_at_odds(new[0], record)
        log.debug("%s: doubts %s, wrong %s, %s %s", case.task.url, case.doubts, is_wrong, verdict.way, verdict.refusals)
        if case.is_check and not is_wrong and not is_at_odds:
            self._checked_up_to, case.outcome = len(self._read), verdict.harvests[0]
            return
        is_suspect = self.recipe and (case.is_check or (self._way and verdict.way != self._way))
        if is_at_odds or (is_suspect and await self._has_site_changed()):
            self._redo(self._checked_up_to, f"The site changed ({self._name}), so it was learned again.")
            self.samples, self._way, self._draft = [], None, None
            verdict = await self._prover.judge([], new, None)
        elif case.is_check or self._alters_samples(verdict.recipe):
            self._redo(0, "A check in the browser corrected the recipe, so earlier pages were read again.")
        self._false_alarms += bool(case.doubts) and not is_wrong
        for each, harvest in zip(cases, verdict.harvests, strict=True):
            each.outcome = harvest
        await self._adopt(verdict, new)

    def _is_at_odds(self, sample: Sample, record: Record) -> bool:
        """A person's edits may differ from the page on purpose, and so may a recipe that always did."""
        assert self.recipe
        earlier = (contradicts(old, record_of(self.recipe, old, self._site.zone)) for old in self.samples)
        return contradicts(sample, record) and not any(earlier)

    async def _has_site_changed(self) -> bool:
        """If a page that was proven no longer gives its record, the site is not what it was."""
        assert self.recipe
        return not self.samples or isinstance(await replay(self._site, self.recipe, self.samples[0]), str)

    def _alters_samples(self, recipe: PageRecipe) -> bool:
        zone, draft = self._site.zone, self._draft
        pairs = ((record_of(recipe, s, zone), record_of(draft, s, zone)) for s in self.samples if draft)
        return any(differences(wanted, got, is_generic=False) for wanted, got in pairs)

    def _redo(self, start: int, note: str) -> None:
        if self._read[start:]:
            self._site.context.note(note)
        self._in_doubt += self._read[start:] + [sample.task.key for sample in self.samples if not start]
        del self._read[start:]
        self._checked_up_to, self._checks, self._epoch = len(self._read), 0, self._epoch + 1
        self._next_check = len(self._read) + self._interval()

    async def _adopt(self, verdict: Verdict, new: list[Sample]) -> None:
        recipe, before = verdict.recipe, self.recipe
        if (
            self._way
            and before
            and before.proven
            and recipe.proven
            and recipe.but(proven=None) == before.but(proven=None)
        ):
            shapes = sorted({*before.proven.shapes, *recipe.proven.shapes})
            shortest = min(before.proven.shortest or recipe.proven.shortest, recipe.proven.shortest)
            recipe = recipe.but(proven=recipe.proven.but(shapes=shapes, shortest=shortest))
            new = new if len(self.samples) < _SAMPLES_KEPT else []
        self.samples, self._draft = self.samples + new, recipe
        self.recipe, self._way = (recipe, verdict.way) if verdict.is_proven else (None, None)
        if not verdict.is_proven:
            await self._site.context.remember(f"draft {self._name}", recipe.written())
        else:
            await self._site.context.remember(self._site.memory_key(self._name), recipe.written())
            if verdict.refusals and verdict.way.render and self._site.context.settings.render == "auto":
                self._site.context.note(
                    f"Pages like {self._prover.match or 'these'} stay in the browser: {verdict.refusals[0]}."
                )
            self._way = verdict.way if any(sample.capture.rendered for sample in self.samples) else None
