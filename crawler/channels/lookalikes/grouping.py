"""Gather copies around their best one.

Pictures are taken best first, and each joins the group whose leader it matches most closely. Matching only leaders
keeps a thumbnail, too small to show a changed digit, from tying two different charts together.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from crawler.channels.decoding import decode
from crawler.channels.image import NotAnImage, inspect_image
from crawler.channels.lookalikes.comparison import Candidate
from crawler.channels.lookalikes.copies import Copy, Group, Picture, make_group
from crawler.channels.lookalikes.index import Index
from crawler.channels.lookalikes.ties import Pair, Ties
from crawler.channels.lookalikes.view import GREY_SIDE, View
from crawler.errors import OverLimit

MAX_COMPARED = 16  # leaders that one picture is tried against
MAX_FILE_MB = 500
VIEWS_KEPT = 96  # of under 1.5 MB each


def group_pictures(pictures: Iterable[Picture], joined: Iterable[Pair] = (), split: Iterable[Pair] = ()) -> list[Group]:
    """Groups of two or more. `joined` and `split` are pairs of ids that a person put together or apart."""
    return Grouping(pictures, Ties(joined, split)).groups()


def group_folder(
    folder: Path, joined: Iterable[Pair] = (), split: Iterable[Pair] = ()
) -> tuple[list[Group], dict[str, str]]:
    """The groups under a folder, by relative path, and each file that was left out with the reason."""
    pictures, skipped = [], {}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        name = path.relative_to(folder).as_posix()
        try:
            size = path.stat().st_size
            if size > MAX_FILE_MB * 2**20:  # a film among the photos is not worth reading to find that out
                raise OverLimit(f"The file is larger than {MAX_FILE_MB} MB.")
            pictures.append(Picture(name, inspect_image(path.read_bytes()), path.read_bytes, size))
        except (NotAnImage, OverLimit, OSError) as error:
            skipped[name] = str(error)
    return group_pictures(pictures, joined, split), skipped


class Grouping:
    def __init__(self, pictures: Iterable[Picture], ties: Ties) -> None:
        self._copies = sorted(map(Copy, pictures), key=Copy.rank)
        self._index = Index([copy.picture.facts for copy in self._copies])
        self._ties = ties
        self._view = lru_cache(VIEWS_KEPT)(_view_of)

    def groups(self) -> list[Group]:
        for position, copy in enumerate(self._copies):
            if leaders := self._nominate(position):
                self._join_closest(copy, leaders)
        gathered = defaultdict(list)
        for copy in self._copies:
            gathered[self._ties.name_of_group(copy.picture.id)].append(copy)
        return [make_group(copies) for copies in gathered.values() if len(copies) > 1]

    def _nominate(self, position: int) -> list[Copy]:
        own_id = self._copies[position].picture.id
        leaders = dict.fromkeys(self._copies[other].leader for other in self._index.earlier_lookalikes(position))
        return [leader for leader in leaders if self._ties.may_join(own_id, leader.picture.id)][:MAX_COMPARED]

    def _join_closest(self, copy: Copy, leaders: list[Copy]) -> None:
        candidate = Candidate(self._view(copy.picture))
        matches = [(match, leader) for leader in leaders if (match := candidate.match(self._view(leader.picture)))]
        if matches:
            match, leader = min(matches, key=lambda found: found[0].difference)
            copy.follow(leader, match)
            self._ties.join(copy.picture.id, leader.picture.id)


def _view_of(picture: Picture) -> View:
    return View(decode(picture.load(), GREY_SIDE))
