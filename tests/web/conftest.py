"""One dashboard, started as a user starts it, over an archive that has a little of everything."""

import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from crawler.model import Image, Task
from crawler.settings import Settings
from crawler.store import icon_checks
from crawler.store.results import Result, Run
from tests.stocked import STORY, Stocked, jpeg

MARKUP = '<script>document.title="ran"</script><img src=x onerror="document.title=\'ran\'">'
DRAWING = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"><rect width="200" height="90" fill="teal"/>'
    b'<script>document.title="ran"</script></svg>'
)


@contextmanager
def serving(folder):
    command = [sys.executable, "-m", "crawler", "serve", "--data", folder, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(word for word in server.stderr.readline().split() if word.startswith("http")).rstrip("/")
        finally:
            server.terminate()


def get(origin, path, method="GET", **headers):
    connection = HTTPConnection(urlsplit(origin).netloc, timeout=30)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    body = response.read()
    connection.close()
    return SimpleNamespace(
        status=response.status, headers=response.headers, body=body, text=body.decode("utf-8", "replace")
    )


@pytest.fixture(scope="session")
def dashboard(tmp_path_factory):
    stocked = Stocked(Settings(data=tmp_path_factory.mktemp("archive")))
    with stocked.database:
        stock = _stock(stocked)
        _stock_icons(stocked)
    with serving(stocked.settings.data) as origin:
        yield SimpleNamespace(origin=origin, get=lambda *a, **k: get(origin, *a, **k), **stock)


def _stock(stocked):
    photo, drawing = stocked.picture(jpeg(1), caption="The quay at dawn"), stocked.picture(DRAWING, caption=MARKUP)
    pages = [f"Page {n}." for n in range(1, 25)] + ["The dredger was approved."]
    report = stocked.document("Minutes 会议.pdf", pages, tables=[[["Port", "Tonnes"], [MARKUP, "12"]]])
    page = stocked.document("page.html", [], data=MARKUP.encode(), mime_type="text/html")
    quay = {"name": "quay", "title": "Quay to be rebuilt", "text": STORY, "images": [photo], "attachments": [report]}
    markdown = f"{MARKUP}\n\n[a](javascript:alert(1)) ![b](http://127.0.0.1:9/b.png) ![]({drawing.source_url})\n\n"
    hostile = {
        "name": "hostile",
        "url": "javascript:alert(1)",
        **dict.fromkeys(("title", "text", "category"), MARKUP + "w" * 200),
        "markdown": markdown + "| a |\n|--:|\n| 1 |",
        "images": [drawing, Image(source_url="http://127.0.0.1:9/lost.jpg", status="gone")],
        "attachments": [page],
    }
    ids = stocked.store(quay, hostile, *({"name": f"n{n}", "title": f"Tide table {n}"} for n in range(25)))
    stocked.store(quay | {"text": STORY.replace("spring", "autumn")})
    reprint = quay | {
        "text": STORY.replace("spring", "autumn") + " More soon.",
        "images": [stocked.picture(jpeg(1, (600, 400)))],
    }
    problem = {"url": "https://wire.example/lost", "outcome": "failed", "detail": f"The server said {MARKUP}"}
    stocked.store(reprint, site="wire", exit_code=3, verdict="One page is unfinished.", problems=[problem])
    return {"quay": ids[0], "hostile": ids[1], "photo": photo, "drawing": drawing, "report": report, "page": page}


def _stock_icons(stocked):
    pictures = [stocked.picture(jpeg(seed, (64, 64))) for seed in (7, 8)]
    for number, (host, file) in enumerate([("bank", 0), ("bank", 1), ("bamk", 1)], 100):
        icon = icon_checks.Icon(stocked.files[pictures[file].sha256], stocked.files[pictures[file].sha256], "md5", 1)
        result = Result(Run(number, "favicons", "job"), Task(f"https://{host}.example/", key=f"https://{host}.example"))
        with stocked.database.writing() as connection:
            icon_checks.save(connection, [icon_checks.Check(result, icon, f"https://{host}.example/favicon.ico")])
