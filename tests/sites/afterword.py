"""As GraphQL, with kinds of block that only older articles have."""

import json
from dataclasses import replace

from base import reply
from content import Report
from sites import GraphQL


class Afterword(GraphQL):
    def __init__(self, articles, origin):
        super().__init__([self.annexed(a) for a in articles], origin)

    def age(self, article):
        return (900_000 - article.id) // 37

    def annexed(self, article):
        if self.age(article) < 50:
            return replace(article, reports=[])
        annexes = [
            Report(f"{r.key}{n}", f"附件{n + 1}.pdf", False) for r in article.reports for n in range(article.id % 3)
        ]
        return replace(article, reports=article.reports + annexes)

    def blocks(self, article):
        if self.age(article) >= 70:
            article = replace(article, paragraphs=["\n".join(article.paragraphs)])
        return super().blocks(article)

    async def graphql(self, request):
        answer = json.loads((await super().graphql(request)).text)
        if detail := (answer["data"] or {}).get("article"):
            old = self.age(self.by_id[str(detail["id"])]) >= 40
            share = self.picture_url("5ba4e0") if old else None
            answer["data"]["article"] = {"mtime": detail["ts"] + old * 93_600_000, "shareImage": share, **detail}
        return reply(answer)
