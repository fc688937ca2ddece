"""The YAML or TOML header of a Markdown file."""

import re
import tomllib

import orjson

from crawler.extract.payloads.plain import bounded
from crawler.model import Json

_HEADER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(.{1,50000}?)^\1[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)


def split_front_matter(text: str) -> Json:
    """`{"meta": ..., "body": ...}`, or the text itself when it has no header that can be read."""
    if header := _HEADER.match(text):
        meta = _yaml(header[2]) if header[1] == "---" else _toml(header[2])
        if isinstance(meta, dict):
            return {"meta": meta, "body": text[header.end() :].lstrip("\r\n")}
    return text


def _toml(header: str) -> Json:
    try:
        return orjson.loads(orjson.dumps(tomllib.loads(header)))  # dates become text
    except ValueError:
        return None


def _yaml(header: str) -> Json:
    import yaml

    try:
        # The base loader builds only strings, lists and dicts, so a date stays as it was written.
        return bounded(yaml.load(header, yaml.BaseLoader), len(header))
    except yaml.YAMLError:
        return None
