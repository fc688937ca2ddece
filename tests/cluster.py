"""PostgreSQL, an S3 server and workers on loopback. A test that needs a server that is not installed is skipped."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import pytest

CRAWL = [sys.executable, "-m", "crawler"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "It did not happen."
        time.sleep(0.1)
    return answer


class Postgres:
    def __init__(self, programs, folder, options):
        self._programs, self._folder, port = programs, folder, free_port()
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self._options = f"-h 127.0.0.1 -p {port} -k {folder} {options}"
        self.url = f"postgresql://postgres@127.0.0.1:{port}/postgres"
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync")

    def start(self):
        self._run("pg_ctl", "-w", "-l", "log", "-o", self._options, "start")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "-w", "-m", mode, "stop")

    def new_database(self):
        name = f"test_{uuid4().hex}"
        query(self.url, f"CREATE DATABASE {name}")
        return f"{self.url.rpartition('/')[0]}/{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)


def query(url, statement):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def running_postgres(options="-F"):
    initdb = next(Path("/usr/lib/postgresql").glob("*/bin/initdb"), None) or shutil.which("initdb")
    if not initdb:
        pytest.skip("PostgreSQL is not installed")
    pytest.importorskip("psycopg")
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(initdb).parent, folder, options)
        server.start()
        try:
            yield server
        finally:
            server.stop("immediate")


@contextmanager
def running_s3():
    """Moto, with a bucket named `archive`. The AWS_* variables point to it meanwhile."""
    if not (program := shutil.which("moto_server")):
        pytest.skip("moto_server is not installed")
    port = free_port()
    endpoint = f"http://127.0.0.1:{port}"

    def make_bucket():
        with suppress(OSError), urllib.request.urlopen(urllib.request.Request(f"{endpoint}/archive", method="PUT")):
            return True
        return False

    with (
        process([program, "-H", "127.0.0.1", "-p", port], stderr=subprocess.DEVNULL),
        pytest.MonkeyPatch.context() as patch,
    ):
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in {"ACCESS_KEY_ID": "key", "SECRET_ACCESS_KEY": "secret", "ENDPOINT_URL": endpoint}.items():
            patch.setenv(f"AWS_{name}", value)
        wait_for(make_bucket)
        yield "s3://archive"


@contextmanager
def process(command, stdout=subprocess.DEVNULL, **options):
    with subprocess.Popen(list(map(str, command)), stdout=stdout, **options) as child:
        try:
            yield child
        finally:
            child.terminate()


class Cluster(ExitStack):
    """An empty database and file store, and the workers that have been started on them."""

    def __init__(self, postgres, files, folder):
        super().__init__()
        self.database, self.files, self.folder = postgres.new_database(), f"{files}/{uuid4().hex}", folder
        self.options = ["--database", self.database, "--files", self.files]

    def start(self, *words, **options):
        return self.enter_context(process([*CRAWL, words[0], *self.options, *words[1:]], cwd=self.folder, **options))

    def start_workers(self, count):
        workers = [self.start("worker") for _ in range(count)]
        wait_for(lambda: sum(line.get("alive", False) for line in self.lines("status", "--json")) >= count)
        return workers

    def run(self, *words, **options):
        return crawl(*words, *self.options, cwd=self.folder, **options)

    def lines(self, *words):
        return json_lines(self.run(*words))

    def count(self, rows):
        return query(self.database, f"SELECT count(*) FROM {rows}")[0][0]

    def holds_jobs(self, worker):
        return self.count(f"workers WHERE name LIKE '%:{worker.pid}:%' AND json_array_length(jobs) > 0")


def crawl(*words, timeout=600, **options):
    return subprocess.run([*CRAWL, *map(str, words)], capture_output=True, text=True, timeout=timeout, **options)


def json_lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def comparable(records):
    """Records by id, without the time at which each was crawled."""
    return {record["id"]: record | {"crawled_at": None} for record in records}


@pytest.fixture(scope="session")
def postgres_server():
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="module")
def s3():
    with running_s3() as bucket:
        yield bucket


@pytest.fixture
def cluster(postgres_server, s3, tmp_path):
    with Cluster(postgres_server, s3, tmp_path) as cluster:
        yield cluster
