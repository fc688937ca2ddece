"""Small versions of the resilience benchmarks. A recipe stands in for learning, so that no browser is needed."""

from pathlib import Path

import pytest

from tests.benchmarks import resilience

RECIPE = Path(__file__).parents[1] / "adapters/examples/rest.toml"
CRAWL = resilience.CRAWL.replace(" url ", f" site '{RECIPE}' ")


@pytest.mark.parametrize(
    ("check", "options"),
    [(resilience.kills, {"times": 3}), (resilience.overnight, {"new": 5}), (resilience.faults, {})],
    ids=["kills", "overnight", "faults"],
)
def test_the_archive_ends_up_perfect(check, options):
    result = check(articles=20, crawl=CRAWL, **options)
    assert result["passed"], result
