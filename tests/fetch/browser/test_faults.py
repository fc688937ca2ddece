import pytest

from crawler.errors import FetchError
from crawler.fetch.browser.faults import is_same_site

in_browser = pytest.mark.asyncio(loop_scope="session")

DATA = b'{"text": "Arrived, with enough words to count as data"}'
CLIENTS = {
    "fetch": 'get("/data", {method: "POST", body: "q"}).then((data) => show(data.text), () => show("Noticed"))',
    "xhr": """const xhr = new XMLHttpRequest(); xhr.open("POST", "/data");
        xhr.onreadystatechange = () => xhr.readyState == 4 && show(xhr.status == 200 ? xhr.responseText : "Noticed");
        xhr.send("q")""",
    "jsonp": """window.done = (data) => show(data.text);
        const script = Object.assign(document.createElement("script"), {src: "/data", onerror: () => show("Noticed")});
        document.head.append(script)""",
}


@in_browser
@pytest.mark.parametrize("client", CLIENTS)
async def test_a_failed_request_is_repeated_without_the_page_noticing(site, client):
    site.on("/data", status=503)
    site.reset("/data")
    site.on("/data", b"done(%b)" % DATA if client == "jsonp" else DATA, type="text/javascript")
    site.page(script=CLIENTS[client])
    capture = await site.render()
    assert "Arrived" in capture.html
    assert "Noticed" not in capture.html
    assert [exchange.status for exchange in capture.exchanges] == [200]
    assert len(site.asked("/")) == 1


@in_browser
async def test_the_pacer_hears_of_the_pages_own_429(site):
    site.on("/data", status=429, retry_after="7")
    site.on("/data", DATA)
    site.page(script=CLIENTS["fetch"])
    await site.render()
    assert (f"{site.url}/data", 429, 7) in site.access.pacer.reports


@in_browser
async def test_a_failed_document_or_script_is_loaded_again(site):
    site.on("/", status=503)
    site.reset("/")
    site.on("/", b'<main></main><script src="/app.js"></script>')
    site.on("/app.js", status=502)
    site.on("/app.js", b'document.querySelector("main").append("Drawn")', type="text/javascript")
    assert "Drawn" in (await site.render()).html


@in_browser
async def test_a_page_whose_data_never_loads_is_an_error(site):
    site.on("/data", status=500)
    site.page(script=CLIENTS["xhr"], prose=False)
    with pytest.raises(FetchError, match="/data, which answered 500"):
        await site.render()


@in_browser
async def test_an_endpoint_that_has_fed_pages_is_needed_even_beside_other_content(site):
    site.on("/data", DATA)
    site.on("/data", status=500)
    site.page(script=CLIENTS["fetch"])
    await site.render()
    with pytest.raises(FetchError, match="answered 500"):
        await site.render()


@in_browser
async def test_a_beacon_that_always_fails_spoils_no_page_and_is_soon_left_alone(site):
    site.on("/data", status=500)
    site.page(script=CLIENTS["fetch"])
    assert [exchange.status for exchange in (await site.render()).exchanges] == [500]
    site.requests.clear()
    await site.render()
    assert len(site.asked("/data")) == 1


@pytest.mark.parametrize(
    ("host", "page_host", "expected"),
    [
        ("api.example.com", "www.example.com", True),
        ("api.example.com", "example.com", True),
        ("api.example.co.uk", "news.example.co.uk", True),
        ("other.co.uk", "example.co.uk", False),
        ("badexample.com", "example.com", False),
        ("10.0.0.1", "127.0.0.1", False),
    ],
)
def test_same_site(host, page_host, expected):
    assert is_same_site(f"https://{host}/", f"https://{page_host}/") is expected
