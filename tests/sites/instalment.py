"""As Classic, but older articles run over several pages, and the last page's "next" is another article."""

from aiohttp import web
from kit import BEIJING, all_pictures
from sites import Classic


class Instalment(Classic):
    def routes(self):
        return [web.get(r"/a/{day}/{id:\d+}_{part:\d+}.html", self.story), *super().routes()]

    def sheets(self, article):
        parts = [f"<p>{p}</p>" for p in article.paragraphs]
        for n, picture in enumerate(all_pictures(article)):
            parts.insert(2 * n + 1, self.figure(n, picture))
        size = 5 if self.position[article.id] > 25 and article.id % 2 else len(parts)
        return ["".join(parts[n : n + size]) for n in range(0, len(parts), size)]

    def pager(self, article, part, count):
        def link(n, label):
            return f'<a href="{article.id}{f"_{n}" if n > 1 else ""}.html">{label}</a>'

        links = [f"<b>{n}</b>" if n == part else link(n, n) for n in range(1, count + 1)] if count > 1 else []
        if part < count:
            links.append(link(part + 1, "下一页"))
        elif article is not self.articles[-1]:
            links.append(f'<a href="{self.path(self.articles[self.position[article.id] + 1])}">下一篇</a>')
        return " ".join(links)

    async def story(self, request):
        article, part = self.find(self.by_id, request.match_info["id"]), int(request.match_info.get("part", 1))
        sheets = self.sheets(article)
        if not 0 < part <= len(sheets):
            raise web.HTTPNotFound
        title = article.title + (f"（{part}）" if part > 1 else "")
        reports = article.reports if part == len(sheets) else []
        files = "".join(f'<p><a href="/download?id={r.key}">附件下载</a></p>' for r in reports)
        local = article.published.astimezone(BEIJING)
        return self.page(
            title,
            f'<meta property="article:published_time" content="{local.isoformat()}">',
            f'<div class="left"><h1>{title}</h1><div class="info">{local:%Y-%m-%d %H:%M} 作者：{article.author}</div>'
            f'<div class="content">{sheets[part - 1]}{files}</div>'
            f'<div class="fy">{self.pager(article, part, len(sheets))}</div></div>'
            f"<aside><h3>相关阅读</h3><ul>{self.links(self.related(article))}</ul></aside>",
        )
