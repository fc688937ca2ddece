"""An icon's fingerprints, and its copy at a standard size."""

import base64
import hashlib
import io
import warnings
from dataclasses import dataclass

import mmh3
from PIL import Image, ImageOps

from crawler.channels.image import Decoded, ImageFacts, NotAnImage, decode, describe

SIDE = 64


@dataclass(frozen=True, slots=True)
class IconFacts:
    picture: ImageFacts
    md5: str
    mmh3: int
    png: bytes


def inspect_icon(data: bytes) -> IconFacts:
    """Raises NotAnImage or OverLimit. Of an ICO file's sizes, the largest is used."""
    picture = decode(data, SIDE)
    if picture.width * picture.height == 1 and picture.extension != "svg":
        raise NotAnImage("The file is a placeholder of one pixel.")
    md5 = hashlib.md5(data, usedforsecurity=False).hexdigest()
    return IconFacts(describe(picture), md5, shodan_hash(data), _square_png(_with_transparency(picture, data)))


def shodan_hash(data: bytes) -> int:
    """Signed MurmurHash3 of the Base64 text, line breaks included."""
    return mmh3.hash(base64.encodebytes(data))


def _with_transparency(picture: Decoded, data: bytes) -> Image.Image:
    """The image channel lays pictures on white, which an icon's copy must not show."""
    if picture.extension == "svg":
        from crawler.channels import svg

        data = svg.draw(data, SIDE)[2]
    with warnings.catch_warnings(action="ignore"):
        image = Image.open(io.BytesIO(data))
        return image.convert("RGBA") if image.has_transparency_data else picture.pixels


def _square_png(image: Image.Image) -> bytes:
    if image.width == image.height:
        image = image.resize((SIDE, SIDE), Image.Resampling.HAMMING if image.width > SIDE else Image.Resampling.BICUBIC)
    else:
        scale = SIDE / max(image.size)
        fitted = image.resize((max(1, round(image.width * scale)), max(1, round(image.height * scale))))
        image = ImageOps.pad(fitted.convert("RGBA"), (SIDE, SIDE))
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1, icc_profile=None)
    return png.getvalue()
