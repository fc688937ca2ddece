import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.authors import credited_in, split_authors


@pytest.mark.parametrize(
    "name",
    [
        "Ada Byron", "Byron Okafor", "Von Miller", "Ursula von der Heide", "Martin Reyes, Jr.", "Channel 4 News",
        "Tomás Ferreira-Díaz", "Department of Health and Social Care",
        "admin", "文一舟", "欧阳明远", "山田 太郎", "May Day",
    ],
)  # fmt: skip
def test_a_plain_name_is_left_alone(name):
    assert split_authors(name) == [name]


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Ada Byron", ["Ada Byron"]),
        ("BY: Ada Byron, Tom Reed, and Li Wei", ["Ada Byron", "Tom Reed", "Li Wei"]),
        ("Written by Ada Byron & Tom Reed on Monday, May 6, 2024", ["Ada Byron", "Tom Reed"]),
        ("By Ada Byron, Senior Editor | 5 min read", ["Ada Byron"]),
        ("Von Anna Weber und Jörg Kern", ["Anna Weber", "Jörg Kern"]),
        ("ada@example.org (Ada Byron)", ["Ada Byron"]),
        ("作者：林晓舟、陈望远", ["林晓舟", "陈望远"]),
        ("本报记者 王明 李华 报道", ["王明", "李华"]),
        ("记者王明", ["王明"]),
        ("文 / 何一帆　2024-05-08 10:00", ["何一帆"]),
        ("作者：苏文澜 来源：晨报", ["苏文澜"]),
        (" ", []),
    ],
)
def test_bylines(byline, names):
    assert split_authors(byline) == names


def test_a_photographer_is_not_credited_as_the_author():
    assert credited_in("Photo by Tom Reed") == ""
    assert credited_in("6 May 2024 by Ada Byron") == "Ada Byron"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text())
def test_names_are_distinct_and_never_blank(text):
    names = split_authors(text)
    assert all(name.strip() for name in names)
    assert len(set(names)) == len(names)
