"""Boxes on a page, with y growing downwards. Plain tuples, because MuPDF's Rect is slow in loops."""

from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        """Whether the other's centre is inside."""
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def shared_width(self, other: "Box") -> float:
        """Negative for a gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def touches(self, other: "Box", slack: float) -> bool:
        return self.shared_height(other) >= -slack and self.shared_width(other) >= -slack


class Text(NamedTuple):
    """A word, phrase or block, and where it is."""

    box: Box
    text: str


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def same_line(a: Box, b: Box) -> bool:
    return a.shared_height(b) > min(a.height, b.height) / 2


def lines(texts: Iterable[Text]) -> list[list[Text]]:
    """Top to bottom, and each from left to right."""
    found: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: text.box.y):
        if found and same_line(found[-1][0].box, text.box):
            found[-1].append(text)
        else:
            found.append([text])
    return [sorted(line) for line in found]


def touching_groups(boxes: list[Box], slack: float) -> list[list[Box]]:
    """Split boxes into the sets that hang together."""
    groups = {index: [index] for index in range(len(boxes))}
    owner = list(range(len(boxes)))
    reaching: list[int] = []  # a sweep down the page compares each box only with those level with it
    for index in sorted(groups, key=lambda index: boxes[index].top):
        box = boxes[index]
        reaching = [other for other in reaching if boxes[other].bottom + slack >= box.top]
        for other in reaching:
            if owner[other] != owner[index] and box.shared_width(boxes[other]) >= -slack:
                small, large = sorted((owner[index], owner[other]), key=lambda group: len(groups[group]))
                for member in groups.pop(small):
                    owner[member] = large
                    groups[large].append(member)
        reaching.append(index)
    return [[boxes[index] for index in group] for group in groups.values()]
