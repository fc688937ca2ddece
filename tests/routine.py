"""A feed, a webhook and a mail server on loopback, and a folder with a `crawl.toml`."""

import json
import socket
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller

from crawler.engine.routine.plan import load_plan
from crawler.settings import load_settings
from tests.stocked import STORY


class Server(ThreadingHTTPServer):
    """GET gives one of `feeds`, by path. POST is a webhook that answers with `status`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.feeds, self.requests, self.messages, self.status = {}, [], [], 200
        self.slow_feed_may_answer = threading.Event()

    def feed(self, name, *titles):
        self.feeds[f"/{name}"] = "".join(
            f"<item><title>{title}</title><link>http://{self.host}/{name}/{number}</link>"
            f"<pubDate>2026-03-0{number + 1} 09:00</pubDate>"
            f"<content:encoded>{title}. {STORY * 2}</content:encoded></item>"
            for number, title in enumerate(titles)
        )
        return f"http://{self.host}/{name}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/slow":
            self.server.slow_feed_may_answer.wait()
        items = self.server.feeds.get(self.path)
        feed = f'<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>{items}</channel></rss>'
        self._answer(*((200, feed.encode()) if items else (404, b"")))

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.server.status == 200:
            self.server.messages.append(message)
        self._answer(self.server.status, self.path.encode())

    def _answer(self, status, body):
        self.send_response(status)
        self.send_header("content-type", "application/rss+xml")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.slow_feed_may_answer.set()
        server.shutdown()


class Mailbox:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port, self.messages = free.getsockname()[1], []
        self.url = f"mailto://127.0.0.1:{self.port}?from=crawl@example.org&to=me@example.org"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def mailbox():
    mailbox = Mailbox()
    controller = Controller(mailbox, "127.0.0.1", mailbox.port, server_hostname="localhost")
    controller.start()
    yield mailbox
    controller.stop()


@pytest.fixture
def planned(tmp_path, monkeypatch):
    """Write `crawl.toml` in an empty folder, and read it as a command would."""
    monkeypatch.chdir(tmp_path)

    def planned(text=None, **options):
        if text is not None:
            Path("crawl.toml").write_bytes(text.encode())
        return load_plan(load_settings(**options))

    return planned
