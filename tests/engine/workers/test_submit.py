"""Whole crawls, by worker processes on PostgreSQL and S3."""

import asyncio
import json
import signal
import subprocess
import sys

from check import served

from tests.benchmarks.favicons import picture
from tests.cluster import comparable, crawl, json_lines, wait_for

# Its first recipe is wrong, which only the worker that read page 0 finds out.
CORRECTING_ADAPTER = """
from crawler.adapters.base import Adapter
from crawler.model import Capture, Harvest, Record, Task

class Correcting(Adapter):
    name, url = "correcting", "http://127.0.0.1:1/"

    async def open(self, context):
        await super().open(context)
        self.recipe, self.keys = await context.recall("recipe") or "wrong", []

    async def fetch(self, task):
        return Capture(task.url)

    def read(self, task, capture):
        if task.kind == "list":
            return Harvest(tasks=[Task(f"{self.url}{number}", "item") for number in range(400)])
        self.keys.append(task.key)
        return Harvest([Record(url=task.url, title=self.recipe, text=task.url)])

    async def review(self):
        if self.recipe == "right" or Task(f"{self.url}0").key not in self.keys:
            return Harvest()
        self.recipe = "right"
        await self.context.remember("recipe", "right")
        return Harvest(redo=self.keys)
"""


def test_an_interrupted_run_leaves_no_password_in_the_queue(cluster):
    its_table = "pg_tables WHERE tablename = 'procrastinate_jobs'"
    submitter = cluster.start("url", "http://reader:s3cr3t@127.0.0.1:1/", "--distributed")
    wait_for(lambda: cluster.count(its_table) and cluster.count("procrastinate_jobs"))
    submitter.send_signal(signal.SIGINT)
    assert (submitter.wait(), cluster.count("procrastinate_jobs")) == (130, 0)


def test_a_crawl_outlives_a_worker_and_a_restart_and_equals_a_local_one(cluster, postgres_server, tmp_path):
    with served("embedded", articles=50) as (origin, truth):
        (victim,) = cluster.start_workers(1)
        submitter = cluster.start("url", origin, "--distributed")
        wait_for(lambda: cluster.count("records") and cluster.holds_jobs(victim))
        victim.kill()  # it read the start page, so it alone was to look for the sitemaps
        survivors = [cluster.start("worker") for _ in range(2)]
        wait_for(lambda: all(cluster.count(f"workers WHERE name LIKE '%:{each.pid}:%'") for each in survivors))
        postgres_server.stop()
        postgres_server.start()
        assert submitter.wait(200) == 0
        assert crawl("url", origin, "--max-rate", "0", cwd=tmp_path).returncode == 0
    shared = comparable(cluster.lines("export"))
    assert len(shared) == len(truth)
    assert shared == comparable(json_lines(crawl("export", cwd=tmp_path)))
    assert [survivor.poll() for survivor in survivors] == [None, None]
    assert cluster.run("status").stdout.count(" idle ") == 2


def test_one_workers_correction_reaches_the_pages_of_all(cluster, tmp_path):
    (tmp_path / "site_adapters").mkdir()
    (tmp_path / "site_adapters/correcting.py").write_text(CORRECTING_ADAPTER)
    cluster.start_workers(2)
    done = cluster.run("site", "correcting", "--distributed")
    assert (done.returncode, cluster.count("records WHERE title = 'right'")) == (0, 400), done.stderr
    done = cluster.run("site", "correcting", "--distributed", "--full", "--max-pages", "20")
    assert "pages read: 21 by" in done.stderr


async def test_favicons(cluster, start_stub):
    stubs = [await start_stub() for _ in range(3)]
    for number, stub in enumerate(stubs[:2]):
        stub.on("/favicon.ico", picture(number, "ICO", 48))
    (worker,) = await asyncio.to_thread(cluster.start_workers, 1)
    done = await asyncio.to_thread(cluster.run, "favicons", "--distributed", input="\n".join(s.url for s in stubs))
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["icon", "icon", "none"]
    worker.send_signal(signal.SIGTERM)
    assert (worker.wait(30), cluster.count("workers")) == (130, 0)


def test_a_worker_with_other_files_stores_nothing(cluster):
    cluster.start("worker", "--files", "elsewhere")
    done = cluster.run("site", "demo", "--distributed")
    assert (done.returncode, cluster.count("records")) == (1, 0)
    assert "give every machine the same --files" in done.stderr


def test_workers_need_postgresql(tmp_path):
    done = crawl("worker", cwd=tmp_path)
    assert done.returncode == 2
    assert "--database postgresql://" in done.stderr


def test_a_missing_extra_is_named(tmp_path):
    script = "import sys; sys.modules['procrastinate'] = None; from crawler.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "worker"], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.endswith("pip install 'crawl[cluster]'\n")
