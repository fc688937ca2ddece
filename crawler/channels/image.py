"""The image channel: check that bytes are a whole picture, measure it and hash it, all from one decoding."""

from dataclasses import dataclass

import imagehash
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from crawler.channels.decoding import Decoded, NotAnImage, decode

__all__ = ["Decoded", "ImageFacts", "NotAnImage", "decode", "describe", "inspect_image", "same_picture"]

HASHED_SIDE = 32
SKETCH_SIDE = 8
SKETCH_LENGTH = SKETCH_SIDE * SKETCH_SIDE * 3
# The eight slowest cosine waves. imagehash.phash gets them from SciPy, which takes longer to import than a
# hundred pictures take to hash.
WAVES = np.cos(np.outer(np.arange(8), np.arange(HASHED_SIDE) + 0.5) * np.pi / HASHED_SIDE)

Sketch = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class ImageFacts:
    """Sizes are those of the upright picture. The extension has no dot, and the hashes are hex text."""

    mime_type: str
    extension: str
    width: int
    height: int
    phash: str
    dhash: str
    sketch: str  # the picture at 8 by 8 in RGB, for the colour and contrast that the other two leave out


def inspect_image(data: bytes) -> ImageFacts:
    """Raises NotAnImage or OverLimit."""
    return describe(decode(data, 3 * HASHED_SIDE))


def describe(picture: Decoded) -> ImageFacts:
    small = picture.pixels.resize((HASHED_SIDE, HASHED_SIDE), Image.Resampling.BOX, reducing_gap=3)
    grey = small.convert("L")
    spectrum = WAVES @ np.asarray(grey) @ WAVES.T
    return ImageFacts(
        picture.mime_type,
        picture.extension,
        picture.width,
        picture.height,
        phash=_hex(spectrum > np.median(spectrum)),
        dhash=_hex(imagehash.dhash(grey).hash),
        sketch=small.reduce(HASHED_SIDE // SKETCH_SIDE).tobytes().hex(),
    )


def same_picture(a: ImageFacts, b: ImageFacts) -> bool:
    """Whether two files look like sizes of one picture. Lenient: charts from one template pass too."""
    return bool(sketch_distance(sketch_of(a), sketch_of(b)) < 0.25)


def sketch_of(facts: ImageFacts) -> Sketch:
    return np.frombuffer(bytes.fromhex(facts.sketch), np.uint8).astype(np.float32)


def sketch_distance(sketch: Sketch, others: Sketch) -> Sketch:
    """How far each of `others` is from `sketch`, as a share of its contrast, which is what a shift acts on."""
    contrast = np.sqrt(sketch.reshape(-1, 3).var(axis=0).mean())
    distances: Sketch = np.sqrt(np.square(others - sketch).mean(axis=-1)) / (contrast + 8)
    return distances


def _hex(bits: NDArray[np.bool_]) -> str:
    return np.packbits(bits).tobytes().hex()
