import base64
import struct
import subprocess
import sys
import zlib

import imagehash
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from crawler.channels.image import NotAnImage, decode, inspect_image, same_picture
from crawler.errors import OverLimit
from tests.channels.drawings import encode, logo, on_white, photo

PHOTO = photo()
FACTS = inspect_image(encode(PHOTO))
FORMATS = {
    "JPEG": ("image/jpeg", "jpg"),
    "PNG": ("image/png", "png"),
    "WEBP": ("image/webp", "webp"),
    "AVIF": ("image/avif", "avif"),
    "GIF": ("image/gif", "gif"),
    "BMP": ("image/bmp", "bmp"),
    "TIFF": ("image/tiff", "tif"),
}
FILES = {format: encode(PHOTO, format) for format in FORMATS}


def svg(body, attributes='width="40" height="20"'):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {namespaces} {attributes}>{body}</svg>".encode()


def colours(data):
    return {colour for _, colour in decode(data, 40).pixels.getcolors()}


@pytest.mark.parametrize("format", FORMATS)
def test_type_and_size_come_from_the_bytes(format):
    facts = inspect_image(FILES[format])
    assert (facts.mime_type, facts.extension, facts.width, facts.height) == (*FORMATS[format], 480, 320)
    assert same_picture(facts, FACTS)


@pytest.mark.parametrize("format", FORMATS)
def test_half_a_file_is_refused(format):
    with pytest.raises(NotAnImage):
        inspect_image(FILES[format][: len(FILES[format]) // 2])


def test_an_animation_cut_after_its_first_frame_is_refused():
    whole = encode(PHOTO, "GIF", save_all=True, append_images=[photo(2), photo(3)])
    assert same_picture(inspect_image(whole), FACTS)
    with pytest.raises(NotAnImage):
        inspect_image(whole[:-2000])


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b'{"error": "sign in"}',
        b"<!doctype html><title>Sign in</title><p>Please<br>sign in",
        b"<html><body>" + svg("") + b"</body></html>",
        b"<?xml version='1.0'?><Error>AccessDenied</Error>",
        b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n",
        svg("<rect/>")[:-9],
    ],
)
def test_other_content_is_refused(data):
    with pytest.raises(NotAnImage):
        inspect_image(data)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from([*FILES.values(), svg('<rect width="9" height="9"/>')]), st.integers(0, 400), st.integers(0, 255)
)
def test_a_damaged_file_is_read_or_refused_in_our_own_words(data, position, byte):
    try:
        facts = inspect_image(data[:position] + bytes([byte]) + data[position + 1 :])
    except (NotAnImage, OverLimit) as error:
        assert str(error).startswith("The ")
    else:
        assert facts.width > 0 and facts.height > 0


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = FILES["PNG"]
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(OverLimit, match="100,000,000 pixels"):
        inspect_image(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_a_camera_file_with_a_preview_is_a_jpeg():
    facts = inspect_image(encode(PHOTO, "MPO", save_all=True, append_images=[photo(2, (160, 120))]))
    assert (facts.mime_type, facts.width) == ("image/jpeg", 480)
    assert same_picture(facts, FACTS)


def test_an_icon_is_measured_at_its_largest():
    facts = inspect_image(encode(photo(size=(64, 64)), "ICO", sizes=[(16, 16), (48, 48)]))
    assert (facts.extension, facts.width, facts.height) == ("ico", 48, 48)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_turned_photo_is_measured_and_hashed_upright(format, orientation):
    stored = photo(size=(120, 80))
    exif = stored.getexif()
    exif[ExifTags.Base.Orientation] = orientation
    upright = ImageOps.exif_transpose(stored)
    facts = inspect_image(encode(stored, format, exif=exif.tobytes()))
    assert (facts.width, facts.height) == upright.size
    assert same_picture(facts, inspect_image(encode(upright)))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0nonsense", b"Exif\0\0II*\0\x08\0\0\0\xff\xff\x12\x01"])
def test_malformed_exif_leaves_the_picture_as_it_is(format, exif):
    assert same_picture(inspect_image(encode(PHOTO, format, exif=exif)), FACTS)


def test_sixteen_bit_grey_is_scaled_not_clipped():
    grey = PHOTO.convert("L")
    deep = Image.fromarray(np.asarray(grey, np.uint16) * 257)
    assert same_picture(inspect_image(encode(deep)), inspect_image(encode(grey)))


def test_cmyk_keeps_its_colours():
    assert same_picture(inspect_image(encode(PHOTO.convert("CMYK"), "JPEG")), FACTS)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_is_flattened_on_white(mode):
    facts = inspect_image(encode(logo().convert(mode)))
    assert same_picture(facts, inspect_image(encode(on_white(logo()))))
    assert not same_picture(facts, inspect_image(encode(Image.new("RGB", (300, 120)))))


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (1, 3000)])
def test_extreme_shapes_are_measured(size):
    facts = inspect_image(encode(Image.new("RGB", size), "JPEG"))
    assert (facts.width, facts.height) == size


@pytest.mark.parametrize(
    ("attributes", "size"),
    [
        ('width="40px" height="20"', (40, 20)),
        ('viewBox="0,0,300,100"', (300, 100)),
        ('width="100%" height="100%" viewBox="-5 -5 30 10"', (30, 10)),
        ('width="1in" viewBox="0 0 2 1"', (96, 48)),
        ('width="900000" height="450000"', (900_000, 450_000)),
        ("", (300, 150)),
    ],
)
def test_an_svg_has_the_size_that_it_states(attributes, size):
    facts = inspect_image(b"\xef\xbb\xbf" + svg('<circle r="5"/>', attributes))
    assert (facts.mime_type, facts.width, facts.height) == ("image/svg+xml", *size)


def test_an_svg_is_drawn_with_its_own_styles_references_and_entities():
    body = '<style>.a{fill:&ink;}</style><defs><rect id="r" class="a" width="20" height="20"/></defs><use href="#r"/>'
    assert colours(b'<!DOCTYPE svg [<!ENTITY ink "red">]>' + svg(body)) == {(255, 0, 0), (255, 255, 255)}


@pytest.mark.parametrize("attribute", ["href", "xlink:href"])
def test_an_svg_shows_embedded_pictures_but_not_local_files(tmp_path, attribute):
    def showing(address):
        return svg(f'<image {attribute}="{address}" width="40" height="20"/>')

    def inline(mime_type, data):
        return f"data:{mime_type};base64,{base64.b64encode(data).decode()}"

    red = tmp_path / "red.png"
    red.write_bytes(encode(Image.new("RGB", (40, 20), "red")))
    assert colours(showing(inline("image/png", red.read_bytes()))) == {(255, 0, 0)}
    assert colours(showing(red)) == {(255, 255, 255)}
    assert colours(showing(inline("image/svg+xml", showing(red)))) == {(255, 255, 255)}


def test_an_svg_cannot_include_a_file_as_an_entity(tmp_path):
    part = tmp_path / "part.xml"
    part.write_text('<rect width="40" height="20"/>')
    with pytest.raises(NotAnImage):
        inspect_image(f'<!DOCTYPE svg [<!ENTITY part SYSTEM "{part.as_uri()}">]>'.encode() + svg("&part;"))


def test_a_thumbnail_is_the_same_picture_and_another_photo_or_colour_is_not():
    assert same_picture(inspect_image(encode(PHOTO.resize((60, 40)), "JPEG", quality=50)), FACTS)
    assert not same_picture(inspect_image(encode(photo(2))), FACTS)
    assert not same_picture(*(inspect_image(encode(Image.new("RGB", (9, 9), name))) for name in ("red", "blue")))


def test_hashes_are_close_to_those_of_imagehash():
    assert imagehash.hex_to_hash(FACTS.phash) - imagehash.phash(PHOTO) <= 4
    assert imagehash.hex_to_hash(FACTS.dhash) - imagehash.dhash(PHOTO) <= 4


def test_inspecting_a_photo_imports_neither_scipy_nor_the_svg_renderer():
    code = (
        "import sys; from crawler.channels.image import inspect_image; inspect_image(sys.stdin.buffer.read());"
        "print({'scipy', 'resvg_py'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], input=FILES["JPEG"]).strip() == b"set()"
