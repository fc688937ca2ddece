import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.engine.favicons.sitelist import read_sites, task_for
from crawler.errors import UsageError

SITES = ["a.example", "https://b.example/x", "127.0.0.1:81"]


def read(text):
    return list(read_sites(text.splitlines(keepends=True)))


@pytest.mark.parametrize(
    "text",
    [
        "a.example\nhttps://b.example/x\n127.0.0.1:81",
        "# ours\r\n\r\n  a.example \r\nhttps://b.example/x\r\n\r\n127.0.0.1:81\r\n",
        "1,a.example\n2,https://b.example/x\n3,127.0.0.1:81\n",
        "#,Site\n#N/A,a.example\n#DIV/0!,https://b.example/x\n3,127.0.0.1:81\n",
        "1 a.example\n2  https://b.example/x\n3 127.0.0.1:81\n",
        "Domain\na.example\nhttps://b.example/x\n127.0.0.1:81\n",
        'Top sites, May\n\nName;Share;Website\n"A; Inc";1.5;a.example\n;;\nB;2.5;https://b.example/x\nC;3;127.0.0.1:81',
        "sep=,\nName,URL\nA.com,a.example\nB.com,https://b.example/x\nC.com,127.0.0.1:81\n",
        'url\tnote\na.example\t"two\nlines"\nhttps://b.example/x\tsee, this\n127.0.0.1:81\t\n',
        "From a.example, in May\nRank,Site\n1,a.example\n2,https://b.example/x\n3,127.0.0.1:81\n",
    ],
)
def test_lists_as_people_save_them(text):
    assert read(text) == SITES


@pytest.mark.parametrize(
    "rows",
    [["a.example", "not a host", "a.example"], ["not a host", "a.example"], ["http://a.example/x,y", "b.example"]],
)
def test_no_row_is_dropped_or_cut(rows):
    assert read("\n".join(rows)) == rows


@pytest.mark.parametrize("text", ["", "name,age\nAda,36\n", "a\0.\0e\0x\0"])
def test_a_file_that_is_no_list_is_refused(text):
    with pytest.raises(UsageError):
        read(text)


@pytest.mark.parametrize(
    ("site", "key"),
    [
        ("A.Example", "a.example"),
        ("bücher.example/", "xn--bcher-kva.example"),
        ("http://user:secret@a.example", "http://a.example"),
        ("https://a.example/x/", "https://a.example/x/"),
        ("1.5", None),
        ("ftp://a.example", None),
        ("me@a.example", None),
    ],
)
def test_keys(site, key):
    assert getattr(task_for(site), "key", None) == key


@settings(derandomize=True, deadline=None)
@given(st.lists(st.from_regex(r"[a-z]{1,8}\.[a-z]{2,5}", fullmatch=True), min_size=1), st.sampled_from(",;\t| "))
def test_any_ranking_gives_its_hosts(hosts, separator):
    assert read("\n".join(f"{rank}{separator}{host}" for rank, host in enumerate(hosts))) == hosts
