from datetime import timedelta

import pytest

from crawler.model import now
from crawler.replay.calls import Call, NotRecorded
from crawler.replay.tape import Tape
from crawler.replay.volatile import mark_volatile

SITE = "https://a.test"
ONE, TWO = (f"{digit * 8}-1111-4111-8111-111111111111" for digit in "ab")


def call(path, data, **request):
    return Call(kind="get", request={"url": SITE + path, **request}, answer={"data": data})


def play(tape, path, **request):
    return tape.play("get", {"url": SITE + path, **request}).answer["data"]


def test_repeats_are_answered_in_the_recorded_order():
    tape = Tape([call("/a?x=1&y=2", "busy"), call("/a?x=1&y=2", "done")])
    assert [play(tape, "/a?y=2&x=1") for _ in range(3)] == ["busy", "done", "done"]


def test_a_page_number_in_a_header_chooses_the_answer():
    tape = Tape([call("/a", page, headers={"x-page": page}) for page in "12"])
    assert play(tape, "/a", headers={"x-page": "2"}) == "2"


def test_one_ticket_does_not_stand_for_another():
    tape = Tape([call("/file?ticket=REDACTED0001", "first")])
    assert play(tape, "/file?ticket=from-a-variable") == "first"
    with pytest.raises(NotRecorded):
        play(tape, "/file?ticket=REDACTED0002")


def test_only_what_was_made_up_is_volatile():
    clock, cursor = int(now().timestamp() * 1000), int((now() - timedelta(days=1)).timestamp())
    calls = [call(f"/list?_={clock}&before={cursor}", [ONE]), call("/item", TWO, json={"id": ONE, "trace": TWO})]
    mark_volatile(calls, now(), now(), "")
    tape = Tape(calls)
    assert play(tape, f"/list?_=5&before={cursor}") == [ONE]
    assert play(tape, "/item", json={"trace": "new", "id": ONE}) == TWO
    for path, request in ((f"/list?_=5&before={cursor + 1}", {}), ("/item", {"json": {"id": TWO, "trace": TWO}})):
        with pytest.raises(NotRecorded):
            play(tape, path, **request)
