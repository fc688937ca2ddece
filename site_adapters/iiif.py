"""Museum and library collections, through the IIIF Presentation API, versions 2 and 3. A manifest is one record."""

import re
from contextlib import suppress
from html import unescape
from urllib.parse import unquote

from crawler.errors import AdapterError, FetchError
from crawler.model import Capture, Harvest, Json, Task
from crawler.store.values import digest
from crawler.urls import resolve
from site_adapters._iiif_manifest import read_manifest
from site_adapters._iiif_resources import address, kind, objects, pictures
from site_adapters._platform import Platform, attach, attached

_LINKED = re.compile(  # a viewer's parameter, or a plain link
    r"""(?:[?&#](?:manifest|iiif-content)=|href=["'](?=[^"'?]*/manifest(?:\.json)?["']))([^"'&\s<>]+)"""
)


class IIIF(Platform):
    description = "A IIIF collection or manifest, with each picture at the largest size allowed"

    async def takes(self, capture: Capture) -> bool:
        return kind(capture.data) in ("collection", "manifest")

    async def fetch_resource(self, task: Task) -> Capture:
        capture = await self.get(task.url)
        if task.data["step"] == "start" and capture.html and (link := _LINKED.search(f"{task.url} {capture.html}")):
            target = unescape(link[1])  # an object's page, or a viewer
            capture = await self.get(resolve(capture.url, target if "/" in target else unquote(target)) or task.url)
        if capture.html or not isinstance(capture.data, dict) or not await self.takes(capture):
            raise AdapterError(f"{task.url} is not a IIIF collection or manifest.")
        for member in _members(capture.data):  # collections often gather from other institutions
            self.context.widen_scope(resolve(capture.url, address(member)) or capture.url)
        return attach(capture, "services", await self._services(capture.data))

    def read_resource(self, task: Task, capture: Capture) -> Harvest:
        data = capture.data
        if kind(data) == "manifest":
            return Harvest([read_manifest(data, capture.url, attached(capture, "services"))])
        tasks = []
        for member in _members(data):
            if url := resolve(capture.url, address(member)):
                is_list, stamp = kind(member) == "collection", digest(repr(member))
                tasks.append(self.list_task(url, "resource") if is_list else self.item_task(url, "resource", stamp))
        link = address(data.get("next") or (None if tasks else data.get("first")))
        following = self.list_task(url, "resource") if link and (url := resolve(capture.url, link)) else None
        return Harvest(tasks=tasks, next=following, total=data.get("total") if link else None, newest_first=False)

    fetch_start, read_start = fetch_resource, read_resource

    async def _services(self, manifest: Json) -> dict[str, Json]:
        """Version 2 may refuse `full`, and says so in info.json."""
        known: dict[str, Json] = {}
        for picture in pictures(manifest):
            name = picture.info_name
            if picture.service_url and name not in known and (picture.version == 2 or picture.is_static):
                known[name] = {}
                with suppress(FetchError):
                    known[name] = (await self.ask(f"{picture.service_url}/info.json")).data
        return known


def _members(collection: Json) -> list[Json]:
    if kind(collection) != "collection":
        return []
    subcollections = [{"type": "Collection"} | member for member in objects(collection, "collections")]
    return subcollections + objects(collection, "manifests", "members", "items")
