"""PyMuPDF's layout model: it finds tables that lack lines, at about 0.2 s a page and 350 MB."""

from dataclasses import dataclass
from functools import cache
from typing import Any
from unittest.mock import patch

import pymupdf

from crawler.channels.pdf.geometry import Box
from crawler.errors import OverLimit

MAX_PAGES = 400
MAX_WORDS = 2500  # on one page; the model's cost grows with the square of this


@dataclass(frozen=True, slots=True)
class Region:
    box: Box
    row_lines: list[float]  # inner dividers, in page coordinates
    column_lines: list[float]


class Layout:
    """One document's use of the model."""

    def __init__(self) -> None:
        self._pages = 0

    def table_regions(self, page: pymupdf.Page, word_count: int) -> list[Region]:
        self._pages += 1
        if self._pages > MAX_PAGES:
            raise OverLimit(f"tables past the limit of {MAX_PAGES} pages with unruled tables")
        if word_count > MAX_WORDS:
            raise OverLimit(f"unruled tables among more than {MAX_WORDS} words")
        groups = _model().predict(page, return_raw=True)
        return [_region(group) for group in groups if group["class_name"] == "table" and group["table_grid"]]


def _region(group: dict[str, Any]) -> Region:
    box, grid = Box(*map(float, group["group_bbox"][:4])), group["table_grid"]
    return Region(box, [box.top + y for y in grid.h_lines], [box.left + x for x in grid.v_lines])


@cache
def _model() -> Any:
    import onnxruntime

    class OneThread(onnxruntime.SessionOptions):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.intra_op_num_threads = 1

    # PyMuPDF builds its sessions on import and has no setting for threads, whose spinning doubles the CPU time.
    with patch.object(onnxruntime, "SessionOptions", OneThread):
        from pymupdf.layout import DocumentLayoutAnalyzer

        return DocumentLayoutAnalyzer.get_model(use_sort=False)
