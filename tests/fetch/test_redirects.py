import pytest

from crawler.errors import Disallowed, OverLimit
from crawler.model import Request


async def test_tokens_stay_with_their_origin(http, stub, start_stub):
    other = await start_stub()
    stub.on("/second", status=302, location=other.on("/end", b"ok"))
    headers = {"authorization": "Bearer a", "x-anything": "b", "cookie": "c=d", "referer": f"{stub.url}/page?token=e"}
    response = await http.send(Request(stub.on("/first", status=302, location="second"), headers=headers))
    assert response.url == f"{other.url}/end"
    assert headers.items() <= {k.lower(): v for k, v in stub.asked("/second")[0].headers.items()}.items()
    arrived = other.asked("/end")[0].headers
    assert not any(name in arrived for name in ("authorization", "x-anything", "cookie"))
    assert arrived["referer"] == f"{stub.url}/"


async def test_a_password_in_the_start_url_serves_its_origin_and_is_never_shown(http, stub, start_stub):
    other = await start_stub()
    http.allow(start := stub.on("/", b"<p>ok").replace("//", "//ann:p%40ss@"))
    assert (await http.get(Request(start))).url == f"{stub.url}/"
    await http.send(Request(stub.on("/away", status=302, location=other.on("/", b"ok"))))
    assert stub.asked("/away")[0].headers["authorization"] == "Basic YW5uOnBAc3M="
    assert "authorization" not in other.asked("/")[0].headers


@pytest.mark.parametrize(("status", "method"), [(302, "GET"), (303, "GET"), (307, "POST"), (308, "POST")])
async def test_a_post_is_repeated_only_where_a_browser_would(http, stub, status, method):
    await http.send(Request(stub.on("/", status=status, location=stub.on("/end", b"ok")), "POST", body=b"q=1"))
    assert (stub.requests[-1].method, stub.requests[-1].body_exists) == (method, method == "POST")


async def test_a_cookie_set_on_the_way_is_sent_on(http, stub):
    await http.send(Request(stub.on("/", status=302, location=stub.on("/end", b"ok"), set_cookie="id=a/b==")))
    assert stub.requests[-1].headers["cookie"] == "id=a/b=="


async def test_a_hash_route_survives(http, stub):
    response = await http.send(Request(stub.on("/", status=301, location=stub.on("/app/", b"ok")) + "#/post/1"))
    assert response.url == f"{stub.url}/app/#/post/1"


async def test_a_loop_ends(http, stub):
    with pytest.raises(OverLimit, match="redirects more than 20 times"):
        await http.send(Request(stub.on("/", status=302, location="/")))


async def test_a_local_file_is_refused(http, stub, tmp_path):
    for url in (tmp_path.as_uri(), stub.on("/", status=302, location=tmp_path.as_uri())):
        with pytest.raises(Disallowed, match="not an http or https address"):
            await http.send(Request(url))
