"""URL patterns such as `/story/{slug}` and `/detail?id={id}`, which pick out pages and name their parts."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from crawler.urls import clean_url

_VARIABLE = re.compile(r"\{(\w+)\}")
_EXTENSION = re.compile(r"\.[a-z]{2,5}$", re.IGNORECASE)


def _split(url: str) -> tuple[str, dict[str, str]]:
    """The path, with a hash route counted as more path, and the parameters of both."""
    parts = urlsplit(url)
    route, _, route_query = parts.fragment.partition("?")
    path = parts.path + (f"#{route}" if route else "")
    return path, dict(parse_qsl(parts.query) + parse_qsl(route_query))


@lru_cache(maxsize=1024)
def _regex(pattern: str) -> re.Pattern[str]:
    pieces = _VARIABLE.split(pattern)
    parts = [f"(?P<{p}>[^/]+)" if n % 2 else re.escape(p).replace(r"\*", ".*") for n, p in enumerate(pieces)]
    return re.compile("".join(parts))


def match_route(pattern: str, url: str) -> dict[str, str] | None:
    """The pattern's variables in this URL, or None if it does not fit. `*` stands for anything."""
    wanted_path, wanted_query = _split(pattern)
    path, query = _split(clean_url(url))
    found = _regex(wanted_path).fullmatch(path)
    if not found:
        return None
    variables = {name: unquote(value) for name, value in found.groupdict().items()}
    for name, wanted in wanted_query.items():
        if variable := _VARIABLE.fullmatch(wanted):
            variables[variable[1]] = query.get(name, "")
        if name not in query or not (variable or wanted == query[name]):
            return None
    return variables


def route_of(url: str) -> str:
    """A pattern for the pages that probably share this one's template: the same first folder, depth and parameters."""
    path, query = _split(clean_url(url))
    document, mark, route = path.partition("#")
    segments = (route if mark else document).split("/")
    filled = [n for n, segment in enumerate(segments) if segment.strip("!")]
    for n in filled:
        extension = found[0] if (found := _EXTENSION.search(segments[n])) else ""
        stem = segments[n].removesuffix(extension)
        is_word = not re.search(r"\d", stem)
        if is_word and (query or (n == filled[0] and len(filled) > 1)):
            continue
        name = f"part{filled.index(n) + 1}" if n != filled[-1] else "id" if stem.isdigit() else "slug"
        segments[n] = f"{{{name}}}{extension}"
    names = {name: re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII) for name in sorted(query)}
    parameters = "&".join(f"{name}={{{variable}}}" for name, variable in names.items())
    return (document + mark if mark else "") + "/".join(segments) + (f"?{parameters}" if parameters else "")
