import pytest

from crawler.engine.keywords import categorise, keyword_pattern
from crawler.model import Record


@pytest.mark.parametrize(
    ("keyword", "text", "found"),
    [
        ("oil", "Oil, at last", "Oil"),
        ("oil", "soil and oilskins", None),
        ("tariff*", "new Tariffs.", "Tariffs"),
        ("wind power", "wind-\npower", "wind-\npower"),
        ("WHO", "who knows", None),
        ("WHO", "the WHO's plan", "WHO"),
        ("C++", "in C++20", "C++"),
        ("a.b", "axb", None),
        ("o'brien", "O’Brien", "O’Brien"),
        ("关税", "提高关\n税的", "关\n税"),
        ("AI", "发展AI产业", "AI"),
        ("énergie", "ÉNERGIE", "ÉNERGIE"),
    ],
)
def test_matching(keyword, text, found):
    match = keyword_pattern((keyword,)).search(text)
    assert (match and match[0]) == found


def test_the_best_rule_wins_then_the_source_then_the_site():
    def category(title, text, default=None):
        record = Record(url="https://a.example/", title=title, text=text, category="News")
        categorise(record, {"Energy": ["oil"], "Ports": ["quay"], "Empty": []}, default)
        return record.category, record.extra

    assert category("The quay", "oil, oil", "Mine") == ("Ports", {"site_category": "News"})
    assert category(None, "quay oil")[0] == "Energy"
    assert category(None, "soil", "Mine")[0] == "Mine"
    assert category(None, "soil") == ("News", {})
