"""The functions that recipes may call on top of JMESPath's own. Each gives null for null, so gaps stay gaps."""

import re
import time
import uuid
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import jmespath
from jmespath import functions

from crawler.model import Json

if TYPE_CHECKING:
    from parsel import Selector

TOKEN = re.compile(r"[\w\-.~%+=:@/]+")


def _takes(count: int) -> Callable[[Callable[..., Json]], Any]:
    return functions.signature(*[{"types": []}] * count)  # type: ignore[no-any-return]


@lru_cache(maxsize=4)
def _parsed(html: str) -> "Selector":
    from parsel import Selector

    return Selector(text=html, type="html")


def containers(node: Json) -> Iterator[Json]:
    """Every object and array at or below `node`, in the order written."""
    if isinstance(node, dict | list):
        yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from containers(child)


def _inline_text(node: Json, key: str) -> str:
    return "".join(n[key] for n in containers(node) if isinstance(n, dict) and isinstance(n.get(key), str))


def _paragraphs(node: Json, key: str) -> Iterator[str]:
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    holders = children if isinstance(node, list) else [node]
    if any(isinstance(holder, dict) and isinstance(holder.get(key), str) for holder in holders):
        yield _inline_text(node, key)
    else:
        for child in children:
            yield from _paragraphs(child, key)


class RecipeFunctions(functions.Functions):  # type: ignore[misc]
    @_takes(2)
    def _func_css(self, html: Json, selector: str) -> Json:
        return _parsed(html).css(selector).getall() if isinstance(html, str) else None

    @_takes(2)
    def _func_xpath(self, html: Json, path: str) -> Json:
        return _parsed(html).xpath(path).getall() if isinstance(html, str) else None

    @_takes(2)
    def _func_after(self, text: Json, marker: str) -> Json:
        """Each id or token that follows `marker`."""
        if not isinstance(text, str):
            return None
        return list(dict.fromkeys(found[0] for rest in text.split(marker)[1:] if (found := TOKEN.match(rest))))

    @_takes(2)
    def _func_piece(self, text: Json, index: int) -> Json:
        """One run of letters and digits, such as the id at the end of a slug."""
        pieces = re.findall(r"[^\W_]+", text) if isinstance(text, str) else []
        return pieces[index] if -len(pieces) <= index < len(pieces) else None

    @_takes(1)
    def _func_digits(self, text: Json) -> Json:
        """The last run of digits."""
        runs = re.findall(r"\d+", text) if isinstance(text, str) else []
        return runs[-1] if runs else None

    @_takes(3)
    def _func_replace(self, text: Json, pattern: str, replacement: str) -> Json:
        if isinstance(text, list):
            return [self._func_replace(member, pattern, replacement) for member in text]
        return re.sub(pattern, lambda _: replacement, text) if isinstance(text, str) else None

    @_takes(3)
    def _func_lookup(self, table: Json, key: str, wanted: Json) -> Json:
        """The entry of a side table that an id refers to. An empty `key` means the object's own keys."""
        if isinstance(wanted, list):
            return [self._func_lookup(table, key, member) for member in wanted]
        if isinstance(table, dict):
            return table.get(str(wanted))
        if wanted is None or not isinstance(table, list):
            return None
        return next((row for row in table if str(jmespath.search(key, row)) == str(wanted)), None)

    @_takes(2)
    def _func_largest(self, renditions: Json, width_key: str) -> Json:
        """With an empty `width_key`, the renditions are an object keyed by width."""
        if isinstance(renditions, dict) and not width_key:
            return renditions[max(renditions, key=lambda key: int(self._func_digits(key) or 0))] if renditions else None
        renditions = list(renditions.values()) if isinstance(renditions, dict) else renditions
        sized = [r for r in renditions if isinstance(r, dict)] if isinstance(renditions, list) else []
        return max(sized, key=lambda r: int(self._func_digits(str(r.get(width_key)).split(".")[0]) or 0), default=None)

    @_takes(2)
    def _func_spans(self, tree: Json, key: str) -> Json:
        """The paragraphs of a rich-text tree whose leaves hold their text under `key`."""
        return list(_paragraphs(tree, key))

    @_takes(0)
    def _func_now(self) -> int:
        return int(time.time())

    @_takes(0)
    def _func_now_ms(self) -> int:
        return int(time.time() * 1000)

    @_takes(1)
    def _func_today(self, form: str) -> str:
        return time.strftime(form)

    @_takes(0)
    def _func_uuid(self) -> str:
        return str(uuid.uuid4())
