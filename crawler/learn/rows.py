"""Samples for items that have no page: a row of a table, a tile, a news flash, with whatever pressing it opens."""

import re
from dataclasses import replace

from lxml.etree import tostring

from crawler.adapters.expressions import as_text
from crawler.errors import FetchError
from crawler.extract.article import read_article
from crawler.extract.content import render
from crawler.extract.page import CLICKABLE, HIDDEN, Element, Page, squeeze
from crawler.learn.endpoints import signature
from crawler.learn.listings import locate, row_element
from crawler.learn.study import Sample
from crawler.learn.text import SENTENCE
from crawler.learn.view import View, fold, weight
from crawler.model import Capture, Record, Step, Task

_TRIFLE = 12
_TOKEN_ANSWER = 400
_OPENS = re.compile(r"download|pdf|view|open|more|detail|下载|查看|详情|展开|附件", re.IGNORECASE)


def _is_control(element: Element) -> bool:
    is_script_link = element.tag == "a" and element.get("href", "#").startswith(("#", "javascript:"))
    return element.tag == "button" or CLICKABLE in element.attrib or is_script_link


def way_in(view: View, title: str) -> Step | None:
    """What to press to open an entry: a button in its row that says so, or else its title."""
    spot = locate(view, title)
    if not spot:
        return None
    row = row_element(spot.element)
    for control in filter(_is_control, row.iterdescendants()):
        label = squeeze(control.text_content()) or control.get("aria-label") or control.get("title") or ""
        if _OPENS.search(label) and title not in label:
            return Step("click", f"text={label}", title)
    is_pressable = any(map(_is_control, (spot.element, *spot.element.iterancestors(), *row.iter("img"))))
    return Step("click", f"text={title}") if is_pressable else None


def _shown(page: Page) -> list[Element]:
    return list(page.tree.xpath(f"//body//*[not(ancestor-or-self::*[@{HIDDEN}])][not(self::script or self::style)]"))


def _row(page: Page, title: str) -> Element | None:
    spot = locate(View([page.tree], page.base_url, Record(url=page.base_url)), title)
    return row_element(spot.element) if spot else None


def _opened(before: Page, after: Page, row: Element, title: str) -> Element | None:
    """The smallest part of the page that holds all that is new, apart from further rows of the list."""

    def content(element: Element) -> str:
        return fold(element.text or "") + str(element.get("src", ""))

    def is_in_other_row(element: Element) -> bool:
        rows = (
            e
            for e in (element, *element.iterancestors(row.tag))
            if (e.tag, e.get("class")) == (row.tag, row.get("class"))
        )
        return any(row.get("class") and fold(title) not in fold(each.text_content()) for each in rows)

    old = {content(element) for element in _shown(before)}
    new = [
        e for e in _shown(after) if content(e) not in old and weight(content(e)) > _TRIFLE and not is_in_other_row(e)
    ]
    dialogs = (dialog for element in new for dialog in element.xpath("ancestor::*[self::dialog or @role='dialog']"))
    if not new or (dialog := next(dialogs, None)) is not None:
        return dialog if new else None
    lineages = [list(element.iterancestors())[::-1] for element in new]
    return [level[0] for level in zip(*lineages, strict=False) if all(each is level[0] for each in level)][-1]


def row_sample(task: Task, before: Capture, after: Capture) -> Sample:
    title, page = task.data["title"], Page(after.html, after.url)
    earlier = page if after is before else Page(before.html, before.url)
    row = _row(earlier, title)
    if row is None:
        raise FetchError(f"{task.url} does not show its entry {title!r}.")
    opened = None if after is before else _opened(earlier, page, row, title)
    if opened is not None and (unfolded := _row(page, title)) is not None and unfolded in opened.iterancestors():
        row, opened = unfolded, None
    roots = [row] if opened is None or opened.tag in ("body", "html") else [opened, row]
    content = render(roots[:1], page.base_url)
    lines = [line for line in content.text.splitlines() if weight(line) >= SENTENCE and fold(line) != fold(title)]
    attachments = render(roots, page.base_url).attachments
    seen = Record(url=task.url, title=title, text="\n".join(lines), images=content.images, attachments=attachments)
    if roots[0] is opened:
        inside = read_article(Page(tostring(opened, encoding="unicode"), after.url), captured_at=after.captured_at)
        seen.authors = inside.authors
    # The list's own pages are left out: all that they have to say about this entry is in its item.
    listing = {signature(e.request) for e in before.exchanges if len(as_text(e.data)) > _TOKEN_ANSWER}
    exchanges = [e for e in after.exchanges if not e.embedded and signature(e.request) not in listing]
    return Sample(
        task, replace(after, url=task.url, html="", source="", exchanges=exchanges), View(roots, page.base_url, seen)
    )
