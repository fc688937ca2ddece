"""Checks a mapped record against what its page showed, and one lane's record against another's."""

from collections import Counter
from datetime import timedelta
from urllib.parse import unquote

from crawler.adapters.expressions import as_text
from crawler.adapters.pages import has_page
from crawler.learn import hints
from crawler.learn.addresses import file_stem
from crawler.learn.measures import Measures
from crawler.learn.paths import names_on
from crawler.learn.study import Sample, Study
from crawler.learn.text import SENTENCE
from crawler.learn.view import fold, weight
from crawler.model import Record

_A_DAY = timedelta(days=1)


def _asides(study: Study, n: int) -> str:
    """The values that the data itself calls something other than content."""
    leaves = [leaf for column in study.columns.values() for leaf in column.leaves[n]]
    named = [(names_on(leaf.path), leaf) for leaf in leaves]
    return " ".join(as_text(leaf.value) for names, leaf in named if hints.ASIDE(names) or hints.AUTHOR(names))


def _is_put_together(study: Study, n: int, line: str) -> bool:
    """Whether a row's line is only its short values strung together, such as a company, a type and a size."""
    values = {fold(as_text(value)) for column in study.columns.values() for value in column.values(n)}
    return 2 * sum(len(value) for value in values if weight(value) < 2 * SENTENCE and value in line) > len(line)


def _is_lead_copy(url: str, record: Record, measures: Measures) -> bool:
    """A lead picture is often another size of the first one in the body."""
    return bool(record.images) and measures.are_one_picture(url, record.images[0].source_url)


def unaccounted(study: Study, n: int, record: Record, measures: Measures) -> list[str]:
    """Each paragraph, picture and download that sample `n` showed, but that the record lacks."""
    sample = study.samples[n]
    view, asides = sample.view, _asides(study, n)
    labels = [record.title or "", *(image.caption + (image.credit or "") for image in record.images)]
    kept, folded_asides = fold(record.text + "".join(labels)), fold(asides)
    problems = []
    for line in view.seen.text.splitlines():
        folded = fold(line)
        is_prose = weight(folded) >= (SENTENCE if line.endswith((".", "!", "?", "。")) else 2 * SENTENCE)
        if is_prose and folded not in kept and folded not in folded_asides:
            spot = view.find(line)
            if not has_page(sample.task) and _is_put_together(study, n, folded):
                continue
            if not (study.shown_everywhere(line) or (spot and (spot.zone.linked or spot.zone.margin))):
                problems.append(f"the text {line[:40]!r}")

    sizes = [{image.source_url, *image.fallback_urls} for image in record.images]
    everywhere = Counter(url for other in study.samples for url in {u for p in other.view.pictures for u in p.urls})
    order = []
    for picture in (picture for picture in view.pictures if picture.in_article):
        index = next((index for index, urls in enumerate(sizes) if not urls.isdisjoint(picture.urls)), None)
        is_furniture = everywhere[picture.urls[0]] > 1 or file_stem(picture.urls[0]) in unquote(asides)
        if index is not None:
            order += [] if index in order else [index]
        elif not (
            is_furniture or picture.zone.linked or (not order and _is_lead_copy(picture.urls[0], record, measures))
        ):
            problems.append(f"the picture {picture.urls[0]}")
    if order != sorted(order):
        problems.append("the order of the pictures")

    linked = Counter(file.source_url for other in study.samples for file in other.view.seen.attachments)
    files = {(file.source_url, None) for file in view.seen.attachments if linked[file.source_url] == 1}
    files |= {(download.request.url, download.request.body) for download in sample.capture.downloads}  # type: ignore[misc]
    return problems + ["a download"] * (len(record.attachments) < len(files))


def smaller_than_shown(study: Study, records: list[Record], measures: Measures) -> list[str]:
    """Whether the markup declares a larger size of a picture than the data gave. One such picture is measured."""
    pairs = (
        (picture.urls[0], image.source_url)
        for sample, record in zip(study.samples, records, strict=True)
        for picture in sample.view.pictures
        for image in record.images
        if picture.in_article and image.source_url in picture.urls[1:]
    )
    declared, given = next(pairs, ("", ""))
    return [f"the full size {declared}"] if declared and measures.pixels(declared) > measures.pixels(given) else []


def contradicts(sample: Sample, record: Record) -> bool:
    """Whether the page plainly shows another title, author or time than the record has."""
    view, seen = sample.view, sample.view.seen
    claims = [record.title] * bool(seen.title) + (record.authors if seen.authors else [])
    is_exact = seen.published_precision in ("minute", "second") and not (seen.zone_assumed or record.zone_assumed)
    gap = seen.published_at - record.published_at if is_exact and seen.published_at and record.published_at else None
    is_as_seen = (record.title, record.authors) == (seen.title, seen.authors)
    return (not is_as_seen and not all(view.find(claim) for claim in claims if claim)) or bool(
        gap and abs(gap) > _A_DAY
    )


def unsigned(url: str) -> str:
    """A signed address is different each time, but only in its parameters."""
    address, _, query = url.partition("?")
    return address if hints.SECRET(query) or "expires" in query.lower() else url


def differences(wanted: Record, got: Record, *, is_generic: bool) -> list[str]:
    """The fields in which a faster lane's record falls short of the browser's."""
    same_time = wanted.published_at == got.published_at or wanted.published_raw == got.published_raw
    if is_generic:  # scripts add notices and buttons to a page, which are no loss
        text = fold(got.text)
        same_text = all(fold(line) in text for line in wanted.text.splitlines() if weight(line) >= 2 * SENTENCE)
        same_text = same_text and len(got.text) >= 0.8 * len(wanted.text)
    else:
        same_text = wanted.text == got.text

    checks = {
        "title": wanted.title == got.title,
        "authors": wanted.authors == got.authors,
        "time": same_time,
        "text": same_text,
        "pictures": [unsigned(i.source_url) for i in wanted.images] == [unsigned(i.source_url) for i in got.images],
        "attachments": len(wanted.attachments) == len(got.attachments),
    }
    return [name for name, holds in checks.items() if not holds]
