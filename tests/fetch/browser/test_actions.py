import pytest

from crawler.errors import Disallowed, FetchError
from crawler.model import Step

pytestmark = pytest.mark.asyncio(loop_scope="session")

PDF = b"%PDF-1.4 \xff words"
CLICK = (Step("click", "text=Harbour figures"),)
LINK = 'Object.assign(document.createElement("a"), %s).click()'


@pytest.fixture
def files(site):
    site.on("/file", PDF, type="application/pdf", content_disposition='attachment; filename="Annual.pdf"')
    site.on("/robots.txt", b"User-agent: *\nDisallow: /private", type="text/plain")
    return site


@pytest.mark.parametrize(
    "action", ['history.pushState(0, "", "/item")', 'location.href = "/item"', 'window.open("/item")']
)
async def test_a_click_on_a_card_shows_where_it_leads(site, action):
    site.page("The item", path="/item")
    site.json("/seen", {"id": 7})
    site.page("<div><b>Harbour figures</b></div>", f'$("div").onclick = async () => {{ await get("/seen"); {action} }}')
    capture = await site.render(steps=CLICK)
    assert (capture.url, capture.data, capture.downloads) == (f"{site.url}/item", {"id": 7}, [])


async def test_a_picture_is_found_by_its_alt_text_and_a_hash_route_is_kept(site):
    site.page('<img alt="Harbour figures" onclick="location.hash = `/item/7`">')
    assert (await site.render(steps=CLICK)).url == f"{site.url}/#/item/7"


async def test_a_search_form_can_be_filled_and_posted(site):
    site.page("Results", path="/search")
    site.page('<form method="post" action="/search"><input name="q"><button>Search</button></form>')
    capture = await site.render(steps=(Step("fill", "input", "港"), Step("click", "button")))
    assert "Results" in capture.html
    assert await site.asked("/search")[-1].read() == b"q=%E6%B8%AF"


async def test_a_step_without_a_target_is_named(site):
    site.page()
    with pytest.raises(FetchError, match="shows no text=Harbour figures"):
        await site.render(steps=CLICK)


async def test_a_step_does_not_lead_into_a_disallowed_page(files):
    files.page("<b onclick='location.href = `/private`'>Harbour figures</b>")
    with pytest.raises(Disallowed):
        await files.render(steps=CLICK)
    assert not files.asked("/private")


@pytest.mark.parametrize(
    "action",
    [
        'location.href = "/file"',
        'window.open("/file")',
        'const tab = window.open(); setTimeout(() => (tab.location.href = "/file"), 50)',
        LINK % '{href: "/file", download: ""}',
        LINK % '{href: "/file", target: "_blank"}',
        'show("<iframe hidden src=/file></iframe>")',
        'setTimeout(() => (location.href = "/file"), 1300)',
        """show(`<div role=dialog><button>No</button><button onclick="location.href='/file'">PDF</button></div>`)""",
    ],
    ids=["location", "window", "late window", "link", "new tab", "frame", "countdown", "dialog"],
)
async def test_each_way_of_starting_a_download_is_caught(files, action):
    files.page("<button>Download</button>", f'$("button").onclick = () => {{ {action} }}')
    (download,) = (await files.render(downloads=True)).downloads
    assert (download.request.url, download.label) == (f"{files.url}/file", "Download")
    assert (download.filename, download.body) == ("Annual.pdf", PDF)


async def test_a_ticket_is_captured_and_used_only_once(files):
    files.json("/ticket", {"ticket": "t1"})
    files.page(
        "<button>下载</button>",
        """
        $("button").onclick = async () => (location.href = "/file?t=" + (await get("/ticket")).ticket)""",
    )
    capture = await files.render(downloads=True)
    assert [(exchange.data, exchange.on_click) for exchange in capture.exchanges] == [({"ticket": "t1"}, True)]
    assert capture.downloads[0].body == PDF
    assert [request.path_qs for request in files.asked("/file")] == ["/file?t=t1"]


async def test_a_posted_form_and_a_blob_keep_their_real_requests(files):
    files.page(
        """<form method="post" action="/file" target="_blank"><input type="hidden" name="id" value="1">
        <button>Télécharger</button></form><button id="icon" aria-label="Download"><svg></svg></button>""",
        f"""
        $("#icon").onclick = async () => {{
          const href = URL.createObjectURL(await (await fetch("/file", {{method: "POST", body: "id=2"}})).blob());
          {LINK % '{href, download: "Own.pdf"}'}; URL.revokeObjectURL(href);
        }}""",
    )
    downloads = (await files.render(downloads=True)).downloads
    assert [(it.request.method, it.request.url, it.request.body, it.filename, it.body) for it in downloads] == [
        ("POST", f"{files.url}/file", b"id=1", "Annual.pdf", PDF),
        ("POST", f"{files.url}/file", b"id=2", "Own.pdf", PDF),
    ]


async def test_nothing_that_changes_state_is_pressed(files):
    labels = [
        "Delete attachment",
        "Buy the PDF",
        "Report this post",
        "Subscribe to download",
        "删除附件",
        "Download the app",
    ]
    buttons = "".join(f"<button onclick='fetch(`/changed`)'>{label}</button>" for label in labels)
    form = '<form method="post" action="/changed"><input type="email"><button>Download</button></form>'
    files.page(f"{buttons}{form}<button onclick='location.href = `/private`'>Download</button>")
    assert (await files.render(downloads=True, thorough=True)).downloads == []
    assert not files.asked("/changed") + files.asked("/private")


async def test_a_file_that_fails_is_still_listed(site):
    site.page("<button onclick='location.href = `/gone`'>Download</button>")
    (download,) = (await site.render(downloads=True)).downloads
    assert (download.request.url, download.body) == (f"{site.url}/gone", None)
