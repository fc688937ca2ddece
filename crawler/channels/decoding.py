"""Turn a picture's bytes into upright pixels on white, whatever its format, depth or transparency."""

import io
import warnings
from dataclasses import dataclass

from PIL import ExifTags, Image, UnidentifiedImageError

from crawler.errors import CrawlError, OverLimit

MAX_PIXELS = 100_000_000
MAX_FRAMES = 1000  # of an animation, no more frames than this are read, nor more than MAX_PIXELS in all

# Pillow's name for each format that browsers show, with its media type and extension. Its other decoders are
# never handed crawled bytes.
FORMATS = {
    "JPEG": ("image/jpeg", "jpg"),
    "PNG": ("image/png", "png"),
    "GIF": ("image/gif", "gif"),
    "BMP": ("image/bmp", "bmp"),
    "WEBP": ("image/webp", "webp"),
    "ICO": ("image/x-icon", "ico"),
    "AVIF": ("image/avif", "avif"),
    "TIFF": ("image/tiff", "tif"),
}
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
SIDEWAYS = {UPRIGHT[orientation] for orientation in (5, 6, 7, 8)}


class NotAnImage(CrawlError):
    """The bytes are something else, such as a sign-in page, or a picture that is cut short or broken."""


@dataclass(frozen=True, slots=True)
class Decoded:
    """`width` and `height` are the upright picture's own; `pixels` (RGB) may be of another size."""

    mime_type: str
    extension: str
    width: int
    height: int
    pixels: Image.Image
    later_frame: Image.Image | None = None  # from the middle of an animation


def decode(data: bytes, side: int) -> Decoded:
    """Read the whole picture (of an icon, its largest size), for use at `side` pixels across.

    A JPEG is decoded at the smallest scale that gives that many, and an SVG is drawn at that size.
    """
    if data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return _decode_markup(data, side)
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of odd metadata, and of sizes that we check
            return _decode_raster(data, side)
    except Image.DecompressionBombError:
        raise _too_large() from None
    except UnidentifiedImageError:
        raise NotAnImage("The file is not a picture in a known format.") from None
    except (OverLimit, MemoryError):
        raise
    except Exception as error:  # each of Pillow's decoders has its own ways to fail
        raise NotAnImage(f"The picture is cut short or broken: {str(error).rstrip('.')}.") from error


def _decode_markup(data: bytes, side: int) -> Decoded:
    from crawler.channels import svg

    try:
        width, height, png = svg.draw(data, side)
    except ValueError as error:
        raise NotAnImage(f"The file is not a picture: {error}.") from error
    return Decoded("image/svg+xml", "svg", width, height, _on_white(Image.open(io.BytesIO(png))))


def _decode_raster(data: bytes, side: int) -> Decoded:
    image: Image.Image = Image.open(io.BytesIO(data), formats=list(FORMATS))
    mime_type, extension = FORMATS.get(image.format or "", FORMATS["JPEG"])  # the JPEG reader also reports MPO
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise _too_large()
    scale = side / max(width, height)
    image.draft(None, (max(1, int(width * scale)), max(1, int(height * scale))))
    image.load()
    if image.format == "ICO":  # its directory may misstate the size
        width, height = image.size
    turn = _turn(image)
    if turn in SIDEWAYS:
        width, height = height, width
    frames = [_on_white(frame) for frame in _frames(image)]
    upright = [frame if turn is None else frame.transpose(turn) for frame in frames]
    return Decoded(mime_type, extension, width, height, *upright)


def _frames(image: Image.Image) -> list[Image.Image]:
    """The picture, or an animation's first and middle frames. Reading on to the last shows that it is whole."""
    if image.format == "MPO" or not getattr(image, "is_animated", False):
        return [image]
    frames = [image.copy()]
    count = min(getattr(image, "n_frames", 1), MAX_FRAMES, MAX_PIXELS // (image.width * image.height))
    for number in range(1, count):
        image.seek(number)
        image.load()
        if number == count // 2:
            frames.append(image.copy())
    return frames


def _too_large() -> OverLimit:
    return OverLimit(f"The picture has more than {MAX_PIXELS:,} pixels.")


def _turn(image: Image.Image) -> Image.Transpose | None:
    try:
        return UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # malformed EXIF raises almost anything, and the pixels are still good
        return None


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # converting 16-bit grey would clip it to white
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    image = image if image.mode == "RGBA" else image.convert("RGBA")
    page = Image.new("RGB", image.size, "white")
    page.paste(image, mask=image)
    return page
