import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from crawler.cli import app
from crawler.errors import CrawlError, UsageError

ROOT = Path(__file__).parents[2]


def run(module, *arguments):
    return subprocess.run([sys.executable, "-m", module, *arguments], capture_output=True, text=True, timeout=120)


def crawl_test(*arguments):
    return CliRunner().invoke(app, ["test", *arguments], catch_exceptions=False)


@pytest.fixture
def adapters(project):
    """One adapter that passes, one with no fixture, and the fixture of one that ships."""
    for name in ("mine", "unrecorded"):
        shutil.copy(ROOT / "site_adapters/demo.toml", project / f"site_adapters/{name}.toml")
    for name in ("mine", "demo"):
        shutil.copytree(ROOT / "fixtures/demo", project / "fixtures" / name)


def test_discover_then_test_without_the_server(project):
    command = [sys.executable, ROOT / "tests/testbed/serve.py", "graphql", "--articles", "45", "--latency", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            discovered = run("crawler", "discover", server.stdout.readline().strip(), "--name", "ledger")
        finally:
            server.terminate()
    assert discovered.returncode == 0, discovered.stderr
    assert crawl_test().exit_code == 0
    recipe = project / "site_adapters/ledger.toml"
    recipe.write_text(re.sub(r'(title = "\S+\.article)\.name"', r'\1.editor"', recipe.read_text()))
    failed = crawl_test("ledger")
    assert failed.exit_code == 1 and "title:" in failed.stdout and "authors:" not in failed.stdout


def test_junit_has_a_case_for_each_adapter(adapters):
    assert crawl_test("--junit", "results/out.xml").exit_code == 1
    failures = {
        case.get("name"): case.findtext("failure") for case in ElementTree.parse("results/out.xml").iter("testcase")
    }
    assert "has no fixture" in failures.pop("unrecorded") and failures == {"demo": None, "mine": None}


def test_nothing_to_test_is_a_failure(project):
    with pytest.raises(CrawlError, match="nothing to test"):
        crawl_test()


@pytest.mark.parametrize("arguments", [["mien"], ["--live", "--update"], ["mine", "https://a.test/"]])
def test_wrong_usage(adapters, arguments):
    with pytest.raises(UsageError):
        crawl_test(*arguments)


def test_pytest_runs_the_same_checks_beside_a_projects_own_tests(adapters, project):
    (project / "tests").mkdir()
    (project / "tests/test_own.py").write_text("def test_own(): pass")
    (project / "pytest.ini").write_text("[pytest]\ntestpaths = tests")
    output = run("pytest", "-q").stdout
    assert "1 failed, 3 passed" in output and "unrecorded.toml has no fixture" in output


def test_the_plugin_loads_nothing_in_other_projects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test_own.py").write_text(
        "import sys\n"
        "def test_own(): assert {m for m in sys.modules if m.startswith('crawler.')} == {'crawler.pytest_plugin'}"
    )
    assert "1 passed" in run("pytest", "-q").stdout
