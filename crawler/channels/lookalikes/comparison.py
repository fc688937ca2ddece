"""Decide on shape, colour and pixels whether two pictures are one. The cheap tests come first."""

import math
from dataclasses import dataclass

import numpy as np

from crawler.channels.lookalikes.alignment import UNMOVED, Aligner, Placement
from crawler.channels.lookalikes.differences import Corner, Tolerance, differing_corners, mark_bearer
from crawler.channels.lookalikes.view import Size, View

MAX_CROP = 0.12  # of the width or the height
MAX_STRETCH = 0.02
DETAIL = 0.6  # pixels are compared at this scale, which evens out compression and the ways of resizing
COLOUR_DETAIL = 0.125
COLOUR = (Tolerance(14, 0.3), Tolerance(8, 0.25), Tolerance(8, 0.25))  # for Y, Cb and Cr
RECOMPRESSED = Tolerance(20, 0.22)
RESAMPLED = Tolerance(20, 0.35)


@dataclass(frozen=True, slots=True)
class Match:
    difference: float  # mean square, in grey levels
    cropped: bool
    marked: tuple[bool, bool]  # whether the other picture, and the candidate, has a watermark of its own


class Candidate:
    """A picture that is to be compared with several others."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._aligner = Aligner(view)

    def match(self, other: View) -> Match | None:
        if (self.view.later is None) != (other.later is None):
            return None
        for placement in self._aligner.placements(other):
            if match := Overlay(other, self.view, placement).match():
                if self.view.later and other.later and not Overlay(other.later, self.view.later, placement).match():
                    return None
                return match
        return None


class Overlay:
    """Two pictures, laid one on the other."""

    def __init__(self, first: View, second: View, placement: Placement) -> None:
        self._views = (first, second)
        self._parts = list(zip(self._views, placement.shared(), strict=True))
        self._cropped = placement != UNMOVED
        self._size = min(first.grey.image.size, second.grey.image.size)

    def match(self) -> Match | None:
        recoloured = self._recoloured_corners() if self._same_shape() else None
        if recoloured is None:
            return None
        size, tolerance = self._grid()
        a, b = (np.asarray(view.grey.sample(box, size), np.int16) for view, box in self._parts)
        if self._cropped and min(size) > 2:  # the cut is only known to within a pixel
            a, b = a[1:-1, 1:-1], b[1:-1, 1:-1]
        corners = differing_corners(a, b, tolerance)
        if corners is None or not recoloured <= corners.keys():
            return None
        bearers = {mark_bearer(a, b, area) for area in corners.values()}
        if None in bearers:
            return None
        return Match(float(np.square(a - b, dtype=np.float32).mean()), self._cropped, (0 in bearers, 1 in bearers))

    def _same_shape(self) -> bool:
        shapes = []
        for view, (left, top, right, bottom) in self._parts:
            if min(right - left, bottom - top) < 1 - MAX_CROP:
                return False
            shapes.append(view.width * (right - left) / (view.height * (bottom - top)))
        rounding = 1 / min(self._size)
        return abs(math.log(shapes[0] / shapes[1])) < MAX_STRETCH + rounding

    def _recoloured_corners(self) -> set[Corner] | None:
        """None when the colours differ outside the corners."""
        size = self._scaled(COLOUR_DETAIL)
        a, b = (np.asarray(view.colour.sample(box, size), np.int16) for view, box in self._parts)
        recoloured: set[Corner] = set()
        for band, tolerance in enumerate(COLOUR):
            corners = differing_corners(a[..., band], b[..., band], tolerance)
            if corners is None:
                return None
            recoloured.update(corners)
        return recoloured

    def _grid(self) -> tuple[Size, Tolerance]:
        first, second = self._views
        if self._cropped or (first.width, first.height) != (second.width, second.height):
            return self._scaled(DETAIL), RESAMPLED
        # Large pictures have been shrunk already, and small print needs all that is left.
        return self._scaled(min(1, DETAIL * max(1, first.width / self._size[0]))), RECOMPRESSED

    def _scaled(self, scale: float) -> Size:
        return math.ceil(self._size[0] * scale), math.ceil(self._size[1] * scale)
