"""Finding and paging the lists that a WordPress start page stands for."""

import re
import sys
from datetime import timedelta

from crawler.errors import AdapterError, FetchError
from crawler.model import Capture, Harvest, Json, Task
from crawler.urls import url_key
from site_adapters._platform import CLOSED, Platform, attach, attached, next_page
from site_adapters._wordpress_site import Subject, api_root, home_of, subject_of

_PAGE_SIZE = 100  # the API refuses more
_UNKNOWN_SIZE = sys.maxsize
_LISTED = "id,link,date_gmt,modified_gmt"
_USUAL_TYPES = {"post": "posts", "page": "pages"}
_NOT_CONTENT = re.compile(r"attachment|nav_menu_item|wp_.*|category|post_tag|post_format|author")
_SITEMAP = re.compile(r"/(?:wp-sitemap-posts-([\w-]+)-\d+|([\w-]+)-sitemap\d*)\.xml$")  # core's, or an SEO plugin's


class WordPressLists(Platform):
    async def check_open(self, api: str) -> None:
        await self.ask(f"{api}wp/v2/posts", per_page=1, _fields="id")

    async def fetch_start(self, task: Task) -> Capture:
        page = await self.get(task.url)
        api, subject = api_root(page), subject_of(page)
        if not subject:
            raise AdapterError(f"{task.url} is no WordPress home page, archive or post; try: crawl url {task.url}")
        await self.check_open(api)
        if not subject.base:
            types = await self._post_types(api)
            sizes = await self._sizes(api, [route for name, route in types.items() if subject.post_type in ("", name)])
            listed = {name for name, route in types.items() if route in sizes}
            attach(page, "sitemaps", await self._other_sitemaps(api, subject, listed))
            return attach(page, "lists", sizes)
        if subject.base == "users":
            return attach(page, "lists", await self._sizes(api, [f"wp/v2/posts?author={subject.id}"]))
        resource = (await self.ask(f"{api}wp/v2/{subject.base}/{subject.id}")).data
        if "taxonomy" not in resource:
            return attach(page, "post", resource | {"route": f"wp/v2/{subject.base}"})
        terms = ",".join(map(str, await self._with_descendants(api, subject, resource)))
        types = await self._post_types(api, resource["taxonomy"])
        return attach(page, "lists", await self._sizes(api, [f"{r}?{subject.base}={terms}" for r in types.values()]))

    def read_start(self, task: Task, capture: Capture) -> Harvest:
        api = api_root(capture)
        if post := attached(capture, "post"):
            return Harvest(tasks=[self._post_task(api, post["route"], post)])
        tasks = [self.list_task(url, "sitemap") for url in attached(capture, "sitemaps") or []]
        for route, size in attached(capture, "lists").items():
            # Ids give a stable order to page through. A later run reads only the top, so edits need a list too.
            orders = ["id", "modified"] if size > 2 * _PAGE_SIZE else ["id"] if size else []
            tasks += [self.list_task(capture.url, "list", api=api, route=route, order=order) for order in orders]
        return Harvest(tasks=tasks)

    async def fetch_list(self, task: Task) -> Capture:
        since, number = self.context.settings.since, task.data.get("page", 1)
        after = since and f"{since - timedelta(days=1):%Y-%m-%dT%H:%M:%S}"  # compared in the site's own zone
        query = {"per_page": _PAGE_SIZE, "page": number, "orderby": task.data["order"], "after": after}
        try:
            return await self.ask(_url(task.data["api"], task.data["route"]), **query, _fields=_LISTED)
        except FetchError as error:
            if error.status == 400 and number > 1:  # past the end
                return attach(Capture(task.url), "posts", [])
            raise

    def read_list(self, task: Task, capture: Capture) -> Harvest:
        number, route = task.data.get("page", 1), task.data["route"].partition("?")[0]
        pages, total = capture.headers.get("x-wp-totalpages"), capture.headers.get("x-wp-total")
        has_more = number < int(pages) if pages else len(capture.data) == _PAGE_SIZE
        return Harvest(
            tasks=[self._post_task(task.data["api"], route, post) for post in capture.data],
            next=next_page(task, page=number + 1) if has_more else None,
            total=int(total) if total and task.data["order"] == "id" else None,
        )

    def _post_task(self, api: str, route: str, post: Json) -> Task:
        published = f"{post.get('date_gmt')}Z"
        task = self.item_task(post["link"], "post", post.get("modified_gmt"), published, api=api, route=route)
        task.data["id"], task.key = post["id"], f"wordpress {url_key(home_of(api))} {post['id']}"  # outlasts a new slug
        return task

    async def _post_types(self, api: str, taxonomy: str = "") -> dict[str, str]:
        """The route of each kind of content, or of each that the taxonomy sorts."""
        try:
            types = (await self.ask(f"{api}wp/v2/types")).data
        except CLOSED:
            return {name: f"wp/v2/{base}" for name, base in _USUAL_TYPES.items() if name == "post" or not taxonomy}
        return {
            name: f"{kind.get('rest_namespace') or 'wp/v2'}/{kind['rest_base']}"
            for name, kind in types.items()
            if not _NOT_CONTENT.fullmatch(name) and (not taxonomy or taxonomy in kind["taxonomies"])
        }

    async def _sizes(self, api: str, routes: list[str]) -> dict[str, int]:
        """How many entries each route has. Plugins register types that are closed, or that have no pages."""
        sizes = {}
        for route in routes:
            try:
                sample = await self.ask(_url(api, route), per_page=1, _fields="id,link")
            except FetchError as error:
                if not isinstance(error, CLOSED):  # its own list will report the fault, and the others can go on
                    sizes[route] = _UNKNOWN_SIZE
                continue
            if all("link" in post for post in sample.data):
                sizes[route] = len(sample.data) and int(sample.headers.get("x-wp-total", _UNKNOWN_SIZE))
        return sizes

    async def _other_sitemaps(self, api: str, subject: Subject, listed: set[str]) -> list[str]:
        """Sitemaps of the post types that the API leaves out."""
        try:
            urls = await self.sitemaps(f"{home_of(api)}wp-sitemap.xml")
        except FetchError as error:
            if not isinstance(error, CLOSED):
                self.context.note(f"Post types that the API leaves out could not be looked for: {error}")
            return []
        types = {url: found[1] or found[2] for url in urls if (found := _SITEMAP.search(url))}
        wanted = {name for name in types.values() if subject.post_type in ("", name)} - listed
        return [url for url, name in types.items() if name in wanted and not _NOT_CONTENT.fullmatch(name)]

    async def _with_descendants(self, api: str, subject: Subject, term: Json) -> list[int]:
        """A category's page shows the posts of its subcategories too, but the API's filter does not."""
        ids = [subject.id]
        for parent in ids if "parent" in term else []:
            children = await self.ask(f"{api}wp/v2/{subject.base}", parent=parent, per_page=_PAGE_SIZE, _fields="id")
            ids += [child["id"] for child in children.data if child["id"] not in ids]
        return ids


def _url(api: str, route: str) -> str:
    """With plain permalinks the root has a query already."""
    return api + (route.replace("?", "&") if "?" in api else route)
