"""The adapter that a TOML recipe becomes. It does what the file says, and says so when that no longer works."""

from collections import Counter
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import replace

from crawler.adapters.base import Adapter, Context
from crawler.adapters.caller import Caller
from crawler.adapters.expressions import ExpressionError, Scope, as_list, evaluate
from crawler.adapters.generic import (
    file_record,
    is_file,
    linked_pages,
    listed,
    read_document,
    read_index,
    read_whole,
    without_repeats,
)
from crawler.adapters.lists import ListReader, map_list
from crawler.adapters.pages import fetch_page, has_page, lane_of, map_page, scope_of
from crawler.adapters.recipe import ListRecipe, PageRecipe, Recipe
from crawler.adapters.routes import match_route
from crawler.errors import AdapterError, UsageError
from crawler.model import Capture, Harvest, Record, Task
from crawler.urls import resolve, url_key

_ENOUGH_TO_JUDGE = 5  # items in which a field was always empty


class RecipeAdapter(Adapter):
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.description, self.url = recipe.description, recipe.url
        self.zone, self.category = recipe.zone, recipe.category
        self._lists = recipe.lists or [ListRecipe()]
        self._asked: Counter[tuple[str, str]] = Counter()
        self._answered: set[tuple[str, str]] = set()

    async def open(self, context: Context) -> None:
        await super().open(context)
        self._caller = Caller(context.fetcher)
        self.zone = context.settings.zone or self.zone

    def start(self, url: str | None) -> list[Task]:
        base = super().start(url)[0].url
        if url and any(page.match != "*" and match_route(page.match, url) for page in self.recipe.pages):
            return [Task(url, "item")]
        addresses = [base if "{{" in each.url else resolve(base, each.url) or base for each in self._lists]
        return [
            Task(address, "list", {"list": n}, f"{url_key(address)}#list{n}") for n, address in enumerate(addresses)
        ]

    async def harvest(self, task: Task) -> AsyncGenerator[Harvest, None]:
        with self._blaming(task.url):
            if task.kind == "list":
                async with aclosing(without_repeats(self._list_pages(task))) as harvests:
                    async for harvest in harvests:
                        yield harvest
            else:
                yield await self._item(task)

    def read(self, task: Task, capture: Capture) -> Harvest:
        with self._blaming(task.url):
            if task.kind != "list":
                page = self._page_for(task)
                generic = read_document(capture, self.zone).article if page.is_generic and capture.html else None
                return self._mapped(page, task, capture, generic)
            if (recipe := self._list_for(task)) and recipe.items:
                return map_list(recipe, task, capture, self.zone)
            return read_index(capture, self.zone) or listed(capture, read_document(capture, self.zone).survey)

    async def review(self) -> Harvest:
        for (field, expression), count in self._asked.items():
            if count >= _ENOUGH_TO_JUDGE and (field, expression) not in self._answered:
                raise AdapterError(f"{self.file}: fields.{field} ({expression}) found nothing in any of {count} items.")
        return Harvest()

    @contextmanager
    def _blaming(self, url: str) -> Iterator[None]:
        try:
            yield
        except ExpressionError as error:
            raise AdapterError(f"{self.file}: {error}, on {url}") from None

    def _list_for(self, task: Task) -> ListRecipe | None:
        number = task.data.get("list", task.data.get("row_of"))
        return self._lists[number] if isinstance(number, int) and number < len(self._lists) else None

    def _page_for(self, task: Task) -> PageRecipe:
        if not has_page(task):
            source = self._list_for(task)
            return _from_row_alone(source.item if source and source.item else PageRecipe())
        return next((page for page in self.recipe.pages if match_route(page.match, task.url) is not None), PageRecipe())

    async def _list_pages(self, task: Task) -> AsyncGenerator[Harvest, None]:
        recipe = self._list_for(task) or ListRecipe()
        if recipe.render and self.context.settings.render == "never":
            raise UsageError(f"{self.file} needs the browser, which --render never forbids.")
        if not recipe.items:
            pages = linked_pages(
                self.context,
                task.url,
                self.zone,
                render=bool(recipe.render),
                steps=tuple(recipe.steps),
                advance=recipe.advance,
            )
            async with aclosing(pages):
                async for capture, found in pages:
                    yield read_index(capture, self.zone) or listed(capture, found)
            return
        async with aclosing(
            ListReader(recipe, task, self.context.fetcher, self._caller, self.zone).pages()
        ) as harvests:
            is_empty = True
            async for harvest in harvests:
                is_empty = is_empty and not harvest.tasks
                yield harvest
        if is_empty:
            wanted = f"items ({recipe.items})" + (f" with a link ({recipe.link})" if recipe.link else "")
            yield Harvest(is_list=True, cut_short=f"{self.file}: the list's {wanted} found nothing at {task.url}")

    async def _item(self, task: Task) -> Harvest:
        page = self._page_for(task)
        if self.context.settings.render == "always" and not page.render and has_page(task):
            page = page.but(render=True)
        capture = await fetch_page(page, task, self.context.fetcher, self._caller)
        if capture.status == 304:
            return Harvest(capture=capture)
        generic = (
            (await read_whole(self.context, capture, self.zone)).article if page.is_generic and capture.html else None
        )
        return replace(self._mapped(page, task, capture, generic), capture=capture, lane=lane_of(page))

    def _mapped(self, page: PageRecipe, task: Task, capture: Capture, generic: Record | None) -> Harvest:
        if is_file(capture):
            return Harvest([file_record(task, capture, self.zone)])
        scope = scope_of(page, task, capture)
        record = map_page(page, task, capture, scope, generic, self.zone)
        self._check(page, scope, record, task.url)
        return Harvest([record])

    def _check(self, page: PageRecipe, scope: Scope, record: Record, url: str) -> None:
        if page.fields.title and not as_list(evaluate(page.fields.title, scope)):
            raise AdapterError(f"{self.file}: fields.title ({page.fields.title}) found nothing at {url}")
        if page.content and not (record.text or record.images or record.attachments):
            raise AdapterError(f"{self.file}: content found no text, picture or file at {url}")
        for field, value in (("authors", record.authors), ("published", record.published_at)):
            if expression := getattr(page.fields, field):
                self._asked[field, expression] += 1
                self._answered |= {(field, expression)} if value else set()


def _from_row_alone(page: PageRecipe) -> PageRecipe:
    """A row has no document of its own to render."""
    return page.but(render=False) if page.render else page
