"""What every server is seeded with: more posts than one API page holds, some with a picture or a PDF."""

import json
import random
from datetime import UTC, datetime, timedelta

import pymupdf
from PIL import Image

COUNT = 105
_SUBJECTS = ["The pilot", "A ferry crew", "The council", "Our surveyor", "The night watch", "A visiting trawler"]
_VERBS = ["inspected", "reported on", "asked about", "repaired", "measured", "photographed", "argued over"]
_OBJECTS = ["the north pier", "the tide gauge", "a drifting buoy", "the old slipway", "the fish market", "the dredger"]
_TIMES = ["before dawn", "at low water", "during the gale", "after the regatta", "in thick fog", "on market day"]


def write_posts(folder):
    """Writes `uploads/` and `posts.json`, and returns the posts, oldest first."""
    (folder / "uploads").mkdir()
    posts = [_post(number, folder / "uploads") for number in range(COUNT)]
    (folder / "posts.json").write_text(json.dumps(posts))
    return posts


def _post(number, uploads):
    chance = random.Random(number)
    post = {
        "slug": f"log-{number}",
        "title": f"Harbour log {number}",
        "time": (datetime(2024, 1, 1, 9, 30, tzinfo=UTC) + timedelta(days=number)).isoformat(),
        "tag": "tides" if number % 4 == 0 else "boats",
        "paragraphs": [" ".join(_sentence(chance) for _ in range(4)) for _ in range(3)],
        "picture": f"view-{number}.jpg" if number % 8 == 0 else None,
        "pdf": f"report-{number}.pdf" if number % 13 == 0 else None,
    }
    if post["picture"]:
        size = (3000, 2000) if number == COUNT - 1 else (1200, 800)  # WordPress scales down what is over 2560
        Image.frombytes("RGB", (6, 4), chance.randbytes(72)).resize(size).save(uploads / post["picture"], quality=60)
    if post["pdf"]:
        with pymupdf.open() as document:
            document.new_page().insert_text((72, 72), f"Report {number}. {_sentence(chance)}")
            document.save(uploads / post["pdf"], no_new_id=True)
    return post


def _sentence(chance):
    return " ".join(map(chance.choice, (_SUBJECTS, _VERBS, _OBJECTS, _TIMES))) + "."
