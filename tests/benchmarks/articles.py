"""Extract every page of a labelled corpus, and print its scorer's figures with the CPU time for a page.

The folder holds `truth.jsonl`, `pages/<id>.html.gz` and `score.py`. Usage: articles.py FOLDER [--part PART]
"""

import argparse
import gzip
import json
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

from crawler.extract.article import extract_article
from crawler.urls import site_of


def part_of(url):
    """A third of the sites are held out, and no rule is written from their pages."""
    return "held-out" if zlib.crc32(site_of(url).encode()) % 3 == 0 else "tuning"


def load_page(folder, truth):
    body = gzip.decompress((folder / "pages" / f"{truth['id']}.html.gz").read_bytes())
    return body.decode(truth["encoding"], "replace") if "encoding" in truth else body


def predict(html, truth):
    start = time.process_time()
    record = extract_article(html, truth["url"])
    cpu_ms = (time.process_time() - start) * 1000
    fields = record.model_dump(mode="json", include={"title", "authors", "published_at", "text"})
    return {"id": truth["id"], "images": [image.source_url for image in record.images], "cpu_ms": cpu_ms, **fields}


def score(folder, truths, predictions):
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, name) for name in ("truth.jsonl", "predictions.jsonl")]
        for path, lines in zip(paths, (truths, predictions), strict=True):
            path.write_text("".join(json.dumps(line) + "\n" for line in lines))
        report = json.loads(subprocess.check_output([sys.executable, folder / "score.py", *paths]))
    times = [prediction["cpu_ms"] for prediction in predictions]
    report["cpu_ms"] = {"mean": round(statistics.fmean(times), 1), "median": round(statistics.median(times), 1)}
    return report


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["all", "tuning", "held-out"], default="all")
    args = parser.parse_args()
    truths = [json.loads(line) for line in (args.folder / "truth.jsonl").read_bytes().splitlines()]
    truths = [truth for truth in truths if args.part in ("all", part_of(truth["url"]))]
    predictions = [predict(load_page(args.folder, truth), truth) for truth in truths]
    print(json.dumps(score(args.folder, truths, predictions), indent=2))


if __name__ == "__main__":
    main()
