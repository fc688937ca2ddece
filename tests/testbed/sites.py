"""Seven ways in which real sites publish their content."""

from __future__ import annotations

import gzip
import json
import secrets
import time
import zlib
from datetime import timedelta, timezone
from email.utils import format_datetime
from html import escape
from pathlib import Path
from typing import Any

from aiohttp import web
from base import PAGE_SIZE, STYLE, Site, reply
from content import Article, Picture

APPS = Path(__file__).parent / "apps"
BEIJING = timezone(timedelta(hours=8))


class Rest(Site):
    """React, infinite scroll, chained REST calls, a carousel of thumbnails, PDFs behind a button."""

    library, app = "react", APPS / "rest.js"

    def path(self, article: Article) -> str:
        return f"/story/{article.slug}"

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self.serve_shell),
            web.get("/story/{slug}", self.serve_shell),
            web.get("/api/v2/posts", self.listing),
            web.get("/api/v2/posts/{slug}", self.post),
            web.get("/api/v2/media", self.media),
            web.get("/api/v2/galleries/{id}", self.gallery),
            web.get("/api/v2/download", self.download),
        ]

    def admit(self, request: web.Request) -> None:
        """Refuse an API request by raising."""

    def card(self, article: Article) -> dict[str, Any]:
        return {"slug": article.slug, "headline": article.title, "cover": self.cover_url(article)}

    def picture(self, picture: Picture) -> dict[str, Any]:
        sizes = {"thumb": self.picture_url(picture.key, "medium"), "original": self.picture_url(picture.key)}
        return {"caption": picture.alt, "sizes": sizes}

    def detail(self, article: Article) -> dict[str, Any]:
        return {
            "id": article.id,
            **self.card(article),
            "byline": {
                "name": article.author,
                "photo": self.picture_url(f"{zlib.crc32(article.author.encode()):x}", "small"),
            },
            "publishedAt": article.published.isoformat(),
            "updatedAt": (article.published + timedelta(days=3)).isoformat(),
            "bodyHtml": "".join(f"<p>{escape(p)}</p>" for p in article.paragraphs),
            "galleryId": f"g{article.id}" if article.gallery else None,
            "files": [{"fileId": r.key, "label": r.filename} for r in article.reports],
            "related": [self.card(a) for a in self.related(article)],
        }

    async def listing(self, request: web.Request) -> web.Response:
        self.admit(request)
        end = int(request.query.get("page", 1)) * PAGE_SIZE
        cards = [self.card(a) for a in self.articles[end - PAGE_SIZE : end]]
        return reply({"items": cards, "hasMore": end < len(self.articles)})

    async def post(self, request: web.Request) -> web.Response:
        self.admit(request)
        return reply({"post": self.detail(self.find(self.by_slug, request.match_info["slug"]))})

    async def media(self, request: web.Request) -> web.Response:
        self.admit(request)
        return reply([self.picture(p) for p in self.find(self.by_id, request.query.get("post")).pictures])

    async def gallery(self, request: web.Request) -> web.Response:
        self.admit(request)
        return reply({"slides": [self.picture(p) for p in self.find(self.by_id, request.match_info["id"][1:]).gallery]})

    async def download(self, request: web.Request) -> web.Response:
        return self.pdf(request.query.get("id"))


class Signed(Rest):
    """As Rest, but the page's script signs each API request, so only a browser can make one."""

    def shell(self, head: str = "") -> web.Response:
        return super().shell('<meta name="build" content="signed">')

    def admit(self, request: web.Request) -> None:
        stamp, _, signature = request.headers.get("X-Sign", "0.").partition(".")
        expected = 7
        for character in stamp + request.path_qs:
            expected = (expected * 131 + ord(character)) % 2147483629
        if signature != str(expected) or abs(time.time() - int(stamp)) > 30:
            raise web.HTTPForbidden(text='{"error":"bad signature"}', content_type="application/json")


class GraphQL(Site):
    """Vue, Chinese, GraphQL by POST with a short-lived token, cursors, cards that are not links."""

    lang, library, app = "zh", "vue", APPS / "graphql.js"

    def __init__(self, articles: list[Article], origin: str) -> None:
        super().__init__(articles, origin)
        self.expiry: dict[str, float] = {}

    def path(self, article: Article) -> str:
        return f"/news/detail?id={article.id}"

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self.serve_shell),
            web.get("/news/detail", self.serve_shell),
            web.post("/auth/guest", self.guest),
            web.post("/graphql", self.graphql),
            web.get("/files/{key}", self.download),
        ]

    async def guest(self, request: web.Request) -> web.Response:
        token = secrets.token_hex(16)
        self.expiry[token] = time.time() + 15
        return reply({"accessToken": token})

    async def graphql(self, request: web.Request) -> web.Response:
        if self.expiry.get(request.headers.get("Authorization", "").removeprefix("Bearer "), 0) < time.time():
            return reply({"data": None, "errors": [{"message": "token expired"}]})
        body = await request.json()
        if body["operationName"] == "Feed":
            start = int(bytes.fromhex(body["variables"].get("after") or "30"))
            end = start + PAGE_SIZE
            edges = [{"node": self.card(a)} for a in self.articles[start:end]]
            info = {"endCursor": str(end).encode().hex(), "hasNextPage": end < len(self.articles)}
            return reply({"data": {"feed": {"edges": edges, "pageInfo": info}}})
        article = self.find(self.by_id, str(body["variables"]["id"]))
        detail = {
            **self.card(article),
            "editor": article.author,
            "ts": int(article.published.timestamp() * 1000),
            "blocks": self.blocks(article),
        }
        return reply({"data": {"article": detail, "hot": [self.card(a) for a in self.related(article)]}})

    def card(self, article: Article) -> dict[str, Any]:
        return {"id": article.id, "name": article.title, "pic": self.cover_url(article)}

    def blocks(self, article: Article) -> list[dict[str, Any]]:
        blocks: list[dict[str, Any]] = [{"__typename": "Text", "value": p} for p in article.paragraphs]
        for n, picture in enumerate(article.pictures):
            blocks.insert(2 * n + 1, {"__typename": "Photo", "src": f"/m/full/{picture.key}.jpg", "alt": picture.alt})
        if article.gallery:
            blocks.append({"__typename": "Album", "photos": [f"/m/full/{p.key}.jpg" for p in article.gallery]})
        return blocks + [
            {"__typename": "File", "href": f"/files/{r.key}", "label": r.filename} for r in article.reports
        ]

    async def download(self, request: web.Request) -> web.Response:
        return self.pdf(request.match_info["key"])


class Embedded(Rest):
    """React with no API: the data is a JavaScript literal in an otherwise empty page. Has a sitemap."""

    robots = Site.robots + "Sitemap: {origin}/sitemap-index.xml\n"

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self.index),
            web.get("/story/{slug}", self.story),
            web.get("/sitemap-index.xml", self.sitemap_index),
            web.get("/sitemap-{part}.xml.gz", self.sitemap),
            web.get("/api/v2/download", self.download),
        ]

    def state(self, responses: dict[str, Any]) -> web.Response:
        literal = json.dumps(responses).replace("</", "<\\/")
        return self.shell(f"<script>window.__STATE__ = {{version: 3, user: undefined, cache: {literal}}};</script>")

    async def index(self, request: web.Request) -> web.Response:
        return self.state({"posts": {"items": [self.card(a) for a in self.articles[:PAGE_SIZE]], "hasMore": False}})

    async def story(self, request: web.Request) -> web.Response:
        article = self.find(self.by_slug, request.match_info["slug"])
        state = {"post": {"post": self.detail(article)}, "media": [self.picture(p) for p in article.pictures]}
        if article.gallery:
            state["gallery"] = {"slides": [self.picture(p) for p in article.gallery]}
        return self.state(state)

    def xml(self, root: str, entry: str, paths: list[str]) -> bytes:
        entries = "".join(f"<{entry}><loc>{self.origin}{path}</loc></{entry}>" for path in paths)
        return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'.encode()

    async def sitemap_index(self, request: web.Request) -> web.Response:
        parts = [f"/sitemap-{n}.xml.gz" for n in range(0, len(self.articles), 100)]
        return web.Response(body=self.xml("sitemapindex", "sitemap", parts), content_type="application/xml")

    async def sitemap(self, request: web.Request) -> web.Response:
        start = int(request.match_info["part"])
        body = self.xml("urlset", "url", [self.path(a) for a in self.articles[start : start + 100]])
        return web.Response(body=gzip.compress(body), content_type="application/gzip")


class Classic(Site):
    """Server-rendered GBK pages, lazy images, srcset, numbered lists, tracking parameters, a feed."""

    lang = "zh"

    def path(self, article: Article) -> str:
        return f"/a/{article.published:%Y%m%d}/{article.id}.html"

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self.index),
            web.get("/list_{page}.html", self.index),
            web.get("/a/{day}/{id}.html", self.story),
            web.get("/feed.xml", self.feed),
            web.get("/download", self.download),
        ]

    def page(self, title: str, head: str, main: str) -> web.Response:
        html = (
            f'<!doctype html><html lang="zh-CN"><head><meta charset="gb2312"><title>{title}_财经纵览网</title>'
            f'<link rel="alternate" type="application/rss+xml" href="/feed.xml"><style>{STYLE}</style>{head}</head><body>'
            '<header><img src="/m/small/logo.jpg" height="40"><nav><a href="/">首页</a> <a href="/account/login">登录</a></nav></header>'
            f"<main>{main}</main><footer>版权所有 财经纵览网 未经许可不得转载</footer></body></html>"
        )
        return web.Response(body=html.encode("gbk"), headers={"Content-Type": "text/html"})

    def links(self, articles: list[Article], query: str = "") -> str:
        return "".join(
            f'<li><a href="{self.path(a)}{query}"><img src="{self.cover_url(a)}">{a.title}</a></li>' for a in articles
        )

    def figure(self, n: int, picture: Picture) -> str:
        small, full = self.picture_url(picture.key, "small"), f"../../m/full/{picture.key}.jpg"
        source = [
            f'src="/m/small/placeholder.jpg" data-original="{full}"',
            f'src="{small}" srcset="{small} 360w, {full} 1200w"',
            f'src="data:image/gif;base64,R0lGODlhAQABAAAAACw=" data-src="{full}"',
        ][n % 3]
        return f'<figure><img {source} alt="{picture.alt}"></figure>'

    async def index(self, request: web.Request) -> web.Response:
        page = int(request.match_info.get("page", 1))
        cards = self.links(self.articles[(page - 1) * PAGE_SIZE : page * PAGE_SIZE])
        more = f'<a href="/list_{page + 1}.html">下一页</a>' if page * PAGE_SIZE < len(self.articles) else ""
        return self.page("最新资讯", "", f"<section><ul>{cards}</ul>{more}</section>")

    async def story(self, request: web.Request) -> web.Response:
        article = self.find(self.by_id, request.match_info["id"])
        parts = [f"<p>{p}</p>" for p in article.paragraphs]
        for n, picture in enumerate(article.pictures + article.gallery):
            parts.insert(2 * n + 1, self.figure(n, picture))
        parts += [f'<p><a href="/download?id={r.key}&amp;type=pdf">下载白皮书</a></p>' for r in article.reports]
        local = article.published.astimezone(BEIJING)
        return self.page(
            article.title,
            f'<meta name="author" content="{article.author}"><meta property="article:published_time" content="{local.isoformat()}">',
            f'<div class="left"><h1>{article.title}</h1><div class="info">{local:%Y年%m月%d日 %H:%M} 作者：{article.author}</div>'
            f'<div class="content">{"".join(parts)}</div></div><aside><img src="/m/medium/c0ffee.jpg"><h3>相关阅读</h3>'
            f"<ul>{self.links(self.related(article), '?utm_source=related&amp;spm=1.2')}</ul></aside>",
        )

    async def feed(self, request: web.Request) -> web.Response:
        items = "".join(
            f"<item><title>{a.title}</title><link>{self.origin}{self.path(a)}?utm_medium=rss</link>"
            f"<description>{a.paragraphs[0][:40]}…</description><pubDate>{format_datetime(a.published)}</pubDate></item>"
            for a in self.articles[:PAGE_SIZE]
        )
        text = f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>财经纵览网</title>{items}</channel></rss>'
        return web.Response(text=text, content_type="application/rss+xml")

    async def download(self, request: web.Request) -> web.Response:
        return self.pdf(request.query.get("id"))


class Filings(Site):
    """A disclosure portal: a paged table of PDFs from a search API, with no page for any one of them."""

    library, app = "vue", APPS / "filings.js"

    def __init__(self, articles: list[Article], origin: str) -> None:
        super().__init__([a for a in articles if a.reports], origin)

    def path(self, article: Article) -> str:
        return f"/static/{article.published:%Y-%m-%d}/{article.reports[0].key}.PDF"

    def expected(self) -> list[dict[str, Any]]:
        return [record | {"authors": None, "text": None, "images": []} for record in super().expected()]

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self.serve_shell),
            web.post("/search/query", self.search),
            web.get("/static/{day}/{key}.PDF", self.download),
        ]

    async def search(self, request: web.Request) -> web.Response:
        end = int((await request.json())["pageNum"]) * 10
        rows = [
            {
                "subject": a.title,
                "time": int(a.published.timestamp() * 1000),
                "adjunct": self.path(a).removeprefix("/static/"),
            }
            for a in self.articles[end - 10 : end]
        ]
        return reply({"totalRecordNum": len(self.articles), "announcements": rows or None})

    async def download(self, request: web.Request) -> web.Response:
        return self.pdf(request.match_info["key"])


class Portal(Site):
    """One site whose three sections were built in three ways, with the newest section's pictures on another origin."""

    def __init__(self, articles: list[Article], origin: str) -> None:
        super().__init__(articles, origin)
        third = len(articles) // 3
        self.latest = Rest(articles[: 2 * third : 2], origin)
        self.investors = Filings(articles[1 : 2 * third : 2], origin)
        self.archive = Classic(articles[2 * third :], origin)
        self.latest.app_path, self.investors.app_path = "/assets/latest.js", "/assets/investors.js"
        self.sections = [self.latest, self.investors, self.archive]

    def use_cdn(self, origin: str) -> None:
        self.latest.picture_origin = origin

    def expected(self) -> list[dict[str, Any]]:
        return [record for section in self.sections for record in section.expected()]

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self.home),
            web.get("/latest", self.latest.serve_shell),
            web.get("/investors", self.investors.serve_shell),
            *(web.get(section.app_path, section.serve_bundle) for section in (self.latest, self.investors)),
            *(route for section in self.sections for route in section.routes() if route.path != "/"),
        ]

    async def home(self, request: web.Request) -> web.Response:
        sections = {
            "/latest": "Latest",
            "/investors": "Investors",
            "/list_1.html": "Archive",
            "/account/login": "Sign in",
        }
        links = " ".join(f'<a href="{href}">{name}</a>' for href, name in sections.items())
        return web.Response(
            text=f"<!doctype html><title>The Ledger</title><h1>The Ledger</h1><nav>{links}</nav>",
            content_type="text/html",
        )


SITES: dict[str, type[Site]] = {
    site.__name__.lower(): site for site in (Rest, GraphQL, Embedded, Classic, Signed, Filings, Portal)
}
