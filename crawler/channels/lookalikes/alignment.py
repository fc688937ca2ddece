"""Find where one picture lies in another that was cropped or scaled, by Gauss-Newton steps on small squares."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from crawler.channels.lookalikes.view import WHOLE, Box, View

MARGIN = 0.09  # left out of the fit on every side: it may be cropped away, or hold a watermark
MAX_STEPS = 6
ROUGH, MEDIUM, FINE = 24, 64, 192  # sides of the squares


class Placement(NamedTuple):
    """Where the edges of the second picture fall, as shares of the first one's width and height."""

    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    def shared(self) -> tuple[Box, Box]:
        """The part that both pictures show, in the first and in the second."""
        width, height = self.right - self.left, self.bottom - self.top
        inverse = (-self.left / width, -self.top / height, (1 - self.left) / width, (1 - self.top) / height)
        return _clipped(self), _clipped(inverse)


UNMOVED = Placement(*WHOLE)


class Aligner:
    """Places one picture in any number of others."""

    def __init__(self, view: View) -> None:
        self._target = cache(partial(Target, view))

    def placements(self, other: View) -> Iterator[Placement]:
        """The ways of laying it on `other` that are worth a close look: as it is, then as a crop."""
        medium = self._target(MEDIUM)
        unmoved = medium.misfit(other, UNMOVED)
        if unmoved < medium.allowance:
            yield UNMOVED
        start = self._target(ROUGH).fit(other, UNMOVED)
        if medium.misfit(other, start) > unmoved:  # rows of text blur into stripes that fit anywhere
            start = UNMOVED
        placement = medium.fit(other, start)
        if medium.misfit(other, placement) < min(medium.allowance, unmoved):
            yield self._target(FINE).fit(other, placement)


class Target:
    """The picture being placed, at one size, with what every fit to it can reuse."""

    def __init__(self, view: View, side: int) -> None:
        self.side, margin = side, round(side * MARGIN)
        self._inner = (slice(margin, -margin),) * 2
        pixels = np.asarray(view.square(side), np.float32)
        down, across = (np.gradient(pixels, axis=axis)[self._inner] * side for axis in (0, 1))
        self._pixels = pixels[self._inner]
        # The misfit that a true copy may leave, in grey levels. Sharp pictures leave more.
        self.allowance = 2.5 + 0.3 * float(np.sqrt((down**2 + across**2).mean())) / side
        along = ((np.arange(side, dtype=np.float32) + 0.5) / side)[margin:-margin]
        # How each pixel changes when the left, top, right or bottom edge moves.
        slopes = [across * (1 - along), down * (1 - along[:, None]), across * along, down * along[:, None]]
        self._slopes = np.stack(slopes).reshape(4, -1)
        normal = np.einsum("ik,jk->ij", self._slopes, self._slopes)
        self._solver = np.linalg.inv(normal + np.eye(4) * (1e-4 * np.trace(normal) + 1))  # plain pictures stay put

    def misfit(self, view: View, placement: Placement) -> float:
        return float(np.sqrt(np.square(self._residue(view, placement)).mean()))

    def _residue(self, view: View, placement: Placement) -> NDArray[np.float32]:
        square = view.square(self.side)
        if placement != UNMOVED:
            extent = [edge * self.side for edge in placement]
            square = square.transform(square.size, Image.Transform.EXTENT, extent, Image.Resampling.BILINEAR)
        residue: NDArray[np.float32] = np.asarray(square)[self._inner] - self._pixels
        return residue

    def fit(self, view: View, placement: Placement) -> Placement:
        for _ in range(MAX_STEPS):
            step = self._solver @ np.einsum("ik,k->i", self._slopes, self._residue(view, placement).ravel())
            placement = Placement(*np.clip(placement - step, np.subtract(WHOLE, 0.2), np.add(WHOLE, 0.2)).tolist())
            if np.abs(step).max() * self.side < 0.1:
                break
        return placement


def _clipped(box: Box) -> Box:
    left, top, right, bottom = box
    return max(left, 0), max(top, 0), min(right, 1), min(bottom, 1)
