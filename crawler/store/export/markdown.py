"""A folder of Markdown files that can be read with no network: pictures and documents are copied beside them."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import yaml

from crawler.extract.markdown import Writer, destination, escape
from crawler.store.export.selection import Exported
from crawler.store.export.targets import slug

_FRONT_MATTER = ("title", "authors", "published_at", "url", "site", "category", "language", "id")
_TARGET = re.compile(r"(?<!\\)(?P<picture>!(?=\[))?(?P<label>\[(?:\\.|[^\[\]\\])*+\])(?P<target>\([^\s()]*+\))")


def write_markdown(records: Iterable[Exported], folder: Path, copy: Callable[[str, Path], None]) -> int:
    count = 0
    for record in records:
        for file in (*record["images"], *record["attachments"]):
            if file["path"]:
                copy(file["path"], folder / file["path"])
        name = ((record["published_at"] or "undated")[:10], slug(record["title"] or ""), record["id"][:12])
        page = folder / (slug(record["site"]) or "site") / f"{'-'.join(filter(None, name))}.md"
        page.parent.mkdir(exist_ok=True)
        page.write_bytes("\n\n".join(filter(None, _blocks(record))).encode() + b"\n")
        count += 1
    return count


def _blocks(record: Exported) -> Iterator[str]:
    facts = {name: record[name] for name in _FRONT_MATTER}
    yield f"---\n{yaml.safe_dump(facts, allow_unicode=True, sort_keys=False, width=10_000)}---"
    if record["title"]:
        yield f"# {_inline(record['title'])}"
    body = _with_local_files(record["markdown"] or _paragraphs(record["text"]), record)
    yield body
    for image in record["images"]:
        if image["path"] and _local(image) not in body:  # a lead picture, or a slide
            caption = _inline(image["caption"])
            yield f"![{_inline(image['alt'])}]{_local(image)}" + (f" *{caption}*" if caption else "")
    for file in record["attachments"]:
        label = _inline(file["filename"] or file["source_url"])
        yield f"## [{label}]{_local(file)}" if file["path"] else f"## {label} ({_inline(file['status'])})"
        yield f"*{_inline(file['problem'])}*" if file["problem"] else ""
        yield _paragraphs(file["text"] or "")


def _with_local_files(markdown: str, record: Exported) -> str:
    files = (*record["images"], *record["attachments"])
    local = {destination(file["source_url"]): _local(file) for file in files if file["path"]}

    def relink(found: re.Match[str]) -> str:
        if target := local.get(found["target"]):
            return f"{found['picture'] or ''}{found['label']}{target}"
        return found["label"] + found["target"]  # a picture that was not stored becomes a link, so nothing is fetched

    return _TARGET.sub(relink, markdown)


def _local(file: Exported) -> str:
    return destination(f"../{file['path']}")


def _inline(text: str) -> str:
    return escape(" ".join(text.split())).replace("#", "\\#")


def _paragraphs(text: str) -> str:
    writer = Writer()
    for line in text.splitlines():
        writer.write(line)
        writer.break_line()
    writer.end_block()
    return "\n\n".join(writer.markdowns)
