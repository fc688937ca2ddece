"""All printing goes through here, so that control characters from crawled text never reach a terminal."""

import json
import re
import sys
from collections.abc import Sequence

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))


def one_line(text: object) -> str:
    return " ".join(printable(text).split())


def say(text: str = "") -> None:
    """Progress and messages, on stderr."""
    print(printable(text), file=sys.stderr, flush=True)


def show(text: str = "") -> None:
    """Data, on stdout."""
    print(printable(text))


def show_json(value: object) -> None:
    """One line of UTF-8, whatever the locale."""
    line = _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False, default=_iso))
    sys.stdout.flush()
    sys.stdout.buffer.write(line.encode() + b"\n")


def table(rows: Sequence[Sequence[object]], indent: str = "") -> str:
    """Columns of numbers are set to the right."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    aligns = [">" if any(isinstance(cell, int) for cell in column) else "<" for column in zip(*rows, strict=True)]
    return "\n".join(
        indent
        + "  ".join(f"{cell:{align}{width}}" for cell, align, width in zip(row, aligns, widths, strict=True)).rstrip()
        for row in cells
    )


def _iso(value: object) -> str:
    return value.isoformat().replace("+00:00", "Z") if hasattr(value, "isoformat") else str(value)
