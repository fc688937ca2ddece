"""Starting programs, waiting for their ports and stopping them again."""

import getpass
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, folder, port, posts, cleanup):
        self.folder, self.port, self.posts, self._cleanup = folder, port, posts, cleanup
        self.url = f"http://127.0.0.1:{port}/"
        self.environment = dict(os.environ)
        self.edit = None  # adds a sentence to the post with a given slug

    def run(self, *command, cwd=None):
        done = subprocess.run(command, cwd=cwd or self.folder, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def serve(self, *command, port=None, cwd=None):
        log = self.folder / f"{port or self.port}.log"
        with log.open("w") as output:
            options = {"cwd": cwd or self.folder, "env": self.environment, "start_new_session": True}
            process = subprocess.Popen(command, stdout=output, stderr=output, **options)
        self._cleanup.callback(_stop, process)
        self.wait_for(lambda: socket.create_connection(("127.0.0.1", port or self.port)).close(), process, log)

    def wait_for(self, attempt, process=None, log=None):
        for _ in range(1200):
            with suppress(OSError):
                return attempt()
            assert not process or process.poll() is None, log.read_text()
            time.sleep(0.1)
        raise TimeoutError("The server did not come up.")

    def start_database(self):
        """MariaDB with an empty database called `site`. Returns its port."""
        port, options = free_port(), ["--no-defaults", f"--datadir={self.folder}/my", f"--user={getpass.getuser()}"]
        self.environment["PATH"] += ":/usr/sbin"
        self.run("mariadb-install-db", *options, "--auth-root-authentication-method=normal", "--skip-test-db")
        network = [f"--socket={self.folder}/my.sock", "--bind-address=127.0.0.1", f"--port={port}"]
        self.serve("mariadbd", *options, *network, "--innodb-flush-log-at-trx-commit=0", port=port)
        self.run("mariadb", "--no-defaults", "-uroot", "-S", "my.sock", "-e", "create database site")
        return port

    def requests(self):
        """The path of every GET so far, from the server's own log."""
        return re.findall(r"GET (/[^\s\"]*)", (self.folder / f"{self.port}.log").read_text())


def _stop(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)  # with its workers; the data is thrown away
    process.wait()
