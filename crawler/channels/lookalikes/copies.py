"""What callers hand in and get back, and which copy of a picture is the best."""

from collections.abc import Callable
from dataclasses import dataclass

from crawler.channels.image import ImageFacts
from crawler.channels.lookalikes.comparison import Match

LOSSLESS = {"png", "bmp", "tif"}


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    id: str
    facts: ImageFacts
    load: Callable[[], bytes]  # called only when the hashes nominate this picture
    size_bytes: int = 0


@dataclass(frozen=True, slots=True)
class Group:
    members: list[str]  # ids, the best copy first
    reason: str  # why that copy is the best
    evidence: dict[str, str]  # for each of the others, how it differs from the best

    @property
    def best(self) -> str:
        return self.members[0]


class Copy:
    """A picture, and what comparing has shown about it."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.leader = self
        self.cropped = False
        self._adds_mark = self._lacks_mark = False  # compared with the leader
        self._seen_without_mark = False

    def follow(self, leader: "Copy", match: Match) -> None:
        self.leader, self.cropped = leader, match.cropped
        self._lacks_mark, self._adds_mark = match.marked
        leader._seen_without_mark |= self._lacks_mark

    @property
    def marked(self) -> bool:
        return self._adds_mark or (self.leader._seen_without_mark and not self._lacks_mark)

    def merits(self) -> dict[str, int]:
        """Each reason to prefer a copy, weightiest first, with this one's score."""
        facts = self.picture.facts
        return {
            "vector drawing": facts.extension == "svg",
            "most pixels": facts.width * facts.height,
            "no watermark": not self.marked,
            "lossless format": facts.extension in LOSSLESS,
            "largest file": self.picture.size_bytes,
        }

    def rank(self) -> tuple[list[int], str]:
        return [-score for score in self.merits().values()], self.picture.id


def make_group(copies: list[Copy]) -> Group:
    best, *others = sorted(copies, key=Copy.rank)
    runner_up = others[0].merits()
    reason = next((merit for merit, score in best.merits().items() if score > runner_up[merit]), "first of equals")
    evidence = {copy.picture.id: _how_it_differs(copy, best) for copy in others}
    return Group([best.picture.id, *evidence], reason, evidence)


def _how_it_differs(copy: Copy, best: Copy) -> str:
    if copy.leader is not best.leader:
        return "joined by hand"
    ours, theirs = copy.picture.facts, best.picture.facts
    size = (ours.width, ours.height)
    changes = {
        "cropped": copy.cropped,
        "resized": not copy.cropped and size != (theirs.width, theirs.height),
        "watermarked": copy.marked,
        f"saved as {ours.extension.upper()}": ours.extension != theirs.extension,
    }
    return ", ".join(change for change, made in changes.items() if made) or "same size and format"
