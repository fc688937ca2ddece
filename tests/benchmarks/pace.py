"""Measure the fetcher alone against a testbed site: `python tests/benchmarks/pace.py --requests 1200 --limit 40`.

Options other than those below go to the testbed's server.
"""

import argparse
import asyncio
import json
import subprocess
import sys
import time
from pathlib import Path

import uvloop

from crawler.fetch.client import open_fetcher
from crawler.model import Request
from crawler.settings import Settings

SERVER = Path(__file__).parents[1] / "testbed" / "serve.py"


async def measure(origin, options):
    left, finished = iter(range(options.requests)), []

    async def work():
        for _ in left:
            await fetcher.send(Request(f"{origin}/promos"))
            finished.append(time.monotonic() - started)

    async with open_fetcher(Settings(max_rate=options.max_rate)) as fetcher:
        fetcher.allow(origin)
        started, cpu = time.monotonic(), time.process_time()
        await asyncio.gather(*(work() for _ in range(options.in_flight)))
        return {
            "requests_a_second": round(options.requests / finished[-1], 1),
            "in_second_two": sum(1 <= moment < 2 for moment in finished),
            "cpu_ms_a_request": round((time.process_time() - cpu) / options.requests * 1000, 3),
            "server": (await fetcher.get(Request(f"{origin}/_stats"))).data,
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=5000)
    parser.add_argument("--in-flight", type=int, default=128)
    parser.add_argument("--max-rate", type=float, default=0)
    options, for_server = parser.parse_known_args()
    command = [sys.executable, SERVER, "rest", "--articles", "1", "--media", "0", *for_server]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            print(json.dumps(uvloop.run(measure(server.stdout.readline().strip(), options))))
        finally:
            server.terminate()
