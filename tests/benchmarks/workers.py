"""Workers on PostgreSQL and S3, which must be installed as in .ci/run.

python tests/benchmarks/workers.py survive   # a worker is killed and PostgreSQL restarted; the export is compared
python tests/benchmarks/workers.py pace      # the site's busiest second under --max-rate 20
python tests/benchmarks/workers.py ceiling   # pages a second that the database can take
"""

import argparse
import random
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[2]))
sys.path.insert(0, str(Path(__file__).parents[1] / "testbed"))

from check import served, server_stats

from tests.cluster import Cluster, comparable, crawl, json_lines, query, running_postgres, running_s3, wait_for


def cpu_seconds(*processes):
    total = 0
    for root in map(psutil.Process, (process.pid for process in processes)):
        for member in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += sum(member.cpu_times()[:4])
    return total


def survive(postgres, cluster, options):
    with served("rest", articles=options.articles or 1000) as (origin, truth):
        victim, *_ = cluster.start_workers(3)
        submitter = cluster.start("url", origin, "--max-rate", "0", "--distributed")
        wait_for(lambda: cluster.count("records") > len(truth) / 5 and cluster.holds_jobs(victim), 600)
        victim.kill()
        print(f"Killed a worker at {cluster.count('records')} records")
        wait_for(lambda: cluster.count("records") > len(truth) / 2, 600)
        print(f"Restarting PostgreSQL at {cluster.count('records')} records")
        postgres.stop()
        time.sleep(5)
        postgres.start()
        print(f"The crawl exited with {submitter.wait()}")
        crawl("url", origin, "--max-rate", "0", cwd=cluster.folder)
    local, shared = comparable(json_lines(crawl("export", cwd=cluster.folder))), comparable(cluster.lines("export"))
    equal = sum(shared.get(key) == record for key, record in local.items())
    print(f"{len(truth)} articles, {len(local)} records here, {len(shared)} from the workers, {equal} equal")
    print(cluster.run("doctor").stdout)


def pace(_, cluster, options):
    """A rendered page's own requests come in bursts, so by default the browser is kept out."""
    with served(options.site, articles=options.articles or 150) as (origin, _):
        workers = cluster.start_workers(4)
        before = cpu_seconds(*workers)
        print(cluster.run("url", origin, "--max-rate", "20", "--distributed", "--render", options.render).stderr)
        print(cluster.run("status").stdout, server_stats(origin))
        print(f"Workers' CPU: {(cpu_seconds(*workers) - before) / cluster.count('records') * 1000:.0f} ms an article")


def ceiling(_, cluster, options):
    """Writers take turns, so the ceiling is one over the time that a page keeps the turn. One writer shows it."""
    from crawler.model import Task
    from crawler.settings import Settings
    from crawler.store import frontier, runs
    from crawler.store.cluster import jobs, paces
    from crawler.store.commit import commit
    from crawler.store.database import Database
    from crawler.store.results import Result, Run

    count, chance = options.articles or 4000, random.Random(1)
    with Database(Settings(database=cluster.database)) as database:
        with database.writing() as connection:
            jobs.prepare(connection)
            run = Run(runs.begin(connection, "paper", "job", "generic", []).id, "paper", "job")
        tasks = [Task(f"https://paper.example/{number}", "item") for number in range(count)]
        results = [stored_page(run, task, chance) for task in tasks]
        server = psutil.Process(query(cluster.database, "SELECT pid FROM pg_stat_activity LIMIT 1")[0][0]).parent()
        start, own, servers = time.monotonic(), time.process_time(), cpu_seconds(server)
        for first in range(0, count, 16):
            with database.writing() as connection:
                commit(connection, [Result(run, tasks=tasks[first : first + 16])])
            with database.writing() as connection:
                job = jobs.send(connection, run.id, repr(frontier.take(connection, run, 0, 16)))
            with database.writing() as connection:
                commit(connection, results[first : first + 16])
                jobs.drop(connection, job)
        seconds, own, servers = time.monotonic() - start, time.process_time() - own, cpu_seconds(server) - servers
        print(f"{count / seconds:.0f} pages/s; CPU a page: {own / count * 1000:.2f} ms in the writer,", end=" ")
        print(f"{servers / count * 1000:.2f} ms in PostgreSQL")
        servers = cpu_seconds(server)
        for _ in range(count):
            with database.reading() as connection, connection.begin():
                paces.book(connection, [paces.Booking("paper.example", 0.05)])
        print(f"Pacing: {(cpu_seconds(server) - servers) / count * 1000:.2f} ms in PostgreSQL a booking")


def stored_page(run, task, chance):
    """An article of 600 words with three pictures, and its capture."""
    from crawler.channels.reprints import signature
    from crawler.model import Capture, Image, Record, now
    from crawler.store.results import Entry, Fetched, Outcome, Result, StoredFile
    from crawler.store.values import fingerprint, record_id

    text = " ".join(f"w{int(chance.paretovariate(0.3)) % 50_000}" for _ in range(600))
    files = [StoredFile(digest := chance.randbytes(32).hex(), digest, "image/jpeg", 9000) for _ in range(3)]
    images = [Image(source_url=f"{task.url}/{file.path}", sha256=file.sha256, status="stored") for file in files]
    record = Record(url=task.url, site=run.site, title=text[:50], text=text, markdown=text, images=images)
    record.id, record.fingerprint, record.crawled_at = record_id(run.site, record), fingerprint(record), now()
    result = Result(run, task, Outcome.STORED, capture=Capture(task.url, text), files=files)
    result.fetched = [Fetched(file.path[:24], task.url, "picture", task.url, file=file) for file in files]
    result.entries = [Entry(record, signature(text))]
    return result


def main():
    checks = {check.__name__: check for check in (survive, pace, ceiling)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--articles", type=int)
    parser.add_argument("--site", default="classic", help="the testbed site for `pace`")
    parser.add_argument("--render", default="never", help="for `pace`")
    options = parser.parse_args()
    with (
        running_postgres(options="") as postgres,
        running_s3() as bucket,
        tempfile.TemporaryDirectory() as folder,
        Cluster(postgres, bucket, folder) as cluster,
    ):
        checks[options.check](postgres, cluster, options)


if __name__ == "__main__":
    main()
