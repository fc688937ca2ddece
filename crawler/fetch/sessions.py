"""Saved sign-ins: Playwright's storage state, in a file that only its owner can read."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote, unquote

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from crawler.errors import CrawlError, SetupError, UsageError
from crawler.fetch.cookies import CookieJar, has_expired
from crawler.settings import Settings

State = dict[str, Any]

_FOLDER = "sessions"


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
    return settings.data / _FOLDER / f"{quote(name, safe='')}.json"


class SignIns:
    """The saved sign-ins that one run uses. Each is named after an adapter or a host."""

    def __init__(self, settings: Settings, jar: CookieJar) -> None:
        self._settings, self._jar = settings, jar
        self._saved = {unquote(path.stem) for path in (settings.data / _FOLDER).glob("*.json")}
        self._loaded: dict[str, State] = {}

    def use(self, name: str) -> None:
        if name not in self._saved or name in self._loaded:
            return
        state = read_state(path := session_path(self._settings, name))
        if is_spent(state):
            raise CrawlError(f"{_expiry_notice(name)}, or delete {path} to crawl signed out.")
        self._loaded[name] = state
        self._jar.add(state["cookies"])

    def storage_state(self) -> State | None:
        origins = [origin for state in self._loaded.values() for origin in state["origins"]]
        return {"cookies": self._jar.all(), "origins": origins} if self._loaded else None

    def expiry_notice(self, *names: str | None) -> str | None:
        """What to say of a sign-in page, if one of these sign-ins should have spared us it."""
        return next((_expiry_notice(name) for name in names if name and name in self._loaded), None)

    def renew(self) -> None:
        """Keep the cookies that the sites have renewed, unless someone signed in again meanwhile."""
        for name, state in self._loaded.items():
            domains = {cookie["domain"] for cookie in state["cookies"]}
            renewed = [cookie for cookie in self._jar.all() if cookie["domain"] in domains]
            with suppress(CrawlError):  # a session mounted read-only still works until it expires
                if renewed != state["cookies"] and read_state(session_path(self._settings, name)) == state:
                    save_session(self._settings, name, state | {"cookies": renewed})


def _expiry_notice(name: str) -> str:
    return f"The saved sign-in for {name} has expired; run `crawl login {name}` again"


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
