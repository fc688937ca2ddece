"""Score the corpus pages that embed state, with and without what the learner maps from it.

The folder is the one that articles.py takes. Usage: mappings.py FOLDER
"""

import json
import sys
import time
from pathlib import Path

from articles import load_page, score

from crawler.adapters.generic import read_document
from crawler.adapters.routes import route_of
from crawler.engine.lanes.observing import view_of
from crawler.extract.page import decode_html
from crawler.extract.payloads import embedded_exchanges
from crawler.learn.measures import Measures
from crawler.learn.page import Way, learn_page, record_of
from crawler.learn.study import Sample
from crawler.model import Capture, Task

LEAST_STATE = 20_000  # bytes of JSON; less is metadata and settings
SHOWN = {"body": "f1", "snippets": "f1", "title": "exact", "authors": "f1", "date": "correct", "images": "f1"}


def prediction(truth, record, cpu_ms):
    fields = record.model_dump(mode="json", include={"title", "authors", "published_at", "text"})
    return {"id": truth["id"], "images": [image.source_url for image in record.images], "cpu_ms": cpu_ms, **fields}


def main():
    folder, truths, plain, mapped = Path(sys.argv[1]), [], [], []
    for truth in map(json.loads, (folder / "truth.jsonl").read_bytes().splitlines()):
        html = page if isinstance(page := load_page(folder, truth), str) else decode_html(page)
        capture = Capture(truth["url"], html, embedded_exchanges(html, truth["url"]))
        if len(json.dumps([exchange.data for exchange in capture.exchanges])) < LEAST_STATE:
            continue
        article, start = read_document(capture, None).article, time.process_time()
        sample = Sample(Task(capture.url, "item"), capture, view_of(capture, article), article)
        recipe = learn_page([sample], route_of(capture.url), Way(), Measures(), None).recipe
        truths.append(truth)
        plain.append(prediction(truth, article, 0))
        mapped.append(prediction(truth, record_of(recipe, sample, None), (time.process_time() - start) * 1000))
        if "-v" in sys.argv and (mapped[-1] | {"cpu_ms": 0} != plain[-1] or mapped[-1]["cpu_ms"] > 1500):
            print(
                truth["id"], round(mapped[-1]["cpu_ms"]), recipe.fields.written(), [p.written() for p in recipe.content]
            )
    print(f"{len(truths)} pages")
    for name, predictions in (("markup alone", plain), ("with mappings", mapped)):
        report = score(folder, truths, predictions)
        print(name, {field: report[field][measure] for field, measure in SHOWN.items()}, report["cpu_ms"])


if __name__ == "__main__":
    main()
