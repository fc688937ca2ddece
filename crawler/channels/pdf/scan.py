"""Turns a page into the picture that Tesseract reads best: grey, of bounded size, with level lines."""

import math

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image

from crawler.channels.pdf.geometry import Box

DPI = 200
MAX_PIXELS = 30_000_000
MAX_SIDE = 20_000  # Tesseract refuses much more
MAX_SKEW = 15  # degrees
_SAMPLED_EDGES = 30_000
_EDGE_CONTRAST = 60
_SAMPLE_SIZE = (700, 130)
_STACKED_LINES = 8


def render(page: pymupdf.Page) -> Image.Image:
    width, height = page.rect.width, page.rect.height
    zoom = min(DPI / 72, math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / max(width, height))
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY)
    return Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)


def straighten(scan: Image.Image) -> Image.Image | None:
    """Turn the page upright and level its lines. None for a blank page."""
    ys, xs = np.nonzero(_edges(scan))
    if len(xs) < 50:
        return None
    chosen = np.random.default_rng(0).choice(len(xs), min(len(xs), _SAMPLED_EDGES), replace=False)
    xs, ys = xs[chosen], ys[chosen]
    sharpness, angle = _best_angle(xs, ys)
    sideways_sharpness, sideways_angle = _best_angle(ys, -xs)
    if sideways_sharpness > sharpness:
        scan, angle = scan.transpose(Image.Transpose.ROTATE_90), sideways_angle
    if abs(angle) >= 0.15:
        scan = scan.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=_paper(scan))
    return scan.transpose(Image.Transpose.ROTATE_180) if _looks_upside_down(scan) else scan


def sample(scan: Image.Image) -> Image.Image:
    """A few lines from where the print is densest."""
    width, height = _SAMPLE_SIZE
    edges = _edges(scan)
    top = _densest(edges.sum(axis=1), height)
    left = _densest(edges[top : top + height].sum(axis=0), width)
    return scan.crop((left, top, min(left + width, scan.width), min(top + height, scan.height)))


def is_clearly_latin(scan: Image.Image) -> bool:
    """Latin letters are mostly upright strokes; Chinese characters have as many level ones."""
    pixels = np.asarray(scan, dtype=np.int16)
    return bool(_upright_strokes(pixels).sum() > 1.25 * _upright_strokes(pixels.T).sum())


def stacked(scan: Image.Image, boxes: list[Box]) -> Image.Image:
    """These lines alone, one above the other."""
    lines = [scan.crop(box) for box in boxes[:_STACKED_LINES]]
    pitch = 2 * max(line.height for line in lines)
    sheet = Image.new("L", (max(line.width for line in lines) + pitch, pitch * (len(lines) + 1)), _paper(scan))
    for number, line in enumerate(lines):
        sheet.paste(line, (pitch // 2, pitch * number + pitch // 2))
    return sheet


def is_dot(scan: Image.Image, box: Box) -> bool:
    """Whether the box is filled by one solid spot, as a bullet's is."""
    pixels = np.asarray(scan.crop(box))
    return 0.7 < box.width / box.height < 1.4 and bool((pixels < 140).mean() > 0.6)


def _paper(scan: Image.Image) -> int:
    return int(np.percentile(np.asarray(scan)[::8, ::8], 75))


def _densest(counts: NDArray[np.intp], span: int) -> int:
    return int(np.convolve(counts, np.ones(min(span, len(counts))), "valid").argmax())


def _looks_upside_down(scan: Image.Image) -> bool:
    """A line of print ends more abruptly at its baseline than at its top."""
    strokes = _upright_strokes(np.asarray(scan, dtype=np.int16))
    profiles = np.add.reduceat(strokes, range(0, strokes.shape[1], 200), axis=1, dtype=np.float32)
    rises = (profiles[2:] - profiles[:-2]) ** 3
    return bool(rises.sum() > 0.05 * np.abs(rises).sum())


def _edges(scan: Image.Image) -> NDArray[np.bool_]:
    """Corners of strokes. Unlike ink, they leave out black borders, rules and most of a photograph."""
    pixels = np.asarray(scan, dtype=np.int16)
    return _upright_strokes(pixels)[2:] & _upright_strokes(pixels.T).T[:, 2:]


def _upright_strokes(pixels: NDArray[np.int16]) -> NDArray[np.bool_]:
    return np.asarray(np.abs(pixels[:, 2:] - pixels[:, :-2]) > _EDGE_CONTRAST)


def _best_angle(xs: NDArray[np.intp], ys: NDArray[np.intp]) -> tuple[float, float]:
    """The tilt at which the points fall most sharply into lines, and how sharply."""

    def rated(angle: float) -> tuple[float, float]:
        heights = ys - xs * math.tan(math.radians(angle))
        profile = np.bincount(((heights - heights.min()) / 3).astype(int)).astype(float)
        surroundings = np.convolve(profile, np.ones(21) / 21)[10:-10]
        return float(((profile - surroundings) ** 2).sum() / (surroundings**2).sum()), angle

    _, rough = max(rated(step / 2) for step in range(-2 * MAX_SKEW, 2 * MAX_SKEW + 1))
    return max(rated(rough + step / 20) for step in range(-8, 9))
