import io

import pytest
from PIL import Image

from crawler.channels.icon import inspect_icon, shodan_hash
from crawler.channels.image import NotAnImage

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="3" fill="red"/></svg>'


def dot(format, size=(48, 48), **options):
    image = Image.new("RGBA", size)
    image.paste("red", (size[0] // 4, size[1] // 4, size[0] * 3 // 4, size[1] * 3 // 4))
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "data", [dot("ICO"), dot("PNG", (512, 512)), dot("PNG", (90, 30)), dot("WEBP", lossless=True), dot("GIF"), SVG]
)
def test_the_copy_is_square_and_keeps_transparency(data):
    copy = Image.open(io.BytesIO(inspect_icon(data).png))
    assert (copy.format, copy.size) == ("PNG", (64, 64))
    assert (copy.getpixel((32, 32)), copy.getpixel((0, 0))[3]) == ((255, 0, 0, 255), 0)


@pytest.mark.parametrize("bitmap_format", ["png", "bmp"])
def test_the_largest_of_an_icos_sizes_counts(bitmap_format):
    facts = inspect_icon(dot("ICO", sizes=[(16, 16), (48, 48), (32, 32)], bitmap_format=bitmap_format)).picture
    assert (facts.mime_type, facts.width) == ("image/x-icon", 48)


@pytest.mark.parametrize("data", [b"", b"<!doctype html><html></html>", dot("PNG")[:60], dot("GIF", (1, 1))])
def test_what_is_no_icon(data):
    with pytest.raises(NotAnImage):
        inspect_icon(data)


def test_the_shodan_hash_is_of_base64_in_lines_of_76():
    import mmh3

    assert shodan_hash(bytes(60)) == mmh3.hash(b"A" * 76 + b"\nAAAA\n", signed=True)
