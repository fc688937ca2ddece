"""The README and docs/ against the product that they describe."""

import ast
import re
import shlex
import subprocess
import sys
import tomllib
import urllib.request
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

from crawler.cli import app
from tests.cluster import CRAWL, free_port, process, wait_for
from tests.docs import option_reference

ROOT = Path(__file__).parents[2]
README, DOCS = ROOT / "README.md", sorted(ROOT.glob("docs/*.md"))
every_page = pytest.mark.parametrize("page", [README, *DOCS], ids=lambda page: page.name)


def tokens(page, kind):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in [block, *(block.children or [])] if token.type == kind]


def examples(page, language):
    return [token.content for token in tokens(page, "fence") if token.info == language]


def crawl_commands(lines):
    """The arguments of each `crawl …`, up to any redirection."""
    found = (re.match(r"\s*(?:\./bootstrap )?crawl (.*?)(?: [>|] .*)?$", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


def shell_commands(page):
    return crawl_commands("".join(examples(page, "sh")).replace("\\\n", "").splitlines())


def resolve(arguments):
    command = typer.main.get_command(app)
    while arguments and arguments[0] in getattr(command, "commands", ()):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    return command, arguments


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_examples_parse(page):
    for arguments in shell_commands(page):
        command, rest = resolve(arguments)
        assert not hasattr(command, "commands"), arguments
        command.make_context("crawl", rest)
    for example in examples(page, "toml"):
        tomllib.loads(example)
    for example in examples(page, "python"):
        ast.parse(example)


@every_page
def test_commands_in_prose_and_their_options_exist(page):
    for arguments in crawl_commands(token.content for token in tokens(page, "code_inline")):
        command, rest = resolve(arguments)
        assert not hasattr(command, "commands") or not (rest and rest[0].isalpha() and rest[0].islower()), arguments
        known = {"--help", *(spelling for parameter in command.params for spelling in parameter.opts)}
        assert {word for word in rest if word.startswith("--")} <= known, arguments


@every_page
def test_links_lead_somewhere(page):
    links = [token.attrs["href"] for token in tokens(page, "link_open")]
    links += [token.attrs["src"] for token in tokens(page, "image")]
    for link in (link for link in links if "://" not in link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    manual = README.read_text(encoding="utf-8").partition("## Manual")[2]
    listed = re.findall(r"^\| \[.*?\]\(docs/([\w-]+\.md)\)", manual, re.MULTILINE)
    assert sorted(listed) == [page.name for page in DOCS]


def test_the_option_reference_is_current():
    written = option_reference.PAGE.read_text(encoding="utf-8")
    assert written == option_reference.reference(), "Run: python -m tests.docs.option_reference"


def test_the_architecture_names_real_files():
    spans = [token.content for token in tokens(ROOT / "docs/architecture.md", "code_inline")]
    paths = [span for span in spans if re.fullmatch(r"[\w/]+(/|\.py)", span)]
    assert paths
    assert [path for path in paths if not (ROOT / "crawler" / path).exists() and not (ROOT / path).exists()] == []


def test_the_listed_errors_are_in_the_source():
    source = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("crawler/**/*.py"))
    cells = re.findall(r"^\| (`.*?`) \|", (ROOT / "docs/errors.md").read_text(encoding="utf-8"), re.MULTILINE)
    phrases = [phrase.strip() for cell in cells for text in cell.split("`")[1::2] for phrase in text.split("…")]
    assert phrases
    assert [phrase for phrase in phrases if phrase not in source] == []


def test_the_readme_works_on_the_demo(tmp_path):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def front_page():
        try:
            return urllib.request.urlopen(f"http://127.0.0.1:{port}/").read().decode()
        except OSError:
            return None

    *finite, serve = [command for command in shell_commands(README) if "example" not in " ".join(command)]
    printed = {command[0]: run(*CRAWL, *command) for command in finite}
    assert "paraffin" in printed["search"]
    assert "demo" in printed["status"]
    assert (tmp_path / "articles.xlsx").stat().st_size
    with process([*CRAWL, *serve, "--port", port := free_port()], cwd=tmp_path):
        assert "Harbour" in wait_for(front_page)
    (script,) = examples(README, "python")
    assert len(run(sys.executable, "-c", script).splitlines()) == 9
