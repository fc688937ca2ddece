"""Files and folders that take their target's place only once they are whole."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from crawler.errors import UsageError
from crawler.store.database import unwritable

MANIFEST = ".crawl-export"
_LITTER = {MANIFEST, ".DS_Store", "Thumbs.db", "desktop.ini"}  # file managers leave these in any folder that is opened
_SLUG_BYTES = 80


def slug(text: str) -> str:
    """A name that is safe in any file system, shell and Markdown link. It may be empty."""
    words = "-".join(re.findall(r"[^\W_]+(?:\.[^\W_]+)*", text.lower().replace("'", "").replace("’", "")))
    return words.encode()[:_SLUG_BYTES].decode(errors="ignore").rstrip("-.")


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """A file that takes the target's place if the block ends well."""
    if target.exists() and not target.is_file():  # a pipe or device must stay what it is
        with _writing(target), target.open("wb") as stream:
            yield stream
        return
    with _beside(target) as partial:
        with partial.open("wb") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
        partial.replace(target.resolve())


@contextmanager
def replacing_folder(target: Path) -> Iterator[Path]:
    """As `replacing`. The folder lists its own files, so that a later export can tell that it destroys nothing else."""
    with _beside(target) as partial:
        _check_replaceable(target)
        partial.mkdir()
        yield partial
        with (partial / MANIFEST).open("w", encoding="utf-8") as manifest:
            manifest.writelines(f"{entry}\n" for entry in _entries(partial))
        _check_replaceable(target)
        real = target.resolve()
        with _beside(target) as earlier:
            if real.exists():
                shutil.copymode(real, partial)
                real.rename(earlier)
            try:
                partial.rename(real)
            except BaseException:
                if earlier.exists():
                    earlier.rename(real)
                raise


def _check_replaceable(target: Path) -> None:
    if not target.exists():
        return
    if not target.is_dir():
        raise UsageError(f"{target} is a file, and this format needs a folder.")
    if Path.cwd().is_relative_to(target.resolve()):
        raise UsageError("An export cannot replace the folder that you are in; name a new one, such as --out export.")
    manifest = target / MANIFEST
    exported = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.is_file() else set()
    if foreign := next((entry for entry in _entries(target) if entry not in exported), None):
        cause = (
            f"{foreign.partition(' ')[2]} was added or edited after the last export"
            if exported
            else "it is not an earlier export"
        )
        raise UsageError(f"{target} was left alone, because {cause}; name a new or empty folder.")


def _entries(folder: Path) -> Iterator[str]:
    for path in folder.rglob("*"):
        if path.name not in _LITTER and (path.is_symlink() or not path.is_dir()):
            yield f"{path.lstat().st_size} {path.relative_to(folder).as_posix()}"


@contextmanager
def _beside(target: Path) -> Iterator[Path]:
    """A free name in the target's folder. Whatever has that name at the end is removed."""
    with _writing(target):
        spare = target.resolve().parent / f".{uuid4().hex}.partial"
        spare.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield spare
        finally:
            shutil.rmtree(spare) if spare.is_dir() else spare.unlink(missing_ok=True)


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unwritable(target, error) from error
