"""Which pictures belong together so far, and which a person has said must not."""

from collections import defaultdict
from collections.abc import Iterable

Pair = tuple[str, str]


class Ties:
    def __init__(self, joined: Iterable[Pair], split: Iterable[Pair]) -> None:
        self._groups: dict[str, list[str]] = {}
        self._apart: defaultdict[str, set[str]] = defaultdict(set)
        for a, b in joined:
            self.join(a, b)
        for a, b in split:
            self._apart[a].add(b)
            self._apart[b].add(a)

    def name_of_group(self, member: str) -> str:
        return self._group(member)[0]

    def may_join(self, a: str, b: str) -> bool:
        fewer, more = sorted((self._group(a), self._group(b)), key=len)
        return not any(self._group(other) is more for member in fewer for other in self._apart.get(member, ()))

    def join(self, a: str, b: str) -> None:
        fewer, more = sorted((self._group(a), self._group(b)), key=len)
        if fewer is not more:
            more.extend(fewer)
            self._groups.update(dict.fromkeys(fewer, more))

    def _group(self, member: str) -> list[str]:
        return self._groups.setdefault(member, [member])
