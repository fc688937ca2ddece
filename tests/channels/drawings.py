"""Pictures for tests, drawn from a seed."""

import io
import random

from PIL import Image, ImageDraw, ImageFont


def encode(image, format="PNG", **options):
    out = io.BytesIO()
    image.save(out, format, **options)
    return out.getvalue()


def write(image, position, text, size, **options):
    image = image.copy()
    ImageDraw.Draw(image).text(position, text, font=ImageFont.load_default(size), **{"fill": "black", **options})
    return image


def photo(seed=1, size=(480, 320)):
    rng = random.Random(seed)
    image = Image.frombytes("RGB", (6, 4), rng.randbytes(72)).resize(size)
    draw = ImageDraw.Draw(image)
    for _ in range(40):
        draw.circle((rng.randrange(size[0]), rng.randrange(size[1])), rng.randint(3, 30), tuple(rng.randbytes(3)))
    return image


def chart(title="Rainfall in 2023", values=(40, 65, 30, 80, 55), colour="steelblue"):
    image = Image.new("RGB", (640, 400), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((60, 70, 600, 350), outline="black")
    for n, value in enumerate(values):
        draw.rectangle((90 + 100 * n, 350 - 3 * value, 160 + 100 * n, 350), fill=colour)
    return write(image, (230, 30), title, 22)


def logo(name="Arden"):
    return write(Image.new("RGBA", (300, 120)), (30, 20), name, 70)


def on_white(image):
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
