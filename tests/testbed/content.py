"""Seeded articles, pictures and PDFs: what every testbed site publishes, and the right answer."""

from __future__ import annotations

import hashlib
import io
import random
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import pymupdf
from PIL import Image, ImageDraw

CACHE = Path(tempfile.gettempdir()) / "crawler-testbed"

WORDS = {
    "en": {
        "who": "the central bank|a regional lender|the port authority|the city museum|an energy trader|"
        "the design studio|a shipping line|the statistics office|a battery maker|the planning board|"
        "a grain exporter|the rail operator|an insurance group|the gallery's curator|a chip foundry",
        "did": "raised|cut|reviewed|postponed|doubled|defended|published|questioned|revised|approved|"
        "withdrew|expanded|audited|simplified|restored",
        "what": "its forecast|the lending rules|a housing plan|the freight tariff|its capital budget|"
        "the timber facade|a bond programme|the export quota|its hiring target|the daylight study|"
        "a courtyard scheme|the supply contract|its dividend|the flood model|a pilot project",
        "why": "after a quiet quarter|as demand began to recover|because costs had risen again|"
        "while rivals held back|before the winter season|despite a weaker currency|"
        "once the survey was complete|although few had expected it|when the old lease ran out",
    },
    "zh": {
        "who": "中央银行|地方商业银行|港务集团|市立美术馆|能源贸易商|建筑事务所|远洋航运公司|统计部门|电池制造商|规划委员会|粮食出口商|铁路运营方",
        "did": "上调了|下调了|重新评估了|推迟了|扩大了|公布了|修订了|批准了|撤回了|简化了|恢复了|审查了",
        "what": "全年预期|信贷规则|住房计划|货运费率|资本预算|木结构立面方案|债券计划|出口配额|招聘目标|采光研究|庭院改造方案|供货合同",
        "why": "在需求逐步回暖之后|由于成本再度上升|在同行仍然观望之际|赶在冬季到来之前|尽管汇率有所走弱|在调研全部完成以后|随着旧租约到期",
    },
}
AUTHORS = {
    "en": ["Mara Lindqvist", "Tomás Ferreira", "Ife Okonkwo", "Hana Sato", "Ravi Menon"],
    "zh": ["林晓舟", "陈望远", "苏文澜", "何一帆", "唐若水"],
}


@dataclass(frozen=True)
class Picture:
    key: str
    alt: str


@dataclass(frozen=True)
class Report:
    key: str
    filename: str
    scanned: bool


@dataclass(frozen=True)
class Article:
    id: int
    slug: str
    title: str
    author: str
    published: datetime
    paragraphs: list[str]
    pictures: list[Picture]
    gallery: list[Picture]  # rare, and never among the newest articles
    reports: list[Report]


def sentence(rng: random.Random, lang: str) -> str:
    who, did, what, why = (rng.choice(choices.split("|")) for choices in WORDS[lang].values())
    figure = rng.randint(2, 980)
    if lang == "zh":
        return f"{why}，{who}{did}{what}，涉及金额约{figure}亿元。"
    return f"{who[0].upper()}{who[1:]} {did} {what} {why}, a change worth {figure} million."


def make_articles(seed: int, count: int, lang: str, media: bool, scans: bool) -> list[Article]:
    """Newest first. The same seed and position always give the same article."""
    return [_article(seed, position, lang, media, scans) for position in range(count)]


def _article(seed: int, position: int, lang: str, media: bool, scans: bool) -> Article:
    rng = random.Random(f"{seed}/{position}")
    article_id = 900_000 - position * 37 - rng.randint(0, 30)

    def pictures(count: int) -> list[Picture]:
        keys = [f"{rng.getrandbits(64):016x}" for _ in range(count)]
        return [Picture(key, f"{'图' if lang == 'zh' else 'Figure '}{n}") for n, key in enumerate(keys, 1)]

    inline = pictures(rng.choice([0, 2, 3, 3, 4, 5]))
    gallery = pictures(3 if position > 20 and position % 17 == 0 else 0)
    reports = []
    if position > 5 and rng.random() < 0.3:
        name = f"{'行业白皮书' if lang == 'zh' else 'Annual report '}{article_id}.pdf"
        reports.append(Report(f"{rng.getrandbits(48):012x}", name, scans and position % 4 == 0))
    joiner = "" if lang == "zh" else " "
    who, did, what, _ = (rng.choice(choices.split("|")) for choices in WORDS[lang].values())
    headline = joiner.join([who, did, what, f"({article_id % 9973})"])
    return Article(
        id=article_id,
        slug=f"{rng.choice(['outlook', 'briefing', 'field-notes', 'review'])}-{rng.getrandbits(32):08x}",
        title=headline[0].upper() + headline[1:],
        author=rng.choice(AUTHORS[lang]),
        published=datetime(2026, 11, 30, 18, tzinfo=UTC) - timedelta(minutes=position * 211 + rng.randint(0, 99)),
        paragraphs=[
            joiner.join(sentence(rng, lang) for _ in range(rng.randint(3, 6))) for _ in range(rng.randint(5, 12))
        ],
        pictures=inline if media else [],
        gallery=gallery if media else [],
        reports=reports if media else [],
    )


def _cached(name: str, make: Any) -> bytes:
    path = CACHE / "media" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        part = path.with_suffix(f".{random.getrandbits(32)}")
        part.write_bytes(make())
        with suppress(FileExistsError):  # the first copy stays, since two copies of a PDF differ in their bytes
            path.hardlink_to(part)
        part.unlink()
    return path.read_bytes()


def picture_bytes(key: str, size: tuple[int, int] = (1200, 800)) -> bytes:
    """A JPEG that depends on the key alone, so that every size shows the same picture."""

    def make() -> bytes:
        rng = random.Random(key)
        image = Image.frombytes("RGB", (6, 4), rng.randbytes(72)).resize((300, 200), Image.Resampling.BICUBIC)
        draw = ImageDraw.Draw(image)
        for _ in range(60):
            x, y, r = rng.randint(0, 300), rng.randint(0, 200), rng.randint(2, 22)
            draw.ellipse((x - r, y - r, x + r, y + r), fill=tuple(rng.randbytes(3)))
        out = io.BytesIO()
        image.resize(size, Image.Resampling.BILINEAR).save(out, "JPEG", quality=88)
        return out.getvalue()

    return _cached(f"{key}-{size[0]}x{size[1]}.jpg", make)


def report_pages(report: Report) -> list[str]:
    """Three pages of text, or one for a scan."""
    rng = random.Random(report.key)
    return [
        "\n\n".join(" ".join(sentence(rng, "en") for _ in range(4)) for _ in range(5))
        for _ in range(1 if report.scanned else 3)
    ]


def report_bytes(report: Report) -> bytes:
    def make() -> bytes:
        document = pymupdf.open()
        for text in report_pages(report):
            document.new_page().insert_textbox((60, 60, 535, 790), text, fontsize=11)
        if report.scanned:
            scan = document[0].get_pixmap(dpi=200, colorspace=pymupdf.csGRAY).tobytes("jpeg")
            document = pymupdf.open()
            page = document.new_page()
            page.insert_image(page.rect, stream=scan)
        return bytes(document.tobytes(deflate=True))

    return _cached(f"{report.key}-{'scan' if report.scanned else 'text'}.pdf", make)


def truth(article: Article, url: str, zone_known: bool) -> dict[str, Any]:
    return {
        "url": url,
        "title": article.title,
        "authors": [article.author],
        "published_at": article.published.isoformat(),
        "zone_known": zone_known,
        "text": "\n".join(article.paragraphs),
        "images": [hashlib.sha256(picture_bytes(p.key)).hexdigest() for p in article.pictures + article.gallery],
        "attachments": [
            {
                "sha256": hashlib.sha256(report_bytes(r)).hexdigest(),
                "filename": r.filename,
                "text": "\n".join(report_pages(r)),
            }
            for r in article.reports
        ],
    }
