import io

import pymupdf
import pytest
from PIL import Image

from crawler.channels.pdf import pictures, read_pdf
from tests.channels.pdf.making import ENGLISH, encoded

RED = Image.new("RGB", (120, 80), "red")
PLACE = (50, 300, 170, 380)


@pytest.fixture
def page():
    page = pymupdf.open().new_page()
    page.insert_textbox((50, 50, 500, 250), ENGLISH * 2)
    return page


def images(page):
    content = read_pdf(page.parent.tobytes())
    assert content.status == "stored"
    return content.images


def pixels(image, mode="RGB"):
    return Image.open(io.BytesIO(image.data)).convert(mode)


def test_a_jpeg_keeps_its_bytes_which_stay_out_of_the_dump(page):
    page.insert_image(PLACE, stream=encoded(RED, "JPEG"))
    [image] = images(page)
    assert image.data == encoded(RED, "JPEG")
    assert image.model_dump() == {"page": 1, "width": 120, "height": 80, "mime_type": "image/jpeg"}


def test_a_mask_becomes_transparency(page):
    picture = Image.new("RGBA", (120, 80))
    picture.paste("red", (0, 0, 60, 80))
    page.insert_image(PLACE, stream=encoded(picture))
    result = pixels(images(page)[0], "RGBA")
    assert (result.getpixel((10, 10)), result.getpixel((100, 10))[3]) == ((255, 0, 0, 255), 0)


def test_cmyk_has_the_colour_that_the_page_shows(page):
    page.insert_image(PLACE, stream=encoded(RED.convert("CMYK"), "JPEG"))
    [image] = images(page)
    assert Image.open(io.BytesIO(image.data)).mode == "RGB"
    assert pixels(image).getpixel((60, 40)) == pytest.approx(page.get_pixmap().pixel(100, 340), abs=12)


def test_a_stencil_is_ink_on_white(page):
    xref = page.insert_image(PLACE, stream=encoded(RED))
    page.parent.update_object(xref, "<</Subtype/Image/ImageMask true/Width 64/Height 64/BitsPerComponent 1>>")
    page.parent.update_stream(xref, b"\x00" * 256 + b"\xff" * 256)
    result = pixels(images(page)[0], "L")
    assert (result.getpixel((5, 5)), result.getpixel((5, 60))) == (0, 255)


def test_strips_are_joined_into_one_figure(page):
    for number in range(8):
        strip = Image.new("RGB", (240, 20), (30 * number, 0, 0))
        page.insert_image((50, 300 + 10 * number, 170, 310 + 10 * number), stream=encoded(strip))
    [image] = images(page)
    assert (image.width, image.height) == (240, 160)
    assert pixels(image).getpixel((100, 150)) == (210, 0, 0)


def test_pictures_of_one_size_are_told_apart(page):
    page.insert_image((50, 500, 170, 580), stream=encoded(Image.new("RGB", RED.size, "blue")))
    page.insert_image(PLACE, stream=encoded(RED))
    assert [pixels(image).getpixel((5, 5)) for image in images(page)] == [(255, 0, 0), (0, 0, 255)]


def test_an_inline_picture_is_found(page):
    stream = page.get_contents()[0]
    inline = b" q 80 0 0 80 50 300 cm BI /W 40 /H 40 /BPC 8 /CS /G ID " + b"\x40" * 1600 + b" EI Q"
    page.parent.update_stream(stream, page.parent.xref_stream(stream) + inline)
    assert pixels(images(page)[0], "L").getpixel((20, 20)) == pytest.approx(0x40, abs=3)


def test_a_repeated_picture_comes_once_and_undrawn_ones_and_icons_never(page):
    xref = page.insert_image(PLACE, stream=encoded(RED))
    page.insert_image((300, 500, 420, 580), xref=xref)
    page.insert_image((20, 20, 30, 30), stream=encoded(Image.new("RGB", (12, 12))))
    page.insert_image((300, 300, 400, 400), stream=encoded(Image.new("RGB", (99, 99))))
    page.parent.update_stream(page.get_contents()[-1], b" ")
    assert [(image.width, image.height) for image in images(page)] == [RED.size]


def test_a_huge_picture_is_scaled_down(page, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PIXELS", 2400)
    page.insert_image(PLACE, stream=encoded(RED))
    assert [(image.width, image.height) for image in images(page)] == [(60, 40)]
