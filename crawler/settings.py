"""Options, from the command line, `CRAWL_*` variables and `crawl.toml`, in that order."""

import re
import tomllib
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

import orjson
from pydantic import Field, PrivateAttr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

from crawler.errors import UsageError

SETTINGS_FILE = Path("crawl.toml")
_PLAN_KEYS = ("sources", "alerts", "schedule")  # read by engine/routine/plan.py; alerts hold secrets


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CRAWL_", env_ignore_empty=True, use_attribute_docstrings=True)

    data: Path = Path("crawl-data")
    """Folder that holds the database and files."""
    database: str | None = None
    """Database URL, to use PostgreSQL instead of SQLite."""
    files: str | None = None
    """Where files go instead of the data folder, such as `s3://bucket/prefix`."""

    max_rate: float = Field(default=20, ge=0, allow_inf_nan=False)
    """Requests a second to one host; 0 lifts the cap."""
    max_pages: int | None = Field(default=None, ge=1)
    """Stop after this many articles."""
    since: datetime | None = None
    """Skip articles published before this date."""
    full: bool = False
    """Check every page again."""
    render: Literal["auto", "always", "never"] = "auto"
    """When to use the browser."""
    include: Annotated[list[str], NoDecode] = []
    """Also follow pages whose URL matches one of these patterns."""
    exclude: Annotated[list[str], NoDecode] = []
    """Skip pages and files whose URL matches one of these patterns."""
    proxy: str | None = None
    """Proxy URL, for the browser and plain requests alike."""
    zone: str | None = None
    """Time zone for times that name none, such as `Asia/Shanghai`."""

    category: str | None = None
    """Category for articles that no keyword rule fits; mostly set for one source."""
    categories: dict[str, list[str]] = {}
    """Keyword rules: each category, with its keywords."""
    daily_csv: Path | None = None
    """Folder in which to keep a dated CSV of each day's new records."""

    browser: Path | None = None
    """Chromium executable; found on PATH when unset."""
    tabs: int = Field(default=6, ge=1)
    """Browser tabs at work at once."""
    page_timeout: float = Field(default=30, gt=0)
    """Seconds that a page may take to render."""
    min_image_pixels: int = Field(default=2500, ge=0)
    """Pictures with fewer pixels than this are left out as icons."""
    max_file_mb: int = Field(default=500, ge=1)
    """Largest picture or attachment to download."""

    _given: dict[str, Any] = PrivateAttr(default_factory=dict)  # on the command line

    def for_source(self, own: dict[str, Any], place: str) -> "Settings":
        """With a source's own keys, which only the command line overrides."""
        try:
            return Settings(**self.model_dump() | own | self._given)
        except ValidationError as errors:
            raise UsageError(f"{place}: {errors.errors()[0]['loc'][0]}: {_problem(errors)}") from None

    def reloaded(self) -> "Settings":
        return load_settings(**self._given)

    def clock_zone(self) -> tzinfo:
        """The zone of schedules and of the daily CSV: `zone`, or else this machine's."""
        from tzlocal import get_localzone

        return ZoneInfo(self.zone) if self.zone else get_localzone()

    @field_validator("categories", mode="before")
    @classmethod
    def _rules(cls, rules: object) -> object:
        if not isinstance(rules, dict):
            raise ValueError('write a line [categories], and under it rules such as Energy = ["oil", "wind"]')
        return {name: keyword_list(keywords) for name, keywords in rules.items()}

    @field_validator("data", "browser", "daily_csv")
    @classmethod
    def _expand_home(cls, path: Path | None) -> Path | None:
        return path and path.expanduser()

    @field_validator("include", "exclude", mode="before")
    @classmethod
    def _patterns(cls, value: object) -> object:
        """One pattern needs no brackets."""
        if isinstance(value, str):
            value = orjson.loads(value) if value.startswith('["') else [value]
        return [pattern for pattern in value if pattern != ""] if isinstance(value, list) else value

    @field_validator("since", mode="before")
    @classmethod
    def _date(cls, value: object) -> object:
        return parse_date(value) if isinstance(value, str) else value

    @field_validator("zone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError(f"there is no such time zone{suggestion(name or '', available_timezones())}") from None

    @model_validator(mode="after")
    def _since_has_zone(self) -> Self:
        if self.since and not self.since.tzinfo:
            self.since = self.since.replace(tzinfo=ZoneInfo(self.zone) if self.zone else UTC)
        return self


def load_settings(**options: Any) -> Settings:
    """Options that are None were not given. A mistake raises UsageError, which says where it is."""
    given = {name: value for name, value in options.items() if value is not None}
    from_file = {name: value for name, value in read_file().items() if name not in _PLAN_KEYS}
    for where, names in ((f"{SETTINGS_FILE}: ", from_file), ("", given)):
        if unknown := [name for name in names if name not in Settings.model_fields]:
            ending = suggestion(unknown[0], [*Settings.model_fields, *_PLAN_KEYS])
            raise UsageError(f"{where}there is no setting {unknown[0]!r}{ending}")
    from_variables = EnvSettingsSource(Settings)()
    try:
        settings = Settings(**from_file | from_variables | given)
    except ValidationError as errors:
        name = str(errors.errors()[0]["loc"][0])
        place = f"CRAWL_{name.upper()}" if name in from_variables else f"{SETTINGS_FILE}: {name}"
        place = f"--{name.replace('_', '-')}" if name in given else place
        raise UsageError(f"{place}: {_problem(errors)}") from None
    settings._given = given
    return settings


def _problem(errors: ValidationError) -> str:
    error = errors.errors()[0]
    problem = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if error["type"] == "literal_error":
        problem += suggestion(str(error["input"]), re.findall(r"'(\w+)'", problem))
    return f"{problem.rstrip('.')}{'' if problem.endswith('?') else '.'}"


def keyword_list(value: object) -> list[str]:
    """A list of keywords, or one string with commas between them. Raises ValueError."""
    words = re.split("[,，、]", value) if isinstance(value, str) else value
    if not isinstance(words, list) or not all(type(word) in (str, int) for word in words):
        raise ValueError('keywords are written as a list, such as ["oil", "wind power"]')
    return [str(word).strip() for word in words if str(word).strip().strip("*")]


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a sentence about a word that is not among the choices."""
    nearest = get_close_matches(word, list(choices), n=1, cutoff=0.5)
    return f"; did you mean {nearest[0]!r}?" if nearest else "."


def parse_date(text: str) -> datetime:
    """An ISO date or time, a year, a month, or so many days ago, as in `7d`."""
    text = text.strip()
    try:
        if days := re.fullmatch(r"(\d{1,5}) ?d(ays?)?", text):
            return datetime.combine(date.today() - timedelta(days=int(days[1])), time())
        if parts := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?))?(?:[-/.](\d\d?))?", text):
            return datetime(int(parts[1]), int(parts[2] or 1), int(parts[3] or 1))
        return datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a date such as 2026-11-30, or a number of days such as 7d") from None


def read_file() -> dict[str, Any]:
    try:
        table = tomllib.loads(SETTINGS_FILE.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise UsageError(f"{SETTINGS_FILE} cannot be read: {error}.") from None
    return {name.lower().replace("-", "_"): value for name, value in table.items()}
