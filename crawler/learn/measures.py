"""The pixel sizes of pictures, which the learner asks for and the engine finds out."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crawler.channels.image import ImageFacts


@dataclass
class Measures:
    """What the engine has measured. Asking about any other URL adds it to `wanted`, for the next round."""

    facts: "dict[str, ImageFacts | None]" = field(default_factory=dict)
    wanted: set[str] = field(default_factory=set)

    def pixels(self, url: str) -> int:
        if url not in self.facts:
            self.wanted.add(url)
        facts = self.facts.get(url)
        return (facts.width or 0) * (facts.height or 0) if facts else 0

    def is_no_picture(self, url: str) -> bool:
        return not self.pixels(url) and url in self.facts

    def are_one_picture(self, first: str, second: str) -> bool:
        from crawler.channels.image import same_picture

        self.wanted |= {first, second} - self.facts.keys()
        a, b = self.facts.get(first), self.facts.get(second)
        return bool(a and b and same_picture(a, b))
