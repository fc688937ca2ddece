"""Small PDFs for the tests."""

import io

import pymupdf
from PIL import Image

ENGLISH = (
    "The harbour authority met on Tuesday to discuss dredging of the northern channel, which has silted up since "
    "spring. Members agreed that work should begin before the winter storms arrive, and asked for three estimates."
)
CHINESE = (
    "港务局星期二召开会议，讨论北部航道的清理工作。与会人员同意在冬季到来之前开始施工，并要求三家公司分别提出报价。"
)


def typed(*pages):
    document = pymupdf.open()
    for text in pages:
        document.new_page(width=420, height=300).insert_htmlbox((30, 30, 390, 280), text, css="* {line-height: 1.5}")
    return document


def picture_of(text, turn=0):
    pixmap = typed(text)[0].get_pixmap(dpi=200, colorspace=pymupdf.csGRAY)
    return pixmap.pil_image().rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def encoded(picture, kind="PNG"):
    buffer = io.BytesIO()
    picture.save(buffer, kind)
    return buffer.getvalue()


def add_scan(document, text, turn=0, dpi=200):
    picture = picture_of(text, turn)
    page = document.new_page(width=picture.width * 72 / dpi, height=picture.height * 72 / dpi)
    page.insert_image(page.rect, stream=encoded(picture, "JPEG"))
    return page


def scanned(text, turn=0, dpi=200):
    return add_scan(pymupdf.open(), text, turn, dpi).parent.tobytes()


def flat(text):
    return " ".join(text.split())
