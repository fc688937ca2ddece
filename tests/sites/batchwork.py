"""As GraphQL, with a token good for 25 calls, an empty page inside the feed, and older photos as albums."""

import secrets
from collections import Counter

from base import PAGE_SIZE, reply
from sites import GraphQL


class Batchwork(GraphQL):
    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        self.calls = Counter()
        batches = [articles[n : n + PAGE_SIZE] for n in range(0, len(articles), PAGE_SIZE)]
        batches.insert(min(3, len(batches) - 1), [])  # every item of this page has been withdrawn
        cursors = [None, *(secrets.token_urlsafe(9) for _ in batches[1:]), None]
        self.pages = {cursors[n]: (batch, cursors[n + 1]) for n, batch in enumerate(batches)}

    def blocks(self, article):
        blocks = super().blocks(article)
        if self.position[article.id] < 66:
            return blocks
        return [{"__typename": "Album", "photos": [b["src"]]} if "src" in b else b for b in blocks]

    async def graphql(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        self.calls[token] += 1
        if token not in self.expiry or self.calls[token] > 25:
            return reply({"data": None, "errors": [{"message": "session spent"}]})
        body = await request.json()
        if body["operationName"] != "Feed":
            return await super().graphql(request)
        batch, cursor = self.find(self.pages, body["variables"].get("after"))
        info = {"endCursor": cursor, "hasNextPage": cursor is not None}
        return reply({"data": {"feed": {"edges": [{"node": self.card(a)} for a in batch], "pageInfo": info}}})
