import pytest

from crawler.model import Request

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_every_kind_of_data_request_is_captured_in_request_order(site):
    site.json("/slow", {"n": 1}, delay=0.1)
    site.on("/xhr", b'{"id": 9007199254740993}')
    site.on("/gbk", '{"title": "公告"}'.encode("gbk"), type="text/plain; charset=gbk")
    site.on("/note.md", b"# Title\n\nWords", type="text/markdown")
    site.on("/part", b"<li>Row</li>")
    site.on("/jsonp", b'done({"rows": [1, 2]})', type="text/javascript")
    site.on("/blob", b'{"read": "as a blob"}')
    site.page(
        script="""
        fetch("/slow", {method: "POST", headers: {"X-Token": "t"}, body: new Uint8Array([31, 139, 255])});
        const xhr = new XMLHttpRequest();
        xhr.open("POST", "/xhr"); xhr.responseType = "json"; xhr.onload = () => show(typeof xhr.response.id);
        xhr.send(new URLSearchParams({page: 2}));
        for (const url of ["/gbk", "/note.md", "/part", "/missing"]) fetch(url);
        fetch("/blob").then((response) => response.blob());
        window.done = () => {};
        document.head.append(Object.assign(document.createElement("script"), {src: "/jsonp?cb=done"}));"""
    )
    capture = await site.render()
    assert [(exchange.status, exchange.data) for exchange in capture.exchanges] == [
        (200, {"n": 1}),
        (200, {"id": 9007199254740993}),
        (200, {"title": "公告"}),
        (200, "# Title\n\nWords"),
        (200, "<li>Row</li>"),
        (404, None),
        (200, {"read": "as a blob"}),
        (200, {"rows": [1, 2]}),
    ]
    assert capture.exchanges[0].request == Request(f"{site.url}/slow", "POST", {"x-token": "t"}, b"\x1f\x8b\xff")
    assert capture.exchanges[1].request.body == b"page=2"
    assert capture.exchanges[1].request.headers["content-type"].startswith("application/x-www-form-urlencoded")
    assert site.asked("/slow")[0].headers["Referer"] == f"{site.url}/"
    assert "number" in capture.html


async def test_a_body_too_large_for_the_devtools_buffer_is_captured(site):
    site.json("/big", {"text": "x" * 26_000_000})
    site.page(script='get("/big")')
    assert len((await site.render(dom=False)).data["text"]) == 26_000_000


async def test_embedded_state_comes_from_the_source_and_live_state_from_thorough_visits(site):
    site.page(
        script="""window.__STATE__ = {"post": {"title": "As served", "body": "Some words about the harbour"}};
        window.__STORE__ = ((word) => ({rows: Array(30).fill(word)}))("computed");"""
    )
    plain, thorough = await site.render(), await site.render(thorough=True)
    assert "__STATE__" in plain.source
    assert "__STATE__" in [exchange.name for exchange in plain.exchanges]
    assert [exchange.name for exchange in thorough.exchanges if exchange not in plain.exchanges] == ["live:__STORE__"]
    assert thorough.exchanges[-1].data == {"rows": ["computed"] * 30}


async def test_cookies_pass_both_ways_and_stay_out_of_the_capture(site):
    site.access.jar.receive(site.url, ["from_http=a=b/c"])
    site.on("/data", b'{"a": 1}', set_cookie="from_server=2; HttpOnly")
    site.page(script='document.cookie = "from_page=1"; get("/data")')
    capture = await site.render()
    assert "from_http=a=b/c" in site.asked("/")[0].headers["Cookie"]
    assert {"from_page=1", "from_server=2"} <= set(site.access.jar.header(site.url).split("; "))
    assert "from_server" not in repr(capture.exchanges)


async def test_pictures_fonts_media_and_service_workers_are_not_loaded(site):
    font = "<style>@font-face{font-family:a;src:url(/a.woff2)}p{font-family:a}</style>"
    site.page(
        f'{font}<img src="/a.jpg"><video src="/a.mp4" preload="auto"></video>',
        'navigator.serviceWorker.register("/w.js")',
    )
    await site.render()
    assert {request.path for request in site.requests} == {"/", "/robots.txt"}


async def test_scripts_are_cached_between_pages(site):
    site.on("/app.js", b"", type="text/javascript", cache_control="max-age=600")
    for path in ("/a", "/b"):
        site.page('<script src="/app.js"></script>', path=path)
        await site.render(path)
    assert len(site.asked("/app.js")) == 1
