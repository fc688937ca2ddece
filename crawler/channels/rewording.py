"""Tell an editor's changes from a template filled in twice.

An editor adds, cuts and rewords. A template has the same words around a different name or figure.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

RUN = 3  # words in a row that show two texts to be in step
CJK = "\u3040-\u30ff\u3400-\u9fff"
TOKEN = re.compile(rf"(?P<stop>[.!?:\n。])|(?P<pause>[,;、])|\d+(?:[.,]\d+)*|[{CJK}]|[^\W\d{CJK}]+")
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: str(n) for words in (NUMBER_WORDS.split(), "〇一二三四五六七八九十") for n, word in enumerate(words)}
FIGURE = re.compile(r"\d.*|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|[百千万亿]")
# The next three are matched against words in lower case, with a space after each.
AFTER_A_NAME = re.compile(
    r"(ltd|limited|inc|plc|llc|corp|corporation|gmbh|holdings) "
    r"|(\S ){0,6}(公 司|集 团|银 行|股 份|大 学|学 院|医 院|先 生|女 士|同 志)|[省市县区镇村路街] "
)
CREDIT = re.compile(
    r"\b(source|(reporting|editing|written|edited) by|(first|originally) (appeared|published)|re(printed|published)"
    r"|copyright|来 源|编 辑|责 编|记 者|作 者|原 标 题|转 载) "
)
CHINESE_NAME = re.compile(
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范"
    rf"金石廖贾夏韦傅邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵钱严戴莫孔汤] ([{CJK}] ){{0,2}}"
)


class Tokens:
    """A text's words in lower case, each figure spelt one way, and each Chinese character a word."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = []
        self.capitals: set[str] = set()  # words with a capital that starting a sentence does not explain
        self.breaks: set[int] = set()  # positions of the words that follow punctuation
        opens = True
        for token in TOKEN.finditer(unicodedata.normalize("NFKC", text)):
            if token.lastgroup:
                self.breaks.add(len(self.words))
            else:
                word = token[0].lower().replace(",", "")
                self.words.append(NUMBERS.get(word, word))
                if token[0][0].isupper() and (not opens or token[0][1:].isupper()):
                    self.capitals.add(word)
            opens = bool(token["stop"])

    def spelt(self, start: int, stop: int) -> str:
        return "".join(f"{word} " for word in self.words[max(0, start) : stop])

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(self.words)


def runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[offset:] for offset in range(RUN)), strict=False)


def changes_facts(titles: tuple[Tokens, Tokens], texts: tuple[Tokens, Tokens]) -> bool:
    """Whether one article has a name or a figure where the other has a different one."""
    names = texts[0].capitals | texts[1].capitals
    for title, other_title in (titles, titles[::-1]):
        if len(title.capitals) < len(title.words) / 2:  # not a headline with a capital on every word
            names |= title.capitals - other_title.vocabulary
    subjects = _subjects(titles[0], texts[0], texts[1]) | _subjects(titles[1], texts[1], texts[0])
    same_heading = 2 * len(titles[0].vocabulary & titles[1].vocabulary) >= max(len(t.vocabulary) for t in titles)
    for a, b in (titles, texts) if same_heading else (texts,):
        for in_a, in_b in _replacements(a.words, b.words):
            facts_in_a, facts_in_b = _facts(a, in_a, names, subjects), _facts(b, in_b, names, subjects)
            if any(ours - theirs and theirs - ours for ours, theirs in zip(facts_in_a, facts_in_b, strict=True)):
                return True
    return False


def _subjects(title: Tokens, text: Tokens, other_text: Tokens) -> set[str]:
    """Words that an article's title and text both have, and the other article's text lacks."""
    return (title.vocabulary & text.vocabulary) - other_text.vocabulary


def _facts(tokens: Tokens, span: slice, names: set[str], subjects: set[str]) -> tuple[set[str], set[str]]:
    """The figures and the names in a stretch of words."""
    words = tokens.words[span]
    at_an_end = span.start < 20 or span.stop > len(tokens.words) - 20
    if at_an_end and CREDIT.search(tokens.spelt(span.start - 4, span.stop)):
        return set(), set()
    figures = set(filter(FIGURE.fullmatch, words))
    clause_end = min(tokens.breaks.intersection(range(span.stop, span.stop + 8)), default=span.stop + 8)
    if len(words) <= 8 and AFTER_A_NAME.match(tokens.spelt(span.stop, clause_end)):
        return figures, set(words)
    if any(CHINESE_NAME.fullmatch(tokens.spelt(start, span.stop)) for start in (span.start - 1, span.start)):
        return figures, set(words)
    return figures, {word for word in words if word in names or word in subjects}


def _replacements(a: list[str], b: list[str]) -> Iterator[tuple[slice, slice]]:
    """The stretches where both texts have words, but not the same ones. difflib would take quadratic time."""
    places = defaultdict(list)
    for position, run in enumerate(runs(b)):
        places[run].append(position)
    i = j = 0
    while i < len(a) and j < len(b):
        if a[i] == b[j]:
            i, j = i + 1, j + 1
            continue
        next_i, next_j = _back_in_step(a, b, i, j, places)
        if next_i > i and next_j > j:
            yield slice(i, next_i), slice(j, next_j)
        i, j = next_i, next_j


def _back_in_step(
    a: list[str], b: list[str], i: int, j: int, places: dict[tuple[str, ...], list[int]]
) -> tuple[int, int]:
    """The nearest positions, from `i` and `j` on, where the texts agree again."""
    end_a, end_b = len(a), len(b)
    while end_a > max(i, len(a) - RUN) and end_b > j and a[end_a - 1] == b[end_b - 1]:  # an ending shorter than a run
        end_a, end_b = end_a - 1, end_b - 1
    nearest = end_a, end_b
    for start in range(i, len(a)):
        if start + j >= sum(nearest):
            break
        found = places.get(tuple(a[start : start + RUN]), [])
        if (index := bisect_left(found, j)) < len(found):
            nearest = min(nearest, (start, found[index]), key=sum)
    return nearest
