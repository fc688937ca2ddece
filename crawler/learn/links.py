"""Explains where a list's entries lead, from their links or from where pressing one went."""

import re
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import quote, unquote

from crawler.adapters.expressions import PLACEHOLDER, as_text, literal, search
from crawler.extract.documents import document_of
from crawler.learn import hints
from crawler.learn.addresses import PICTURE_FILE
from crawler.learn.listings import Listing, Row, row_element
from crawler.learn.paths import Flattener, last_key, spell, tag_keys, tag_of
from crawler.learn.templates import Known, escape_fixed_text, explain
from crawler.model import Json
from crawler.urls import clean_url, origin_of, resolve, site_of

Led = tuple[Json, str]  # an item, and the address that it led to


@dataclass
class Links:
    expression: str
    left_out: str = ""  # a JMESPath filter that drops what is not an entry, such as advertisements


def _attribute_values(card: str) -> Known:
    """The ids in a card's markup: whole attributes, and the arguments of its inline handlers."""
    attributes = re.findall(r'''\s((?:data-[\w-]+|id|value|onclick|href)=")([^"]*)"''', card)
    markers = [name + "".join(re.findall(r"^.*?\(\s*'?", value)) for name, value in attributes]
    expressions = (f"after(item, {literal(marker)})[0]" for marker in markers)
    whole = {expression: value for expression in expressions if (value := search(expression, {"item": card}))}
    return whole | {f"digits({e})": digits for e in whole if (digits := search(f"digits({e})", {"item": card}))}


def item_values(item: Json) -> Known:
    if isinstance(item, str):
        return _attribute_values(item)
    leaves = [leaf for leaf in Flattener([]).leaves(item, ("item",)) if not leaf.indexes and leaf.value is not True]
    leaves.sort(key=lambda leaf: (not hints.IDENTIFIER(last_key(leaf.path)), len(leaf.path)))
    return {spell(leaf.path): as_text(leaf.value) for leaf in leaves}


def page_link(row: Row) -> str | None:
    """The page that an entry links to: the link round its title, or else one in its card that carries its id."""
    element, values = row.spot.element, [value for value in item_values(row.item).values() if len(value) > 3]
    around = [element, *element.iterancestors("a")]
    for link in around + list(row_element(row.spot.element).iter("a")):
        href = link.get("href", "") if link.tag == "a" else ""
        url = resolve(row.view.base_url, href) if href.strip("#") else None
        if not url or clean_url(url) == clean_url(row.view.base_url):
            continue
        is_file = document_of(link, row.view.base_url, link.text_content()) or PICTURE_FILE.search(url)
        if not is_file and (link in around or any(value in unquote(url) for value in values[:3])):
            return url
    return None


def link_template(led: list[Led], page_url: str) -> str | None:
    cases = [(unquote(clean_url(url)), item_values(item)) for item, url in led]
    for expression in cases[0][1]:
        links = [(resolve(page_url, known.get(expression, "")) or "", url) for url, known in cases]
        if all(unquote(clean_url(link)) == url for link, url in links):
            return expression
    template = explain(cases)
    if not template or "{{" not in template:
        return None
    template = (
        template.removeprefix(origin_of(page_url)) if template.startswith(origin_of(page_url) + "/") else template
    )
    return escape_fixed_text(template, lambda text: quote(text, "/:?&=#!,@+;~"))


def _as_expression(template: str) -> str:
    if "{{" not in template:
        return template
    pieces = [f"to_string({p})" if n % 2 else literal(p) for n, p in enumerate(PLACEHOLDER.split(template)) if p]
    return f"join('', [{', '.join(pieces)}])"


def explain_links(listing: Listing, led: list[Led], page_url: str) -> Links | None:
    """None when no template accounts for every entry."""
    at_home = [(item, url) for item, url in led if site_of(url) == site_of(page_url)]
    wanted = at_home if 2 * len(at_home) > len(led) else led
    tags = tag_keys(listing.every_item)
    groups: defaultdict[tuple[str | int, Json] | None, list[Led]] = defaultdict(list)
    for item, url in wanted:
        groups[tag_of(item, tags)].append((item, url))

    def test(tag: tuple[str | int, Json], operator: str) -> str:
        return f"{spell((tag[0],))}{operator}{literal(tag[1])}"

    others = {tag for item in listing.every_item if (tag := tag_of(item, tags)) and tag not in groups}
    elsewhere = {tag_of(item, tags) for item, url in led if (item, url) not in wanted}
    left_out = " && ".join(
        test(tag, "!=") for tag in sorted(others, key=str) if tag in elsewhere or hints.ASIDE(str(tag[1]))
    )
    if template := link_template(wanted, page_url):
        return Links(template, left_out)
    templates = {tag: link_template(group, page_url) for tag, group in groups.items()}
    branches = [f"item.{test(tag, '==')} && {_as_expression(t)}" for tag, t in templates.items() if tag and t]
    return Links(" || ".join(branches), left_out) if len(branches) == len(templates) else None
