"""Our name, reading response headers, and writing URLs into messages without their secrets."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import unquote_to_bytes

from crawler.credentials import masked, without_login
from crawler.model import Response, now

AGENT = "crawl"  # the name that robots.txt knows us by
USER_AGENT = f"Mozilla/5.0 (compatible; {AGENT}/0.1)"

_FILENAME = re.compile(r'(?:^|;)\s*filename(\*?)\s*=\s*(?:"((?:\\.|[^"\\])*)"|([^;]*))', re.IGNORECASE)


def shown(url: str) -> str:
    """The URL as it may appear in a message."""
    return masked(without_login(url)[:300])


def http_date(value: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def retry_after(headers: dict[str, str]) -> float | None:
    """The pause that a response asks for, in seconds. A date is read against the server's own clock."""
    value = headers.get("retry-after", "").strip()
    if not value:
        return None
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value):
        return float(value)
    until = http_date(value)
    return max(0.0, (until - (http_date(headers.get("date", "")) or now())).total_seconds()) if until else None


def download_name(response: Response) -> str | None:
    """The file name in Content-Disposition, without any folder."""
    found = {
        bool(star): re.sub(r'\\(["\\])', r"\1", quoted) or bare.strip()
        for star, quoted, bare in _FILENAME.findall(response.headers.get("content-disposition", ""))
    }
    if extended := found.get(True):
        charset, _, rest = extended.partition("'")
        name = _decode_name(rest.partition("'")[2] or extended, charset)
    else:
        charset = response.headers.get("content-type", "").lower().partition("charset=")[2]
        name = _decode_name(found.get(False, ""), "utf-8", charset)
    return re.sub(r"[\x00-\x1f\x7f]", "", re.split(r"[/\\]", name)[-1]).strip() or None


def _decode_name(value: str, *charsets: str) -> str:
    """Servers send names as percent-escapes or as raw bytes, in UTF-8 or in the site's own charset."""
    raw = unquote_to_bytes(value.encode("utf-8", "surrogateescape"))
    for charset in (*charsets, "utf-8"):
        try:
            return raw.decode(charset)
        except (LookupError, ValueError):
            continue
    # In GB2312 both bytes of a character are high; an accented Latin letter stands alone.
    is_chinese = not re.search(rb"(?<![\x80-\xff])[\x80-\xff](?![\x80-\xff])", raw)
    return raw.decode("gb18030" if is_chinese else "cp1252", "replace")
