"""Writes docs/options.md from the command line and Settings: python -m tests.docs.option_reference"""

from pathlib import Path

import typer

from crawler.cli import app
from crawler.cli.options import CRAWL
from crawler.settings import Settings

PAGE = Path(__file__).parents[2] / "docs" / "options.md"
INTRODUCTION = """\
<!-- Generated. To bring it up to date: python -m tests.docs.option_reference -->
# Commands, options and settings

Data goes to stdout; progress and messages go to stderr. `crawl COMMAND --help` prints a command's part of this page.

## Settings

A setting is taken from the command line, or else from a variable such as `CRAWL_MAX_RATE`, or else from `crawl.toml` in
the current folder. That file also holds [sources and schedules](sources.md) and [alerts](alerts.md).

```toml
data = "~/archive"
max_rate = 5
exclude = ["/tag/", "*.zip"]
```"""


def commands(group, path="crawl"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def setting_row(name, field, as_option):
    default = "" if field.default in (None, [], {}) else f"`{str(field.default).lower()}`"
    return [f"`{name}`", as_option.get(name, ""), default, field.description]


def help_row(parameter, context):
    spelling, meaning = parameter.get_help_record(context) or (parameter.metavar, "")
    return [f"`{spelling.partition(' <')[0]}`", " ".join(meaning.split())]


def section(path, command, shared_rows):
    """An option that reads as it does for `crawl url` is only named, since the table of settings explains it."""
    context = typer.Context(command)
    usage = " ".join([path, *command.collect_usage_pieces(context)]).replace("{", "").replace("}", "")
    rows = [help_row(parameter, context) for parameter in command.params]
    parts = [f"### `{usage}`", command.help]
    if own := [row for row in rows if row not in shared_rows.values() and row[1]]:
        parts.append(table(["Argument or option", "Meaning"], own))
    shared = tuple(name for name, row in shared_rows.items() if row in rows)
    if shared == CRAWL:
        parts.append("It takes every option in the table of [settings](#settings).")
    elif shared:
        parts.append("Settings: " + ", ".join(f"`--{name.replace('_', '-')}`" for name in shared) + ".")
    return "\n\n".join(parts)


def reference():
    every = dict(commands(typer.main.get_command(app)))
    url = every["crawl url"]
    shared_rows = {each.name: help_row(each, typer.Context(url)) for each in url.params if each.name in CRAWL}
    as_option = {name: row[0] for name, row in shared_rows.items()}
    settings = [setting_row(name, field, as_option) for name, field in Settings.model_fields.items()]
    sections = [section(path, command, shared_rows) for path, command in every.items()]
    parts = [INTRODUCTION, table(["Setting", "Option", "Default", "Meaning"], settings), "## Commands", *sections]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
