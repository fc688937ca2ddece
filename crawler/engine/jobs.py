"""What worker processes do with downloaded bytes. The imports are local so that only workers pay for them."""

from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import TypeVar

from crawler.errors import CrawlError, OverLimit
from crawler.model import Asset, Image, Json
from crawler.store.results import Outcome, StoredFile
from crawler.store.values import file_path

A = TypeVar("A", bound=Asset)


@dataclass(frozen=True, slots=True)
class Rejected:
    outcome: str
    detail: str


@dataclass(slots=True)
class Reading:
    """A PDF's content as it is stored, and the pictures that it holds."""

    content: Json
    needs_ocr: bool
    pictures: list[tuple[StoredFile, bytes]]

    def describe(self, file: StoredFile) -> None:
        file.content, file.needs_ocr, file.problem = self.content, self.needs_ocr, self.content["problem"]


def examine(pictures: list[bytes], text: str) -> tuple[list[StoredFile | Rejected], bytes]:
    """All of an article's pictures and its text signature, for the price of one job."""
    from crawler.channels.reprints import signature

    return [examine_picture(data) for data in pictures], signature(text)


def examine_picture(data: bytes) -> StoredFile | Rejected:
    from crawler.channels.image import inspect_image

    try:
        hashes = asdict(inspect_image(data))
    except CrawlError as error:
        return Rejected(error.outcome if isinstance(error, OverLimit) else Outcome.NOT_AN_IMAGE, str(error))
    digest = sha256(data).hexdigest()
    path = file_path(digest, hashes.pop("extension"))
    return StoredFile(
        digest, path, hashes.pop("mime_type"), len(data), hashes.pop("width"), hashes.pop("height"), hashes
    )


def read_document(data: bytes, ocr: bool) -> Reading:
    from crawler.channels.pdf import read_pdf

    pdf = read_pdf(data, ocr=ocr)
    examined = ((image, examine_picture(image.data)) for image in pdf.images)
    kept = [(image, file) for image, file in examined if isinstance(file, StoredFile)]
    images = [fill(Image(source_url=f"#page={image.page}"), file).model_dump() for image, file in kept]
    content = pdf.model_dump(exclude={"images", "needs_ocr"}) | {"images": images}
    return Reading(content, pdf.needs_ocr, [(file, image.data) for image, file in kept])


def fill(asset: A, file: StoredFile) -> A:
    """Make an asset point to its stored file."""
    facts = {"path": file.path, "sha256": file.sha256, "mime_type": file.mime_type, "size_bytes": file.size_bytes}
    size = {"width": file.width, "height": file.height} if isinstance(asset, Image) else {}
    return asset.model_copy(update=facts | size | {"status": Outcome.STORED.value, "download": None})
