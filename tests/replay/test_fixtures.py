import json
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from crawler.engine.fixtures import check_drift, check_fixture, record_fixture
from crawler.errors import CrawlError
from crawler.fetch.sessions import save_session

RECIPE = "site_adapters/notes.toml"
COOKIE, STORED = "s%3AZk4/Qx+81mPa77==", "stored-9f8e7d6c5b4a"
IN_BROWSER = """
url = "URL"

[[list]]
render = true
items = "css(document, 'main a::attr(href)')"
link = "item"

[[page]]
render = true
steps = [{ action = "click", target = "#show" }]
fields = { title = "css(document, 'h1::text')", authors = "css(document, 'i::text')", published = "" }
content = [{ html = "css(document, 'main p')" }]
"""


@pytest.fixture
async def folder(site, settings):
    return await record_fixture("notes", None, settings)


@pytest.fixture
def signed_in(site, settings):
    cookie = {"name": "sid", "value": COOKIE, "domain": "127.0.0.1", "path": "/"}
    origin = {"origin": site.url.rstrip("/"), "localStorage": [{"name": "access_token", "value": STORED}]}
    save_session(settings, "notes", {"cookies": [cookie], "origins": [origin]})


def expected(folder):
    return json.loads((folder / "expected.json").read_text())


async def test_varied_items_replay_a_year_later_without_the_site(site, folder, settings):
    plain, illustrated, documented = expected(folder)["records"]
    assert "images" not in plain and illustrated["images"][0]["size_bytes"] == 14
    assert len({file["source_url"] for file in documented["attachments"]}) == 2
    asked = site.asked
    with time_machine.travel(datetime.now(UTC) + timedelta(days=365)):  # the first note is from "3 hours ago"
        verdict = await check_fixture("notes", settings)
    assert (verdict.passed, verdict.summary, site.asked) == (True, "6 list entries and 3 records", asked)


async def test_recording_again_changes_nothing(site, settings, contents):
    site.edit = lambda note: note | {"when": "2024-01-01"}
    first = contents(folder := await record_fixture("notes", None, settings))
    with time_machine.travel(datetime.now(UTC) + timedelta(days=1)):
        await record_fixture("notes", None, settings)
    assert contents(folder) == first


async def test_a_wrong_field_is_named_and_can_be_accepted(folder, settings, edit):
    edit(RECIPE, '"note.title"', '"note.by"')
    verdict = await check_fixture("notes", settings)
    assert not verdict.passed and verdict.details[1:4] == ["  title:", '    - "Note 1"', '    + "Mara Lind"']
    assert (await check_fixture("notes", settings, update=True)).passed
    assert (await check_fixture("notes", settings)).passed


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("start = 1", "start = 7", "query.page is 7, where 1 was recorded"),
        ('id = "{{url.id}}"', 'id = "9{{url.id}}"', "json.variables.id is 91, where 1 was recorded"),
        ('"note.title"', '"note.headline"', "fields.title (note.headline) found nothing"),
        ('image = "it"', 'image = "/small.jpg?of={{url.id}}"', "images[0].source_url"),
        ("paging.page = { start = 1, step = 1 }", "paging.page = { start = 1, next = 'response.next' }", "pages:"),
    ],
)
async def test_a_broken_recipe_fails(folder, settings, edit, old, new, said):
    edit(RECIPE, old, new)
    verdict = await check_fixture("notes", settings)
    assert not verdict.passed and said in verdict.report


async def test_finding_nothing_is_never_accepted(folder, settings, edit):
    before = expected(folder)
    edit(RECIPE, "response.items", "response.gone")
    assert not (await check_fixture("notes", settings, update=True)).passed
    with pytest.raises(CrawlError, match="found nothing"):
        await record_fixture("notes", None, settings)
    assert expected(folder) == before


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("expected.json", '{"records": []}', "expects nothing"),
        ("expected.json", "<<<<<<< HEAD", "expected.json is not JSON"),
        ("calls.json", '[{"kind": "get"}]', "is damaged at calls.0.request"),
        ("calls.json", '[{"kind": "get", "request": {}}]', "is damaged at calls.0.request"),
        ("fixture.json", '{"version": 2}', "is in format 2"),
    ],
)
async def test_an_unusable_fixture_fails_with_its_cause(folder, settings, file, text, said):
    (folder / file).write_text(text)
    verdict = await check_fixture("notes", settings)
    assert not verdict.passed and said in verdict.summary


async def test_files_saved_on_windows_still_replay(folder, settings):
    for file in folder.glob("*.json"):
        file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert (await check_fixture("notes", settings)).passed


async def test_an_adapter_cannot_reach_the_site_by_itself(site, project, settings, edit):
    (project / "site_adapters/own.py").write_text(
        "from urllib.request import urlopen\n"
        "from crawler.adapters.base import Adapter\nfrom crawler.model import Harvest, Record\n"
        "class Own(Adapter):\n"
        "    def read(self, task, capture):\n"
        "        return Harvest([Record(url=task.url, title='A')])\n"
    )
    await record_fixture("own", site.url, settings)
    edit("site_adapters/own.py", "'A'", "urlopen(task.url, timeout=1).read()")
    asked = site.asked
    assert "opened a connection of its own" in (await check_fixture("own", settings)).summary
    assert site.asked == asked


@pytest.mark.parametrize("kind", ["api", "rendered", "browser"])
async def test_a_signed_in_recording_holds_no_secret(site, signed_in, project, settings, contents, edit, kind):
    if kind != "api":
        (project / RECIPE).write_text(IN_BROWSER.replace("URL", site.url))
    folder = await record_fixture("notes", None, settings, browser=kind == "browser")
    text = "".join(contents(folder).values())
    assert "viewer" in text and "REDACTED" in text
    assert not [each for each in (COOKIE, "81mPa77", STORED, "k3y-in-the-recipe", *site.issued) if each in text]
    assert expected(folder)["lists"][0]["pages"] == 2
    assert expected(folder)["records"][0]["authors"] == ["Mara Lind"]
    assert expected(folder)["records"][0]["text"][0].endswith("潮水")
    (settings.data / "sessions/notes.json").unlink()
    asked = site.asked
    assert (await check_fixture("notes", settings)).passed
    if kind == "browser":  # the click is really made, and the page's clock is the recording's
        edit(RECIPE, 'target = "#show"', 'target = "h1"')
        edit(folder / "fixture.json", f'"{datetime.now(UTC).year}-', '"2020-')
        report = (await check_fixture("notes", settings)).report
        assert "authors:" in report and "Note 1 – 2020" in report
    assert site.asked == asked


async def test_an_address_with_a_password_and_a_key(site, settings, contents):
    url = site.url.replace("//", "//mara:tide@") + "?token=swordfish"
    text = "".join(contents(await record_fixture("notes", url, settings)).values())
    assert "tide@" not in text and "swordfish" not in text
    assert (await check_fixture("notes", settings)).passed
    assert "give it again" in (await check_drift("notes", settings)).summary
    assert (await check_drift("notes", settings, url)).passed


async def test_new_words_and_new_keys_are_not_drift(site, folder, settings):
    site.edit = lambda note: note | {"title": "Corrected", "likes": 3}
    verdict = await check_drift("notes", settings)
    assert (verdict.passed, verdict.details) == (True, ["note: item note: likes is new"])


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda note: note | {"by": None}, "authors is empty in all 6 records"),
        (lambda note: note | {"pictures": []}, "images has gone empty in"),
        (lambda note: note | {"seen": {"count": 7}}, "seen was a number and is now an object"),
        (lambda note: {key: value for key, value in note.items() if key != "seen"}, "seen is gone"),
        (lambda note: note | {"title": ""}, "6 of 6 items failed"),
    ],
)
async def test_drift_in_items(site, folder, settings, change, said):
    site.edit = change
    verdict = await check_drift("notes", settings)
    assert not verdict.passed and said in verdict.report


async def test_a_list_that_no_longer_pages_is_drift(site, folder, settings):
    site.ignores_page = True
    verdict = await check_drift("notes", settings)
    assert not verdict.passed and "no longer pages" in verdict.report
