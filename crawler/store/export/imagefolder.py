"""Pictures with a `metadata.jsonl`, as the `imagefolder` loader of Hugging Face Datasets reads them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

import orjson

from crawler.store.export.selection import Exported

_OF_PICTURE = ("caption", "alt", "credit", "source_url", "sha256", "mime_type")
_OF_RECORD = ("title", "url", "site", "category", "language", "published_at")


def write_imagefolder(
    records: Iterable[Exported], folder: Path, copy: Callable[[str, Path], None], lookalikes: Sequence[Sequence[str]]
) -> int:
    """Each picture once. Of each group of `lookalikes`, which are paths with the best first, only the best selected."""
    ranks = {path: (group[0], rank) for group in lookalikes for rank, path in enumerate(group)}
    best: dict[str, tuple[int, Exported, Exported]] = {}
    count = 0
    with (folder / "metadata.jsonl").open("wb") as metadata:

        def add(image: Exported, facts: Exported) -> int:
            name = f"images/{PurePosixPath(image['path']).name}"
            if (folder / name).exists():
                return 0
            copy(image["path"], folder / name)
            metadata.write(orjson.dumps({"file_name": name} | facts, option=orjson.OPT_APPEND_NEWLINE))
            return 1

        for image, facts in _pictures(records):
            if image["path"] not in ranks:
                count += add(image, facts)
                continue
            group, rank = ranks[image["path"]]
            if group not in best or rank < best[group][0]:
                best[group] = rank, image, facts
        return count + sum(add(image, facts) for _, image, facts in best.values())


def _pictures(records: Iterable[Exported]) -> Iterator[tuple[Exported, Exported]]:
    """Loaders take each column's type from its first rows, so nothing is null. They cannot decode SVG."""
    for record in records:
        in_documents = (
            image | {"source_url": file["source_url"] + image["source_url"]}
            for file in record["attachments"]
            for image in file["images"]
        )
        for image in (*record["images"], *in_documents):
            if image["path"] and image["mime_type"] != "image/svg+xml":
                facts = {name: image[name] or "" for name in _OF_PICTURE} | {
                    name: record[name] or "" for name in _OF_RECORD
                }
                yield image, facts | {"record_id": record["id"], "width": image["width"], "height": image["height"]}
