"""Measure near-duplicate detection.

    python tests/benchmarks/duplicates.py pictures CORPUS --python PYTHON --seeds 4 5 6 7 8
    python tests/benchmarks/duplicates.py index
    PYTHONPATH=tests/testbed python tests/benchmarks/duplicates.py crawl

CORPUS holds the benchmark's `make.py` and `score.py`, and PYTHON is an interpreter with the packages that they need.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import timeit
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np
from PIL import Image

from crawler.channels.image import Decoded, describe, inspect_image
from crawler.channels.lookalikes import group_folder
from crawler.channels.lookalikes.index import Index
from crawler.channels.reprints import Wording, band_keys, is_reprint, signature


def score_seed(corpus, python, sets, seed):
    folder = sets / str(seed)
    truth, predictions = folder / "truth.json", folder / "predictions.json"
    if not truth.exists():
        subprocess.run([python, corpus / "make.py", folder, "--seed", str(seed)], check=True, stdout=sys.stderr)
    start = time.process_time()
    groups, skipped = group_folder(folder / "files")
    seconds = time.process_time() - start
    if skipped:
        sys.exit(f"Some files were not read: {skipped}")
    predictions.write_text(json.dumps({"groups": [group.members for group in groups]}))
    score = json.loads(subprocess.check_output([python, corpus / "score.py", truth, predictions]))
    return {
        "recall": score["pairwise_recall"],
        "false_merges": score["false_merge_rate"],
        "cpu_ms_a_picture": 1000 * seconds / score["files"],
    }


def measure_pictures(options):
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in options.seeds:
            scores.append(score_seed(options.corpus, options.python, options.sets or Path(scratch), seed))
            show(seed=seed, **scores[-1])
    show(seed="mean", **{name: fmean(score[name] for score in scores) for name in scores[0]})


def random_picture(random):
    """Broad patches of colour with finer detail on top, as photos have."""
    layers = [
        Image.fromarray(random.integers(256, size=(side, side, 3), dtype=np.uint8)).resize((64, 64)) for side in (3, 12)
    ]
    return Decoded("image/png", "png", 640, 640, Image.blend(*layers, 0.35))


def worst_crop(picture):
    return replace(picture, pixels=picture.pixels.resize((64, 64), box=(3.2, 3.2, 64, 64)))


def measure_index(options):
    """Hide the originals of 500 crops among many pictures, a fifth of which share one template."""
    random = np.random.default_rng(1)
    originals = [random_picture(random) for _ in range(500)]
    template = random_picture(random).pixels
    facts = [describe(picture) for picture in originals]
    for size in options.sizes:
        while len(facts) < size:
            picture = random_picture(random)
            if len(facts) % 5 == 0:
                picture = replace(picture, pixels=Image.blend(template, picture.pixels, 0.05))
            facts.append(describe(picture))
        crops = [describe(worst_crop(picture)) for picture in originals]
        start = time.process_time()
        index = Index(facts + crops)
        built = time.process_time()
        nominees = [index.earlier_lookalikes(position) for position in range(size - 2000, size + len(crops))]
        show(
            pictures=size,
            build_us_a_picture=1e6 * (built - start) / size,
            look_up_us=1e6 * (time.process_time() - built) / len(nominees),
            crops_found=fmean(original in found for original, found in enumerate(nominees[-len(crops) :])),
        )


def measure_crawl(_):
    """What a crawl spends on each picture and article, and how often unrelated articles are compared."""
    import content

    picture = content.picture_bytes("benchmark")
    show(inspect_image_ms=cpu_ms(partial(inspect_image, picture)))
    for language in ("en", "zh"):
        articles = content.make_articles(1, 2000, language, False, False)
        wordings = [Wording(article.title, "\n".join(article.paragraphs)) for article in articles]
        buckets = defaultdict(list)
        for wording in wordings:
            for key in band_keys(signature(wording.text)):
                buckets[key].append(wording)
        pairs = {pair for bucket in buckets.values() for pair in combinations(bucket, 2)}
        text = " ".join(wording.text for wording in wordings[:9])
        sample = " ".join(text.split()[:600]) if language == "en" else text[:1000]
        show(
            language=language,
            signature_ms=cpu_ms(partial(signature, sample)),
            pairs_nominated=len(pairs),
            pairs_matched=sum(is_reprint(*pair) for pair in pairs),
        )


def cpu_ms(work, times=500):
    return 1000 * timeit.timeit(work, number=times, timer=time.process_time) / times


def show(**figures):
    print(json.dumps({name: round(value, 4) if isinstance(value, float) else value for name, value in figures.items()}))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    pictures = commands.add_parser("pictures", help="recall, false merges and CPU time on generated sets")
    pictures.add_argument("corpus", type=Path)
    pictures.add_argument("--python", default=sys.executable)
    pictures.add_argument("--seeds", type=int, nargs="+", default=[4, 5, 6, 7, 8])
    pictures.add_argument("--sets", type=Path, help="keep the generated sets here for the next run")
    pictures.set_defaults(measure=measure_pictures)
    index = commands.add_parser("index", help="look-up cost as the number of pictures grows")
    index.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    index.set_defaults(measure=measure_index)
    commands.add_parser("crawl", help="cost of hashes and signatures").set_defaults(measure=measure_crawl)
    options = parser.parse_args()
    options.measure(options)


if __name__ == "__main__":
    main()
