"""Telling from a start page that a site runs on a platform which has an adapter."""

import re
from typing import Protocol, runtime_checkable

from crawler.adapters.base import Adapter, Context
from crawler.adapters.registry import find_adapter
from crawler.errors import FetchError
from crawler.model import Capture

_GENERATOR = re.compile(r"""<meta\s(?=[^<>]*name=["']?generator)[^<>]*content=["']?(WordPress|Ghost|MediaWiki)\b""")
_WORDPRESS_LINK = re.compile(r"""(?:<link\s[^<>]*|>;\s*)rel=["']https://api\.w\.org/["']""")


@runtime_checkable
class _Recognising(Protocol):
    async def takes(self, capture: Capture) -> bool:
        """Whether the adapter can give what this start page stands for. It may make one request to find out."""


async def recognise(capture: Capture, context: Context) -> Adapter | None:
    """The opened adapter for a start page, or None to leave it to the generic path. Other sites cost no request."""
    if not (name := platform_of(capture)):
        return None
    adapter = find_adapter(name)
    await adapter.open(context)
    try:
        return adapter if isinstance(adapter, _Recognising) and await adapter.takes(capture) else None
    except FetchError as error:
        context.note(f"The {name} adapter was not used: {error}")
        return None


def platform_of(capture: Capture) -> str | None:
    if not capture.html:
        is_iiif = isinstance(capture.data, dict) and "iiif.io/api/presentation/" in str(capture.data.get("@context"))
        return "iiif" if is_iiif else None
    if generator := _GENERATOR.search(capture.html):
        return generator[1].lower()
    return "wordpress" if _WORDPRESS_LINK.search(capture.headers.get("link", "") + capture.html) else None
