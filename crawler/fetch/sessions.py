"""Saved sign-ins: Playwright's storage state, in a file that only its owner can read."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from crawler.errors import CrawlError, SetupError, UsageError
from crawler.fetch.cookies import Cookie, has_expired
from crawler.settings import Settings

State = dict[str, Any]


class _Cookie(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    name: str
    value: str
    domain: str
    path: str = "/"
    expires: float = -1
    http_only: bool = False
    secure: bool = False
    same_site: Literal["Strict", "Lax", "None"] = "Lax"


class _State(BaseModel):
    cookies: list[_Cookie]
    origins: list[dict[str, Any]] = []


def session_path(settings: Settings, name: str) -> Path:
    return settings.data / "sessions" / f"{quote(name, safe='')}.json"


def expiry_notice(name: str) -> str:
    return f"The saved sign-in for {name} has expired; run `crawl login {name}` again"


def load_session(settings: Settings, name: str) -> State | None:
    path = session_path(settings, name)
    if not path.exists():
        return None
    state = read_state(path)
    if is_spent(state):
        raise CrawlError(f"{expiry_notice(name)}, or delete {path} to crawl signed out.")
    return state


def is_spent(state: State) -> bool:
    return not state["origins"] and all(has_expired(cookie) for cookie in state["cookies"])


def save_session(settings: Settings, name: str, state: State) -> Path:
    path = session_path(settings, name)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:  # made with mode 600
            json.dump(state, file)
        return Path(file.name).replace(path)
    except OSError as error:
        raise SetupError(f"Cannot write to {path.parent}: {error.strerror}.") from None


def renew_session(settings: Settings, name: str, loaded: State, cookies: list[Cookie]) -> None:
    """Keep the cookies that the site has renewed, unless someone signed in again meanwhile."""
    domains = {cookie["domain"] for cookie in loaded["cookies"]}
    renewed = [cookie for cookie in cookies if cookie["domain"] in domains]
    with suppress(CrawlError):  # a session mounted read-only still works until it expires
        if renewed != loaded["cookies"] and read_state(session_path(settings, name)) == loaded:
            save_session(settings, name, loaded | {"cookies": renewed})


def read_state(path: Path) -> State:
    """A Playwright state file, a JSON list of its cookies, or a Netscape cookies.txt."""
    try:
        text = path.read_text(encoding="utf-8-sig").lstrip()
        found = json.loads(text) if text.startswith(("{", "[")) else _netscape_cookies(text)
        return _State.model_validate({"cookies": found} if isinstance(found, list) else found).model_dump(by_alias=True)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError:  # its text would quote the secrets
        raise UsageError(f"{path} is neither a Playwright state file nor a cookies.txt file.") from None


def _netscape_cookies(text: str) -> list[dict[str, Any]]:
    cookies = []
    for line in text.splitlines():
        row = line.removeprefix("#HttpOnly_")
        if not row.strip() or row.startswith("#"):
            continue
        domain, subdomains, path, secure, expires, name, *value = row.split("\t" if "\t" in row else None, 6)
        cookies.append(
            {
                "name": name,
                "value": "".join(value),
                "domain": ("." if subdomains.upper() == "TRUE" else "") + domain.lower().removeprefix("."),
                "path": path,
                "expires": float(expires or 0) or -1,
                "httpOnly": row != line,
                "secure": secure.upper() == "TRUE",
            }
        )
    return cookies
