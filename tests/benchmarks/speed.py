"""Time crawl beside its peers on the testbed, and print Markdown tables: `python tests/benchmarks/speed.py [PART...]`.

The parts are `start`, `crawls` and `peers`; the default is all of them. Run it on an idle machine.
"""

import argparse
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "testbed"))
import check

TESTS = Path(__file__).parents[1]
PROGRAM = f"{shlex.quote(sys.executable)} -m crawler"
OPTIONS = "{url} --data {data} --max-rate 0"
OURS = {
    "crawl url": f"{PROGRAM} url {OPTIONS}",
    "crawl site": f"{PROGRAM} site {shlex.quote(str(TESTS / 'adapters/examples/rest.toml'))} {OPTIONS}",
}
CRAWLS = [
    ("rest", 2000, "crawl url"),
    ("rest", 2000, "with_crawlee"),
    ("rest", 2000, "crawl site"),
    ("rest", 2000, "floor"),
    ("graphql", 2000, "crawl url"),
    ("embedded", 2000, "crawl url"),
    ("signed", 1000, "crawl url"),
    ("signed", 1000, "with_crawlee"),
]
OTHER_PEERS = [("rest", 300, peer) for peer in ("with_playwright", "with_scrapy", "with_crawl4ai")]
REPEATS = 5


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def time_crawls(jobs):
    heading("Site", "Articles", "Crawler", "Articles a second", "CPU ms an article", "Peak MB", "Perfect")
    for site, articles, name in jobs:
        ours = (OURS.get(name), f"{PROGRAM} export --data {{data}} --format jsonl")
        result = check.run(site, *(ours if name in OURS else check.peer_commands(name)), articles=articles)
        cpu = round(result["cpu_seconds"] * 1000 / articles)
        perfect = f"{result['perfect']:.1%}" + f" (exit {result['exit']})" * bool(result["exit"])
        row(f"`{site}`", f"{articles:,}", f"`{name}`", result["articles_per_second"], cpu, result["peak_mb"], perfect)


def median_seconds(arguments):
    """`{data}` is a new folder each time."""
    seconds = []
    for _ in range(REPEATS):
        with tempfile.TemporaryDirectory() as data:
            start = time.perf_counter()
            subprocess.run(shlex.split(f"{PROGRAM} {arguments.format(data=data)}"), capture_output=True, check=True)
            seconds.append(time.perf_counter() - start)
    return f"{statistics.median(seconds):.2f}"


def time_start():
    heading("Command", "Seconds")
    row("`crawl --help`", median_seconds("--help"))
    with tempfile.TemporaryDirectory() as archive:
        subprocess.run([*shlex.split(PROGRAM), "site", "demo", "--data", archive], capture_output=True, check=True)
        row("`crawl status`", median_seconds(f"status --data {archive}"))
        row("`crawl search`", median_seconds(f"search paraffin --data {archive}"))
    for site, kind in (("classic", "static"), ("rest", "rendered")):
        with check.served(site, articles=20) as (_, truth):
            row(f"`crawl url`, one {kind} article", median_seconds(f"url {truth[0]['url']} --data {{data}}"))


if __name__ == "__main__":
    parts = {"start": time_start, "crawls": lambda: time_crawls(CRAWLS), "peers": lambda: time_crawls(OTHER_PEERS)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", type=parts.get, metavar="PART")
    chosen = parser.parse_args().parts or parts.values()
    if None in chosen:
        parser.error(f"the parts are {', '.join(parts)}")
    for part in chosen:
        part()
