"""Favicons of many loopback sites: how many are right, and the rate, CPU and memory beside a plain script.

    python tests/benchmarks/favicons.py [--sites 2000] [--no-plain]

Each site has an address of its own in 127.0.0.0/8, which needs Linux. The plain script needs beautifulsoup4.
"""

import argparse
import asyncio
import base64
import hashlib
import io
import json
import multiprocessing
import random
import resource
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin

import psutil
from PIL import Image, ImageDraw

LATENCY = 0.05
SITES_A_SERVER = 2000  # each takes an open file
CARD = '<li class="card"><a href="/story/{0}"><img src="/p/{0}.jpg" alt=""><h3>Story {0}</h3></a><p>{1}</p></li>'
BODY = "".join(CARD.format(number, "A line or two about the story. " * 4) for number in range(130))  # 30 kB
HEAD = '<meta charset="utf-8"><title>News</title><link rel="stylesheet" href="/site.css">'


def picture(number, format, side):
    chance = random.Random(number)
    image = Image.new("RGBA", (side, side))
    for _ in range(4):
        x, y = (chance.randrange(side // 2) for _ in "xy")
        ImageDraw.Draw(image).ellipse((x, y, x + side // 2, y + side // 2), tuple(chance.randbytes(3)))
    image.save(file := io.BytesIO(), format, **({"sizes": [(16, 16), (32, 32), (48, 48)]} if format == "ICO" else {}))
    return file.getvalue()


def page(head=""):
    return f"<!doctype html><html><head>{HEAD}{head}</head><body><ul>{BODY}</ul></body></html>".encode()


def site(number):
    """The right icon, the page's head, and the other paths. The path * answers for any that is not listed."""
    match number % 10:
        case 0 | 1:
            return (icon := picture(number, "ICO", 48)), "", {"/favicon.ico": icon}
        case 2:
            return (icon := picture(number, "PNG", 32)), '<link rel="icon" href="i.png">', {"/i.png": icon, "*": page()}
        case 3:
            return (icon := picture(number, "ICO", 48)), "<LINK REL='Shortcut Icon' HREF=/s/f.ico>", {"/s/f.ico": icon}
        case 4:
            return (icon := picture(number, "PNG", 180)), '<link rel="apple-touch-icon" href="/t">', {"/t": icon}
        case 5:
            files = {"/a/m.json": b'{"icons": [{"src": "l.png"}]}', "/a/l.png": picture(number, "PNG", 192)}
            return files["/a/l.png"], '<link rel="manifest" href="/a/m.json">', files
        case 6:
            icon = picture(number, "PNG", 32)
            return icon, f'<link rel="icon" href="data:image/png;base64,{base64.b64encode(icon).decode()}">', {}
        case 7:
            icon = (
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="8" fill="#{number:06x}"/></svg>'
            )
            return icon.encode(), '<link rel="icon" href="/i.svg">', {"/i.svg": icon.encode()}
        case 8:
            return (icon := picture(number, "WEBP", 64)), '<link rel="icon" href="/i.webp">', {"/i.webp": icon}
        case _:
            return (icon := picture(number, "ICO", 48)), '<link rel="icon" href="/gone.png">', {"/favicon.ico": icon}


def address(number):
    return f"127.{1 + number // 62_500}.{number // 250 % 250}.{1 + number % 250}"


def serve(listeners, sites):
    """As little as passes for HTTP, so that the server takes little from what is measured."""
    import uvloop

    class Server(asyncio.Protocol):
        def connection_made(self, transport):
            self.transport = transport
            _, self.head, self.files = sites[transport.get_extra_info("sockname")[0]]

        def data_received(self, request):
            path = request.split(b" ", 2)[1].decode()
            body = page(self.head) if path == "/" else self.files.get(path, self.files.get("*", b""))
            kind = b"text/html; charset=utf-8" if body.startswith(b"<!") else b"application/octet-stream"
            status = b"200 OK" if body else b"404 Not Found"
            answer = b"HTTP/1.1 %s\r\ncontent-type: %s\r\ncontent-length: %d\r\n\r\n%s" % (
                status,
                kind,
                len(body),
                body,
            )
            asyncio.get_running_loop().call_later(LATENCY, self.answer, answer)

        def answer(self, answer):
            if not self.transport.is_closing():
                self.transport.write(answer)

    async def main():
        servers = [await asyncio.get_running_loop().create_server(Server, sock=listener) for listener in listeners]
        await servers[0].serve_forever()

    uvloop.run(main())


def start_server(numbers):
    """Returns each site's URL, with the SHA-256 of its icon."""
    sites = {address(number): site(number) for number in numbers}
    listeners = [socket.create_server((host, 0)) for host in sites]
    places = [listener.getsockname() for listener in listeners]
    multiprocessing.get_context("fork").Process(target=serve, args=(listeners, sites), daemon=True).start()
    for listener in listeners:
        listener.close()
    return {f"http://{host}:{port}/": hashlib.sha256(sites[host][0]).hexdigest() for host, port in places}


async def plain(sites_file, folder):
    """What one would write in an afternoon: no robots.txt, pacing, database or history, and no SVG."""
    import aiohttp
    import mmh3
    from bs4 import BeautifulSoup

    async def get(url):
        if url.startswith("data:"):
            return base64.b64decode(url.partition(",")[2])
        async with slots, session.get(url) as response:
            return await response.read()

    async def collect(url):
        soup = BeautifulSoup(await get(url), "html.parser")
        links = [link["href"] for link in soup.find_all("link", href=True) if "icon" in str(link.get("rel")).lower()]
        if not links and (link := soup.find("link", rel="manifest")):
            manifest = json.loads(await get(urljoin(url, link["href"])))
            links = [urljoin(link["href"], icon["src"]) for icon in manifest["icons"]]
        for link in [*links, "/favicon.ico"]:
            data = await get(urljoin(url, link))
            with suppress(OSError):
                digest = hashlib.sha256(data).hexdigest()
                Image.open(io.BytesIO(data)).convert("RGBA").resize((64, 64)).save(folder / f"{digest}.png")
                (folder / digest).write_bytes(data)
                return {"site": url, "sha256": digest, "mmh3": mmh3.hash(base64.encodebytes(data))}
        return {"site": url, "sha256": None}

    async def work():
        for url in urls:
            print(json.dumps(await collect(url)))

    slots, urls = asyncio.Semaphore(50), iter(sites_file.read_text().split())
    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*(work() for _ in range(50)))


def measure(name, command, expected, folder):
    output, peak, cpu, start = folder / f"{name}.jsonl", 0, {}, time.monotonic()
    with output.open("w") as stream, psutil.Popen([sys.executable, *map(str, command)], stdout=stream) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.1)
    seconds, count = time.monotonic() - start, len(expected)
    right = sum(expected[line["site"]] == line["sha256"] for line in map(json.loads, output.read_text().splitlines()))
    print(
        f"{name}: {right:,} of {count:,} right, {count / seconds:.0f} sites/s, {peak / 1e6:.0f} MB,"
        f" CPU {sum(cpu.values()) / count * 1000:.2f} ms a site"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=2000)
    parser.add_argument("--no-plain", action="store_true")
    parser.add_argument("--plain", nargs=2, type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.plain:
        asyncio.run(plain(*options.plain))
        return
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    expected = {}
    for first in range(0, options.sites, SITES_A_SERVER):
        expected |= start_server(range(first, min(first + SITES_A_SERVER, options.sites)))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (listing := folder / "sites.txt").write_text("\n".join(expected))
        measure("crawl", ["-m", "crawler", "favicons", listing, "--data", folder / "data"], expected, folder)
        if not options.no_plain:
            measure("plain", [__file__, "--plain", listing, folder], expected, folder)


if __name__ == "__main__":
    main()
