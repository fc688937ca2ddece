"""Finds adapters by name: in `./site_adapters/` first, then among those that ship with crawl."""

import difflib
import importlib.util
import inspect
import sys
import traceback
from pathlib import Path

import site_adapters
from crawler.adapters.base import Adapter
from crawler.errors import AdapterError, UsageError

LOCAL_FOLDER = Path("site_adapters")


def adapter_files() -> dict[str, Path]:
    folders = [*map(Path, site_adapters.__path__), LOCAL_FOLDER]
    files = (file for folder in folders for suffix in ("py", "toml") for file in sorted(folder.glob(f"*.{suffix}")))
    return {file.stem: file for file in files if not file.name.startswith(("_", "."))}


def find_adapter(name: str) -> Adapter:
    """`name` may also be the path of an adapter's file."""
    files = adapter_files()
    is_path = name.endswith((".toml", ".py")) and Path(name).is_file()
    if file := Path(name) if is_path else files.get(name) or files.get(name.lower()):
        return load_adapter(file)
    if "://" in name or ("." in name and not name.endswith((".toml", ".py"))):
        raise UsageError(f"{name!r} is not an adapter's name; to crawl an address, use: crawl url {name}")
    close = difflib.get_close_matches(name, files, n=1)
    hint = f"did you mean {close[0]!r}?" if close else "`crawl sites` lists them."
    raise UsageError(f"There is no adapter called {name!r}; {hint}")


def all_adapters() -> list[Adapter]:
    return [load_adapter(file) for _, file in sorted(adapter_files().items())]


def load_adapter(file: Path) -> Adapter:
    adapter = _from_recipe(file) if file.suffix == ".toml" else _from_module(file)
    adapter.name, adapter.file = file.stem, str(file)
    return adapter


def _from_recipe(file: Path) -> Adapter:
    from crawler.adapters.interpreter import RecipeAdapter
    from crawler.adapters.recipe import load_recipe

    return RecipeAdapter(load_recipe(file))


def _from_module(file: Path) -> Adapter:
    spec = importlib.util.spec_from_file_location(f"site_adapters.{file.stem}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == spec.origin]
        place = f" at line {lines[-1]}" if lines else ""
        raise AdapterError(f"{file} is broken{place}: {type(error).__name__}: {error}") from None
    classes = inspect.getmembers(module, inspect.isclass)
    own: list[type[Adapter]] = [c for _, c in classes if issubclass(c, Adapter) and c.__module__ == spec.name]
    if len(own) != 1:
        raise AdapterError(f"{file} must define exactly one subclass of Adapter, not {len(own)}.")
    return own[0]()
