"""The way that docs/sources.md takes, through the real command."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl

from tests.routine import planned, server  # noqa: F401

COMMAND = [sys.executable, "-m", "crawler"]


def crawl(*arguments, code=0):
    result = subprocess.run([*COMMAND, *arguments], capture_output=True, encoding="utf-8")
    assert result.returncode == code, result.stderr
    return result.stdout


def test_from_opml_to_a_spreadsheet_and_an_alert(planned, server):  # noqa: F811
    planned(f'daily_csv = "daily"\n[[alerts]]\nto = "json://{server.host}"\nkeywords = ["tariff"]')
    feed = server.feed("ports", "New tariff", "Fog")
    Path("feeds.opml").write_text(f'<opml><outline text="Sea"><outline text="Ports" xmlUrl="{feed}"/></outline></opml>')
    assert crawl("add", "feeds.opml").split()[3:] == ["ports", "Sea", feed]

    server.status = 500
    crawl("site", "--all", code=3)
    assert "New tariff" in next(Path("daily").iterdir()).read_text("utf-8")
    assert json.loads(crawl("sources", "--json"))["state"] == "done"

    server.status = 200
    with subprocess.Popen([*COMMAND, "watch"], stderr=subprocess.PIPE, text=True) as watch:
        lines = [watch.stderr.readline() for _ in range(2)]
        watch.send_signal(signal.SIGTERM)
        assert (watch.wait(), watch.stderr.read()) == (130, "")
    assert [line[21:] for line in lines] == ["Watching 1 source, 0 due now. Ctrl-C stops.\n", "Sent 1 alert to json.\n"]
    assert [message["title"] for message in server.messages] == ["ports: “tariff” in New tariff"]
    assert json.loads(crawl("alerts", "--json"))["sent_at"]

    with Path("piped.xlsx").open("w+b") as file:
        file.write(subprocess.check_output([*COMMAND, "export", "--format", "xlsx", "--category", "sea"]))
        assert {row[0] for row in openpyxl.load_workbook(file).active.values} == {"title", "New tariff", "Fog"}
