"""Where the article's text is."""

import re
from collections import Counter
from itertools import accumulate

from crawler.extract.article.furniture import Role
from crawler.extract.article.outline import Node, Outline
from crawler.extract.content import HEADINGS

SENTENCE_END = re.compile(r"[.!?。！？…:：;；।][\"'”’“»«)）\]」]*$")
_SHORT = 80
_ODDS = {Role.PLAIN: 1.0, Role.BODY: 1.0, Role.LABEL: 0.3, Role.AROUND: 0.25, Role.FOREIGN: 0.02}


def find_body(outline: Outline, headline: Node | None) -> Node:
    """The smallest element that holds all of the article's paragraphs."""
    for node in headline.lineage() if headline else outline.nodes[:1]:
        node.role, node.hidden = min(node.role, Role.BODY), False  # what holds the headline is not furniture
    _mark_teasers(outline, headline)
    for block in outline.blocks:
        block.value = _value(block, headline)
    core = _densest(outline, headline)
    for node in core.lineage():
        node.role, node.hidden = min(node.role, Role.BODY), False
    _add_up_prose(outline)
    return _widen(core, outline, headline)


def _mark_teasers(outline: Outline, headline: Node | None) -> None:
    """A small box that opens with a linked heading is another article's card, if it has company."""
    cards: dict[Node, list[Node]] = {}
    for node in outline.nodes:
        if node.tag in HEADINGS and node.size and node.links > 0.9 * node.size and _leaves_page(node, outline):
            boxes = [box for box in node.lineage() if box.size < 700 and not box.holds(headline)]
            for box in boxes[1:]:
                if box.parent and box.size > node.size:
                    cards.setdefault(box.parent, []).append(box)
    for siblings in cards.values():
        if len(set(siblings)) > 1:
            for card in siblings:
                card.role = max(card.role, Role.AROUND)


def _leaves_page(node: Node, outline: Outline) -> bool:
    links = (inner.link for inner in outline.within(node) if inner.link)
    return any(not link.element.get("href", "").startswith("#") for link in links)


def _value(block: Node, headline: Node | None) -> float:
    plain = block.own_size - block.own_links
    if block.tag in HEADINGS or block.tag == "button" or plain < block.own_links / 2:
        return 0
    if headline and headline.holds(block):
        return 0
    if SENTENCE_END.search(block.own_text[-6:]):
        return max(plain, _SHORT * (plain > 12))
    return plain * (0.7 if plain >= _SHORT else 0.2)


def _densest(outline: Outline, headline: Node | None) -> Node:
    """The element whose paragraphs lie closest together, and close after the headline."""
    nodes = outline.nodes
    density = [node.value for node in nodes]
    holders = [0] * len(nodes)
    for node in reversed(nodes):
        if node.parent and density[node.start] and node.role <= Role.BODY:
            # A wrapper round a single paragraph costs nothing; each level that joins several halves their weight.
            density[node.parent.start] += density[node.start] * (0.5 if holders[node.start] > 1 else 1)
            holders[node.parent.start] += 1
    odds = [1.0] * len(nodes)
    for node in nodes:
        odds[node.start] = (odds[node.parent.start] if node.parent else 1) * _ODDS[node.role]
        if node.hidden or node.tag == "noscript":
            odds[node.start] *= 0.3
    passed = list(accumulate(node.value * odds[node.start] for node in nodes))

    def score(node: Node) -> float:
        weight = density[node.start] * odds[node.start] * (1 - node.links / (node.size + 1))
        if node.role is Role.BODY:
            weight *= 1.5
        if not headline or node.holds(headline):
            return weight
        if node.end < headline.start:
            return weight * 0.2
        return weight / (1 + (passed[node.start - 1] - passed[headline.start]) / 1500)

    best = max(
        (node for node in nodes if density[node.start]), key=lambda node: (score(node), node.start), default=None
    )
    if best is None:
        return headline.parent if headline and headline.parent else nodes[0]
    return best.parent if best.parent and best.tag in ("p", "li", "td", "pre") and best.own_size < 2000 else best


def _add_up_prose(outline: Outline) -> None:
    for node in reversed(outline.nodes):
        node.prose += node.value
        if node.parent and node.role <= Role.BODY:
            node.parent.prose += node.prose


def kept_blocks(outline: Outline, root: Node) -> list[Node]:
    """The blocks of text in an element, without those in its furniture."""
    blocks, position = [], root.start
    while position <= root.end:
        node = outline.nodes[position]
        if node.role > Role.BODY and node is not root:
            position = node.end
        elif node.own_size:
            blocks.append(node)
        position += 1
    return blocks


def _style(block: Node) -> tuple[str, ...]:
    holder = block.parent or block
    return block.tag, block.element.get("class", ""), holder.tag, holder.element.get("class", "")


def _widen(core: Node, outline: Outline, headline: Node | None) -> Node:
    """Pictures and advertisements split an article into sibling blocks; this takes in those that continue the core."""
    styles: Counter[tuple[str, ...]] = Counter()
    for block in kept_blocks(outline, core):
        styles[_style(block)] += int(block.value)
    usual = max(styles, key=styles.__getitem__, default=None)
    body, tried = core, 0
    for above in core.lineage():
        if above.prose <= body.prose or not above.parent:
            continue
        if (body.holds(headline) and body.tag in ("article", "main")) or (tried := tried + 1) > 4:
            break
        first = headline.start if headline and headline.start < core.end else 0
        added = [block for block in kept_blocks(outline, above) if not body.holds(block) and block.start > first]
        alike = sum(block.value for block in added if _style(block) == usual and block.value >= _SHORT)
        long = sum(block.value for block in added if block.value >= _SHORT)
        named = above.role is Role.BODY and not above.holds(headline) and body.role is not Role.BODY
        if (alike and alike > long / 3) or (long > body.prose * (0.1 if named else 0.6) and tried == 1):
            body, tried = above, 0
    return body
