import asyncio
import base64
import hashlib
import io
import json

import pytest
from aiohttp import web
from PIL import Image

from crawler.engine.favicons.run import collect_here
from crawler.engine.run import Watch
from crawler.settings import Settings
from crawler.store import icons
from crawler.store.database import Database
from tests.benchmarks.favicons import picture
from tests.cluster import crawl

RIGHT, OTHER = picture(1, "PNG", 64), picture(2, "PNG", 32)
SETS_ICON = "const l = document.createElement('link'); l.rel = 'icon'; l.href = '/' + 'r'; document.head.append(l)"
SIGN_IN = '<title>Sign in</title><link rel="icon" href="/r"><input type="password">'
CASES = {
    "root": {"/": "<p>Hello", "/favicon.ico": RIGHT},
    "declared before root": {"/": "<link rel=icon href=/r>", "/favicon.ico": OTHER},
    "tab before touch": {"/": "<link rel=icon href=/r><link rel=apple-touch-icon href=/o>"},
    "largest as decoded": {"/": "<link rel=icon href=/r sizes=48x48><link rel=icon href=/o sizes=96x96>"},
    "a page in place of it": {"/": "<link rel=icon href=/x><link rel=apple-touch-icon href=/r>", "/x": "<html>App"},
    "broken": {"/": "<link rel=icon href=/x>", "/x": OTHER[:70], "/favicon.ico": RIGHT},
    "manifest": {"/": "<link rel=manifest href=/a/m>", "/a/m": '{"icons": [{"src": "../r"}]}'},
    "inline": {"/": f'<link rel=icon href="data:image/png;base64,{base64.b64encode(RIGHT).decode()}">'},
    "empty inline": {"/": '<link rel=icon href="data:,">', "/favicon.ico": RIGHT},
    "no home page": {"/favicon.ico": RIGHT},
    "refresh": {"/": '<meta http-equiv=refresh content="0; url=/en">', "/en": "<link rel=icon href=/r>"},
    "sign-in page": {"/": SIGN_IN},
    "inline script": {"/": f"<link rel=icon href=/o><h1>App</h1><script>{SETS_ICON}</script>"},
    "script file": {"/": "<h1>App</h1><script src=/app.js></script>", "/app.js": SETS_ICON},
}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.fixture
def site(start_stub):
    async def start(files):
        stub = await start_stub()
        for path, body in ({"/r": RIGHT, "/o": OTHER} | files).items():
            stub.on(path, body, type="text/javascript" if path.endswith(".js") else "text/html")
        return stub

    return start


@pytest.fixture
def collect(tmp_path):
    async def run(*sites, **options):
        lines, watch = [], Watch()
        await collect_here(Settings(data=tmp_path, max_rate=0, **options), sites, lines.extend, watch)
        return lines, watch.summaries[0].exit_code

    return run


async def test_each_way_of_declaring_an_icon(site, collect, tmp_path):
    stubs = [await site(files) for files in CASES.values()]
    lines, code = await collect(*(stub.url for stub in stubs))
    assert dict(zip(CASES, (line["sha256"] for line in lines), strict=True)) == dict.fromkeys(CASES, sha256(RIGHT))
    assert code == 0
    assert (tmp_path / lines[0]["path"]).read_bytes() == RIGHT
    assert (tmp_path / lines[0]["png_path"]).is_file()
    assert lines[0]["md5"] == hashlib.md5(RIGHT).hexdigest()


async def test_a_feed_leads_to_its_home_page_and_a_redirect_to_its_target(site, collect):
    home, moved = await site({"/": "<link rel=icon href=/r>", "/feed": "<rss/>"}), await site({})
    moved.on("/", status=301, location=home.url)
    lines, _ = await collect(f"{home.url}/feed", moved.url.removeprefix("http://"))
    assert [line["icon_url"] for line in lines] == [f"{home.url}/r"] * 2


async def test_every_input_gets_a_line_in_order(site, collect, closed_port):
    good = await site(CASES["root"])
    app = await site({"/": "<script src=/app.js></script>", "/app.js": "start()", "/favicon.ico": "<html>App"})
    shy = await site(CASES["root"] | {"/robots.txt": "User-agent: *\nDisallow: /"})
    inputs = [good.url, app.url, closed_port, "not a host", shy.url, good.url]
    lines, code = await collect(*inputs, render="never")
    assert [line["site"] for line in lines] == inputs
    assert [line["status"] for line in lines] == ["icon", "none", "error", "error", "error", "icon"]
    assert [bool(line["error"]) for line in lines] == [False, False, True, True, True, False]
    assert (code, len(good.asked("/")), shy.asked("/favicon.ico")) == (3, 1, [])


async def test_changes_are_recorded_and_an_error_is_not_one(stub, collect, tmp_path):
    for body, status in ((RIGHT, 200), (b"", 403), (RIGHT, 200), (OTHER, 200), (b"", 404)):
        stub.on("/favicon.ico", body, status)
    seen = [(await collect(stub.url))[0][0] for _ in range(5)]
    assert [line["change"] for line in seen] == ["new", None, None, "changed", "removed"]
    assert seen[1]["sha256"] is None
    assert stub.asked("/favicon.ico")[-1].headers["cache-control"] == "no-cache"
    with Database(Settings(data=tmp_path)) as database, database.reading() as connection:
        history = icons.history(connection, stub.url.removeprefix("http://"))
    assert [change["sha256"] for change in history] == [sha256(RIGHT), sha256(OTHER), None]


async def test_a_resumed_run_prints_every_line_and_asks_only_for_the_rest(site, collect, tmp_path):
    quick, slow, may_answer = await site(CASES["root"]), await site({"/favicon.ico": OTHER}), asyncio.Event()

    async def held(_):
        await may_answer.wait()
        return web.Response(text="Hello")

    slow.on("/", held)
    with Database(Settings(data=tmp_path), create=True) as database, database.reading() as connection:
        first = asyncio.create_task(collect(quick.url, slow.url))
        while not icons.totals(connection):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    first.cancel()
    await asyncio.wait([first])
    may_answer.set()
    lines, code = await collect(quick.url, slow.url)
    assert ([line["sha256"] for line in lines], code) == ([sha256(RIGHT), sha256(OTHER)], 0)
    assert len(quick.asked("/")) == 1


async def test_the_commands(site, tmp_path):
    async def run(*words, **options):
        return await asyncio.to_thread(crawl, *words, cwd=tmp_path, **options)

    Image.open(io.BytesIO(RIGHT)).save(smaller := io.BytesIO(), "ICO", sizes=[(16, 16)])
    stubs = [await site({"/favicon.ico": icon}) for icon in (RIGHT, smaller.getvalue(), OTHER)]
    brand, copy, _ = hosts = [stub.url.removeprefix("http://") for stub in stubs]
    done = await run("favicons", "-", input="\ufeffRank;Host\r\n" + "".join(f"1;{host}\r\n" for host in hosts))
    lines = list(map(json.loads, done.stdout.splitlines()))
    assert (done.returncode, [line["site"] for line in lines]) == (0, hosts)
    assert str(lines[0]["mmh3"]) in (await run("icons", "history", brand)).stdout
    assert json.loads((await run("icons", "like", brand, "--json")).stdout)["site"] == copy
    alike = (await run("icons", "like", f"crawl-data/{lines[0]['path']}", "--json")).stdout.splitlines()
    assert [(entry["site"], entry["identical"]) for entry in map(json.loads, alike)] == [(brand, True), (copy, False)]
    assert json.loads((await run("duplicates", "--json")).stdout)["groups"] == []
    assert "no stored captures" in (await run("reprocess")).stderr
    missing = await run("favicons", "absent.txt")
    assert (missing.returncode, missing.stderr) == (2, "Error: Cannot read absent.txt: No such file or directory.\n")
