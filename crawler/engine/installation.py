"""What crawl needs beside its Python packages: how to check each thing, and how to install it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass

from crawler.errors import SetupError
from crawler.fetch.executable import find_browser
from crawler.settings import Settings

_OCR_LANGUAGES = {"eng": "English", "chi_sim": "Chinese"}
_INSTALL_SECONDS = 900
_PLAYWRIGHT = (sys.executable, "-m", "playwright")


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    detail: str  # the version found, or one sentence on what is wrong


@dataclass(frozen=True, slots=True)
class _PackageManager:
    install: str
    shell: str
    windowed: str
    ocr: str
    refresh: str = ""
    needs_root: bool = True


_PACKAGE_MANAGERS = {
    "apt-get": _PackageManager(
        "env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=120",
        shell="chromium-headless-shell",
        windowed="chromium",
        ocr="tesseract-ocr tesseract-ocr-eng tesseract-ocr-chi-sim",
        refresh="apt-get update -qq",
    ),
    "dnf": _PackageManager("dnf install -y", "chromium", "chromium", "tesseract tesseract-langpack-chi_sim"),
    "pacman": _PackageManager(
        "pacman -S --needed --noconfirm", "chromium", "chromium", "tesseract tesseract-data-eng tesseract-data-chi_sim"
    ),
    "brew": _PackageManager(
        "brew install", "google-chrome", "google-chrome", "tesseract tesseract-lang", needs_root=False
    ),
}


def check_installation(settings: Settings, *, windowed: bool = False) -> list[Check]:
    return [check_browser(settings, windowed=windowed), check_ocr(), check_avif()]


def check_browser(settings: Settings, *, windowed: bool = False) -> Check:
    try:
        path = find_browser(settings, windowed=windowed)
    except SetupError as error:
        return Check("Browser", False, str(error))
    if (version := _output(str(path), "--version")) is None:
        return Check("Browser", False, f"{path} does not start; run `crawl setup` to install what it lacks.")
    return Check("Browser", True, f"{version.strip()} at {path}")


def check_ocr() -> Check:
    if (languages := _output("tesseract", "--list-langs")) is None:
        return Check("OCR", False, "Tesseract was not found, so scans cannot be read; run `crawl setup` to install it.")
    if missing := [name for code, name in _OCR_LANGUAGES.items() if code not in languages.split()]:
        return Check("OCR", False, f"Tesseract cannot read {' or '.join(missing)}; run `crawl setup` to add that.")
    return Check("OCR", True, f"Tesseract with {' and '.join(_OCR_LANGUAGES.values())}")


def check_avif() -> Check:
    from PIL import __version__, features

    if features.check("avif"):
        return Check("AVIF", True, f"Pillow {__version__}")
    return Check("AVIF", False, "This Pillow cannot read AVIF; run `pip install -I --only-binary :all: pillow`.")


def install_missing(settings: Settings, say: Callable[[str], None], *, windowed: bool = False) -> list[Check]:
    """Install what is missing, and return the checks as they stand afterwards. Installers print to stderr."""

    def lacks_browser() -> bool:  # a browser that the user chose is theirs to correct
        return not settings.browser and not check_browser(settings, windowed=windowed).ok

    if lacks_browser():
        say("Downloading Chromium with Playwright")
        downloaded = _run(*_PLAYWRIGHT, "install", "--no-shell" if windowed else "--only-shell", "chromium")
        if downloaded and lacks_browser():
            say("Installing the libraries that Chromium needs")
            _run(*_PLAYWRIGHT, "install-deps", "chromium")
    if manager := next((found for name, found in _PACKAGE_MANAGERS.items() if shutil.which(name)), None):
        browser = (manager.windowed if windowed else manager.shell) if lacks_browser() else ""
        _install_packages(manager, [names for names in (browser, "" if check_ocr().ok else manager.ocr) if names], say)
    return check_installation(settings, windowed=windowed)


def _install_packages(manager: _PackageManager, groups: list[str], say: Callable[[str], None]) -> None:
    """One group at a time, so that a name this system lacks does not hold back the others."""
    if not groups:
        return
    sudo = ["sudo"] if manager.needs_root and os.geteuid() != 0 else []
    if sudo and not shutil.which("sudo"):
        say(f"There is no sudo here. Ask an administrator to run: {manager.install} {' '.join(groups)}")
        return
    say(f"Installing system packages{' with sudo' if sudo else ''}: {' '.join(groups)}")
    if manager.refresh:
        _run(*sudo, *manager.refresh.split())
    for group in groups:
        _run(*sudo, *manager.install.split(), *group.split())


def _run(*command: str) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=2, timeout=_INSTALL_SECONDS).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def _output(*command: str) -> str | None:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout
    except (OSError, subprocess.SubprocessError):
        return None
