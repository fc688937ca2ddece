"""The work that every peer does after it has a story's JSON: download, check, hash, read and save."""

from __future__ import annotations

import asyncio
import hashlib
import io
import json
import shutil
import sys
from pathlib import Path
from typing import Any

import aiohttp
import imagehash
import parsel
import pymupdf
from PIL import Image

URL, DATA = sys.argv[1], Path(sys.argv[2])
BROWSER = shutil.which("chromium-headless-shell") or shutil.which("chromium")
BROWSER_ARGS = ["--disable-gpu", "--disable-background-networking", "--blink-settings=imagesEnabled=false"]
TABS = 4

# Keeps each API response where the handler can wait for it: quicker and surer than any lifecycle event.
KEEP_JSON = """(() => { if (window.kept) return; window.kept = {}; const original = fetch;
  window.fetch = async (url, init) => { const response = await original(url, init);
    const name = (String(url).match(/v2\\/(posts\\/|media|galleries)/) || [])[1];
    if (name && response.ok) kept[name] = await response.clone().json();
    return response; }; })()"""
STORY_READY = (
    "window.kept && kept['posts/'] && kept.media && (!kept['posts/'].post.galleryId || kept.galleries) && kept"
)
SCROLL_TO_END = """async () => { const links = () => [...document.querySelectorAll('.card a')].map((a) => a.href);
  for (let idle = 0, seen = 0; idle < 40; idle++) { scrollTo(0, document.body.scrollHeight);
    await new Promise((done) => setTimeout(done, 25)); if (links().length > seen) seen = links().length, idle = 0; }
  return links(); }"""


class Job:
    def __init__(self) -> None:
        self.http = aiohttp.ClientSession(headers={"Referer": URL})

    async def download(self, url: str) -> tuple[bytes, dict[str, Any]]:
        async with self.http.get(url, raise_for_status=True) as response:
            body = await response.read()
        name = hashlib.sha256(body).hexdigest()
        (DATA / name).write_bytes(body)
        return body, {"path": name, "filename": response.content_disposition and response.content_disposition.filename}

    async def image(self, url: str) -> dict[str, Any]:
        body, asset = await self.download(url)
        image = Image.open(io.BytesIO(body))
        image.draft("L", (150, 100))
        return asset | {"dhash": str(imagehash.dhash(image))}

    async def pdf(self, file_id: str) -> dict[str, Any]:
        body, asset = await self.download(f"{URL}api/v2/download?id={file_id}")
        return asset | {"text": "".join(page.get_text() for page in pymupdf.open(stream=body))}

    async def save(self, kept: dict[str, Any]) -> None:
        post = kept["posts/"]["post"]
        pictures = kept["media"] + kept.get("galleries", {"slides": []})["slides"]
        record = {
            "url": f"{URL}story/{post['slug']}",
            "title": post["headline"],
            "authors": [post["byline"]["name"]],
            "published_at": post["publishedAt"],
            "text": "\n".join(parsel.Selector(post["bodyHtml"]).css("p::text").getall()),
            "images": await asyncio.gather(*(self.image(p["sizes"]["original"]) for p in pictures)),
            "attachments": await asyncio.gather(*(self.pdf(f["fileId"]) for f in post["files"])),
        }
        with (DATA / "records.jsonl").open("a") as out:
            print(json.dumps(record), file=out)
