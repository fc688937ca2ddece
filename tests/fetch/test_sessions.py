import json

import pytest
from playwright.async_api import Page

from crawler.errors import Blocked, CrawlError, SetupError, UsageError
from crawler.fetch.client import open_fetcher
from crawler.fetch.executable import find_browser
from crawler.fetch.login import import_session, sign_in
from crawler.fetch.sessions import read_state, save_session, session_path
from crawler.model import Request
from crawler.settings import Settings

COOKIE = {"name": "id", "value": "s3cret/=", "domain": "127.0.0.1", "path": "/", "expires": -1}


@pytest.fixture
def settings(tmp_path):
    return Settings(data=tmp_path, max_rate=0)


@pytest.fixture
def bring(settings, tmp_path):
    def bring(text):
        (tmp_path / "export").write_bytes(text.encode())
        return import_session(settings, "paper", tmp_path / "export")

    return bring


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"cookies": [COOKIE], "origins": []}),
        json.dumps([COOKIE]),
        "\ufeff# Netscape HTTP Cookie File\r\n\r\n#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tid\ts3cret/=\r\n",
        "127.0.0.1  false  /  false  0  id  s3cret/=",
    ],
)
async def test_an_imported_session_is_private_and_goes_to_its_own_host(bring, start_fetcher, stub, start_stub, text):
    assert bring(text).stat().st_mode & 0o777 == 0o600
    http, other = await start_fetcher("paper"), await start_stub("127.0.0.2")
    http.allow(other.url)
    await http.send(Request(stub.on("/", status=302, location=other.on("/", b"ok"))))
    assert stub.asked("/")[0].headers["cookie"] == "id=s3cret/="
    assert "cookie" not in other.asked("/")[0].headers


@pytest.mark.parametrize(
    "text", ["", "s3cret", '{"cookies": [{"value": "s3cret"}]}', json.dumps([COOKIE | {"expires": 9}])]
)
def test_a_useless_file_is_refused_without_quoting_it(bring, text):
    with pytest.raises(UsageError) as raised:
        bring(text)
    assert "s3cret" not in str(raised.value)


async def test_expiry_is_reported_as_such(bring, settings, start_fetcher, stub):
    bring(json.dumps([COOKIE]))
    with pytest.raises(Blocked, match="sign-in for paper has expired"):
        await (await start_fetcher("paper")).get(Request(stub.on("/", status=302, location=stub.on("/login", b"<p>"))))
    save_session(settings, "paper", {"cookies": [COOKIE | {"expires": 9}], "origins": []})
    with pytest.raises(CrawlError, match="sign-in for paper has expired"):
        await start_fetcher("paper")


async def test_a_renewed_cookie_is_kept_for_the_next_run(bring, settings, stub):
    bring(json.dumps([COOKIE]))
    async with open_fetcher(settings, "paper") as http:
        http.allow(stub.url)
        await http.send(Request(stub.on("/", b"ok", set_cookie="id=renewed")))
    assert [cookie["value"] for cookie in read_state(session_path(settings, "paper"))["cookies"]] == ["renewed"]


async def test_a_session_named_after_a_host_is_used_when_that_host_is_named(settings, start_fetcher, stub):
    save_session(settings, stub.url.removeprefix("http://"), {"cookies": [COOKIE], "origins": []})
    assert (await start_fetcher()).cookies(stub.url) == {"id": "s3cret/="}


def test_a_name_cannot_leave_the_folder(settings, tmp_path):
    assert save_session(settings, "../a:1", {"cookies": [COOKIE]}).parent == tmp_path / "sessions"


async def test_signing_in_saves_the_session_when_the_window_closes(settings, stub, tmp_path, monkeypatch):
    monkeypatch.setattr("crawler.fetch.login.find_browser", lambda settings, windowed: find_browser(settings))
    monkeypatch.setattr("crawler.fetch.login._has_screen", lambda: True)

    async def act_as_the_person(page, url, **options):
        await goto(page, url)
        await page.close()

    goto = Page.goto
    monkeypatch.setattr(Page, "goto", act_as_the_person)
    await sign_in(
        settings, "paper", stub.on("/", b"<script>localStorage.token = 't'</script>", set_cookie="id=1"), print
    )
    state = read_state(session_path(settings, "paper"))
    assert (state["cookies"][0]["value"], state["origins"][0]["localStorage"]) == (
        "1",
        [{"name": "token", "value": "t"}],
    )


async def test_signing_in_needs_a_screen(settings, stub, monkeypatch):
    monkeypatch.setattr("crawler.fetch.login._has_screen", lambda: False)
    with pytest.raises(SetupError, match="--from FILE"):
        await sign_in(settings, "paper", stub.url, print)
