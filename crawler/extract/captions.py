"""The caption and credit that belong to a picture."""

import re
from dataclasses import dataclass, field
from itertools import islice

from crawler.extract.page import Element, marks_of, squeeze

_CAPTION = re.compile(r"caption|legend|bildunterschrift|bildtext|(?:im(?:g|age)|pic|photo)[-_]*(?:desc|text|txt|info)")
_CREDIT = re.compile(r"credit|copyright|photographer|attribution|(?:im(?:g|age)|pic|photo|caption|figure)[-_]*source")
_WRITTEN_CREDIT = re.compile(
    r"[(（\[]?(?:\b(?:photo(?:graph)?|foto|image|picture|bild|credit|illustration)s?(?: credit)?(?: ?:| by)"
    r"|(?:图片来源|摄影|供图|图源)[:：/]|(?=©))\s*([^()（）\[\]]{2,80})[)）\]]?$",
    re.I,
)
_FRAME = re.compile(r"(?<![a-z])(?:image|img|photo|pic(?![a-z])|figure|visual)")
_BODY = re.compile(r"te?xt|content|body|post|has-|with-")
_LONGEST = 700
_LARGEST_HOLDER = 60  # elements; anything larger is a part of the page, not one picture's frame


@dataclass(slots=True)
class Caption:
    text: str = ""
    credit: str | None = None
    elements: list[Element] = field(default_factory=list)


def caption_of(img: Element) -> Caption:
    """Looks outwards from the picture, as far as its own frame goes."""
    branch, found = img, []
    for holder in islice(img.iterancestors(), 6):
        if len(holder) > 12 or len(list(islice(holder.iter(), _LARGEST_HOLDER))) == _LARGEST_HOLDER:
            break
        found += _labels_beside(branch, holder)
        if not found and _is_frame(holder):
            found = [child for child in holder if child is not branch and _text_of(child)]
        if holder.tag == "figure" or any(not _CREDIT.search(marks_of(label)) for label in found):
            break
        if holder.tag != "p" and any(child.tag == "p" and child is not branch for child in holder):
            break
        branch = holder
    return _read(found) if found else Caption()


def _is_frame(holder: Element) -> bool:
    """A figure, or a box named for its one picture: whatever few words it holds are the caption."""
    marks = marks_of(holder)
    if holder.tag != "figure" and (holder.tag != "div" or not _FRAME.search(marks) or _BODY.search(marks)):
        return False
    inside = [element.tag for element in holder.iterdescendants("table", "pre", "blockquote", "figure", "h1", "h2")]
    return not inside and len(_text_of(holder)) <= (_LONGEST if holder.tag == "figure" else _LONGEST / 2)


def _labels_beside(branch: Element, holder: Element) -> list[Element]:
    """In a figure any label counts. Elsewhere only those that follow the picture directly."""
    labels = []
    for sibling in holder if holder.tag == "figure" else branch.itersiblings():
        if sibling is branch or sibling.tag in ("img", "noscript", "source"):
            continue
        own = [] if sibling.find(".//img") is not None and sibling.tag != "figcaption" else _labels_in(sibling)
        if not own and holder.tag != "figure" and (sibling.find(".//img") is not None or sibling.tag == "p"):
            break
        labels += own
    return labels


def _labels_in(element: Element) -> list[Element]:
    marks = marks_of(element)
    if element.tag == "figcaption" or _CAPTION.search(marks) or _CREDIT.search(marks):
        return [element] if len(_text_of(element)) <= _LONGEST or element.tag == "figcaption" else []
    return [label for child in element for label in _labels_in(child)]


def _read(labels: list[Element]) -> Caption:
    text = " ".join(dict.fromkeys(map(_text_of, labels)))
    marked = (_text_of(part) for label in labels for part in label.iter() if _CREDIT.search(marks_of(part)))
    if credit := min(filter(None, marked), key=len, default=None):
        text = squeeze(text.replace(credit, ""))
        written = _WRITTEN_CREDIT.match(credit)
        credit = written[1] if written else credit
    elif written := _WRITTEN_CREDIT.search(text):
        text, credit = text[: written.start()], written[1]
    return Caption(text.strip(" |/-–"), credit, labels)


def _text_of(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        inner = "" if child.tag in ("script", "style", "button", "svg") else _text_of(child)
        parts += (f" {inner} " if child.tag in ("p", "div", "br") else inner, child.tail or "")
    return squeeze("".join(parts))
