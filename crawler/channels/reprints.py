"""Find lightly edited reprints: a signature's band keys nominate earlier articles, and `is_reprint` confirms."""

import re
import struct
import unicodedata
from bisect import bisect_left
from typing import NamedTuple

import mmh3

from crawler.channels.rewording import Tokens, changes_facts, runs

# Changing any of the next five makes stored signatures useless.
BANDS, ROWS = 12, 3
BINS = BANDS * ROWS
# A shingle is the 44 bytes (nine English words, fifteen Chinese characters) that follow a common byte. That needs no
# word breaks, so it serves every script, and it is long enough that stock phrases do not nominate.
SHINGLE = re.compile(rb"[et15\x80-\x8f](?=(.{44}))", re.DOTALL)
NOT_WRITING = re.compile(r"\W+")
ASCII_NOT_WRITING = bytes(code for code in range(128) if NOT_WRITING.match(chr(code)))

MIN_SHINGLES = 12
MIN_SHARED = 0.6  # of the longer text's three-word runs
MIN_KEPT = 0.75  # of the shorter text's


class Wording(NamedTuple):
    """What is compared of an article. `attachments` holds the SHA-256 of each linked document."""

    title: str
    text: str
    attachments: frozenset[str] = frozenset()


def signature(text: str) -> bytes:
    """A one-permutation MinHash of the text; empty when it is too short to have reprints."""
    shingles = SHINGLE.findall(_letters_and_digits(text))
    if len(shingles) < MIN_SHINGLES:
        return b""
    least = {value % BINS: value for value in sorted(map(mmh3.hash, shingles), reverse=True)}
    filled = sorted(least)
    # An empty bin borrows from the next full one. Left blank, it would make all short texts alike.
    return struct.pack(f"<{BINS}i", *(least[filled[bisect_left(filled, n) % len(filled)]] for n in range(BINS)))


def band_keys(signature: bytes) -> list[int]:
    """Signed 64-bit keys. Articles that share one are worth comparing."""
    if not signature:
        return []
    values = struct.unpack(f"<{BINS}i", signature)
    return [mmh3.hash64(struct.pack(f"<{ROWS}i", *values[band::BANDS]), band)[0] for band in range(BANDS)]


def is_reprint(a: Wording, b: Wording) -> bool:
    """Whether two articles have the same documents and mostly the same words, with no name or figure replaced."""
    if a.attachments != b.attachments:
        return False
    texts = Tokens(a.text), Tokens(b.text)
    fewer, more = sorted((set(runs(tokens.words)) for tokens in texts), key=len)
    shared = len(fewer & more)
    if not shared or shared < MIN_SHARED * len(more) or shared < MIN_KEPT * len(fewer):
        return False
    return not changes_facts((Tokens(a.title), Tokens(b.title)), texts)


def _letters_and_digits(text: str) -> bytes:
    if not text.isascii():
        text = NOT_WRITING.sub("", text)
    return unicodedata.normalize("NFKC", text).lower().encode().translate(None, ASCII_NOT_WRITING)
