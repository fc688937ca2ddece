"""Writes text and Markdown side by side, one block at a time."""

import re
from dataclasses import dataclass

# Crawled text must stay text: whatever Markdown or HTML would act on is escaped.
_ACTIVE = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_ACTIVE_AT_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>]|[-+=]+(?: |$)))", re.M)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\u00ad]")
_URL_ESCAPES = str.maketrans({"(": "%28", ")": "%29", " ": "%20", "\\": "%5C", "|": "%7C"})
_BREAK = "\x00"  # stands for <br> until a block ends; parsed HTML never holds it
_DEEPEST = 8  # lists and quotes nested further are not indented further


def escape(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def destination(url: str) -> str:
    return f"({url.translate(_URL_ESCAPES)})"


def _lines(parts: list[str]) -> list[str]:
    return [" ".join(_INVISIBLE.sub("", line).split()) for line in "".join(parts).split(_BREAK)]


def _paragraphs(lines: list[str], joint: str) -> str:
    """One <br> breaks a line; more end a paragraph."""
    if len(lines) == 1:
        return lines[0]
    paragraphs = re.split(r"\n{2,}", "\n".join(lines).strip())
    return "\n\n".join(paragraph.replace("\n", joint) for paragraph in paragraphs)


@dataclass(slots=True)
class _Indent:
    first: str
    rest: str


class Writer:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self.markdowns: list[str] = []
        self.heading = ""
        self._text: list[str] = []
        self._markdown: list[str] = []
        self._indents: list[_Indent] = []
        self._spans: list[int] = []
        self._labels = 0

    def write(self, text: str) -> None:
        self._text.append(text)
        self._markdown.append(escape(text))

    def write_markup(self, markdown: str) -> None:
        self._markdown.append(markdown)

    def write_code(self, code: str) -> None:
        self._text.append(code)
        self._markdown.append(f"`{code}`")

    def break_line(self) -> None:
        self._text.append(_BREAK)
        self._markdown.append(_BREAK)

    def open_span(self) -> None:
        self._spans.append(len(self._markdown))

    def close_span(self, before: str, after: str) -> None:
        start = self._spans.pop()
        inner = "".join(self._markdown[start:])
        core = inner.strip().strip(_BREAK)
        if core and _BREAK not in core and not (before == after and core.startswith(before)):
            left, _, right = inner.partition(core)
            if start and not left and self._markdown[start - 1].endswith("!"):  # which would make a link a picture
                self._markdown[start - 1] = self._markdown[start - 1][:-1] + "\\!"
            self._markdown[start:] = [left, before, core, after, right]

    def count_as_label(self, label: str) -> None:
        """A block that holds nothing but labels of files is a row of buttons, which the text leaves out."""
        self._labels += len("".join(label.split()))

    def indent(self, first: str, rest: str) -> None:
        self.end_block()
        self._indents.append(_Indent(first, rest))

    def outdent(self) -> None:
        self.end_block()
        self._indents.pop()

    def take_cell(self) -> tuple[str, str]:
        """What was written since the last block, as one line of text and one of Markdown."""
        text, markdown = self._take()
        return " ".join(filter(None, text)), " ".join(filter(None, markdown))

    def end_block(self) -> None:
        if not self._markdown:
            return
        labels = self._labels
        text_lines, markdown_lines = self._take()
        text = _paragraphs(text_lines, "\n")
        markdown = _ACTIVE_AT_START.sub(r"\g<0>\\", _paragraphs(markdown_lines, " " if self.heading else "  \n"))
        if labels and len("".join(text.split())) <= labels:
            text = ""
        if markdown:
            self.add_block(text, self.heading + markdown)

    def end_heading(self) -> None:
        self.end_block()
        self.heading = ""

    def add_block(self, text: str, markdown: str) -> None:
        if text:
            self.texts.append(text)
        for indent in reversed(self._indents[:_DEEPEST]):
            markdown = indent.first + markdown.replace("\n", "\n" + indent.rest)
            indent.first = indent.rest
        self.markdowns.append(markdown)

    def add_code(self, code: str) -> None:
        if code := _INVISIBLE.sub("", code).strip("\n").rstrip():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
            self.add_block(code, f"{fence}\n{code}\n{fence}")

    def add_table(self, rows: list[list[tuple[str, str]]]) -> None:
        if not (rows := [row for row in rows if any(markdown for _, markdown in row)]):
            return
        width = max(map(len, rows))
        head, *rest = ([markdown for _, markdown in row] for row in rows)
        lines = [head + [""] * (width - len(head)), ["---"] * width, *rest]
        text = "\n".join("\t".join(text for text, _ in row).rstrip() for row in rows)
        self.add_block(text.strip("\n"), "\n".join(f"| {' | '.join(line)} |" for line in lines))

    def _take(self) -> tuple[list[str], list[str]]:
        taken = _lines(self._text), _lines(self._markdown)
        self._text, self._markdown, self._labels = [], [], 0
        self._spans = [0] * len(self._spans)
        return taken
