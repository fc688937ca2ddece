import pytest

from crawler.adapters.registry import find_adapter
from crawler.errors import AdapterError, UsageError


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site_adapters").mkdir()
    return tmp_path / "site_adapters"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[page]\n", "cannot be read as UTF-8 TOML"),
        ("[[page]]\nfields.titel = 'a'", r"at page\[1\].fields: there is no key 'titel'; did you mean 'title'"),
        ("[[page]]\nrequests.post.url = '/a'\nfields.title = 'psot.a'", "fields.title: nothing is called 'psot'"),
        ("[[page]]\nfields.title = 'item..a'", "fields.title: 'item..a' is not a JMESPath"),
        ("[[page]]\ncontent = [{html = 'item.a', text = 'item.b'}]", "exactly one of"),
        ("[[page]]\noriginals = {'(' = ''}", "not a regular expression"),
        ("[[list]]\nitems = 'response'", "give link"),
        ("[[list]]\npaging.page = {start = 1}", "start and step, or next"),
        ("[list]\nurl = '/'", r"written \[\[like this\]\]"),
        ("zone = 'Mars/Olympus'", "not a time zone"),
    ],
)
def test_a_broken_recipe_is_reported_with_its_file_and_key(folder, text, message):
    (folder / "mine.toml").write_text(text)
    with pytest.raises(AdapterError, match=rf"mine\.toml.*{message}"):
        find_adapter("mine")


def test_a_recipe_saved_on_windows_reads_the_same(folder):
    (folder / "mine.toml").write_bytes('\ufeffurl = "https://example.org/"\r\ndescription = "潮汐"\r\n'.encode())
    adapter = find_adapter("mine")
    assert (adapter.url, adapter.description) == ("https://example.org/", "潮汐")


def test_a_broken_python_adapter_is_reported_with_its_line(folder):
    (folder / "mine.py").write_text("x = 1\nundefined\n")
    with pytest.raises(AdapterError, match=r"mine\.py is broken at line 2: NameError"):
        find_adapter("mine")


@pytest.mark.parametrize(("name", "hint"), [("wordpres", "did you mean 'wordpress'"), ("example.org", "crawl url")])
def test_an_unknown_name_gets_a_hint(name, hint):
    with pytest.raises(UsageError, match=hint):
        find_adapter(name)
