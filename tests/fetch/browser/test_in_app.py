import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")

APP = """
window.__STATE__ = {"first": {"title": "The first page", "body": "State that belongs to the first page only"}};
async function route() {
  const { text } = await get("/data?" + (location.hash || location.pathname).at(-1));
  $("main").innerHTML = `<h1>${text}</h1><i>.</i>`;
  %s
}
addEventListener("%s", route);
route();
"""


def serve_app(site, event="popstate", then=""):
    site.json("/data", lambda request: {"text": f"Article {request.query_string}, in a good many words"})
    for path in ("/", "/1", "/2"):
        site.page('<meta property="og:title" content="First">', APP % (then, event), path)


@pytest.mark.parametrize(("event", "prefix"), [("popstate", "/"), ("hashchange", "/#/")])
async def test_the_router_brings_only_the_new_page(site, event, prefix):
    serve_app(site, event)
    first = await site.render(f"{prefix}1", in_app=True)
    second = await site.render(f"{prefix}2", in_app=True)
    assert first.source
    assert not second.source
    assert second.url == f"{site.url}{prefix}2"
    assert [exchange.data for exchange in second.exchanges] == [{"text": "Article 2, in a good many words"}]
    assert "Article 2" in second.html
    assert "data-crawl-hidden" not in second.html


async def test_requests_that_wait_to_be_seen_are_made_without_a_snapshot_too(site):
    serve_app(site, then='new IntersectionObserver(([it]) => it.isIntersecting && get("/data?seen")).observe($("i"))')
    await site.render("/1")
    capture = await site.render("/2", in_app=True, dom=False)
    assert [exchange.request.url.partition("?")[2] for exchange in capture.exchanges] == ["2", "seen"]


async def test_the_first_pages_metadata_is_left_out(site):
    serve_app(
        site, then='document.querySelector("meta") || (document.head.innerHTML = `<meta name="author" content="A">`)'
    )
    assert 'name="author"' in (await site.render("/1")).html
    assert 'name="author"' not in (await site.render("/2", in_app=True)).html


@pytest.mark.parametrize("script", ["", "onpopstate = () => location.reload()"])
async def test_a_page_without_a_router_is_loaded_in_full(site, script):
    site.page("One", script, "/1")
    site.page("Two", script, "/2")
    await site.render("/1")
    capture = await site.render("/2", in_app=True)
    assert "Two" in capture.html
    assert "Two" in capture.source


async def test_hash_routes_are_loaded_afresh_unless_asked(site):
    serve_app(site, "hashchange")
    await site.render("/#/1")
    assert (await site.render("/#/2")).source
