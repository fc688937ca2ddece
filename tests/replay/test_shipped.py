from pathlib import Path

import pytest

from crawler.adapters.registry import adapter_files
from crawler.engine.fixtures import check_fixture
from crawler.settings import Settings


@pytest.mark.parametrize("name", sorted(adapter_files()))
async def test_every_adapter_that_ships_passes_its_fixture(name, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    verdict = await check_fixture(name, Settings())
    assert verdict.passed, verdict.report
