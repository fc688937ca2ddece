"""MediaWiki, through its Action API."""

from crawler.errors import AdapterError, Blocked, FetchError, Gone
from crawler.extract.times import parse_exact
from crawler.model import Capture, Harvest, Json, Task
from crawler.urls import url_key
from site_adapters._mediawiki_page import CATEGORY, add_own_file, file_titles, read_body, use_uploads, wiki_page
from site_adapters._platform import Platform, attach, attached, next_page
from site_adapters._records import plain

_ERRORS = {"readapidenied": Blocked, "permissiondenied": Blocked, "missingtitle": Gone, "nosuchpageid": Gone}
_FILES = {"iiprop": "url|mime|timestamp", "iilimit": 2}  # two versions, to tell whether a file was replaced
_FIRST_EDIT = {"rvprop": "user|timestamp", "rvdir": "newer", "rvlimit": 1}


class MediaWiki(Platform):
    description = "A MediaWiki wiki, or one of its categories or pages"

    async def takes(self, capture: Capture) -> bool:
        page = wiki_page(capture)
        # Before version 1.25 the API answers in another format, without this flag.
        return page is not None and (await self._query(page.api, meta="siteinfo")).data.get("batchcomplete") is True

    async def fetch_start(self, task: Task) -> Capture:
        capture = await self.get(task.url)
        if not (page := wiki_page(capture)):
            raise AdapterError(f"{task.url} is no MediaWiki page or category; try: crawl url {task.url}")
        answer = await self._query(page.api, meta="siteinfo", siprop="namespaces")
        spaces = answer.data["query"]["namespaces"].values()
        return attach(capture, "namespaces", [space["id"] for space in spaces if space.get("content")])

    def read_start(self, task: Task, capture: Capture) -> Harvest:
        page = wiki_page(capture)
        assert page
        queries: list[dict[str, Json]] = [{"titles": page.title, "redirects": 1}]
        if page.is_whole_wiki:
            every_page = {"generator": "allpages", "gapfilterredir": "nonredirects", "gaplimit": "max"}
            queries = [every_page | {"gapnamespace": number} for number in attached(capture, "namespaces")]
        elif page.namespace == CATEGORY:
            members = {"generator": "categorymembers", "gcmtype": "page|file", "gcmlimit": "max", "redirects": 1}
            queries = [members | {"gcmtitle": page.title}]
        return Harvest(tasks=[self.list_task(capture.url, "list", api=page.api, query=query) for query in queries])

    async def fetch_list(self, task: Task) -> Capture:
        query = task.data["query"] | task.data.get("continue", {})
        return await self._query(task.data["api"], prop="info", inprop="url", **query)

    def read_list(self, task: Task, capture: Capture) -> Harvest:
        api, tasks = task.data["api"], []
        for page in capture.data.get("query", {}).get("pages", []):  # an empty list has no `query`
            if "pageid" in page:
                # `touched` also moves when a template or a file on the page changes.
                stamp = f"{page['lastrevid']} {page['touched']}"
                tasks.append(item := self.item_task(page["canonicalurl"], "article", stamp, api=api, id=page["pageid"]))
                item.key = f"mediawiki {url_key(api)} {page['pageid']}"  # outlasts a move
        more = capture.data.get("continue")
        return Harvest(tasks=tasks, next=more and next_page(task, **{"continue": more}), newest_first=False)

    async def fetch_article(self, task: Task) -> Capture:
        api, number = task.data["api"], task.data["id"]
        parts = {"prop": "text|images|links|displaytitle|categories", "disablelimitreport": 1}
        capture = await self._query(api, action="parse", pageid=number, **parts)
        facts = {
            "prop": "info|revisions|redirects|imageinfo",
            "inprop": "url",
            "rdlimit": "max",
            **_FIRST_EDIT,
            **_FILES,
        }
        attach(capture, "page", (await self._query(api, pageids=number, **facts)).data["query"]["pages"][0])
        names, files = file_titles(capture.data["parse"]), []
        for start in range(0, len(names), 50):  # the most titles that one request may name
            titles = "|".join(names[start : start + 50])
            answer = await self._query(api, titles=titles, prop="imageinfo", redirects=1, **_FILES)
            files += answer.data["query"]["pages"]
        return attach(capture, "files", files)

    def read_article(self, task: Task, capture: Capture) -> Harvest:
        parsed, page = capture.data["parse"], attached(capture, "page")
        if page.get("redirect"):
            return Harvest(skipped="It has become a redirect.")
        url, [first] = page["canonicalurl"], page["revisions"]
        record = read_body(url, plain(parsed["displaytitle"]), parsed["text"])
        record.key, record.language = task.key, page["pagelanguage"].partition("-")[0]
        record.authors = [first["user"]] if "user" in first and not first.get("anon") else []
        record.set_published(parse_exact(first["timestamp"]))
        categories = [c["category"].replace("_", " ") for c in parsed["categories"] if not c.get("hidden")]
        record.category = next(iter(categories), None)
        record.extra = {"categories": categories, "redirects": [other["title"] for other in page.get("redirects", [])]}
        use_uploads(record, attached(capture, "files"))
        add_own_file(record, page)
        return Harvest([record])

    async def _query(self, api: str, **parameters: object) -> Capture:
        """Errors come with the status 200."""
        capture = await self.ask(api, **{"action": "query", "format": "json", "formatversion": 2} | parameters)
        if error := capture.data.get("error"):
            raise _ERRORS.get(error["code"], FetchError)(f"{api} answered {error['code']}: {error.get('info')}")
        return capture
