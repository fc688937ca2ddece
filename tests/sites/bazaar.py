"""A Chinese feed with adverts and recommendations inside its payloads, whose API changes shape part-way through."""

from pathlib import Path

from aiohttp import web
from base import reply
from kit import BEIJING, Publication, weave

PER_PAGE = 10


class Bazaar(Publication):
    lang, name = "zh", "街市观察"
    app, app_path = Path(__file__).with_suffix(".js"), "/h5/js/index.js"
    style = ".cell{height:96px}.cell img,.tui img{height:72px}.pic{width:600px;height:400px;display:block}"
    layout = '<div class="navbar"><a href="/">街市观察</a></div><div id="page"></div><div>版权所有 街市观察</div>'

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.read = set()

    def path(self, article):
        return f"/p/{article.id}"

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/p/{id}", self.serve_shell),
            web.get("/mapi/feed", self.feed),
            web.get("/mapi/item/{id}", self.item),
            web.get("/dl/{key}", self.serve_pdf),
        ]

    def cell(self, article):
        return {"kind": "item", "oid": article.id, "word": article.title, "img": self.cover_url(article)}

    def advert(self, number):
        image = self.picture_url(f"ad{number % 3}")
        return {"kind": "ad", "oid": number, "word": "热门基金限时申购", "img": image, "jump": "/account/buy"}

    async def feed(self, request):
        number = int(request.query.get("pn", 0))
        start = number * PER_PAGE
        cells = [self.cell(a) for a in self.articles[start : start + PER_PAGE]]
        if cells:
            cells.insert(2, self.advert(number + 1))
        return reply({"ret": 0, "cells": cells, "is_end": int(start + PER_PAGE >= len(self.articles))})

    def first_shape(self, article):
        parts = weave(
            article,
            lambda text: {"kind": "txt", "word": text},
            lambda p: {"kind": "pic", "word": p.alt, "img": self.picture_url(p.key)},
        )
        parts.insert(3, self.advert(article.id))
        return {
            "word": article.title,
            "nick": article.author,
            "ctime": article.published.astimezone(BEIJING).isoformat(),
            "parts": parts + [self.cell(a) for a in self.related(article)],
            "docs": [f"/dl/{r.key}" for r in article.reports],
        }

    def second_shape(self, article):
        """The old title, time and text still read as before, so nothing fails loudly; the rest has moved."""
        item = self.first_shape(article)
        item["owner"] = {"nick_name": item.pop("nick")}
        item["resources"] = [{"link": link} for link in item["docs"]]
        item["docs"] = []
        for part in item["parts"]:
            if part["kind"] == "pic":
                part["media"] = {"raw": part.pop("img")}
        return item

    async def item(self, request):
        """The new release goes live once half of the articles have been read."""
        article = self.requested(request)
        self.read.add(article.id)
        shape = self.second_shape if len(self.read) > len(self.articles) / 2 else self.first_shape
        return reply({"ret": 0, "item": shape(article)})
