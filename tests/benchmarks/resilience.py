"""Crawl the testbed under kills, faults and overnight changes. Prints a line of JSON for each check.

python tests/benchmarks/resilience.py kills | overnight | faults [--site rest] [--articles N] [--crawl COMMAND]
"""

import argparse
import json
import random
import shlex
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "testbed"))
import check

PROGRAM = f"{shlex.quote(sys.executable)} -m crawler"
CRAWL = f"{PROGRAM} url {{url}} --data {{data}} --max-rate 0"
EXPORT = f"{PROGRAM} export --data {{data}} --format jsonl"
ORPHAN_SECONDS = 10


def start(crawl, origin, data):
    return subprocess.Popen(shlex.split(crawl.format(url=f"{origin}/", data=data)), stdout=sys.stderr)


def scored(origin, truth, data, exit_code):
    result = check.score(truth, check.exported(EXPORT.format(data=data)), Path(data))
    return result | {"exit": exit_code, "server": check.server_stats(origin)}


def wait_for_requests(origin, count, process):
    """Kills are timed by the site's own count, so that they fall all over the job on a machine of any speed."""
    while process.poll() is None and check.server_stats(origin).get("requests", 0) < count:
        time.sleep(0.01)


def descendants(process):
    with suppress(psutil.Error):
        return psutil.Process(process.pid).children(recursive=True)
    return []


def kill_browser(process):
    killed = False
    for child in descendants(process):
        with suppress(psutil.Error):
            if "chrom" in child.name() or "headless" in child.name():
                child.kill()
                killed = True
    return killed


def is_running(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def kills(site="rest", articles=400, crawl=CRAWL, times=20, seed=1):
    """SIGKILL the whole tree, the browser alone or the main process alone, and then let the same command finish."""
    chance, done, seen = random.Random(seed), {"tree": 0, "browser": 0, "main": 0}, []
    with check.served(site, articles=articles, seed=seed) as (origin, truth), tempfile.TemporaryDirectory() as data:
        process = start(crawl, origin, data)
        for _ in range(times):
            so_far = check.server_stats(origin).get("requests", 0)
            wait_for_requests(origin, so_far + chance.randint(1, 8 * articles // times), process)
            if process.poll() is not None:
                break
            seen += descendants(process)
            victim = chance.choice(list(done))
            if victim != "browser" or not kill_browser(process):
                victim = "main" if victim == "main" else "tree"
                process.kill() if victim == "main" else check.kill_tree(process.pid)
                process.wait()
                process = start(crawl, origin, data)
            done[victim] += 1
        result = scored(origin, truth, data, process.wait())
    psutil.wait_procs(list(filter(is_running, seen)), ORPHAN_SECONDS)
    orphans = sum(map(is_running, seen))
    is_sound = check.flawless(result) and sum(done.values()) == times and not orphans
    return result | {"kills": done, "orphans": orphans, "passed": is_sound}


def overnight(site="rest", articles=510, crawl=CRAWL, new=10):
    """Crawl yesterday's site, then today's at the same address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as data:
        for unpublished in (new, 0):
            with check.served(site, articles=articles, unpublished=unpublished, port=port) as (origin, truth):
                result = scored(origin, truth, data, start(crawl, origin, data).wait())
    return result | {"passed": check.flawless(result) and result["server"]["requests"] < 12 * new}


def faults(site="rest", articles=100, crawl=CRAWL, seed=1):
    """One request in ten gets a 503 or a reset."""
    result = check.run(site, crawl, EXPORT, articles=articles, faults=0.1, seed=seed)
    return result | {"passed": check.flawless(result)}


def main():
    checks = {function.__name__: function for function in (kills, overnight, faults)}
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--site")
    parser.add_argument("--articles", type=int)
    parser.add_argument("--crawl", help=f"default: {CRAWL}")
    parser.add_argument("--seed", type=int, help="for kills and faults")
    options = vars(parser.parse_args())
    result = checks[options.pop("check")](**options)
    print(json.dumps(result, ensure_ascii=False))
    sys.exit(not result["passed"])


if __name__ == "__main__":
    main()
