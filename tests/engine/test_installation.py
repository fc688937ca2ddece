"""Installers are stand-in scripts on a private PATH, so nothing is downloaded."""

import os
import shutil

import pytest

from crawler.engine import installation
from crawler.engine.installation import check_installation, install_missing
from crawler.settings import Settings

SHELL = "echo Chromium 1"
TESSERACT = "echo eng chi_sim"


class Machine:
    def __init__(self, folder):
        self.folder, self.said = folder, []

    def add(self, name, script):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def add_installer(self, name, script):
        self.add(f"bin/{name}", f'cd "{self.folder}"; echo "{name} $*" >> log\n{script}')

    def install(self, **options):
        return [check.ok for check in install_missing(Settings(**options), self.said.append)]

    @property
    def log(self):
        return (self.folder / "log").read_text()


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine(tmp_path)
    (tmp_path / "log").touch()
    machine.add("store/chromium-headless-shell", SHELL)
    machine.add("store/tesseract", TESSERACT)
    machine.add_installer("playwright", "exit 1")
    machine.add_installer(
        "apt-get", 'case "$*" in *chromium*) cp store/chromium* bin;; *tesseract*) cp store/tesseract bin;; esac'
    )
    for tool in ("env", "cp"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "browsers"))
    monkeypatch.delenv("CRAWL_BROWSER", raising=False)
    monkeypatch.setattr(installation, "_PLAYWRIGHT", ("playwright",))
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    return machine


def test_this_machine_has_everything():
    assert [check.detail for check in check_installation(Settings()) if not check.ok] == []


def test_system_packages_stand_in_for_a_failed_download_and_are_installed_once(machine):
    assert all(machine.install())
    log = machine.log
    assert log.index("playwright install") < log.index("apt-get update") < log.index("tesseract-ocr-chi-sim")
    assert all(machine.install())
    assert machine.log == log


def test_playwrights_browser_gets_the_libraries_it_lacks(machine):
    machine.add("browsers/chromium_headless_shell-1/linux/chrome-headless-shell", f'test -e "{machine.folder}/libs"')
    machine.add_installer("playwright", '[ "$1" = install ] || : > libs')
    assert all(machine.install())
    assert "chromium-headless-shell" not in machine.log


def test_a_missing_language_is_named_and_installed(machine):
    machine.add("bin/tesseract", "echo eng")
    assert "cannot read Chinese" in installation.check_ocr().detail
    assert all(machine.install())


def test_an_ordinary_user_needs_sudo_only_for_system_packages(machine, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert machine.install() == [False, False, True]
    assert "Ask an administrator" in machine.said[-1]
    machine.add_installer("sudo", 'exec "$@"')
    assert all(machine.install())
    assert all("apt-get" in line for line in machine.log.splitlines() if line.startswith("sudo"))


def test_the_headless_shell_is_preferred_and_a_setting_outranks_it(machine):
    machine.add("bin/chromium", SHELL)
    machine.add("bin/chromium-headless-shell", SHELL)
    assert installation.check_browser(Settings()).detail.endswith("chromium-headless-shell")
    assert installation.check_browser(Settings(), windowed=True).detail.endswith("chromium")
    assert installation.check_browser(Settings(browser="chromium")).detail.endswith("chromium")
    assert machine.install(browser="/no/such/browser")[0] is False
    assert "playwright" not in machine.log
