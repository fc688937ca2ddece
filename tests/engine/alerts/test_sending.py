import pytest

from crawler.engine.alerts import sending
from crawler.engine.routine.follow_up import follow_up, prepare
from crawler.errors import SetupError, UsageError
from crawler.store import alerts
from crawler.store.alerts import Alert
from crawler.store.database import Database


def raise_for(plan, *titles):
    raised = [Alert(r.name, title, "paper", "keyword", title, title) for r in plan.receivers for title in titles]
    with Database(plan.settings, create=True) as database, database.writing() as connection:
        alerts.add(connection, raised)


async def test_each_receiver_gets_an_alert_once_even_if_one_was_down(planned, server, mailbox, tmp_path, capfd):
    plan = planned(f'[[alerts]]\nto = ["json://me:hunter2@{server.host}/hunter2", "{mailbox.url}"]')
    raise_for(plan, "关税 <b>@everyone</b>")
    server.status = 503
    notes = await follow_up(plan, [])
    assert [(note.text, note.is_trouble) for note in notes] == [
        ("Could not send 1 alert to json: it answered 503. Kept for the next try.", True),
        ("Sent 1 alert to mailto.", False),
    ]
    assert not any(b"hunter2" in path.read_bytes() for path in tmp_path.glob("crawl-data/*.sqlite*"))
    assert "hunter2" not in str(capfd.readouterr())
    server.status = 200
    assert [note.text for note in await follow_up(plan, [])] == ["Sent 1 alert to json."]
    assert await follow_up(plan, []) == []
    (hook,), (mail,) = server.messages, mailbox.messages
    assert hook["title"] == mail["subject"] == "paper: 关税 <b>@\u200beveryone</b>"
    assert mail.get_content_type() == "text/plain"


async def test_many_matches_are_one_message(planned, server):
    raise_for(plan := planned(f'[[alerts]]\nto = "json://{server.host}"'), *(f"Story {n}" for n in range(25)))
    await follow_up(plan, [])
    (message,) = server.messages
    assert message["title"] == "paper: 25 new matches for your keywords"
    assert "Story 19" in message["message"]
    assert "And 5 more" in message["message"]


async def test_a_bad_url_is_refused_before_the_crawl_and_not_shown(planned):
    with pytest.raises(UsageError, match=r"crawl\.toml.*does not understand") as raised:
        await prepare(planned('[[alerts]]\nto = "https://127.0.0.1/hunter2"'))
    assert "hunter2" not in str(raised.value)


async def test_missing_apprise_names_the_extra(planned, monkeypatch):
    monkeypatch.setattr(sending, "find_spec", lambda name: None)
    with pytest.raises(SetupError, match=r"crawl\[alerts\]"):
        await prepare(planned('[[alerts]]\nto = "json://127.0.0.1"'))
