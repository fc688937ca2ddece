import json
import secrets
import socket
from pathlib import Path

import pytest
from aiohttp import web

from crawler.settings import Settings

RECIPE = """
url = "URL"

[[list]]
requests.guest = { url = "/guest", method = "POST", shared = true }
request = { url = "/list?page={{paging.page}}&_={{now_ms()}}", headers.authorization = "Bearer {{guest.accessToken}}" }
paging.page = { start = 1, step = 1 }
items = "response.items"
link = "/note/{{item.id}}"
more = "response.more"

[[page]]
match = "/note/{id}"
fields = { title = "note.title", authors = "note.by", published = "note.when" }
content = [{ html = "note.html" }, { each = "note.pictures", image = "it" }, { each = "note.files", file = "it" }]

[page.requests.note]
url = "/query?api_key=k3y-in-the-recipe-77"
json = { variables = { id = "{{url.id}}" }, requestId = "{{uuid()}}" }
"""

SCRIPT = """
const main = document.querySelector("main"), id = location.pathname.split("/")[2];
let page = 0;
function more() {
  const name = "got" + Math.random().toString(36).slice(2);
  window[name] = (data) => {
    for (const item of data.items) main.insertAdjacentHTML("beforeend", `<p><a href="/old/${item.id}">Note</a></p>`);
    if (!data.more) document.querySelector("button").remove();
  };
  const src = `/moved?page=${++page}&callback=${name}&t=${Date.now()}`;
  document.head.append(Object.assign(document.createElement("script"), { src }));
}
async function note() {
  if (!localStorage.access_token) return main.append("Please sign in.");
  const body = JSON.stringify({ variables: { id }, requestId: crypto.randomUUID() });
  const headers = { authorization: `Bearer ${localStorage.access_token}` };
  const note = await (await fetch(`/query?r=${Math.random()}`, { method: "POST", headers, body })).json();
  main.innerHTML = `<h1>${note.title} – ${new Date().getFullYear()}</h1>${note.html}<button id="show">Author</button>`;
  document.querySelector("#show").onclick = () => main.insertAdjacentHTML("beforeend", `<i>${note.by}</i>`);
}
if (id) note();
else {
  document.body.append(Object.assign(document.createElement("button"), { textContent: "Load more", onclick: more }));
  more();
}
"""


class Notes:
    """A site with a guest token, signed addresses, JSONP and redirects, which repeats the visitor's cookie."""

    def __init__(self):
        self.url, self.issued, self.asked = "", [], 0
        self.ignores_page = False
        self.edit = lambda note: note

    def issue(self):
        self.issued.append(secrets.token_hex(16))
        return self.issued[-1]

    def note(self, number):
        return {
            "title": f"Note {number}",
            "by": "Mara Lind",
            "when": "3 hours ago" if number == 1 else f"2024-01-0{number}T09:30:00Z",
            "html": f"<p>The tide turned {number} times. 潮水</p><p>Nobody was surprised.</p>",
            "pictures": [f"/picture/{number}?sig={self.issue()}"] * (number == 2),
            "files": [f"/file?token={self.issue()}" for _ in range(2 * (number == 5))],
            "seen": 7,
        }

    async def handle(self, request):
        self.asked += 1
        match request.path.split("/")[1:]:
            case [""] | ["note", _]:
                state = json.dumps({"viewer": request.cookies.get("sid"), "csrfToken": self.issue()})
                page = f'<main></main><script>window.STATE = {state}</script><script src="/app.js"></script>'
                return web.Response(text=f"<!doctype html><body>{page}", content_type="text/html")
            case ["app.js"]:
                return web.Response(text=SCRIPT, content_type="text/javascript")
            case ["guest"]:
                return web.json_response({"accessToken": self.issue()}, headers={"set-cookie": f"v={self.issue()}"})
            case ["old", number]:
                raise web.HTTPFound(f"/note/{number}")
            case ["moved"]:
                raise web.HTTPFound(f"/list?{request.query_string}")
            case ["list"]:
                page = 1 if self.ignores_page else int(request.query["page"])
                data = {"items": [{"id": n} for n in range(3 * page - 2, 3 * page + 1)], "more": page < 2}
                if callback := request.query.get("callback"):
                    return web.Response(text=f"{callback}({json.dumps(data)})", content_type="text/javascript")
                return web.json_response(data | {"viewer": request.cookies.get("sid")})
            case ["query"]:
                return web.json_response(self.edit(self.note(int((await request.json())["variables"]["id"]))))
            case ["picture", _] | ["file"]:
                return web.Response(body=b"%PDF-1.4\n%%EOF")
        return web.Response(status=404)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site_adapters").mkdir()
    return tmp_path


@pytest.fixture
def settings(project):
    return Settings(data=project / "data", max_rate=0)


@pytest.fixture
async def site(project):
    """The site, with its recipe in site_adapters/notes.toml."""
    notes = Notes()
    await (runner := web.ServerRunner(web.Server(notes.handle), shutdown_timeout=0.1)).setup()
    await (listening := web.SockSite(runner, socket.create_server(("127.0.0.1", 0)))).start()
    notes.url = f"{listening.name}/"
    (project / "site_adapters/notes.toml").write_text(RECIPE.replace("URL", notes.url))
    yield notes
    await runner.cleanup()


@pytest.fixture
def edit():
    def replace(path, old, new):
        text = Path(path).read_text()
        assert old in text
        Path(path).write_text(text.replace(old, new))

    return replace


@pytest.fixture
def contents():
    return lambda folder: {file.name: file.read_text() for file in folder.rglob("*") if file.is_file()}
