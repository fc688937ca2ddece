"""PyMuPDF's layout model: it finds tables that lack lines, at about 0.2 s a page and 350 MB."""

from dataclasses import dataclass
from functools import cache
from typing import Any
from unittest.mock import patch

import pymupdf

from crawler.channels.pdf.geometry import Box


@dataclass(frozen=True, slots=True)
class Region:
    box: Box
    row_lines: list[float]  # inner dividers, in page coordinates
    column_lines: list[float]


def table_regions(page: pymupdf.Page) -> list[Region]:
    regions = []
    for group in _model().predict(page, return_raw=True):
        if group["class_name"] == "table" and (grid := group["table_grid"]):
            box = Box(*map(float, group["group_bbox"][:4]))
            regions.append(Region(box, [box.top + y for y in grid.h_lines], [box.left + x for x in grid.v_lines]))
    return regions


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
