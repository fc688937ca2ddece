"""Where the article's text is."""

import re
from collections import Counter
from itertools import accumulate, islice, takewhile

from crawler.extract.article.files import is_caption, is_document
from crawler.extract.article.furniture import Role
from crawler.extract.article.outline import Node, Outline
from crawler.extract.article.phrases import ends_sentence, is_byline, lists_facts
from crawler.extract.content import HEADINGS
from crawler.extract.page import marks_of

SENTENCE = 80  # the value of one sentence, however short
_BRIEF = 300  # below this much prose, layout says more than density does
_LONG = 1000  # this much prose in one place is an article, whatever the name of its box
_CUT_SHORT = re.compile(r"(?:…|\.\.\.)\]? ?(?:[\[【].{2,12}[\]】]|(?i:(?:read )?more\W*))?$")
_CARD = 700  # the largest size of another article's card
_ODDS = {Role.PLAIN: 1, Role.BODY: 1, Role.MEDIA: 0.4, Role.LABEL: 0.3, Role.AROUND: 0.25, Role.FOREIGN: 0.02}
_UNLIKELY = 0.08  # the odds of what is hidden, or is furniture by its tag and not only by its name

Style = tuple[str, ...]


def find_body(outline: Outline, headline: Node | None) -> Node:
    """The smallest element that holds all of the article's paragraphs. Sets each node's `value` and `prose`."""
    _clear(headline or outline.nodes[0], outline)
    _mark_cards(outline, headline)
    for block in outline.blocks:
        block.value = 0 if headline and headline.holds(block) else _value(block)
    if headline:
        _mark_bylines(outline, headline)
    box = _box_of(headline, outline) if headline else None
    core, score = _densest(outline, headline, box)
    if box and _prefers_box(box, core, score, outline):
        core = box
    _clear(core, outline)
    for node in reversed(outline.nodes):
        node.prose += node.value
        if node.parent and node.role <= Role.BODY:
            node.parent.prose += node.prose
    return _widen(core, outline, headline)


def style_of(block: Node) -> Style:
    """What the paragraphs of one article have in common."""
    holder = block.parent or block
    return block.tag, block.element.get("class", ""), holder.tag, holder.element.get("class", "")


def usual_style(outline: Outline, box: Node) -> Style:
    styles: Counter[Style] = Counter()
    for block in outline.unfurnished(box.start, box.end):
        if block.value and not block.hidden:
            styles[style_of(block)] += int(block.value)
    return max(styles, key=styles.__getitem__, default=())


def _clear(part: Node, outline: Outline) -> None:
    """What holds a part of the article is not furniture, whatever its name; if hidden, a script will show it."""
    for node in part.lineage():
        node.role = min(node.role, Role.BODY)
        if node.hidden and not (node.parent and node.parent.hidden):
            for inner in outline.within(node):
                inner.hidden = False


def _mark_cards(outline: Outline, headline: Node | None) -> None:
    """A small box with a linked title is another article's card, if it has company or is named as one."""
    cards: dict[tuple[Node, str, str], set[Node]] = {}
    for node in outline.nodes:
        if not node.links or node.holds(headline):
            continue
        if node.size < _CARD and node.links > node.size / 5 and "teaser" in marks_of(node.element):
            node.role = max(node.role, Role.AROUND)
        if _is_linked_title(node, outline):
            for box in islice(node.lineage(), 1, 7):
                if box.parent and node.size < box.size < _CARD and not box.holds(headline):
                    cards.setdefault((box.parent, box.tag, node.tag), set()).add(box)
    for (_, _, title_tag), siblings in cards.items():
        if len(siblings) >= (2 if title_tag in HEADINGS else 3):
            for card in siblings:
                card.role = max(card.role, Role.AROUND)


def _is_linked_title(node: Node, outline: Outline) -> bool:
    if node.tag in HEADINGS:
        return node.links > 0.9 * node.size
    if node.tag != "a" or node.size < 25 or node.block.own_links < node.block.own_size or node.block.tag == "td":
        return False
    return outline.leads_on(node) and not is_document(node, outline)


def _mark_bylines(outline: Outline, headline: Node) -> None:
    """Bylines that have no telling name are known by their words, and by coming before the first paragraph."""
    following = islice(outline.nodes, headline.end + 1, None)
    for block in islice((node for node in following if node.size and node.block is node), 25):
        if block.value > 200 and block.tag == "p":
            break
        if block.size > 250 or is_caption(block) or continues_prose(block):
            continue
        text = outline.text_of(block)
        is_sheet = block.tag in ("dl", "table", "ul") and lists_facts(text)
        if is_sheet or (block.own_size and not _holds_paragraph(block) and is_byline(text.replace("\n", " "))):
            block.role = max(block.role, Role.LABEL)


def _holds_paragraph(block: Node) -> bool:
    return any(child.value >= SENTENCE for child in block.children)


def continues_prose(block: Node) -> bool:
    """A line that follows a paragraph of its own style is text, even if it holds only a date."""
    earlier = takewhile(lambda sibling: sibling is not block, block.parent.children[:50] if block.parent else [])
    return any(sibling.value >= SENTENCE and style_of(sibling) == style_of(block) for sibling in earlier)


def _value(block: Node) -> float:
    plain = block.own_size - block.own_links
    if block.tag in HEADINGS or block.tag == "button" or plain < block.own_links / 2:
        return 0
    if plain < _BRIEF and _CUT_SHORT.search(block.own_text[-20:]):  # the opening of some other article
        return plain * 0.3
    if plain > 9 and ends_sentence(block.own_text):
        return max(plain, SENTENCE)
    return plain * (0.7 if plain >= SENTENCE else 0.2)


def _box_of(headline: Node, outline: Outline) -> Node:
    """The nearest element that holds the headline and something to read or see after it."""
    later = outline.unfurnished(headline.end + 1, len(outline.nodes) - 1)
    header = next((node for node in islice(headline.lineage(), 3) if node.tag == "header"), headline)
    first = next((n for n in later if (n.value or n.is_picture) and not (n.hidden or header.holds(n))), None)
    return next((node for node in headline.lineage() if node.holds(first)), headline.parent or headline)


def _prefers_box(box: Node, core: Node, score: float, outline: Outline) -> bool:
    """Density cannot find a notice of a line or two, or a gallery. For these, all of the headline's box is taken."""
    shown = [node for node in outline.unfurnished(box.start, box.end) if not node.hidden]
    if sum(node.own_size - node.own_links for node in shown) >= 2 * _BRIEF:
        return False
    if not any(above.role > Role.BODY or above.hidden for above in core.lineage()):
        nodes = outline.unfurnished(core.start, core.end)
        adds_text = any(node.value >= SENTENCE / 2 and not (node.hidden or box.holds(node)) for node in nodes)
        return score < (SENTENCE / 2 if adds_text else _BRIEF)
    has_text = any(node.value for node in shown)
    return score < SENTENCE / 2 or (has_text and core.size < _LONG and score < _BRIEF)


def _densest(outline: Outline, headline: Node | None, box: Node | None) -> tuple[Node, float]:
    """The element whose paragraphs lie closest together, and close after the headline."""
    nodes = outline.nodes
    density, odds = _densities(nodes), _odds(nodes)
    passed = list(accumulate(node.value * odds[node.start] for node in nodes))
    landmark = (
        next((node for node in headline.lineage() if node.tag in ("article", "main")), None) if headline else None
    )

    def score(node: Node) -> float:
        weight = density[node.start] * odds[node.start] * (1 - node.links / (node.size + 1))
        if node.role is Role.BODY or (odds[node.start] < 1 and density[node.start] > _LONG and len(node.children) > 3):
            weight *= 1.5 if odds[node.start] == 1 else 2.5  # a wrapper may be named for what lies beside the text
        if not headline or not box or node.holds(headline):
            return weight
        if node.end < headline.start:
            return weight * 0.2
        weight *= (1 if box.holds(node) else 0.6) * (0.5 if landmark and not landmark.holds(node) else 1)
        return weight / (1 + (passed[node.start - 1] - passed[headline.start]) / 1500)

    best = max((node for node in reversed(nodes) if density[node.start]), key=score, default=nodes[0])
    is_paragraph = best.tag in ("p", "li", "pre", "blockquote") or (best.size == best.own_size < _BRIEF)
    return best.parent if best.parent and is_paragraph else best, score(best)


def _densities(nodes: list[Node]) -> list[float]:
    """A wrapper round a single paragraph costs nothing; each level that joins several halves their weight."""
    density = [node.value for node in nodes]
    joined = [0] * len(nodes)
    for node in reversed(nodes):
        if node.parent and density[node.start] and node.role <= Role.BODY:
            share = _UNLIKELY if node.hidden and not node.parent.hidden else 0.5 if joined[node.start] > 1 else 1
            density[node.parent.start] += density[node.start] * share
            joined[node.parent.start] += 1
    return density


def _odds(nodes: list[Node]) -> list[float]:
    """How likely each node is to be in the article, going by its names and those of its ancestors."""
    odds: list[float] = []
    for node in nodes:
        is_landmark = node.role is Role.AROUND and node.tag in ("aside", "footer", "nav")
        own = min(_ODDS[node.role], _UNLIKELY if is_landmark or node.hidden or node.tag == "noscript" else 1)
        odds.append(min(own, odds[node.parent.start]) if node.parent else own)
    return odds


def _widen(core: Node, outline: Outline, headline: Node | None) -> Node:
    """Pictures and advertisements split an article into sibling blocks; this takes in those that continue the core."""
    usual = usual_style(outline, core)
    first = headline.start if headline and headline.start < core.end else 0
    limit = next((node for node in core.lineage() if node.tag in ("article", "main") and node.holds(headline)), None)
    body, tried = core, 0
    for above in core.lineage():
        if above.prose <= body.prose or not above.parent:
            continue
        if (limit and not limit.holds(above)) or (tried := tried + 1) > 4:
            break
        around = [*outline.unfurnished(above.start, body.start - 1), *outline.unfurnished(body.end + 1, above.end)]
        added = [block for block in around if block.value >= SENTENCE and block.start > first]
        if body.holds(headline):  # what is folded away lies within the headline's box
            added = [block for block in added if not block.hidden]
        alike = sum(block.value for block in added if style_of(block) == usual)
        gained = sum(block.value for block in added if not block.hidden)
        if alike > gained / 3 or (tried == 1 and gained > body.prose * _least_gain(body, above, headline)):
            body, tried = above, 0
    return body


def _least_gain(body: Node, above: Node, headline: Node | None) -> float:
    """How much prose in another style, as a share of the body's, shows that the article goes on."""
    if any(node.role is Role.BODY and node.prose == body.prose for node in body.lineage()):
        return 1.5
    return 0.1 if above.role is Role.BODY and not above.holds(headline) else 0.6
