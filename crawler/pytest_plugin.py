"""Runs `crawl test` under pytest: one test for each adapter. Nothing of crawl's is imported until one runs."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

_SUFFIXES = (".toml", ".py")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("crawl")
    group.addoption("--crawl-update", action="store_true", help="accept the adapters' new output as what is expected")
    group.addoption("--crawl-live", action="store_true", help="check the adapters' real sites for drift")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("crawl_update") and config.getoption("crawl_live"):
        raise pytest.UsageError("--crawl-update accepts what a fixture gives, so it cannot go with --crawl-live.")
    if config.args_source == pytest.Config.ArgsSource.TESTPATHS:  # which would leave the adapters out
        files = [*config.rootpath.glob("site_adapters/*"), *config.rootpath.glob("fixtures/*/fixture.json")]
        folders = {file.relative_to(config.rootpath).parts[0] for file in files if _adapter_of(file)}
        config.args += sorted(folders - set(config.args))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return AdapterFile.from_parent(parent, path=file_path) if _adapter_of(file_path) else None


def _adapter_of(file: Path) -> tuple[Path, str] | None:
    """The project and the adapter that a file stands for. A fixture does so if its adapter ships with crawl."""
    is_in_tests = file.parent.parent.name == "tests"
    if (
        file.parent.name == "site_adapters"
        and not is_in_tests
        and file.suffix in _SUFFIXES
        and not file.name.startswith(("_", "."))
    ):
        return file.parents[1], file.stem
    if file.match("fixtures/*/fixture.json") and file.with_name("calls.json").exists():
        root, name = file.parents[2], file.parent.name
        if not any((root / "site_adapters" / f"{name}{suffix}").exists() for suffix in _SUFFIXES):
            return root, name
    return None


class AdapterFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield AdapterTest.from_parent(self, name="drift" if self.config.getoption("crawl_live") else "fixture")


class AdapterTest(pytest.Item):
    def runtest(self) -> None:
        import asyncio

        from crawler.cli.fixtures import check_live
        from crawler.engine.fixtures import check_fixture
        from crawler.settings import load_settings

        found = _adapter_of(self.path)
        assert found
        root, name = found
        with contextlib.chdir(root):
            settings, update = load_settings(), self.config.getoption("crawl_update")
            is_live = self.name == "drift"
            check = check_live(name, None, settings) if is_live else check_fixture(name, settings, update=update)
            verdict = asyncio.run(check)
        if not verdict.passed:
            pytest.fail(verdict.report, pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        is_verdict = isinstance(excinfo.value, pytest.fail.Exception)
        return str(excinfo.value) if is_verdict else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.nodeid
