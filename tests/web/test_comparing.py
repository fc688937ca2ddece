from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.web.comparing import compare

texts = st.text("ab .\n北京。", max_size=40)


@settings(derandomize=True, deadline=None)
@given(texts, texts)
def test_each_side_is_its_whole_text(left, right):
    comparison = compare(left, right)
    assert ["".join(text for text, _ in side) for side in (comparison.left, comparison.right)] == [left, right]
    assert 0 <= comparison.shared <= 1


def test_chinese_is_compared_by_character():
    comparison = compare("会议五月举行。欢迎参加。", "会议六月举行。欢迎参加。")
    assert [text for text, differs in comparison.left + comparison.right if differs] == ["五", "六"]
