"""Nominate pictures whose hashes are close, at a cost that does not depend on how many there are.

A forest of random trees halves the pictures again and again until each leaf is small. Tables keyed on hash bits
would not do: the charts or slides of one template all fall in one bucket.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from crawler.channels.image import SKETCH_LENGTH, ImageFacts, sketch_distance, sketch_of

TREES = 12
LEAF_SIZE = 48
NEAREST = 64
MAX_DISTANCE = 0.5  # between sketches; cropping a twentieth away moves one by up to 0.35
MAX_STRETCH = 1.15  # between ratios of width to height

Positions = NDArray[np.intp]


class Index:
    def __init__(self, pictures: Sequence[ImageFacts]) -> None:
        self._sketches = np.empty((len(pictures), SKETCH_LENGTH), np.float32)
        for position, facts in enumerate(pictures):
            self._sketches[position] = sketch_of(facts)
        self._shapes = np.log([facts.width / facts.height for facts in pictures])
        # More copies than a leaf holds are scattered over many leaves, but all of them know the first.
        firsts: dict[str, int] = {}
        self._twins = [firsts.setdefault(facts.phash + facts.dhash, n) for n, facts in enumerate(pictures)]
        random = np.random.default_rng(0)
        self._leaves: list[list[Positions]] = [[] for _ in pictures]
        for _ in range(TREES):
            self._grow(random.permutation(len(pictures)), random)

    def earlier_lookalikes(self, position: int) -> list[int]:
        """The pictures before this one that may be the same, nearest first."""
        found = np.unique(np.concatenate([*self._leaves[position], [self._twins[position]]]))
        found = found[found < position]
        found = found[np.abs(self._shapes[found] - self._shapes[position]) < np.log(MAX_STRETCH)]
        distances = sketch_distance(self._sketches[position], self._sketches[found])
        nearest = np.argsort(distances, kind="stable")[:NEAREST]
        return [int(other) for other in found[nearest[distances[nearest] < MAX_DISTANCE]]]

    def _grow(self, members: Positions, random: np.random.Generator) -> None:
        if len(members) <= LEAF_SIZE:
            for member in members.tolist():
                self._leaves[member].append(members)
            return
        sketches = self._sketches[members]
        one, other = sketches[random.integers(len(members), size=2)]
        members = members[np.argsort(np.einsum("ij,j->i", sketches, one - other), kind="stable")]
        self._grow(members[: len(members) // 2], random)
        self._grow(members[len(members) // 2 :], random)
