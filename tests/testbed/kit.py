"""What the sites in tests/sites share. It lives here because only this folder is importable when one is loaded."""

from datetime import timedelta, timezone
from pathlib import Path

from aiohttp import web
from base import SIZES, Site
from content import AUTHORS, picture_bytes

BEIJING = timezone(timedelta(hours=8))
CLIENT_KIT = Path(__file__).parent / "apps" / "kit.js"


def html(text):
    return web.Response(text=text, content_type="text/html")


def all_pictures(article):
    return article.pictures + article.gallery


def weave(article, paragraph, picture):
    """The body as a list of parts, with a picture after each paragraph for as long as they last."""
    parts = [paragraph(text) for text in article.paragraphs]
    for n, item in enumerate(all_pictures(article)):
        parts.insert(2 * n + 1, picture(item))
    return parts


def body_html(article, picture):
    return "".join(weave(article, "<p>{}</p>".format, picture))


def flatten(value, table):
    index = len(table)
    table.append(value)
    if isinstance(value, dict):
        table[index] = {key: flatten(item, table) for key, item in value.items()}
    elif isinstance(value, list):
        table[index] = [flatten(item, table) for item in value]
    return index


class Publication(Site):
    """A site with its own name, page furniture and picture addresses."""

    name = ""
    style = ""
    layout = "{main}"
    coauthored = False

    def authors(self, article):
        """Where articles are `coauthored`, a third have two or three authors."""
        others = [name for name in AUTHORS[self.lang] if name != article.author]
        extra = {0: 1, 1: 2}.get(article.id % 6, 0) if self.coauthored else 0
        return [article.author, *others[:extra]]

    def author_number(self, name):
        return 4100 + AUTHORS[self.lang].index(name)

    def author_name(self, number):
        return self.find({str(self.author_number(name)): name for name in AUTHORS[self.lang]}, number)

    def expected(self):
        pairs = zip(super().expected(), self.articles, strict=True)
        return [record | {"authors": self.authors(article)} for record, article in pairs]

    def requested(self, request):
        """The article that the route's {slug} or {id} names."""
        if "slug" in request.match_info:
            return self.find(self.by_slug, request.match_info["slug"])
        return self.find(self.by_id, request.match_info["id"])

    def after(self, article_id, count):
        """The articles that follow the one with this id, or the first ones."""
        start = self.position[self.find(self.by_id, article_id).id] + 1 if article_id else 0
        return self.articles[start : start + count]

    def page(self, main="", title="", head=""):
        return html(
            f'<!doctype html><html lang="{self.lang}"><head><meta charset="utf-8">'
            f"<title>{title + ' - ' if title else ''}{self.name}</title>{head}"
            f"<style>body{{font:16px/1.6 sans-serif;max-width:1000px;margin:auto}}{self.style}</style></head>"
            f'<body>{self.layout.format(main=main)}<script src="{self.app_path}"></script></body></html>'
        )

    def shell(self, head=""):
        return self.page(head=head)

    def bundle(self):
        return CLIENT_KIT.read_bytes() + self.app.read_bytes()

    def picture_route(self, pattern, sizes):
        """Serve {key} at the {size} that the path or query names. `sizes` maps the site's words to those of SIZES."""

        async def serve(request):
            if not request.headers.get("Referer", "").startswith(self.origin):
                raise web.HTTPForbidden
            asked = {"size": "", **request.query, **request.match_info}
            body = picture_bytes(asked["key"], SIZES[self.find(sizes, asked["size"])])
            return web.Response(body=body, content_type="image/jpeg", headers={"Cache-Control": "max-age=3600"})

        return web.get(pattern, serve)

    async def serve_pdf(self, request):
        return self.pdf(request.match_info["key"])


class Ledger(Publication):
    """The look of the testbed's own sites, for variations on them."""

    name = "The Ledger"
    style = ".card{height:110px;cursor:pointer}.card img{height:90px}figure img{width:600px}aside img{width:240px}"
    layout = """<header><img src="/m/small/logo.jpg" height="40"><a href="/">Latest</a>
        <a href="/account/login">Sign in</a></header><main>{main}</main><footer>© The Ledger</footer>"""


class Panorama(Publication):
    """The look that two Chinese sites share."""

    lang = "zh"
    name = "财经纵览"
    style = ".card{height:110px;cursor:pointer}.card img{height:90px}figure img{width:600px}aside img{width:240px}"
    layout = """<header><img src="/m/small/logo.jpg" height="40"><a href="/">首页</a>
        <a href="/account/login">登录</a></header><main>{main}</main><footer>版权所有 财经纵览</footer>"""
