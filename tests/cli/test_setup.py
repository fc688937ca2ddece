import pytest
from typer.testing import CliRunner

from crawler.cli import app
from crawler.errors import UsageError


@pytest.fixture
def login(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cookies.txt").write_text("example.org\tFALSE\t/\tFALSE\t0\tid\ts3cret\n")
    (tmp_path / "site_adapters").mkdir()
    (tmp_path / "site_adapters" / "paper.toml").write_text('url = "https://example.org/"')
    return lambda *names: CliRunner().invoke(app, ["login", *names, "--from", "cookies.txt"], catch_exceptions=False)


@pytest.mark.parametrize(
    ("names", "saved"),
    [(["paper"], "paper"), (["www.example.org"], "example.org"), (["mine", "https://example.org/a"], "example.org")],
)
def test_a_session_is_saved_under_the_name_that_a_crawl_will_look_for(login, tmp_path, names, saved):
    result = login(*names)
    assert [path.stem for path in (tmp_path / "crawl-data" / "sessions").iterdir()] == [saved]
    assert "s3cret" not in result.output


def test_a_name_that_no_crawl_would_use_is_refused(login):
    with pytest.raises(UsageError):
        login("papre")
