"""Find the places where two aligned pictures differ by more than compression explains, and tell watermarks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Levels = NDArray[np.int16]
Corner = tuple[bool, bool]  # at the bottom, on the right
Area = tuple[slice, slice]

# A watermark starts this near to its corner and reaches no further than this, as shares of height and width.
MARK_GAP = 0.12
MARK_REACH = (0.2, 0.49)
NEIGHBOURS = np.mgrid[-1:2, -1:2].reshape(2, 9, 1)


class Tolerance(NamedTuple):
    """Copies differ most at edges, so a pixel may be off by `levels` and a `share` of the contrast around it."""

    levels: float
    share: float


def differing_corners(a: Levels, b: Levels, tolerance: Tolerance) -> dict[Corner, Area] | None:
    """The area that differs in each corner, if any; None when the pictures differ anywhere else."""
    rows, columns = _faults(a, b, tolerance)
    height, width = a.shape
    low, right = rows >= height / 2, columns >= width / 2
    corners = {}
    for corner in ((False, False), (False, True), (True, False), (True, True)):
        inside = (low == corner[0]) & (right == corner[1])
        if inside.any():
            area = _span(rows[inside]), _span(columns[inside])
            if any(reach > most for (_, reach), most in zip(_from_edges(area, a), MARK_REACH, strict=True)):
                return None
            corners[corner] = area
    return corners


def mark_bearer(a: Levels, b: Levels, area: Area) -> int | None:
    """Which picture (0 or 1) has a watermark in this area; None when the difference is part of what they show.

    A watermark is added to what is there. Where both have writing on a plain ground, such as a title or a page
    number, one has replaced the other.
    """
    around = tuple(slice(max(0, span.start - 3), span.stop + 3) for span in area)
    edges = [_edges(levels[around]) for levels in (a, b)]
    bearer = int(edges[1].sum() > edges[0].sum())
    marked, clean = edges[bearer], edges[1 - bearer]
    if (clean > 2).mean() > 0.75:  # on texture a mark adds few edges, and only part of it may show
        return bearer
    in_corner = all(gap <= MARK_GAP for gap, _ in _from_edges(area, a))
    return bearer if in_corner and marked.sum() > 1.4 * clean.sum() else None


def _faults(a: Levels, b: Levels, tolerance: Tolerance) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    difference = np.abs(a - b)
    # A coarsely compressed photo is a little off everywhere, which an edited picture is not.
    levels = tolerance.levels + min(3 * float(difference.mean()), 0.75 * tolerance.levels)
    rows, columns = np.divmod(np.flatnonzero(difference > levels), a.shape[1])
    around = (rows + NEIGHBOURS[0]).clip(0, a.shape[0] - 1), (columns + NEIGHBOURS[1]).clip(0, a.shape[1] - 1)
    contrast = np.maximum(np.ptp(a[around], axis=0), np.ptp(b[around], axis=0))
    faulty = difference[rows, columns] > levels + tolerance.share * contrast
    return rows[faulty], columns[faulty]


def _span(positions: NDArray[np.intp]) -> slice:
    return slice(int(positions.min()), int(positions.max()) + 1)


def _from_edges(area: Area, levels: Levels) -> list[tuple[float, float]]:
    """Down and across: how far from the nearer edge the area starts and ends, as shares of the whole."""
    return [
        (min(span.start, length - span.stop) / length, min(span.stop, length - span.start) / length)
        for span, length in zip(area, levels.shape, strict=True)
    ]


def _edges(levels: Levels) -> Levels:
    return np.abs(np.diff(levels, axis=0, prepend=levels[:1])) + np.abs(np.diff(levels, axis=1, prepend=levels[:, :1]))
