"""The short lines around an article in which its author and time are written."""

from crawler.extract.article.furniture import Role
from crawler.extract.article.outline import Node, Outline

_LONGEST = 250


def find_labels(outline: Outline, headline: Node | None, body: Node) -> list[Node]:
    """Likeliest first: after the headline, before it, and at the end of the body."""
    anchor = headline or body
    lines = [
        block for block in outline.blocks if _is_label(block, anchor, body) and not (headline and headline.holds(block))
    ]
    opening = next(
        (b.start for b in outline.blocks if body.holds(b) and b.value > 200 and b.start > anchor.start), body.end
    )
    closing = next((b.start for b in reversed(outline.blocks) if body.holds(b) and b.value > 200), body.end)
    after = [line for line in lines if anchor.start < line.start <= opening][:25]
    before = [line for line in lines if line.start < anchor.start][:-5:-1]
    inside = [line for line in lines if closing < line.start <= body.end][-10:]
    below = [line for line in lines if line.start > body.end][:10]
    return after + before + inside + below


def _is_label(block: Node, anchor: Node, body: Node) -> bool:
    if block.size > _LONGEST or (block.value >= 80 and block.role is not Role.LABEL and block.size > 120):
        return False
    for above in block.lineage():
        if above.holds(anchor) or above.holds(body):
            return True
        if above.role is Role.FOREIGN or (above.role is Role.AROUND and above.size > 400):
            return False
    return True
