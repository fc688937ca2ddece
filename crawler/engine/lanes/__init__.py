"""The adapter behind `crawl url`: learns a site in the browser, then keeps to the cheapest proven lane."""

from crawler.adapters.base import Adapter
from crawler.adapters.interpreter import RecipeAdapter
from crawler.adapters.registry import find_adapter


def for_url() -> Adapter:
    from crawler.engine.lanes.learning import LearningAdapter

    return LearningAdapter()


def for_site(name: str) -> Adapter:
    """A learned recipe is only where learning starts, so that it stays as wary as `crawl url`."""
    adapter = find_adapter(name)
    if not isinstance(adapter, RecipeAdapter) or not adapter.recipe.learned:
        return adapter
    from crawler.engine.lanes.learning import LearningAdapter

    wary = LearningAdapter(adapter.recipe)
    wary.name, wary.file = adapter.name, adapter.file
    return wary
