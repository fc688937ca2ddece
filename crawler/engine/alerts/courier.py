"""Hands an alert's URL to Apprise, in a worker process. Apprise's own words may quote secrets, so none are returned."""

import re
from typing import Any

_STATUS = re.compile(r"error=(\d{3})\b")
_PING = re.compile(r"@(?=everyone|here|channel|all|room)|<(?=[@!])")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def is_usable(url: str) -> bool:
    return _service(url) is not None


def deliver(url: str, title: str, body: str) -> str | None:
    """Returns why it failed, if it did."""
    from apprise import Apprise, NotifyFormat, OverflowMode

    if (service := _service(url)) is None:
        return "Apprise does not understand its URL"
    if service.overflow_mode == OverflowMode.UPSTREAM:  # or a long message would be refused for ever
        service.overflow_mode = OverflowMode.SPLIT
    result = Apprise(service).notify(_inert(body), _inert(title), body_format=NotifyFormat.TEXT)
    if result:
        return None
    said = " ".join(entry.message for entry in result.logs())
    if status := _STATUS.search(said):
        return f"it answered {status[1]}"
    return "the connection or the sign-in failed" if "connection error" in said.lower() else "it refused the message"


def _service(url: str) -> Any:
    from apprise import Apprise

    return Apprise.instantiate(url, suppress_exceptions=True)


def _inert(text: str) -> str:
    """Crawled text must not call a whole chat room to attention."""
    return _PING.sub("\\g<0>\u200b", _CONTROL.sub("", text))
