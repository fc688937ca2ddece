import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.errors import UsageError
from crawler.store.search.passages import Finder, pieces
from crawler.store.search.words import fold, index_words, parse_query, phrases, tokens

quick = settings(derandomize=True, max_examples=200, deadline=None)
mixed = st.text("ab1 é-’,\n北京大学カ한国😀Aß", max_size=30)


def holds(words, phrase):
    return any(tuple(words[start : start + len(phrase)]) == phrase for start in range(len(words)))


@pytest.mark.parametrize(
    ("query", "terms"),
    [
        ("Ice  PLANT", [["ice"], ["plant"]]),
        ('"ice plant" quay', [["ice", "plant"], ["quay"]]),
        ("“ice plant”", [["ice", "plant"]]),
        ('"ice plant', [["ice"], ["plant"]]),
        ("covid-19 -x NOT y*", [["covid", "19"], ["x"], ["not"], ["y"]]),
        ("1,284 cod,hake", [["1", "284"], ["cod"], ["hake"]]),
        ("北京,上海 大学", [["北京"], ["上海"], ["大学"]]),
        ('() "" -', []),
    ],
)
def test_a_query_is_terms_and_nothing_else(query, terms):
    assert parse_query(query) == terms


def test_a_very_long_query_is_refused():
    with pytest.raises(UsageError, match="at most 500"):
        parse_query("word " * 200)


@quick
@given(st.text(max_size=40) | mixed)
def test_no_word_holds_anything_that_a_database_would_read_as_syntax(text):
    words = [*index_words(text), *(word for term in parse_query(text) for part in phrases(term) for word in part)]
    assert all(word and all(letter.isalnum() or not letter.isascii() for letter in word) for word in words)


@quick
@given(st.text("ab1 _é-’Ωß\n😀", max_size=30))
def test_the_quick_way_of_cutting_words_agrees_with_the_pattern(text):
    assert index_words(text) == tokens(fold(text))


@quick
@given(mixed, mixed, mixed)
def test_any_stretch_of_a_text_finds_it_and_is_marked_in_it(before, stretch, after):
    text = f"{before}京{stretch}学{after}"
    (term,) = parse_query(f'"京{stretch}学"')
    assert all(holds(index_words(text), phrase) for phrase in phrases(term))
    assert Finder([term]).marks(text)


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("ice", "Nice price, ICE-free iced", ["ICE"]),
        ("office cafe", "Straße, the office café", ["office", "café"]),
        ("cafe", "cafe\u0301 noir", ["cafe\u0301"]),
        ("北京 京大", "在北\n京大学", ["北\n京大"]),
    ],
)
def test_marks_fall_on_the_text_as_it_was_written(query, text, marked):
    assert [piece for piece, is_mark in pieces(text, Finder(parse_query(query)).marks(text)) if is_mark] == marked
