"""Scores and times PDF reading: python tests/benchmarks/pdfs.py CORPUS [--peer] [--set NAME]

CORPUS holds `files/<id>.pdf`, `truth.jsonl` and the scorer `score.py`, which needs rapidfuzz.
"""

import argparse
import json
import os
import runpy
from collections import Counter
from pathlib import Path


def read_with_crawl(path):
    from crawler.channels.pdf import read_pdf

    content = read_pdf(path.read_bytes())
    return content.pages, content.text, content.tables


def read_with_pymupdf4llm(path):
    import pymupdf4llm

    pages = json.loads(pymupdf4llm.to_json(str(path), use_ocr=False))["pages"]
    boxes = [box for page in pages for box in page["boxes"]]
    lines = [" ".join(span["text"] for span in line["spans"]) for box in boxes for line in box.get("textlines") or []]
    return len(pages), "\n".join(lines), [box["table"]["extract"] for box in boxes if box.get("table")]


def cpu_seconds():
    """Of this process and its children, such as Tesseract."""
    return sum(os.times()[:4])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--peer", action="store_true", help="measure pymupdf4llm, without OCR, instead")
    parser.add_argument("--set", action="append", help="only this set of documents; may be repeated")
    args = parser.parse_args()
    scorer = runpy.run_path(str(args.corpus / "score.py"))
    truths = [t for t in scorer["read_jsonl"](args.corpus / "truth.jsonl") if not args.set or t["set"] in args.set]
    read = read_with_pymupdf4llm if args.peer else read_with_crawl

    predictions, seconds, pages = [], Counter(), Counter()
    for truth in truths:
        start = cpu_seconds()
        count, text, tables = read(args.corpus / "files" / f"{truth['id']}.pdf")
        seconds[truth["set"]] += cpu_seconds() - start
        pages[truth["set"]] += count
        predictions.append({"id": truth["id"], "text": text, "tables": tables})
    for name, scores in scorer["score"](truths, predictions).items():
        print(json.dumps({"set": name, **scores, "cpu_ms_per_page": round(1000 * seconds[name] / pages[name])}))


if __name__ == "__main__":
    main()
