"""Time searches and dashboard pages on a large archive: `python tests/benchmarks/archive.py FOLDER`.

An empty archive is filled first, which takes some minutes. The text is synthetic: 500 words an article, drawn by
Zipf's law from 50,000; a tenth is Chinese, a tenth has a five-page PDF and a twentieth is reprinted.
"""

import argparse
import http.client
import json
import statistics
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil
import sqlalchemy as sql

from crawler.model import Attachment, Image, Record, now
from crawler.settings import Settings
from crawler.store import media, records, runs, schema
from crawler.store.database import Database
from crawler.store.results import Entry, Result, Run, StoredFile
from crawler.store.search import index, query
from crawler.store.search.entries import Filters
from crawler.store.values import digest, fingerprint

SITES, DAYS, RUNS_A_DAY = 40, 30, 4
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprst" for vowel in "aeiou"]
WORDS = np.array(
    ["".join(SYLLABLES[n // 60**place % 60] for place in range(1 + (n > 59) + (n > 3599))) for n in range(50_000)]
)
CHARACTERS = np.array([chr(0x4E00 + n) for n in range(4000)])
QUERIES = {
    "rare word": lambda n: WORDS[20_000 + n],
    "middling word": lambda n: WORDS[500 + n],
    "common word": lambda n: WORDS[n % 5],
    "two common words": lambda n: f"{WORDS[n % 5]} {WORDS[5 + n % 7]}",
    "common and middling": lambda n: f"{WORDS[n % 5]} {WORDS[2000 + n]}",
    "phrase of common words": lambda n: f'"{WORDS[n % 5]} {WORDS[5 + n % 7]}"',
    "one Chinese character": lambda n: CHARACTERS[n],
    "two Chinese characters": lambda n: CHARACTERS[n % 5] + CHARACTERS[n],
}
random = np.random.default_rng(0)
ZIPF = np.cumsum(1 / np.arange(1, len(WORDS) + 1))


def draw(units, count):
    return units[np.searchsorted(ZIPF, random.random(count) * ZIPF[len(units) - 1])].tolist()


def prose(words, is_chinese=False):
    units, joint, stop = (draw(CHARACTERS, words * 2), "", "。") if is_chinese else (draw(WORDS, words), " ", ". ")
    return stop.join(joint.join(units[start : start + 16]) for start in range(0, len(units), 16))


def make_result(number, run, started, earlier):
    is_chinese, is_reprint = number % 10 == 3, number % 20 == 19
    text = earlier.text.replace(". ", f". {prose(3)}. ", 2) if is_reprint else prose(500, is_chinese)
    picture = StoredFile(digest(str(number)), f"files/{number}.jpg", "image/jpeg", 1, 1200, 800)
    record = Record(id=digest(run.site, str(number)), url=f"https://{run.site}/{number}", site=run.site, text=text)
    record.title, record.markdown, record.category = prose(8, is_chinese), text, f"Topic {number % 12}"
    record.published_at = record.crawled_at = started
    record.images = [Image(source_url=record.url, sha256=picture.sha256, width=1200, height=800, caption=prose(10))]
    files = [picture]
    if number % 10 == 5:
        body = prose(1500)
        content = {"text": body, "pages": 5, "page_starts": [len(body) * page // 5 for page in range(5)]}
        files.append(StoredFile(digest(body), f"files/{number}.pdf", "application/pdf", 1, content=content))
        record.attachments = [Attachment(source_url=record.url, sha256=files[1].sha256, size_bytes=1)]
    record.fingerprint = fingerprint(record)
    return Result(run, entries=[Entry(record)], files=files, page_id=record.id)


def fill(database, total):
    """Returns the CPU milliseconds that this process spent on indexing, for each record."""
    spent, queue = 0, index.queue

    def timed_queue(*arguments):
        nonlocal spent
        spent -= time.process_time()
        queue(*arguments)
        spent += time.process_time()

    index.queue = timed_queue
    run_count, earlier = SITES * DAYS * RUNS_A_DAY, None
    for turn in range(run_count):
        with database.writing() as connection:
            summary = runs.begin(connection, f"site{turn % SITES}.example", "job", "generic", [])
            summary.started_at = summary.finished_at = now() - timedelta(DAYS * (1 - turn / run_count))
            run, results = Run(summary.id, summary.site, "job"), []
            for number in range(total * turn // run_count, total * (turn + 1) // run_count):
                results.append(make_result(number, run, summary.started_at, earlier))
                earlier = results[-1].entries[0].record
            media.save(connection, results)
            records.save(connection, results)
            row = dict.fromkeys(runs.COLUMNS, 0) | {"new": len(results)}
            summary.counts = {"articles": row, "pictures": row, "pdfs": row | {"new": 2, "failed": int(turn % 9 == 0)}}
            summary.exit_code, summary.lanes = 0, {"api": len(results)}
            runs.save(connection, summary)
    with database.writing() as connection:
        table, first = schema.records, schema.records.alias()
        original = sql.select(first.c.id).where(first.c.number == table.c.number - 1).scalar_subquery()
        connection.execute(table.update().where(table.c.number % 20 == 0).values(duplicate_of=original))
        if not database.is_sqlite:
            connection.exec_driver_sql(
                "ANALYZE; SELECT gin_clean_pending_list('ix_search_words')"
            )  # as autovacuum would
    return round(spent / total * 1000, 2)


def cpu_clock(database, *others):
    """Counts this process, the others, and a PostgreSQL server on this machine; the last two in steps of 10 ms."""
    pids = list(others)
    if not database.is_sqlite:
        with database.reading() as connection:
            ours = "datname = current_database() AND backend_type = 'client backend'"
            pids += connection.scalars(sql.text(f"SELECT pid FROM pg_stat_activity WHERE {ours}"))
    processes = [psutil.Process(pid) for pid in pids]
    return lambda: time.process_time() + sum(sum(process.cpu_times()[:2]) for process in processes)


def percentiles(action, clock, times=40):
    """The median and the 95th percentile, in milliseconds."""
    action(0)
    taken = []
    for number in range(times):
        start = clock()
        action(number)
        taken.append((clock() - start) * 1000)
    return [round(statistics.median(taken)), round(statistics.quantiles(taken, n=20)[-1])]


def time_searches(database, clock):
    def search(words, filters):
        with database.reading() as connection:
            return list(query.search(connection, words, filters, 20).hits)

    narrow = Filters("site7.example", ["Topic 3"], now() - timedelta(20), now() - timedelta(10))
    cases = [(name, words, Filters()) for name, words in QUERIES.items()]
    for name, words, filters in [*cases, ("common word, filtered", QUERIES["common word"], narrow)]:
        print(f"{name:60}", percentiles(lambda n, w=words, f=filters: search(w(n), f), clock), flush=True)


def time_pages(database, archive, by_cpu):
    with database.reading() as connection:
        record_id = connection.scalar(sql.select(schema.records.c.id).where(schema.records.c.number == 6))
    paths = ["/", "/sources", "/source?site=site7.example", "/report?date=1d", "/articles", "/articles?page=2000"]
    paths += [f"/articles?{urlencode({'q': WORDS[0]})}", "/articles?site=site7.example", f"/articles/{record_id}"]
    paths += ["/pictures", "/pictures?site=site7.example", "/duplicates"]
    command = [sys.executable, "-m", "crawler", "serve", "--port", "0", *archive]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for word in server.stderr.readline().split() if word.startswith("http"))
            client = http.client.HTTPConnection(urlsplit(address).netloc)

            def get(path):
                client.request("GET", path)
                response = client.getresponse()
                assert response.read() and response.status == 200, path

            get("/")  # which opens its connections
            clock = cpu_clock(database, server.pid) if by_cpu else time.perf_counter
            for path in paths:
                print(f"{path:60}", percentiles(lambda _, path=path: get(path), clock, 20), flush=True)
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--database", help="a PostgreSQL URL")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, as on a busy machine")
    options = parser.parse_args()
    archive = ["--data", str(options.folder), *(["--database", options.database] if options.database else [])]
    with Database(Settings(data=options.folder, database=options.database), create=True) as database:
        with database.reading() as connection:
            is_empty = not runs.record_totals(connection)
        if is_empty:
            print(json.dumps({"indexing_cpu_ms_a_record": fill(database, options.records)}), flush=True)
        index.catch_up(database)
        print(f"{'Milliseconds':60} [median, 95th percentile]")
        time_searches(database, cpu_clock(database) if options.cpu else time.perf_counter)
        time_pages(database, archive, options.cpu)
    command = [sys.executable, "-m", "crawler", "search", WORDS[0], *archive]
    clock = (lambda: sum(psutil.Process().cpu_times()[2:4])) if options.cpu else time.perf_counter
    whole = percentiles(lambda _: subprocess.run(command, capture_output=True, check=True), clock, 5)
    print(f"{'crawl search, with start-up':60}", whole)


if __name__ == "__main__":
    main()
