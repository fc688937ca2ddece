"""Ghost: through the Content API where robots.txt allows it, or else by sitemaps and pages, as on a stock site."""

import re
from contextlib import suppress
from html import escape

from crawler.extract.times import parse_exact
from crawler.model import Capture, Harvest, Image, Json, Record, Task
from crawler.urls import resolve
from site_adapters._ghost_site import GhostPage, uploads_for
from site_adapters._platform import CLOSED, Platform, attach, attached, next_page, sitemap_pages
from site_adapters._records import extract_page, plain, record_of, use_originals

_LOCKED = "It is for members only."
_FURNITURE = ("kg-bookmark-thumbnail", "kg-bookmark-metadata", "kg-signup-card", "kg-file-card-metadata")


class Ghost(Platform):
    description = "A Ghost site, or one of its tags, authors or posts"

    def __init__(self) -> None:
        self._keys: dict[str, str] = {}  # by home page; read afresh in each run, and never stored
        self._stamps: dict[str, dict[str, str | None]] = {}

    async def takes(self, capture: Capture) -> bool:
        """Even with the API closed, since only this adapter knows where the uploads are."""
        page = GhostPage(capture)
        return page.filter is not None or (
            page.is_post and not (page.is_static_page and extract_page(capture)[1] == "list")
        )

    async def fetch_start(self, task: Task) -> Capture:
        capture = await self.get(task.url)
        page = GhostPage(capture)
        self._keys[page.home] = page.key
        with suppress(*CLOSED):
            if page.key and (page.filter is not None or page.is_post):
                await self._ask({"home": page.home, "api": page.api, "route": "posts/"}, limit=1, fields="id")
                return attach(capture, "api", True)
        return attach(capture, "sitemaps", await self.sitemaps(f"{page.home}sitemap.xml") if page.filter == "" else [])

    def read_start(self, task: Task, capture: Capture) -> Harvest:
        page, is_open = GhostPage(capture), attached(capture, "api")
        site = {"home": page.home, "api": page.api}
        if page.is_post:
            route = f"{'pages' if page.is_static_page else 'posts'}/slug/{page.url.partition('?')[0].split('/')[-2]}/"
            return Harvest(tasks=[self.item_task(page.url, "post" if is_open else "page", route=route, **site)])
        if is_open:
            routes = ["posts/"] if page.filter else ["posts/", "pages/"]
            return Harvest(
                tasks=[self.list_task(page.home, "list", route=r, filter=page.filter, **site) for r in routes]
            )
        sitemaps = [url for url in attached(capture, "sitemaps") if re.search(r"sitemap-(posts|pages)[-.]", url)]
        archive = self.list_task(re.sub(r"page/\d+/?$", "", page.url), "archive", home=page.home)
        return Harvest(tasks=[self.list_task(url, "sitemap") for url in sitemaps] or [archive])

    async def fetch_list(self, task: Task) -> Capture:
        since = self.context.settings.since
        filters = filter(None, [task.data["filter"], f"published_at:>='{since.isoformat()}'" if since else None])
        order, fields = "updated_at desc,id desc", "id,url,updated_at,published_at"
        query = {"limit": 100, "page": task.data.get("page"), "filter": "+".join(filters) or None}
        return await self._ask(task.data, **query, order=order, fields=fields)

    def read_list(self, task: Task, capture: Capture) -> Harvest:
        kind, paging = task.data["route"].rstrip("/"), capture.data["meta"]["pagination"]
        site = {"home": task.data["home"], "api": task.data["api"]}
        tasks = [
            self.item_task(p["url"], "post", p["updated_at"], p["published_at"], route=f"{kind}/{p['id']}/", **site)
            for p in capture.data[kind]
        ]
        following = next_page(task, page=paging["next"]) if paging["next"] else None
        return Harvest(tasks=tasks, next=following, total=paging["total"])

    async def fetch_post(self, task: Task) -> Capture:
        return await self._ask(task.data, include="authors,tags")

    def read_post(self, task: Task, capture: Capture) -> Harvest:
        post = capture.data[task.data["route"].partition("/")[0]][0]
        if post.get("access") is False:
            return Harvest(skipped=_LOCKED)
        standfirst = f"<p>{escape(post.get('custom_excerpt') or '')}</p>"  # themes show it under the title
        record = record_of(post["url"], post["title"], standfirst + (post.get("html") or ""), _FURNITURE)
        if feature := post.get("feature_image"):
            alt, caption = post.get("feature_image_alt") or "", plain(post.get("feature_image_caption"))
            record.images.insert(0, Image(source_url=feature, alt=alt, caption=caption))
        record.authors = [author["name"] for author in post.get("authors", [])]
        record.set_published(parse_exact(post["published_at"]))
        return _finished(record, [tag["name"] for tag in post.get("tags", []) if tag.get("visibility") != "internal"])

    async def fetch_archive(self, task: Task) -> Capture:
        """The sitemap tells which of a page's links are posts, and when each was changed."""
        capture, home = await self.get(task.url), task.data["home"]
        if home not in self._stamps:
            posts = sitemap_pages(await self.get(f"{home}sitemap-posts.xml"))
            self._stamps[home] = {post.url: post.lastmod for post in posts}
        stamps = self._stamps[home]
        return attach(capture, "posts", {url: stamps[url] for url in GhostPage(capture).links() if url in stamps})

    def read_archive(self, task: Task, capture: Capture) -> Harvest:
        tasks = [self.item_task(url, "page", stamp) for url, stamp in attached(capture, "posts").items()]
        link = GhostPage(capture).first("//link[@rel='next']/@href")
        following = (
            self.list_task(url, "archive", home=task.data["home"])
            if link and (url := resolve(capture.url, link))
            else None
        )
        return Harvest(tasks=tasks, next=following, newest_first=False)

    async def fetch_page(self, task: Task) -> Capture:
        return await self.get(task.url)  # Ghost renders on the server, so even a bare page needs no browser

    def read_page(self, task: Task, capture: Capture) -> Harvest:
        page = GhostPage(capture)
        if page.is_locked or page.filter is not None:
            return Harvest(skipped=_LOCKED if page.is_locked else "It is a list of posts.")
        return _finished(extract_page(capture, self.context.settings.zone)[0], page.tags)

    async def _ask(self, place: Json, **parameters: object) -> Capture:
        if place["home"] not in self._keys:
            self._keys[place["home"]] = GhostPage(await self.get(place["home"])).key
        url = place["api"] + place["route"]
        answer = await self.ask(url, key=self._keys[place["home"]], **parameters)
        return attach(Capture(url, captured_at=answer.captured_at), "answer", answer.data)  # without the key


def _finished(record: Record, tags: list[str]) -> Harvest:
    if tags:
        record.category, record.extra = tags[0], {"tags": tags}
    use_originals(record, uploads_for)
    return Harvest([record])
