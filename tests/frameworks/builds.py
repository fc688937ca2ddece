"""Builds the sites in apps/ with the real frameworks, outside the project. Needs npm and Node 22.

python tests/frameworks/builds.py [NAME...]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

APPS = Path(__file__).parent / "apps"
BUILDS = Path(tempfile.gettempdir()) / "crawler-frameworks"
SERVED_BY_NODE = ["next-pages", "next-app", "sveltekit", "nuxt"]
NO_TELEMETRY = {f"{name}_TELEMETRY_DISABLED": "1" for name in ("NEXT", "NUXT", "GATSBY")} | {"CI": "1"}


def npm(folder, *arguments, **variables):
    environment = os.environ | NO_TELEMETRY | variables
    subprocess.run(["nice", "-n", "15", "npm", *arguments], cwd=folder, env=environment, stdout=sys.stderr, check=True)


def installed(name):
    folder = BUILDS / name
    shutil.copytree(APPS / name, folder, dirs_exist_ok=True)
    shutil.copytree(APPS / "shared", folder / "shared", dirs_exist_ok=True)
    if not (folder / "node_modules/.package-lock.json").exists():
        npm(folder, "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")
    return folder


def digest(name, content=b""):
    files = sorted(file for part in (name, "shared") for file in (APPS / part).rglob("*") if file.is_file())
    return hashlib.sha256(b"".join(file.read_bytes() for file in files) + content).hexdigest()[:16]


def server_build(name):
    """These read their articles when they start, so one build serves every seed."""
    stamp = BUILDS / name / "built"
    if not stamp.exists() or stamp.read_text() != digest(name):
        npm(installed(name), "run", "build")
        stamp.write_text(digest(name))
    return stamp.parent


def static_build(name, content):
    """The articles are baked in, so each set of them has its own build."""
    output = BUILDS / f"{name}-{digest(name, content.read_bytes())}"
    if not output.exists():
        folder = installed(name)
        npm(folder, "run", "build", CONTENT=str(content))
        shutil.copytree(folder / "public", output)
    return output


if __name__ == "__main__":
    for name in sys.argv[1:] or [*SERVED_BY_NODE, "gatsby"]:
        print(server_build(name) if name in SERVED_BY_NODE else installed(name))
