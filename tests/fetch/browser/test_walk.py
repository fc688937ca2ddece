import asyncio
import re

import pytest

from crawler.errors import FetchError
from crawler.fetch.fetcher import Visit
from crawler.model import Step

pytestmark = pytest.mark.asyncio(loop_scope="session")

PAGES = 4
ROWS = [f"Story {n}" for n in range(PAGES * 10)]
LIST = """
let page = 0, busy = false;
async function load(wanted, replace) {
  if (busy || wanted > 4) return;
  busy = true;
  const { rows } = await get(`/rows?page=${wanted}`);
  if (replace) $("ul").innerHTML = "";
  $("ul").insertAdjacentHTML("beforeend", rows.map((row) => `<li style="height:300px">${row}</li>`).join(""));
  page = wanted, busy = false;
  window.drawn?.();
}
load(1);
"""
NEXT = '$("#go").onclick = () => load(page + 1, true)'
WAYS = {
    "scroll": ("", "onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 50 && load(page + 1)"),
    "debounced scroll": (
        "",
        """let timer; onscroll = () => { clearTimeout(timer);
        timer = setTimeout(() => scrollY + innerHeight > document.body.scrollHeight - 50 && load(page + 1), 150) }""",
    ),
    "sentinel above a tall footer": (
        '<i>.</i><footer style="height:6000px"></footer>',
        'new IntersectionObserver(([it]) => it.isIntersecting && load(page + 1)).observe($("i"))',
    ),
    "inner container": (
        "<style>ul{height:900px;overflow:auto}</style>",
        '$("ul").onscroll = ({target: it}) => it.scrollTop + 950 > it.scrollHeight && load(page + 1)',
    ),
    "load more": ('<button id="go">Mehr laden</button>', '$("#go").onclick = () => load(page + 1)'),
    "next": ('<a id="go" href="javascript:;">下一页</a>', NEXT),
    "icon": (
        '<button><i class="chevron-left"></i></button><button id="go"><i class="chevron-right"></i></button>',
        NEXT,
    ),
    "wraps round": ('<button id="go">Next</button>', '$("#go").onclick = () => load((page % 4) + 1, true)'),
    "numbers": (
        "<div></div>",
        """window.drawn = () => ($("div").innerHTML = [1, 2, 3, 4].map((n) =>
        n == page ? `<b>${n}</b>` : `<button onclick="load(${n}, true)">${n}</button>`).join(""))""",
    ),
}


def serve_rows(site):
    site.json("/rows", lambda request: {"rows": ROWS[(int(request.query["page"]) - 1) * 10 :][:10]})


def fetched_rows(captures):
    return [row for capture in captures for it in capture.exchanges if not it.embedded for row in it.data["rows"]]


def rows_in(captures):
    return list(dict.fromkeys(row for capture in captures for row in re.findall(r"Story \d+", capture.html)))


@pytest.mark.parametrize("way", WAYS)
async def test_a_list_is_walked_to_its_end(site, way):
    serve_rows(site)
    site.page("<ul></ul>" + WAYS[way][0], LIST + WAYS[way][1])
    captures = await site.walk()
    assert rows_in(captures) == ROWS
    assert fetched_rows(captures)[: len(ROWS)] == ROWS
    assert len(captures) <= PAGES + 2


@pytest.mark.parametrize("thorough", [False, True])
async def test_no_recycled_row_is_skipped(site, thorough):
    site.page(
        '<div style="height:400px;overflow:auto"><ul style="height:2000px;position:relative"></ul></div>',
        """
        ($("div").onscroll = () => {
          const rows = [...Array(9).keys()].map((n) => n + Math.floor($("div").scrollTop / 50)).filter((n) => n < 40);
          $("ul").innerHTML = rows.map((n) => `<li style="position:absolute;top:${n * 50}px">Story ${n}</li>`).join("");
        })()""",
    )
    assert rows_in(await site.walk(thorough=thorough)) == ROWS


async def test_a_pager_that_loads_whole_documents_is_followed_until_one_repeats(site):
    for n in range(3):
        site.page(f"Story {n}<button onclick='location.href = `/{min(n + 1, 2)}`'>Next</button>", path=f"/{n}")
    assert rows_in(captures := await site.walk("/0")) == ROWS[:3]
    assert len(captures) == 3


async def test_plain_links_clocks_and_carousels_are_not_pages(site):
    site.page(
        """<a href="/2">Next</a><b></b>
        <div class="carousel"><button onclick="show('Slide ' + Math.random())">›</button></div>""",
        'setInterval(() => ($("b").textContent = new Date().toISOString()), 20)',
    )
    assert len(await site.walk()) == 1
    assert not site.asked("/2")


async def test_steps_come_first_and_a_recipe_may_name_the_control(site):
    serve_rows(site)
    site.page(
        '<ul></ul><b id="tab">Archive</b><b id="go">Onwards</b>',
        LIST.replace("load(1);", '$("#tab").onclick = () => load(1);') + NEXT,
    )
    captures = await site.walk(steps=(Step("click", "#tab"),), advance=Step("click", "#go"), dom=False)
    assert [fetched_rows([capture])[0] for capture in captures] == ROWS[::10]
    assert not any(capture.html for capture in captures)


async def test_a_page_that_cannot_be_loaded_is_not_the_end_of_the_list(site):
    site.on("/rows", status=500)
    site.page("<button onclick='get(`/rows`)'>Load more</button>")
    with pytest.raises(FetchError, match="answered 500"):
        await site.walk()


async def test_open_walks_leave_tabs_for_items(site):
    site.page()
    walks = [site.browser.walk(Visit(site.url)) for _ in range(2)]
    await asyncio.gather(*(anext(walk) for walk in walks))
    assert (await site.render()).rendered
    await asyncio.gather(*(walk.aclose() for walk in walks))
