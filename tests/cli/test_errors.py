"""Each common mistake gets one sentence and the right exit code, from the real command."""

import os
import socket
import subprocess
import sys

import pytest


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.mark.parametrize(
    ("words", "exit_code", "cause"),
    [
        ("site wordpres", 2, "wordpress"),
        ("url htp:/oops", 2, "is not a web address"),
        ("url http://reader:s3cr3t@127.0.0.1:{port}/", 1, "127.0.0.1:{port}"),
        ("site broken.toml http://127.0.0.1:{port}/", 1, "broken.toml"),
        ("site demo --render always", 1, "no-such-browser"),
        ("site demo --data a-file/data", 1, "Cannot write to a-file/data"),
    ],
)
def test_a_mistake_gets_one_sentence(tmp_path, closed_port, words, exit_code, cause):
    (tmp_path / "broken.toml").write_text("[[list]]\nitmes = 3\n")
    (tmp_path / "a-file").touch()
    command = [sys.executable, "-m", "crawler", *words.format(port=closed_port).split()]
    variables = os.environ | {"CRAWL_BROWSER": "no-such-browser"}
    ended = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    (line,) = [line for line in ended.stderr.splitlines() if "pages to go" not in line]
    assert (ended.returncode, ended.stdout) == (exit_code, ""), line
    assert line.startswith("Error: ")
    assert cause.format(port=closed_port) in line
    assert "s3cr3t" not in line
