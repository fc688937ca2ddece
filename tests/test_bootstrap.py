"""./bootstrap in a project of its own, where Python and the installers are stand-in scripts."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

PYTHON = """#!/bin/sh
[ "$2" = venv ] || exit 0
rm -rf "$4"; mkdir -p "$4/bin"; echo "$4" > "$4/bin/activate"
for name in python crawl; do printf '#!/bin/sh\\necho %s $2; cat\\n' $name > "$4/bin/$name"; done
chmod +x "$4"/bin/*
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    project, tools = tmp_path / "my project", tmp_path / "tools"
    project.mkdir()
    tools.mkdir()
    shutil.copy(Path(__file__).parents[1] / "bootstrap", project)
    (project / "pyproject.toml").touch()
    (project / "constraints.txt").touch()
    for name, script in {"python3": PYTHON, "uv": "#!/bin/sh\nexit 1"}.items():
        (tools / name).write_text(script)
        (tools / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}:{os.environ['PATH']}")
    return project


def run(project, *command):
    return subprocess.run([project / "bootstrap", *command], input="data", capture_output=True, text=True)


def test_the_command_keeps_its_input_output_and_exit_code(project):
    result = run(project, "sh", "-c", "cat; exit 3")
    assert (result.stdout, result.returncode) == ("data", 3)
    assert result.stderr.splitlines()[-2:] == ["python pip", "crawl"]


def test_nothing_is_installed_again_until_something_changes(project):
    run(project, "true")
    assert run(project, "true").stderr == ""
    (project / "constraints.txt").write_text("lxml==6\n")
    assert "installing Python packages" in run(project, "true").stderr
    assert "creating" in run(project.rename(project.with_name("moved")), "true").stderr
