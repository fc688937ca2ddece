"""IIIF Presentation 2 and 3 say the same things in different words; these read either."""

from collections.abc import Iterator
from dataclasses import dataclass

from crawler.model import Json
from crawler.urls import origin_of
from site_adapters._records import plain

_LIMITS = ("maxWidth", "maxHeight", "maxArea")


def listed(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [] if value is None else [value]


def objects(resource: Json, *names: str) -> list[Json]:
    return [part for name in names for part in listed(resource.get(name)) if isinstance(part, dict)]


def address(resource: Json) -> str:
    return str((resource.get("id") or resource.get("@id") or "") if isinstance(resource, dict) else resource or "")


def kind(resource: Json) -> str:
    return str(resource.get("type") or resource.get("@type") or "").rpartition(":")[2].lower()


def texts(value: Json) -> list[str]:
    """The values in one language: English if there is any, or else the first."""
    languages: dict[str, list[str]] = {}
    for part in listed(value):
        if not isinstance(part, dict):
            part = {"none": part}
        elif "@value" in part:
            part = {part.get("@language") or "none": part["@value"]}
        for language, words in part.items():
            languages.setdefault(language.partition("-")[0], []).extend(map(str, listed(words)))
    return languages.get("en") or next(iter(languages.values()), [])


def label(value: Json) -> str:
    """Values may hold HTML, but only if they begin with a tag."""
    return "; ".join(plain(text) if text.startswith("<") else text.strip() for text in texts(value))


@dataclass(frozen=True, slots=True)
class Picture:
    canvas: Json
    resource: Json
    service: Json

    @property
    def service_url(self) -> str:
        return address(self.service).removesuffix("/info.json").rstrip("/")

    @property
    def version(self) -> int:
        marks = str([self.service.get(name) for name in ("type", "@type", "@context", "profile")])
        if "Service3" in marks or "image/3" in marks:
            return 3
        return 1 if "Service1" in marks or "image/1" in marks or "image-api/" in marks else 2

    @property
    def is_static(self) -> bool:
        """A level 0 service has only the files that were made in advance."""
        return "level0" in str(self.service.get("profile"))

    @property
    def info_name(self) -> str:
        """Pictures with the same name can share one info.json: limits are the server's, but static sizes are not."""
        return self.service_url if self.is_static else origin_of(self.service_url)

    def urls(self, info: Json) -> list[str]:
        """Largest first. `info` is the service's info.json, as far as it is known."""
        if not self.service_url:
            return [address(self.resource)]
        info = self.service | info
        is_limited = any(name in part for part in (info, *objects(info, "profile")) for name in _LIMITS)
        sizes = ["max"] if is_limited or self.version == 3 or "image/3" in str(info.get("@context")) else ["full"]
        if self.is_static and (made := objects(info, "sizes")):
            largest = max(made, key=lambda size: size["width"])
            sizes.append(f"{largest['width']},{largest['height'] if self.version == 3 else ''}")
        quality = "native" if self.version == 1 else "default"
        urls = [f"{self.service_url}/full/{size}/0/{quality}.jpg" for size in sizes]
        return list(dict.fromkeys(filter(None, [*urls, address(self.resource)])))


def pictures(manifest: Json) -> Iterator[Picture]:
    for canvas in canvases(manifest):
        annotations = objects(canvas, "images") + [
            a for page in objects(canvas, "items") for a in objects(page, "items")
        ]
        for annotation in annotations:
            for resource in _images(objects(annotation, "body", "resource")):
                services = (s for s in objects(resource, "service") if "image" in str(s).lower())
                yield Picture(canvas, resource, next(services, {}))


def canvases(manifest: Json) -> list[Json]:
    """Further sequences are the same canvases in another order."""
    return [
        canvas
        for holder in objects(manifest, "sequences")[:1] or [manifest]
        for canvas in objects(holder, "canvases", "items")
    ]


def _images(bodies: list[Json]) -> Iterator[Json]:
    """A choice holds several views, such as natural light and X-ray; a crop names its source."""
    for body in bodies:
        if inner := objects(body, "default", "item", "items", "source", "full"):
            yield from _images(inner)
        elif kind(body) in ("image", "") and address(body):
            yield body
