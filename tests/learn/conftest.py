import pytest

from crawler.adapters.generic import read_document
from crawler.engine.lanes.observing import view_of
from crawler.learn.study import Sample
from crawler.model import Capture, Exchange, Request, Task

SITE = "https://example.org"


@pytest.fixture
def sample():
    """Makes a sample of a rendered page from its markup and the answers that it fetched, by path."""

    def make(slug, body, answers, **capture):
        url = f"{SITE}/story/{slug}"
        exchanges = [Exchange(key if isinstance(key, Request) else Request(SITE + key), data) for key, data in answers]
        html = f"<html><body><main><article>{body}</article></main></body></html>"
        captured = Capture(url, html, exchanges, rendered=True, source="<div id=root></div>", **capture)
        return Sample(Task(url, "item"), captured, view_of(captured, read_document(captured, None).article))

    return make
