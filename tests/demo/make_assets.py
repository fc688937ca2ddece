"""Draw the demo site's pictures and PDFs: `python tests/demo/make_assets.py`. The results are committed."""

import io
import math
import random

import pymupdf
from PIL import Image, ImageColor, ImageDraw, ImageFilter

from crawler.demo.server import SITE

WIDTH, HEIGHT = 2400, 1600  # twice the size that is saved, for smooth edges
# name: top of the sky, horizon, land, sea, what is in the scene
SCENES = {
    "fleet": ("#7db9de", "#fde8c8", "#5b8291", "#1f6385", "sun boat boat boat"),
    "return": ("#5a3d73", "#f9a35c", "#4a3158", "#35305e", "sun boat boat"),
    "lighthouse": ("#081a36", "#35598a", "#10233f", "#0b1d38", "stars sun lighthouse"),
    "skerry": ("#a9d6e5", "#f4f7ee", "#467a6b", "#3d8fa6", "boat"),
    "turbines": ("#3f8fd2", "#d9effa", "#7fa8b8", "#14507a", "turbine turbine turbine"),
    "turbines-dusk": ("#2d2a63", "#e79aa8", "#51407a", "#272452", "sun turbine turbine turbine"),
    "bay": ("#e9c98f", "#fbf1d9", "#3f6b62", "#4f9a94", "sun boat"),
    "regatta": ("#58aee0", "#eaf6fb", "#6d9a7c", "#1a73a0", "boat " * 9),
    "stars": ("#03061a", "#27336b", "#080c22", "#0a1233", "stars stars stars"),
    "marsh": ("#bfdcc9", "#fbf6d9", "#5d8c46", "#7fb0a0", "sun"),
    "fog": ("#b7c2c9", "#eef0ee", "#a5b1b7", "#7d939e", "lighthouse boat"),
}
LANDINGS = [
    ("Species", "2025 (tonnes)", "2026 (tonnes)", "Change"),
    ("Mackerel", "431", "512", "+19%"),
    ("Brown crab", "288", "341", "+18%"),
    ("Herring", "254", "270", "+6%"),
    ("Scallop", "96", "107", "+11%"),
    ("Lobster", "62", "54", "-13%"),
    ("Total", "1,131", "1,284", "+14%"),
]
REPORT = """Landings rose for the third year running. The ice plant on the east quay opened in April and has already \
covered the cost of building it. The trustees propose no change to berthing fees, and will dredge the inner basin \
before the spring tides."""
LETTER = """Gull Point Light, 19 November 1926

To the Harbour Master,

The wind rose at dusk and by midnight the spray was
breaking over the gallery. The clockwork failed at
two, and we turned the lens by hand until sunrise.

I counted eleven boats into the harbour. None was
lost. Please send paraffin, two panes of glass and
a new kettle by the next calm day.

The Principal Keeper"""


def mix(first, second, share):
    pairs = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True)
    return tuple(round(a + (b - a) * share) for a, b in pairs)


def draw_boat(pen, x, y, rng):
    size = (y - 700) * 0.55
    pen.polygon([(x, y - size), (x, y - size * 0.14), (x - size * 0.45, y - size * 0.14)], "#fbf8f1")
    jib = [(x + 10, y - size * 0.8), (x + 10, y - size * 0.14), (x + size * 0.35, y - size * 0.14)]
    pen.polygon(jib, rng.choice(["#e2683c", "#f2c14e", "#fbf8f1"]))
    hull = [(-0.5, -0.1), (0.45, -0.1), (0.3, 0.03), (-0.38, 0.03)]
    pen.polygon([(x + dx * size, y + dy * size) for dx, dy in hull], "#1d2b33")


def draw_turbine(pen, x, y, rng):
    size = (y - 600) * 1.1
    pen.polygon([(x - 16, y), (x + 16, y), (x + 7, y - size), (x - 7, y - size)], "#f4f4f0")
    turn = rng.uniform(0, math.tau)
    for blade in range(3):
        angle = turn + blade * math.tau / 3
        outline = [(0, 0), (0.2, 0.12), (0, 0.5), (-0.08, 0.1)]
        points = [(x + math.cos(angle + a) * r * size, y - size + math.sin(angle + a) * r * size) for a, r in outline]
        pen.polygon(points, "#ffffff")


def draw_lighthouse(pen, x, y, rng):
    top = y - 760
    pen.polygon([(x, top - 45), (WIDTH, top - 260), (WIDTH, top + 140)], (255, 240, 180, 70))
    for band in range(5):
        upper, lower, at = 55 + band * 10, 65 + band * 10, top + band * 150
        outline = [(x - upper, at), (x + upper, at), (x + lower, at + 150), (x - lower, at + 150)]
        pen.polygon(outline, "#c8452d" if band % 2 else "#f4f1e8")
    pen.rectangle([x - 42, top - 90, x + 42, top], "#ffe9a3")
    pen.polygon([(x - 70, top - 90), (x + 70, top - 90), (x, top - 160)], "#1d2b33")
    pen.chord([x - 330, y - 60, x + 330, y + 260], 180, 360, "#1d2b33")


def draw_sky(pen, top, glow, horizon, things, rng):
    for y in range(horizon):
        pen.line([(0, y), (WIDTH, y)], mix(top, glow, (y / horizon) ** 1.5))
    for _ in range(250 * things.count("stars")):
        pen.circle((rng.uniform(0, WIDTH), rng.uniform(0, horizon)), rng.uniform(1, 4), "#f4f1e8")
    if "sun" in things:
        centre = rng.uniform(300, WIDTH - 300), rng.uniform(250, 520)
        for radius, opacity in ((230, 25), (170, 45), (115, 255)):
            pen.circle(centre, radius, (255, 244, 214, opacity))


def scene(name):
    top, glow, land, sea, things = SCENES[name]
    things, rng = things.split(), random.Random(name)
    picture = Image.new("RGB", (WIDTH, HEIGHT))
    pen, horizon = ImageDraw.Draw(picture, "RGBA"), rng.randrange(880, 1040)
    draw_sky(pen, top, glow, horizon, things, rng)
    for height, share in ((330, 0.4), (230, 0.7), (130, 1)):
        phase, length = rng.uniform(0, 9), rng.uniform(300, 520)
        ridge = [(x, math.sin(x / length + phase) + 0.25 * math.sin(x / 130 - phase)) for x in range(0, WIDTH + 1, 8)]
        outline = [(x, horizon - height * (0.4 + rise * 0.6)) for x, rise in ridge]
        pen.polygon([(0, HEIGHT), *outline, (WIDTH, HEIGHT)], mix(glow, land, share))
    for y in range(horizon, HEIGHT):
        pen.line([(0, y), (WIDTH, y)], mix(glow, sea, 0.6 + 0.4 * (y - horizon) / (HEIGHT - horizon)))
    for _ in range(90):
        x, y = rng.uniform(0, WIDTH), rng.uniform(horizon + 10, HEIGHT)
        pen.line([(x, y), (x + (y - horizon) * 0.3 + 30, y)], (255, 255, 255, 45), 5)
    painters = {"boat": draw_boat, "turbine": draw_turbine, "lighthouse": draw_lighthouse}
    afloat = [painters[thing] for thing in things if thing in painters]
    for place, paint in enumerate(afloat):
        paint(pen, WIDTH * (place + rng.uniform(0.35, 0.65)) / len(afloat), rng.uniform(horizon + 90, 1420), rng)
    return picture


def jpeg(picture, quality=82):
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=quality, optimize=True)
    return buffer.getvalue()


def harbour_report():
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 100), "Saltmere Harbour Trust: annual report 2026", fontname="hebo", fontsize=19)
    page.insert_textbox((72, 125, 523, 220), REPORT, fontsize=11, lineheight=1.5)
    for row, cells in enumerate(LANDINGS):
        for column, text in enumerate(cells):
            cell = pymupdf.Rect(0, 0, 112, 26) + (72 + column * 112, 220 + row * 26) * 2
            page.draw_rect(cell, width=0.6, fill=None if row else (0.86, 0.92, 0.95))
            page.insert_text((cell.x0 + 8, cell.y1 - 9), text, fontname="helv" if row else "hebo", fontsize=11)
    page.insert_image((72, 440, 520, 739), stream=jpeg(scene("fleet").crop((600, 500, 2100, 1500)).reduce(2)))
    return document


def keepers_letter():
    typed = pymupdf.open().new_page(width=595, height=420)
    typed.insert_text((70, 80), LETTER, fontname="cobo", fontsize=14, lineheight=1.45, color=(0.15, 0.15, 0.15))
    sheet = typed.get_pixmap(dpi=170, colorspace=pymupdf.csGRAY).pil_image().point(lambda grey: grey * 0.9)
    sheet = sheet.rotate(0.8, Image.Resampling.BICUBIC, fillcolor=229).filter(ImageFilter.GaussianBlur(0.6))
    document = pymupdf.open()
    document.new_page(width=595, height=420).insert_image((0, 0, 595, 420), stream=jpeg(sheet, 60))
    return document


if __name__ == "__main__":
    for name in SCENES:
        drawn = scene(name)
        (SITE / "media" / f"{name}.jpg").write_bytes(jpeg(drawn.reduce(2)))
        (SITE / "media" / f"{name}-small.jpg").write_bytes(jpeg(drawn.reduce(4)))
    harbour_report().save(SITE / "files" / "harbour-report.pdf", deflate=True, no_new_id=True)
    keepers_letter().save(SITE / "files" / "keepers-letter.pdf", deflate=True, no_new_id=True)
