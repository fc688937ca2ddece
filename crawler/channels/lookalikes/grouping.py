"""Gather copies around their best one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from crawler.channels.image import ImageFacts, NotAnImage, inspect_image
from crawler.errors import OverLimit

Pair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Picture:
    id: str
    facts: ImageFacts
    load: Callable[[], bytes]
    size_bytes: int = 0


@dataclass(frozen=True, slots=True)
class Group:
    members: list[str]  # ids, the best copy first
    reason: str  # why that copy is the best
    evidence: dict[str, str]  # for each of the others, how it differs from the best

    @property
    def best(self) -> str:
        return self.members[0]


def group_pictures(pictures: Iterable[Picture], joined: Iterable[Pair] = (), split: Iterable[Pair] = ()) -> list[Group]:
    """Groups of two or more. `joined` and `split` are pairs of ids that a person put together or apart."""
    alike: dict[str, list[str]] = {}
    for picture in sorted(pictures, key=lambda picture: -picture.facts.width * picture.facts.height):
        alike.setdefault(picture.facts.phash, []).append(picture.id)
    return [Group(ids, "most pixels", dict.fromkeys(ids[1:], "same hash")) for ids in alike.values() if len(ids) > 1]


def group_folder(
    folder: Path, joined: Iterable[Pair] = (), split: Iterable[Pair] = ()
) -> tuple[list[Group], dict[str, str]]:
    """The groups under a folder, by relative path, and each file that was left out with the reason."""
    pictures, skipped = [], {}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        name = path.relative_to(folder).as_posix()
        try:
            pictures.append(Picture(name, inspect_image(path.read_bytes()), path.read_bytes, path.stat().st_size))
        except (NotAnImage, OverLimit, OSError) as error:
            skipped[name] = str(error)
    return group_pictures(pictures, joined, split), skipped
