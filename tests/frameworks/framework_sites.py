"""Testbed sites that real frameworks build and serve. Node renders the pages; the testbed serves their files.

python tests/testbed/check.py tests/frameworks/framework_sites.py:NextApp --articles 60
"""

import asyncio
import atexit
import json
import os
import runpy
import socket
import subprocess
import tempfile
from html import escape
from pathlib import Path

import aiohttp
from aiohttp import web
from base import PAGE_SIZE, Site
from yarl import URL

builds = runpy.run_path(str(Path(__file__).with_name("builds.py")))

# Node leaves when its input closes, so it cannot outlive a testbed server that was killed.
LEAVE_WITH_PARENT = "data:text/javascript,process.stdin.on('end',process.exit).resume()"
PER_CONNECTION = {"connection", "keep-alive", "transfer-encoding", "content-length"}


class FrameworkSite(Site):
    """A paged list, a carousel whose originals are only in the page's state, and PDFs."""

    name = ""

    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.picture_origin = ""  # so that a static build fits any port
        self.folder = tempfile.TemporaryDirectory()
        self.content = Path(self.folder.name, "content.json")
        self.content.write_text(json.dumps({"listings": self.listings(), "stories": self.stories()}))

    def path(self, article):
        return f"/story/{article.slug}"

    def card(self, article):
        return {"slug": article.slug, "title": article.title, "cover": self.cover_url(article)}

    def listings(self):
        pages = [self.articles[start : start + PAGE_SIZE] for start in range(0, len(self.articles), PAGE_SIZE)]
        return [
            {"cards": [self.card(article) for article in page], "next": number + 1 if number < len(pages) else None}
            for number, page in enumerate(pages, 1)
        ]

    def stories(self):
        return {article.slug: self.story(article) for article in self.articles}

    def story(self, article):
        return self.card(article) | {
            "author": article.author,
            "published": article.published.isoformat(),
            "body": "".join(f"<p>{escape(paragraph)}</p>" for paragraph in article.paragraphs),
            "slides": [
                {"alt": p.alt, "preview": self.picture_url(p.key, "medium"), "original": self.picture_url(p.key)}
                for p in article.pictures + article.gallery
            ],
            "files": [{"href": f"/files/{report.key}", "label": report.filename} for report in article.reports],
            "related": [self.card(other) for other in self.related(article)],
        }

    def routes(self):
        self.start()
        return [web.get("/files/{key}", self.download), web.route("*", "/{path:.*}", self.serve)]

    async def download(self, request):
        return self.pdf(request.match_info["key"])

    def stop(self):
        self.folder.cleanup()


class NodeSite(FrameworkSite):
    command = ()

    def start(self):
        folder = builds["server_build"](self.name)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        variables = {"CONTENT": str(self.content), "HOST": "127.0.0.1", "PORT": str(self.port), "ORIGIN": self.origin}
        self.node = subprocess.Popen(
            ["node", "--import", LEAVE_WITH_PARENT, *self.command],
            cwd=folder,
            env=os.environ | builds["NO_TELEMETRY"] | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
        )
        atexit.register(self.stop)

    def stop(self):
        self.node.kill()
        self.node.communicate()
        atexit.unregister(self.stop)
        super().stop()

    async def serve(self, request):
        address = URL(f"http://127.0.0.1:{self.port}{request.raw_path}", encoded=True)
        options = {"headers": request.headers, "data": await request.read() or None, "allow_redirects": False}
        async with aiohttp.ClientSession(auto_decompress=False, skip_auto_headers=["Accept-Encoding"]) as session:
            while self.node.poll() is None:
                try:
                    async with session.request(request.method, address, **options) as answer:
                        headers = [pair for pair in answer.headers.items() if pair[0].lower() not in PER_CONNECTION]
                        return web.Response(status=answer.status, headers=headers, body=await answer.read())
                except aiohttp.ClientConnectorError:  # still starting
                    await asyncio.sleep(0.1)
        raise web.HTTPBadGateway


class NextPages(NodeSite):
    name, command = "next-pages", ("node_modules/next/dist/bin/next", "start", "--hostname", "127.0.0.1")


class NextApp(NextPages):
    name = "next-app"


class Nuxt(NodeSite):
    name, command = "nuxt", (".output/server/index.mjs",)


class SvelteKit(NodeSite):
    name, command = "sveltekit", ("build/index.js",)


class Gatsby(FrameworkSite):
    name = "gatsby"

    def start(self):
        public = builds["static_build"](self.name, self.content)
        self.files = {file.relative_to(public).as_posix(): file for file in public.rglob("*") if file.is_file()}

    async def serve(self, request):
        path = request.match_info["path"].strip("/")
        index = f"{path}/index.html".lstrip("/")
        return web.FileResponse(self.find(self.files, path if path in self.files else index))
