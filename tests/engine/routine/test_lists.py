from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.engine.routine.adding import add_sources
from crawler.engine.routine.lists import Found, read_list, read_target
from crawler.errors import UsageError

OPML = """<?xml version="1.0" encoding="{}"?><opml><body>
<outline text="能源"><outline text="A &amp; B > C" xmlUrl="https://a.example/rss?x=1&section=2"></outline>
  <outline title="Site" type="link" url="https://b.example/"/></outline>
<!-- <outline xmlUrl="https://old.example/"/> -->
<outline text='Loose' XMLURL='feed://c.example/atom'/><outline text="Broken" xmlUrl=""/></body></opml>"""
A, B = "https://a.example/x,y", "https://b.example/"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "list").write_bytes(text.encode(encoding))
        return read_list(tmp_path / "list")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_opml(read, encoding):
    reading = read(OPML.format(encoding), encoding)
    assert reading.found == [
        Found("https://a.example/rss?x=1&section=2", True, "A & B > C", "能源"),
        Found(B, False, "Site", "能源"),
        Found("https://c.example/atom", True, "Loose"),
    ]
    assert reading.skipped == ["Broken, which has no web address"]


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeffMy sites\r\n\r\n  {A}  # weekly\r\n# https://old.example\r\nb.example\r\n",
        f"{A}, {B}",
        f"{A};{B}",
        f"{A},Harbour Trust\nsecond;{B};ports",
        f"{A} {B}",
        f"- [First]({A})\r2. <{B}>",
        f'"{A}",First\n{B},Second',
        f"First\t{A}\t1.5\nSecond\tB.example\tme@c.example",
        f'sep=;\nSites to follow;\n Name ;URL\n"Two\nlines";{A}\n;\nB;b.example',
        f'<dl><dt><A HREF="{A}">First</A><dt><a href="{B}">Second</a></dl>',
    ],
)
def test_lists_as_people_save_them(read, text):
    assert [found.url for found in read(text).found] == [A, B]


def test_a_table_gives_names_and_categories(read):
    reading = read('Category,Feed URL,Name\n"Food, drink",a.example/rss,Café\nPorts,ask Jo,Quay', "cp1252")
    assert reading.found == [Found("https://a.example/rss", True, "Café", "Food, drink")]
    assert reading.skipped == ["line 3, which has no web address: Ports,ask Jo,Quay"]


@pytest.mark.parametrize(("text", "message"), [("", "no web address"), ("PK\3\4\0", "not text")])
def test_unusable_files_are_refused(read, text, message):
    with pytest.raises(UsageError, match=message):
        read(text)


def test_a_missing_file_is_not_taken_for_a_host():
    with pytest.raises(UsageError, match=r"Cannot read feeds\.opml"):
        read_target("feeds.opml")


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from([A, "url", "a.example", "http://[", "<outline ", "xmlUrl=", *'",;\t\n\r >/#'])))
def test_any_text_gives_web_addresses_or_a_refusal(tmp_path_factory, pieces):
    (path := tmp_path_factory.getbasetemp() / "pieces").write_text("".join(pieces))
    with suppress(UsageError):
        assert all(found.url.startswith(("http://", "https://")) for found in read_list(path).found)


def test_adding_keeps_the_file_and_adds_nothing_twice(planned):
    before = '\ufeff# Mine\r\n[[sources]]\r\nurl = "www.a.example"  # the first\r\n\r\n[categories]\r\nOil = ["oil"]'
    found = [Found("http://a.example/"), Found("https://a.example/blog"), Found(B, True, 'The "B" 报', "Ports")]
    options = {"name": None, "category": None, "schedule": "6h"}
    assert len(add_sources(planned(before), found, **options)) == 2
    plan = planned()
    assert add_sources(plan, found, **options) == []
    assert list(plan.sources) == ["a.example", "a.example-blog", "the-b-报"]
    last = plan.sources["the-b-报"]
    assert (last.adapter, last.settings.category, last.schedule.text) == ("feed", "Ports", "6h")
    after = Path("crawl.toml").read_bytes().decode()
    assert after.startswith(before)
    assert after.count("\n") == after.count("\r\n")
