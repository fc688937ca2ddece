from datetime import UTC, datetime

import pytest

from crawler.extract.article import read_article
from crawler.extract.page import Page
from crawler.extract.survey import survey

NOW = datetime(2026, 12, 1, 12, tzinfo=UTC)
FRAME = """<!doctype html><html><head><title>{title} | Harbour Post</title>{head}</head><body>
<header><a href="/">Harbour Post</a><nav><a href="/sport/">Sport</a> <a href="/arts/">Arts</a></nav></header>
{content}
<div class="sidebar"><h3>Most read</h3><ul><li><a href="/top/1">Ferry fares rise again this winter</a></li>
<li><a href="/top/2">Lighthouse keeper retires after forty years</a></li></ul></div>
<footer><p>© 2026 Harbour Post. Every story here belongs to the people who wrote it.</p></footer></body></html>"""


@pytest.fixture
def look():
    """Survey some content, set in an ordinary site's header, sidebar and footer."""

    def look(content, path="/town/", title="Town", head="", frame=FRAME):
        page = Page(frame.format(title=title, head=head, content=content), f"https://example.org{path}")
        return survey(page, read_article(page, captured_at=NOW), captured_at=NOW)

    return look
