from datetime import UTC, datetime

import pytest

from crawler.extract.article import extract_article

PARAGRAPHS = [
    f"{subject} said that the harbour wall would be rebuilt before the winter storms, and that the cost would be "
    "shared between the town and the county. Work is expected to take about nine months, weather permitting."
    for subject in ("The mayor", "An engineer", "The county", "A resident", "The builder", "The treasurer")
]


@pytest.fixture
def paragraphs():
    return PARAGRAPHS


@pytest.fixture
def read():
    """Extracts from a page in which `{0}` to `{5}` stand for paragraphs, and `{body}` for a box with all of them."""

    def extract(template, head="", url="https://example.org/news/harbour-wall", **options):
        marked = [f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS]
        inner = template.format(*marked, body=f"<div>{''.join(marked)}</div>")
        html = (
            f"<html><head>{head}</head><body><header><a href=/><img src=/logo.png></a><nav><a href=/all>All news</a>"
            f"</nav></header>{inner}<footer>© 2019 Example. <a href=/terms.pdf>Terms</a></footer></body></html>"
        )
        return extract_article(html, url, captured_at=datetime(2025, 3, 10, 12, tzinfo=UTC), **options)

    return extract
