"""As Classic, with no metadata, three times on each page, and the oldest bodies in a frame."""

from datetime import timedelta

from aiohttp import web
from kit import BEIJING, all_pictures, html, weave
from sites import Classic


class Broadsheet(Classic):
    zone_known = False

    def routes(self):
        return [*super().routes(), web.get("/old/body/{id}.htm", self.frame)]

    def figure(self, n, picture):
        small, full = self.picture_url(picture.key, "small"), f"../../m/full/{picture.key}.jpg"
        if n == 1:
            return f'<figure><a href="{full}" data-fancybox><img src="{small}" alt="{picture.alt}"></a></figure>'
        if n == 3:
            style = f"width:600px;height:400px;background:url({full}) center/cover"
            return f'<figure><div role="img" aria-label="{picture.alt}" style="{style}"></div></figure>'
        return f'<figure><img src="{small}" data-original="{full}" alt="{picture.alt}"></figure>'

    def body(self, article):
        pictures = all_pictures(article)
        parts = weave(article, "<p>{}</p>".format, lambda p: self.figure(pictures.index(p), p))
        advert = f'<a href="/account/open"><img src="/m/medium/a{article.id % 5}b.jpg"></a>'
        parts.insert(4, f'<div class="tg">{advert}<span>广告</span></div>')
        return "".join(parts + [f'<p><a href="/download?id={r.key}">下载白皮书</a></p>' for r in article.reports])

    async def frame(self, request):
        return html(
            f'<!doctype html><meta charset="utf-8">{self.body(self.find(self.by_id, request.match_info["id"]))}'
        )

    async def story(self, request):
        article = self.find(self.by_id, request.match_info["id"])
        local = article.published.astimezone(BEIJING)
        frame = f'<iframe src="/old/body/{article.id}.htm" width="660" height="2400"></iframe>'
        return self.page(
            article.title,
            "",
            f'<div class="left"><div>今天是2026年12月05日</div><h1>{article.title}</h1><div class="info">'
            f"更新时间：{local + timedelta(days=2):%Y-%m-%d %H:%M} 发布时间：{local:%Y-%m-%d %H:%M}</div>"
            f'<div class="content">{frame if (900_000 - article.id) // 37 >= 70 else self.body(article)}'
            f'<div class="zz"><img src="/m/small/{article.author.encode().hex()}.jpg" width="80">'
            f" 作者：{article.author}</div>"
            f"</div></div><aside><h3>相关阅读</h3><ul>{self.links(self.related(article))}</ul></aside>",
        )
