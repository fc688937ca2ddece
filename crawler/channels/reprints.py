"""Find lightly edited reprints: a signature's band keys nominate earlier articles, and `is_reprint` confirms."""

import re
import struct
from typing import NamedTuple

import mmh3

BANDS, ROWS = 8, 3
SHINGLE = 8
TOKEN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")


class Wording(NamedTuple):
    """What is compared of an article. `attachments` holds the SHA-256 of each linked document."""

    title: str
    text: str
    attachments: frozenset[str] = frozenset()


def signature(text: str) -> bytes:
    """A MinHash of the text; empty when it is too short to have reprints."""
    hashes = sorted(map(mmh3.hash, _shingles(text)), reverse=True)
    least = {value % (BANDS * ROWS): value for value in hashes}
    return (
        struct.pack(f"<{BANDS * ROWS}i", *(least.get(n, 0) for n in range(BANDS * ROWS))) if len(hashes) > 30 else b""
    )


def band_keys(signature: bytes) -> list[int]:
    """Signed 64-bit keys. Articles that share one are worth comparing."""
    size = 4 * ROWS
    return [mmh3.hash64(signature[at : at + size], at)[0] for at in range(0, len(signature), size)]


def is_reprint(a: Wording, b: Wording) -> bool:
    first, second = _shingles(a.text), _shingles(b.text)
    return a.attachments == b.attachments and len(first & second) > 0.7 * len(first | second)


def _shingles(text: str) -> set[str]:
    tokens = TOKEN.findall(text.lower())
    return set(map(" ".join, zip(*(tokens[n:] for n in range(SHINGLE)), strict=False)))
