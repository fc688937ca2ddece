"""Draw an SVG without letting it read anything outside itself."""

import re

import resvg_py
from lxml import etree

NAMESPACE = "http://www.w3.org/2000/svg"
PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16, "ex": 8}
NUMBER = r"[-+]?(?:\d{1,12}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
DEFAULT_SIZE = (300.0, 150.0)  # what browsers give a picture that states none


def draw(data: bytes, side: int) -> tuple[int, int, bytes]:
    """The picture's own width and height, and a PNG of it `side` pixels across. Raises ValueError."""
    root = _parse(data)
    _drop_outside_references(root)
    width, height = _size(root)
    scale = side / max(width, height)
    root.set("viewBox", root.get("viewBox") or f"0 0 {width} {height}")
    root.set("width", str(max(1, round(width * scale))))
    root.set("height", str(max(1, round(height * scale))))
    has_text = root.find(".//{*}text") is not None  # finding the system's fonts is slow
    png = resvg_py.svg_to_bytes(etree.tostring(root, encoding="unicode"), skip_system_fonts=not has_text, dpi=96)
    return max(1, round(width)), max(1, round(height)), png


def _parse(data: bytes) -> etree._Element:
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError:
        raise ValueError("it is a web page, or SVG that is broken") from None
    if root.tag not in ("svg", f"{{{NAMESPACE}}}svg"):
        raise ValueError("it is a web page or an XML document")
    return root


def _drop_outside_references(root: etree._Element) -> None:
    """resvg would open a local file that an `href` names."""
    for element in root.iter(etree.Element):
        for name, value in element.items():
            if name.endswith("href") and not value.startswith(("#", "data:")):
                del element.attrib[name]


def _size(root: etree._Element) -> tuple[float, float]:
    box = [float(number) for number in re.findall(NUMBER, root.get("viewBox", ""))][2:]
    box_width, box_height = box if len(box) == 2 and min(box) > 0 else DEFAULT_SIZE
    width, height = _length(root.get("width", "")), _length(root.get("height", ""))
    width = width or (height * box_width / box_height if height else box_width)
    return width, height or width * box_height / box_width


def _length(text: str) -> float | None:
    match = re.fullmatch(rf"({NUMBER})([a-z]*)", text.strip())
    if match and match[2] in PIXELS_IN and float(match[1]) > 0:
        return float(match[1]) * PIXELS_IN[match[2]]
    return None
