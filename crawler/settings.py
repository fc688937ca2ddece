"""Options, from the command line, `CRAWL_*` variables and `crawl.toml`, in that order."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CRAWL_", use_attribute_docstrings=True)

    data: Path = Path("crawl-data")
    """Folder that holds the database and files."""
    database: str | None = None
    """Database URL, to use PostgreSQL instead of SQLite."""
    files: str | None = None
    """Where files go instead of the data folder, such as `s3://bucket/prefix`."""

    max_rate: float = Field(default=20, ge=0)
    """Requests a second to one host; 0 lifts the cap."""
    max_pages: int | None = Field(default=None, ge=1)
    """Stop after this many articles."""
    since: datetime | None = None
    """Skip articles published before this date."""
    full: bool = False
    """Check every page again."""
    render: Literal["auto", "always", "never"] = "auto"
    """When to use the browser."""
    include: list[str] = []
    """Also follow pages whose URL matches one of these patterns."""
    exclude: list[str] = []
    """Skip pages and files whose URL matches one of these patterns."""
    proxy: str | None = None
    """Proxy URL, for the browser and plain requests alike."""
    zone: str | None = None
    """Time zone for times that name none, such as `Asia/Shanghai`."""

    browser: Path | None = None
    """Chromium executable; found on PATH when unset."""
    tabs: int = Field(default=4, ge=1)
    """Browser tabs at work at once."""
    page_timeout: float = Field(default=30, gt=0)
    """Seconds that a page may take to render."""
    min_image_pixels: int = Field(default=2500, ge=0)
    """Pictures with fewer pixels than this are left out as icons."""
    max_file_mb: int = Field(default=500, ge=1)
    """Largest picture or attachment to download."""
