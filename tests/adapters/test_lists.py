"""When a list has ended, and when it was cut short."""

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from crawler.adapters.caller import Caller
from crawler.adapters.lists import ListReader
from crawler.adapters.recipe import ListRecipe
from crawler.errors import FetchError
from crawler.fetch.client import open_fetcher
from crawler.model import Task
from crawler.settings import Settings

BY_NUMBER = {"request": {"url": "/api?p={{paging.p}}"}, "paging": {"p": {"start": 1, "step": 1}}}


def rows(page, last=3):
    return [{"id": page * 10 + n} for n in range(2)] if page <= last else []


async def read(answer, **recipe):
    """The ids that a list gives, and why it was cut short."""

    async def handle(request):
        reply = answer(request)
        return reply if isinstance(reply, web.Response) else web.json_response(reply)

    app = web.Application()
    app.router.add_route("*", "/{name:api|token}", handle)
    async with TestServer(app) as server, open_fetcher(Settings(max_rate=0)) as fetcher:
        fetcher.allow(url := str(server.make_url("/")))
        recipe = ListRecipe.model_validate({"items": "response.rows", "link": "/{{item.id}}"} | recipe)
        harvests = [h async for h in ListReader(recipe, Task(url, "list"), fetcher, Caller(fetcher), None).pages()]
    ids = [task.data["item"]["id"] for harvest in harvests for task in harvest.tasks]
    return list(dict.fromkeys(ids)), harvests[-1].cut_short


def page_of(request):
    return int(request.query["p"])


@pytest.mark.parametrize(
    "answer",
    [
        lambda request: {"rows": rows(page_of(request))},
        lambda request: {"rows": rows(page_of(request)) or None},
        lambda request: {"rows": rows(min(page_of(request), 3))},
        lambda request: {"rows": rows(page_of(request))} if page_of(request) < 4 else web.Response(status=400),
    ],
    ids=["empty", "null", "last page again", "error"],
)
async def test_a_list_ends_however_the_site_answers_past_its_end(answer):
    assert await read(answer, **BY_NUMBER) == ([10, 11, 20, 21, 30, 31], None)


async def test_a_promised_page_that_never_comes_cuts_the_list_short():
    ids, reason = await read(lambda request: {"rows": rows(1), "more": True}, more="response.more", **BY_NUMBER)
    assert ids == [10, 11]
    assert "promised another page" in reason


async def test_an_error_with_status_200_after_a_full_page_is_not_the_end():
    def answer(request):
        return {"rows": rows(1)} if page_of(request) == 1 else {"error": "try later"}

    with pytest.raises(FetchError, match="try later"):
        await read(answer, **BY_NUMBER)


async def test_a_token_that_expires_mid_list_is_asked_for_again():
    issued = []

    def answer(request):
        if request.path == "/token":
            issued.append(0)
            return {"value": len(issued)}
        issued[-1] += 1
        is_good = request.headers["x-token"] == str(len(issued)) and issued[-1] <= 2
        return {"rows": rows(page_of(request))} if is_good else {"errors": ["expired"]}

    request = BY_NUMBER["request"] | {"headers": {"x-token": "{{token.value}}"}}
    shared = {"token": {"url": "/token", "shared": True}}
    ids, _ = await read(answer, paging=BY_NUMBER["paging"], request=request, requests=shared)
    assert (len(ids), len(issued)) == (6, 2)


async def test_a_capped_list_is_read_by_moving_its_date_filter_back():
    every = [{"id": day, "on": f"2026-03-{day:02}"} for day in range(28, 0, -1)]

    def answer(request):
        return {"rows": [row for row in every if row["on"] <= request.query.get("to", "9")][:10]}

    window = {"request": {"url": "/api?to={{paging.until}}"}}
    ids, _ = await read(answer, request={"url": "/api"}, window=window, published="item.on")
    assert ids == list(range(28, 0, -1))
