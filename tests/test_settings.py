import pytest

from crawler.errors import UsageError
from crawler.settings import load_settings


def test_options_beat_variables_which_beat_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "crawl.toml").write_bytes(b"\xef\xbb\xbfmax-rate = 1\r\ntabs = 1\r\nmax_pages = 1\r\n")
    monkeypatch.setenv("CRAWL_TABS", "2")
    monkeypatch.setenv("CRAWL_MAX_PAGES", "2")
    settings = load_settings(max_pages=3, tabs=None)
    assert (settings.max_rate, settings.tabs, settings.max_pages) == (1, 2, 3)


@pytest.mark.parametrize(("line", "hint"), [("max_rat = 1", "max_rate"), ('render = "alway"', "always")])
def test_a_mistake_names_the_file_and_the_nearest_choice(tmp_path, monkeypatch, line, hint):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "crawl.toml").write_text(line)
    with pytest.raises(UsageError, match=rf"crawl\.toml.*did you mean '{hint}'"):
        load_settings()
