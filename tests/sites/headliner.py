"""The Next.js pages router, with a hero that repeats a body picture, and adverts among the blocks."""

import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from aiohttp import web
from base import reply
from kit import Ledger, weave
from sites import Rest


class Headliner(Ledger, Rest):
    app = Path(__file__).with_suffix(".js")
    coauthored = True

    def routes(self):
        return [
            web.get("/", self.home),
            web.get("/story/{slug}", self.story),
            web.get("/_next/data/k3Fq9/index.json", self.listing),
            web.get("/files/{key}.pdf", self.serve_pdf),
        ]

    def state(self, page, props):
        data = json.dumps({"props": {"pageProps": props}, "page": page, "buildId": "k3Fq9"})
        return self.shell(f'<script id="__NEXT_DATA__" type="application/json">{data}</script>')

    def batch(self, page):
        cards = [self.card(a) for a in self.articles[(page - 1) * 12 : page * 12]]
        return {"posts": cards, "pages": -(-len(self.articles) // 12)}

    async def home(self, request):
        return self.state("/", self.batch(1))

    async def listing(self, request):
        return reply({"pageProps": self.batch(int(request.query.get("page", 1))), "__N_SSP": True})

    async def story(self, request):
        article = self.requested(request)
        blocks = weave(
            replace(article, gallery=[]),
            lambda text: {"type": "text", "text": text},
            lambda p: {"type": "image", "url": self.picture_url(p.key), "text": p.alt},
        )
        advert = self.picture_url(f"a{article.id % 7}d0")
        blocks.insert(3, {"type": "partner", "url": advert, "text": "Open a trading account today"})
        if article.gallery:
            blocks.append({"type": "gallery", "urls": [self.picture_url(p.key) for p in article.gallery]})
        people = [{"name": n, "image": self.picture_url(f"f{self.author_number(n)}")} for n in self.authors(article)]
        post = {
            "modified": (article.published + timedelta(hours=5)).isoformat(),
            "date": article.published.isoformat(),
            "title": article.title,
            "hero": self.picture_url(article.pictures[0].key, "medium") if article.pictures else None,
            "people": people,
            "blocks": blocks,
            "papers": [f"/files/{r.key}.pdf" for r in article.reports],
        }
        return self.state("/story/[slug]", {"more": [self.card(a) for a in self.related(article)], "post": post})
