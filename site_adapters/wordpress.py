"""WordPress, through its REST API."""

import re
from contextlib import suppress

from crawler.extract.times import parse_exact
from crawler.model import Capture, Harvest, Json, Record, Task
from site_adapters._platform import CLOSED, attach, attached
from site_adapters._records import extract_page, is_empty, plain, record_of, use_originals
from site_adapters._wordpress_lists import WordPressLists
from site_adapters._wordpress_media import Library
from site_adapters._wordpress_site import api_root, featured_picture, is_post_or_archive, subject_of

_MEDIA = {"per_page": 100, "_fields": "id,source_url,alt_text,caption,media_details"}
_BODY = ("text", "markdown", "language", "images", "attachments")
_FURNITURE = ("wp-block-query", "wp-block-latest-posts", "sharedaddy", "jp-relatedposts", "yarpp-related")


class WordPress(WordPressLists):
    description = "A WordPress site, or one of its categories, tags, authors or posts"

    async def takes(self, capture: Capture) -> bool:
        subject = subject_of(capture)
        if not subject or (subject.base == "pages" and extract_page(capture)[1] == "list"):
            return False
        await self.check_open(api_root(capture))
        return True

    async def fetch_post(self, task: Task) -> Capture:
        capture = await self.ask("{api}{route}/{id}".format_map(task.data), _embed="author,wp:term,wp:featuredmedia")
        post = capture.data
        if post.get("content", {}).get("protected"):
            return capture
        record = _record(post)
        library = await self._library(task.data["api"], post, record)
        lacks_picture = post.get("featured_media") and not library.picture(post["featured_media"])
        if is_empty(record):  # a page builder or the theme supplies the content
            capture = attach(await self.fetch_page(task), "post", post)
        elif lacks_picture or (post.get("author") and not record.authors):  # plugins close parts of the API
            with suppress(*CLOSED):
                capture = attach(await self.get(task.url), "post", post)
        return attach(capture, "media", list(library.entries.values()))

    def read_post(self, task: Task, capture: Capture) -> Harvest:
        post = attached(capture, "post") or capture.data
        if post.get("content", {}).get("protected"):
            return Harvest(skipped="It is behind a password.")
        record, library = _record(post), Library(attached(capture, "media"))
        if capture.html:
            shown, kind = extract_page(capture)
            record.authors = record.authors or shown.authors
            if is_empty(record) and kind == "article":
                record = record.model_copy(update={name: getattr(shown, name) for name in _BODY})
        if (number := post.get("featured_media")) and (lead := library.picture(number) or featured_picture(capture)):
            record.images.insert(0, lead)
        if is_empty(record):
            return Harvest(skipped="It has no content of its own.")
        record.key = task.key
        use_originals(record, library.uploads_for)
        return Harvest([record])

    def read_page(self, task: Task, capture: Capture) -> Harvest:
        record, kind = extract_page(capture, self.context.settings.zone)
        if kind != "article" or is_post_or_archive(capture):
            return Harvest(skipped="It is no article, or one that the API gives.")
        use_originals(record, Library([]).uploads_for)
        return Harvest([record])

    async def _library(self, api: str, post: Json, record: Record) -> Library:
        """The entries for a post's pictures: by id where the body gives one, or else by name."""
        library = Library(post.get("_embedded", {}).get("wp:featuredmedia", []))
        ids = list(dict.fromkeys(re.findall(r"\bwp-image-(\d+)", post.get("content", {}).get("rendered", ""))))
        with suppress(*CLOSED):
            for start in range(0, len(ids), 100):
                batch = ",".join(ids[start : start + 100])
                library.add((await self.ask(f"{api}wp/v2/media", include=batch, **_MEDIA)).data)
            for image in record.images:
                if name := library.name_to_look_up(image):
                    library.add((await self.ask(f"{api}wp/v2/media", search=name, **_MEDIA)).data)
        return library


def _record(post: Json) -> Record:
    title, embedded = plain(post.get("title", {}).get("rendered")), post.get("_embedded", {})
    record = record_of(post["link"], title, post.get("content", {}).get("rendered", ""), _FURNITURE)
    record.authors = [plain(author["name"]) for author in embedded.get("author", []) if author.get("name")]
    terms = [term for group in embedded.get("wp:term", []) if isinstance(group, list) for term in group]
    record.category = next((plain(term["name"]) for term in terms if term["taxonomy"] == "category"), None)
    if tags := [plain(term["name"]) for term in terms if term["taxonomy"] == "post_tag"]:
        record.extra = {"tags": tags}
    record.set_published(parse_exact(f"{post.get('date_gmt')}Z"))
    return record
