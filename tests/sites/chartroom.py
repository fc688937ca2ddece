"""The Next.js app router's stream, with Markdown in a text row and wide, low charts."""

import hashlib
import json
from datetime import timedelta
from pathlib import Path

from aiohttp import web
from base import PAGE_SIZE, reply
from content import picture_bytes
from kit import Ledger, all_pictures, weave
from sites import Rest

CHART = (1200, 140)


class Chartroom(Ledger, Rest):
    app = Path(__file__).with_suffix(".js")

    def routes(self):
        return [
            web.get("/", self.serve_shell),
            web.get("/story/{slug}", self.story),
            web.get("/api/notes", self.listing),
            web.get("/uploads/{key}.jpg", self.strip),
            web.get("/get/{key}", self.serve_pdf),
        ]

    def is_chart(self, picture):
        return int(picture.key, 16) % 3 == 0

    def expected(self):
        records = super().expected()
        for record, article in zip(records, self.articles, strict=True):
            for n, picture in enumerate(all_pictures(article)):
                if self.is_chart(picture):
                    record["images"][n] = hashlib.sha256(picture_bytes(picture.key, CHART)).hexdigest()
        return records

    async def strip(self, request):
        return web.Response(body=picture_bytes(request.match_info["key"], CHART), content_type="image/jpeg")

    async def listing(self, request):
        """Withdrawn notes are filtered out after paging, which leaves one page empty."""
        batches = [self.articles[n : n + PAGE_SIZE] for n in range(0, len(self.articles), PAGE_SIZE)]
        batches.insert(3, [])
        n = int(request.query.get("from", "p0")[1:])
        following = f"/api/notes?from=p{n + 1}" if n + 1 < len(batches) else None
        return reply({"results": [self.card(a) for a in batches[n]], "next": following})

    async def story(self, request):
        article = self.requested(request)
        parts = weave(article, str, lambda p: f"![{p.alt}](/{'uploads' if self.is_chart(p) else 'm/full'}/{p.key}.jpg)")
        text = "\n\n".join(parts + [f"[Full report](/get/{r.key})" for r in article.reports])
        note = {
            "briefingAt": f"$D{(article.published + timedelta(days=9)).isoformat()}",
            "liveAt": f"$D{article.published.isoformat()}",
            "title": article.title,
            "analyst": article.author,
            "banner": "/uploads/ba77e4.jpg",
            "source": "$5",
        }
        stream = f'2:I[4707,[],"Note"]\n5:T{len(text.encode()):x},{text}0:{json.dumps(["$", "$L2", None, note])}\n'
        chunks = [json.dumps([1, stream[n : n + 2048]]) for n in range(0, len(stream), 2048)]
        pushes = "".join(f"<script>self.__next_f.push({chunk})</script>" for chunk in chunks)
        return self.shell(f"<script>(self.__next_f=self.__next_f||[]).push([0])</script>{pushes}")
