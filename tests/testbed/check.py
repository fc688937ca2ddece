# /// script
# requires-python = ">=3.11"
# dependencies = ["aiohttp", "pillow", "pymupdf", "psutil"]
# ///
"""Crawl one testbed site with a command, and print how right and how fast it was, as JSON."""

from __future__ import annotations

import argparse
import hashlib
import json
import re
import shlex
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import psutil
from serve import add_options

Record = dict[str, Any]
CRAWL = "crawl url {url} --data {data} --max-rate 0"
EXPORT = "crawl export --data {data} --format jsonl"
FURNITURE = re.compile("The Ledger|Read next|trading account|cookies|版权所有|相关阅读|热门")
SERVER_OPTIONS = ["articles", "unpublished", "seed", "latency", "limit", "faults", "media", "scans", "port"]


@contextmanager
def served(site: str, **options: Any) -> Iterator[tuple[str, list[Record]]]:
    """Yield the address of a running site and the records that a crawl of it should give."""
    with tempfile.NamedTemporaryFile() as truth:
        flags = [f"--{name}={value}" for name, value in options.items()]
        command = [sys.executable, "-B", str(Path(__file__).with_name("serve.py")), site, "--truth", truth.name, *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                origin = server.stdout.readline().strip()
                yield origin, json.load(truth)
            finally:
                server.terminate()


def server_stats(origin: str) -> dict[str, int]:
    with urllib.request.urlopen(f"{origin}/_stats") as response:
        return dict(json.load(response))


def kill_tree(pid: int) -> None:
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()


def timed(command: str, timeout: float) -> dict[str, Any]:
    """Wall time, and the CPU time and peak memory (PSS) of the whole process tree, sampled twice a second."""
    cpu, peak, start = 0.0, 0, time.monotonic()
    child = subprocess.Popen(shlex.split(command), stdout=sys.stderr)
    while child.returncode is None:
        used, memory = 0.0, 0
        with suppress(psutil.Error):
            root = psutil.Process(child.pid)
            for process in [root, *root.children(recursive=True)]:
                with suppress(psutil.Error):
                    used += sum(process.cpu_times()[:4])  # its own, and its ended children's
                    memory += process.memory_full_info().pss
        cpu, peak = max(cpu, used), max(peak, memory)
        if time.monotonic() - start > timeout:
            kill_tree(child.pid)
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.5)
    seconds = round(time.monotonic() - start, 2)
    return {"exit": child.returncode, "seconds": seconds, "cpu_seconds": round(cpu, 1), "peak_mb": peak >> 20}


def exported(command: str) -> list[Record]:
    output = subprocess.run(shlex.split(command), stdout=subprocess.PIPE, check=False).stdout
    return [json.loads(line) for line in output.splitlines() if line.strip()]


def text_f1(expected: str, got: str) -> float:
    def shingles(text: str) -> Counter[tuple[str, ...]]:
        tokens = re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", text)
        return Counter(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False))

    a, b = shingles(expected), shingles(got)
    return 2 * (a & b).total() / (a.total() + b.total())


def same_text(expected: str, got: str) -> bool:
    """Every paragraph, whole and in order, with little else and none of the page's furniture."""
    rest = "".join(got.split())
    for paragraph in expected.splitlines():
        _, found, rest = rest.partition("".join(paragraph.split()))
        if not found:
            return False
    return text_f1(expected, got) >= 0.93 and not FURNITURE.search(got)


def same_time(expected: Record, got: str | None) -> bool:
    """The exported time must name its zone, even where the site did not and it had to be assumed."""
    try:
        gap = datetime.fromisoformat(got or "") - datetime.fromisoformat(expected["published_at"])
    except (ValueError, TypeError):
        return False
    return abs(gap.total_seconds()) <= (60 if expected["zone_known"] else 14 * 3600)


def score(truth: list[Record], records: list[Record], data: Path) -> dict[str, Any]:
    """Each figure is a share of the expected articles, pictures or PDFs; `perfect` needs all of an article right."""

    def on_disk(asset: Record) -> str | None:
        path = (data / (asset.get("path") or "")).resolve()
        inside = path.is_file() and path.is_relative_to(data.resolve())
        return hashlib.sha256(path.read_bytes()).hexdigest() if inside else None

    def same_pdf(expected: Record, got: Record) -> bool:
        return got.get("filename") == expected["filename"] and text_f1(expected["text"], got.get("text") or "") >= 0.9

    by_url = {record["url"]: record for record in records}
    right: Counter[str] = Counter()
    wrong: list[str] = []
    for expected in truth:
        got = by_url.get(expected["url"], {})
        images = [on_disk(image) for image in got.get("images") or []]
        attachments = got.get("attachments") or []
        files = {on_disk(file): file for file in attachments}
        pdfs = sum(same_pdf(pdf, files.get(pdf["sha256"], {})) for pdf in expected["attachments"])
        checks = {
            "found": bool(got),
            "title": got.get("title") == expected["title"],
            "authors": expected["authors"] in (None, got.get("authors")),
            "published_at": same_time(expected, got.get("published_at")),
            "text": expected["text"] is None or same_text(expected["text"], got.get("text") or ""),
        }
        right.update(name for name, holds in checks.items() if holds)
        right.update(images=len(set(images) & set(expected["images"])), pdfs=pdfs)
        right.update(stray_images=len(set(images) - set(expected["images"])))
        checks |= {
            "images": images == expected["images"],
            "pdfs": pdfs == len(expected["attachments"]) == len(attachments),
        }
        right["perfect"] += all(checks.values())
        if not all(checks.values()):
            wrong.append(f"{expected['url']}: {', '.join(name for name, holds in checks.items() if not holds)}")

    totals = dict.fromkeys(["perfect", "found", "title", "authors", "published_at", "text"], len(truth))
    totals |= {"images": sum(len(t["images"]) for t in truth), "pdfs": sum(len(t["attachments"]) for t in truth)}
    return {
        **{name: round(right[name] / total, 4) for name, total in totals.items() if total},
        "stray_images": right["stray_images"],
        "stray_records": len(records) - right["found"],
        "first_wrong": wrong[:3],
    }


def run(site: str, crawl: str = CRAWL, export: str = EXPORT, timeout: float = 900, **options: Any) -> dict[str, Any]:
    with served(site, **options) as (origin, truth), tempfile.TemporaryDirectory() as data:
        cost = timed(crawl.format(url=origin + "/", data=data), timeout)
        result = score(truth, exported(export.format(data=data)), Path(data))
        rate = round(result["found"] * len(truth) / cost["seconds"], 1)
        return {
            "site": site.rpartition(":")[2],
            **result,
            **cost,
            "articles_per_second": rate,
            "server": server_stats(origin),
        }


def flawless(result: dict[str, Any]) -> bool:
    faults = result["stray_records"] + abs(result["exit"]) + result["server"].get("robots_violations", 0)
    return bool(result["perfect"] == 1 and faults == 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--crawl", default=CRAWL, help="default: %(default)s")
    parser.add_argument("--export", default=EXPORT, help="prints the records as JSON Lines; default: %(default)s")
    parser.add_argument("--peer", help="run peers/NAME.py instead; add its options after a space")
    parser.add_argument("--timeout", type=float, default=900)
    options = parser.parse_args()
    crawl, export = peer_commands(options.peer) if options.peer else (options.crawl, options.export)
    result = run(
        options.site, crawl, export, options.timeout, **{name: getattr(options, name) for name in SERVER_OPTIONS}
    )
    print(json.dumps(result, ensure_ascii=False))
    sys.exit(0 if flawless(result) else 1)


def peer_commands(peer: str) -> tuple[str, str]:
    """Install the peer's environment ahead of the timed run, and return its crawl and export commands."""
    name, _, flags = peer.partition(" ")
    script = str(Path(__file__).parent / "peers" / f"{name}.py")
    subprocess.run(["uv", "sync", "-q", "--compile-bytecode", "--script", script], check=True)
    python = subprocess.check_output(["uv", "python", "find", "--script", script], text=True).strip()
    return f"{python} -B {script} {{url}} {{data}} {flags}", "cat {data}/records.jsonl"


if __name__ == "__main__":
    main()
