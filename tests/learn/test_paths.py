from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.adapters.expressions import as_list, evaluate
from crawler.learn.paths import Flattener, spell, untagged

keys = st.sampled_from(["a", "b", "type", "two words", "名", "post-1234", "5678", 'q"uote'])
values = st.integers(1, 999) | st.sampled_from(["text", "photo", "x y"])
documents = st.recursive(
    values,
    lambda inner: (
        st.dictionaries(keys, inner, max_size=3) | st.lists(st.dictionaries(keys, inner, max_size=3), max_size=3)
    ),
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(documents)
def test_the_spelling_of_a_path_finds_its_value(document):
    for leaf in Flattener(["type"]).leaves(document, ("data",)):
        for path in (leaf.path, untagged(leaf.path)):
            assert leaf.value in as_list(evaluate(spell(path), {"data": document})), spell(path)
