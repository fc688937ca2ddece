"""WordPress, through its REST API."""

import re
from contextlib import suppress

from crawler.errors import Blocked, Disallowed, Gone
from crawler.extract.content import read_html
from crawler.extract.times import parse_exact
from crawler.model import Capture, Harvest, Image, Json, Record, Task
from site_adapters._platform import attach, attached
from site_adapters._records import extract_page, plain, record_of, use_originals
from site_adapters._wordpress_lists import WordPressLists
from site_adapters._wordpress_media import name_to_look_up, uploads_for
from site_adapters._wordpress_site import api_root, subject_of

_MEDIA = {"per_page": 100, "_fields": "id,source_url,alt_text,caption,media_details"}
_BODY = ("text", "markdown", "language", "images", "attachments")


class WordPress(WordPressLists):
    description = "A WordPress site, or one of its categories, tags, authors or posts"

    async def takes(self, capture: Capture) -> bool:
        subject = subject_of(capture)
        if not subject or (subject.base == "pages" and extract_page(capture)[1] == "list"):
            return False
        return bool((await self.ask(f"{api_root(capture)}wp/v2/posts", per_page=1, _fields="id")).data)

    async def fetch_post(self, task: Task) -> Capture:
        capture = await self.ask("{api}{route}/{id}".format_map(task.data), _embed="author,wp:term")
        post = capture.data
        if post.get("content", {}).get("protected"):
            return capture
        record = _record(post)
        if _is_empty(record):  # a page builder or the theme supplies the content
            capture = await self.fetch_page(task)
            record = extract_page(capture)[0]
        elif post.get("author") and not record.authors:  # security plugins close the list of users
            with suppress(Blocked, Disallowed, Gone):
                capture = await self.get(task.url)
        if capture.html:
            attach(capture, "post", post)
        return attach(capture, "media", await self._media(task.data["api"], post, record))

    def read_post(self, task: Task, capture: Capture) -> Harvest:
        post, library = attached(capture, "post") or capture.data, attached(capture, "media")
        if post.get("content", {}).get("protected"):
            return Harvest(skipped="It is behind a password.")
        record = _record(post)
        if capture.html:
            shown, kind = extract_page(capture)
            record.authors = record.authors or shown.authors
            if _is_empty(record) and kind == "article":
                record = record.model_copy(update={name: getattr(shown, name) for name in _BODY})
        record.images[:0] = [_featured(media) for media in library if media["id"] == post.get("featured_media")]
        if _is_empty(record):
            return Harvest(skipped="It has no content of its own.")
        record.key = task.key
        use_originals(record, lambda image: uploads_for(image, library))
        return Harvest([record])

    def read_page(self, task: Task, capture: Capture) -> Harvest:
        record, kind = extract_page(capture, self.context.settings.zone)
        use_originals(record, lambda image: uploads_for(image, []))
        return Harvest([record]) if kind == "article" else Harvest(skipped="It is not an article.")

    async def _media(self, api: str, post: Json, record: Record) -> list[Json]:
        """The library's entries for a post's pictures: by id where the body gives one, or else by name."""
        in_body = re.findall(r"\bwp-image-(\d+)", post.get("content", {}).get("rendered", ""))
        ids = [str(number) for number in dict.fromkeys([post.get("featured_media"), *in_body]) if number]
        library: list[Json] = []
        with suppress(Blocked, Disallowed, Gone):
            for start in range(0, len(ids), 100):
                library += (await self.ask(f"{api}wp/v2/media", include=",".join(ids[start:][:100]), **_MEDIA)).data
            for image in record.images:
                if name := name_to_look_up(image, library):
                    library += (await self.ask(f"{api}wp/v2/media", search=name, **_MEDIA)).data
        return list({media["id"]: media for media in library if media.get("source_url")}.values())


def _record(post: Json) -> Record:
    content, embedded = read_html(post.get("content", {}).get("rendered", ""), post["link"]), post.get("_embedded", {})
    record = record_of(post["link"], plain(post.get("title", {}).get("rendered")), content)
    record.authors = [plain(author["name"]) for author in embedded.get("author", []) if author.get("name")]
    terms = [term for group in embedded.get("wp:term", []) if isinstance(group, list) for term in group]
    record.category = next((plain(term["name"]) for term in terms if term["taxonomy"] == "category"), None)
    if tags := [plain(term["name"]) for term in terms if term["taxonomy"] == "post_tag"]:
        record.extra = {"tags": tags}
    record.set_published(parse_exact(f"{post.get('date_gmt')}Z"))
    return record


def _featured(media: Json) -> Image:
    caption = plain(media.get("caption", {}).get("rendered"))
    return Image(source_url=media["source_url"], alt=media.get("alt_text") or "", caption=caption)


def _is_empty(record: Record) -> bool:
    return not (record.text or record.images or record.attachments)
