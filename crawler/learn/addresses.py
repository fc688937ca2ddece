"""Telling whether a value in a page's data is, or stands for, an address."""

import re
from functools import lru_cache
from urllib.parse import unquote

from crawler.learn.templates import holds, is_distinctive
from crawler.urls import resolve

PICTURE_FILE = re.compile(r"\.(jpe?g|png|gif|webp|avif|svg)(\?|$)", re.IGNORECASE)
_PATH = re.compile(r"(https?:)?/[^<>\n]+|[^\s<>]*/[^\s<>]+")


def is_address(value: str) -> bool:
    return bool(_PATH.fullmatch(value) or (PICTURE_FILE.search(value) and not re.search(r"[\s<>]", value)))


def is_id(token: str) -> bool:
    return len(token) > 5 and any(map(str.isdigit, token)) and not re.fullmatch(r"\d+x\d+|[a-z]?\d{3,4}[a-z]*", token)


@lru_cache(maxsize=8192)
def file_stem(value: str) -> str:
    """The token near the end of a URL that looks most like an id: usually the picture's own name."""
    tokens = re.findall(r"[^\W_]+", " ".join(unquote(value).split("/")[-5:]))

    return max(reversed(tokens), key=lambda token: (is_id(token), len(token)), default=value)


def stands_for(value: str, url: str, base_url: str) -> int:
    """3 if the value is the URL, 2 if it is part of it, 1 if both name the same file, and otherwise 0."""
    if is_address(value) and resolve(base_url, value) == url:
        return 3
    if is_distinctive(value) and holds(unquote(url), unquote(value)):
        return 2
    stem = file_stem(value)
    return int(is_address(value) and is_id(stem) and stem == file_stem(url))
