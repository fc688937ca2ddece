"""The pictures that a document draws, as a reader sees them: masks applied, in RGB or grey, tiles joined."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import pymupdf

from crawler.channels.pdf.content import PdfImage
from crawler.channels.pdf.geometry import Box, around, touching_groups

MAX_PIXELS = 30_000_000  # a larger picture is scaled down
_MIN_SIDE = 32  # pixels; smaller pictures are bullets and rules
_MIN_POINTS = 16
_TILE_SLACK = 0.6
_INVERT = bytes(range(255, -1, -1))


class Placement(NamedTuple):
    box: Box
    width: int
    height: int


def read_placements(textpage: pymupdf.TextPage) -> list[Placement]:
    """What is drawn. A page's list of resources may be the whole document's."""
    drawn = (Placement(Box(*info["bbox"]), info["width"], info["height"]) for info in textpage.extractIMGINFO())
    return [placement for placement in drawn if placement.box.width > 0 and placement.box.height > 0]


def without_backdrops(page: pymupdf.Page, placements: list[Placement]) -> list[Placement]:
    """A picture that fills a page of text is its scan or its background."""
    return [placement for placement in placements if placement.box.area < 0.85 * page.rect.get_area()]


def page_pictures(page: pymupdf.Page, placements: list[Placement], seen: set[int]) -> Iterator[PdfImage]:
    """`seen` collects the object numbers of pictures, so that a logo on every page is given once."""
    by_box = {placement.box: placement for placement in placements}
    figures = [figure for group in touching_groups(list(by_box), _TILE_SLACK) for figure in _figures(group)]
    for tiles in sorted(figures, key=lambda tiles: (tiles[0].top, tiles[0].left)):
        box, first = around(tiles), by_box[tiles[0]]
        zoom = math.sqrt(first.width * first.height / first.box.area)
        if min(box.width, box.height) < max(_MIN_POINTS, _MIN_SIDE / zoom):
            continue
        xref = _xref(page, first) if len(tiles) == 1 and first.width * first.height <= MAX_PIXELS else 0
        if not xref:
            yield _rendered(page, box, zoom)
        elif xref not in seen:
            seen.add(xref)
            yield _extracted(page, xref)


def _figures(group: list[Box]) -> list[list[Box]]:
    """Pictures that fill a rectangle without overlapping are the tiles of one figure."""
    area = around(group).area
    return [group] if 0.9 * area < sum(box.area for box in group) < 1.1 * area else [[box] for box in group]


def _xref(page: pymupdf.Page, placement: Placement) -> int:
    """0 for a picture that is written inline."""
    xrefs = {image[0] for image in page.get_images() if image[2:4] == (placement.width, placement.height)}
    if len(xrefs) > 1:  # telling these apart decodes every picture, so it is the last resort
        drawn = page.get_image_info(xrefs=True)
        xrefs = {info["xref"] for info in drawn if math.dist(info["bbox"], placement.box) < 1}
    return int(max(xrefs, default=0))


def _extracted(page: pymupdf.Page, xref: int) -> PdfImage:
    document = page.parent

    def entry(key: str) -> str:
        return str(document.xref_get_key(xref, key)[1])

    pixmap = pymupdf.Pixmap(document, xref)
    mask_kind, mask = max(document.xref_get_key(xref, key) for key in ("SMask", "Mask"))
    is_plain = mask_kind == "null" and entry("Decode") == "null" and pixmap.n in (1, 3)
    if is_plain and entry("Filter").strip("[ ]") == "/DCTDecode":
        return _image(page, pixmap, "jpeg", document.xref_stream_raw(xref))
    if pixmap.colorspace is None:  # a stencil: ink where it is opaque
        pixmap = pymupdf.Pixmap(pymupdf.csGRAY, pixmap.width, pixmap.height, pixmap.samples.translate(_INVERT), False)
    elif pixmap.colorspace.name != "DeviceGray":
        pixmap = pymupdf.Pixmap(pymupdf.csRGB, pixmap)
    if mask_kind == "xref":
        alpha = pymupdf.Pixmap(pymupdf.Pixmap(document, int(mask.split()[0])), pixmap.width, pixmap.height, None)
        pixmap = pymupdf.Pixmap(pymupdf.Pixmap(pixmap, 0) if pixmap.alpha else pixmap, alpha)
    return _image(page, pixmap, "png", pixmap.tobytes("png"))


def _rendered(page: pymupdf.Page, box: Box, zoom: float) -> PdfImage:
    zoom = min(zoom, math.sqrt(MAX_PIXELS / box.area))
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=pymupdf.Rect(box) * page.rotation_matrix)
    return _image(page, pixmap, "png", pixmap.tobytes("png"))


def _image(page: pymupdf.Page, pixmap: pymupdf.Pixmap, kind: str, data: bytes) -> PdfImage:
    return PdfImage(
        page=page.number + 1, width=pixmap.width, height=pixmap.height, mime_type=f"image/{kind}", data=data
    )
