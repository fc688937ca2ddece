"""A site that changes in a way that its data's shape does not show."""

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

import crawler

SCRIPT = """
const get = async (url) => (await fetch(url)).json();
(async () => {
  if (location.pathname == "/") {
    const rows = await get("/api/list");
    return (main.innerHTML = rows.map((row) => `<p><a href="/story/${row.id}">${row.name}</a></p>`).join(""));
  }
  const story = await get(`/api/story/${location.pathname.split("/").pop()}`);
  main.innerHTML = `<article><h1>${story.name}</h1><p class="byline">By ${story.AUTHOR}</p>
    <time datetime="${story.at}">${story.at}</time>${story.html}</article>`;
})();
"""


class Site:
    """Its byline moves from one field to another; both were there all along."""

    def __init__(self, count):
        self.count, self.field, self.changes_at, self.read = count, "first", None, set()

    def story(self, n):
        text = "".join(
            f"<p>Part {i} of notice {n} is about the state of the tide at the outer mole.</p>" for i in range(5)
        )
        names = {"first": ["Ada Quill", "Bo Lantern"][n % 2], "second": ["Cy Harbour", "Di Marsh"][n % 2]}
        return {
            "id": 1000 + n,
            "name": f"Notice to mariners number {n}",
            "at": f"2026-03-{n % 28 + 1:02}T08:00:00Z",
            "html": text,
        } | names

    async def handle(self, request):
        if request.path == "/api/list":
            return web.json_response([{key: self.story(n)[key] for key in ("id", "name")} for n in range(self.count)])
        if request.path.startswith("/api/story/"):
            self.read.add(number := int(request.path.rpartition("/")[2]) - 1000)
            self.field = "second" if len(self.read) == self.changes_at else self.field
            return web.json_response(self.story(number))
        if request.path != "/" and not request.path.startswith("/story/"):
            raise web.HTTPNotFound
        script = SCRIPT.replace("AUTHOR", self.field)
        return web.Response(
            text=f"<title>Notices</title><main id=main></main><script>{script}</script>", content_type="text/html"
        )


@pytest.fixture
async def served():
    site, app = Site(30), web.Application()
    app.router.add_get("/{path:.*}", site.handle)
    async with TestServer(app) as server:
        yield site, str(server.make_url("/"))


async def authors(url, folder):
    return {record.url: record.authors[0] async for record in crawler.acrawl(url, data=folder, max_rate=0)}


async def test_a_change_mid_run_has_the_pages_since_the_last_check_read_again(served, tmp_path):
    site, url = served
    site.changes_at = 12
    found = await authors(url, tmp_path)
    assert len(found) == 30
    assert set(found.values()) == {"Cy Harbour", "Di Marsh"}


async def test_a_change_overnight_is_noticed_though_the_stored_recipe_still_runs(served, tmp_path):
    site, url = served
    assert set((await authors(url, tmp_path)).values()) == {"Ada Quill", "Bo Lantern"}
    site.count, site.field = 40, "second"
    found = await authors(url, tmp_path)
    assert {found[f"{url}story/{1000 + n}"] for n in range(30, 40)} == {"Cy Harbour", "Di Marsh"}
