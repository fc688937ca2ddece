"""Archive the articles, pictures and PDFs of JavaScript-heavy sites."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crawler.api import acrawl, crawl
    from crawler.channels.pdf import read_pdf
    from crawler.errors import CrawlError
    from crawler.extract.article import extract_article
    from crawler.model import Record

__all__ = ["CrawlError", "Record", "acrawl", "crawl", "extract_article", "read_pdf"]

# Loaded on first use, so that the command line and worker processes pay only for what they need.
_MODULES = {
    "CrawlError": "errors",
    "Record": "model",
    "acrawl": "api",
    "crawl": "api",
    "extract_article": "extract.article",
    "read_pdf": "channels.pdf",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'crawler' has no attribute {name!r}")
    return getattr(import_module(f"crawler.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
