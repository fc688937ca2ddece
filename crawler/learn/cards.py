"""Lists whose cards are not links and come with no data: what a card leads to must be in its own attributes."""

import re
from collections import defaultdict
from dataclasses import dataclass

from lxml.etree import tostring

from crawler.adapters.expressions import literal
from crawler.adapters.recipe import ListRecipe
from crawler.extract.page import CLICKABLE, Element, squeeze
from crawler.extract.times import parse_exact
from crawler.learn.links import Led, link_template
from crawler.learn.listings import Row, row_element
from crawler.learn.view import View, weight


@dataclass
class Cards:
    selector: str
    rows: list[Row]
    card: Element  # the first, as an example

    def recipe(self, led: list[Led], page_url: str) -> ListRecipe | None:
        if not (link := link_template(led, page_url) if led else None):
            return None
        dated = (
            element for element in self.card.iter() if not len(element) and parse_exact(squeeze(element.text or ""))
        )
        published = next((self._text_of(element) for element in dated), "")
        title = self._text_of(_title_element(self.card))
        return ListRecipe(items=f"css:{self.selector}", link=link, title=title, published=published)

    def _text_of(self, element: Element) -> str:
        position = list(self.card.iter(element.tag)).index(element) + 1
        return f"xpath(item, {literal(f'normalize-space((//{element.tag})[{position}])')})"


def _title_element(card: Element) -> Element:
    """Its heading, or else whatever holds its longest text."""
    headings = card.xpath(".//*[self::h1 or self::h2 or self::h3 or self::h4 or self::h5 or contains(@class, 'title')]")
    return (
        headings[0] if headings else max(card.iter(), key=lambda each: weight(squeeze("".join(each.xpath("text()")))))
    )


def find_cards(view: View) -> Cards | None:
    """The largest group of like elements that can be pressed."""
    groups: defaultdict[str, dict[Element, Row]] = defaultdict(dict)
    for element in view.roots[0].xpath(
        f"//*[@{CLICKABLE} or @onclick or self::button or starts-with(@href, 'javascript:')]"
    ):
        card = row_element(element) if weight(element.text_content()) < 20 or element.tag in ("td", "a") else element
        title = squeeze(_title_element(card).text_content())
        if (spot := view.find(title)) and weight(title) > 10 and not spot.zone.margin:
            name = re.match(r"[A-Za-z][\w-]*", card.get("class", ""))
            selector = card.tag + (f".{name[0]}" if name else "")
            groups[selector][card] = Row(
                tostring(card, encoding="unicode", method="html", with_tail=False), title, spot, view
            )
    selector = max(groups, key=lambda key: len(groups[key]), default=None)
    return Cards(selector, list(groups[selector].values()), next(iter(groups[selector]))) if selector else None
