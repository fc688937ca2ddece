"""Three sections: a signed API, GraphQL with a guest token, and filings that are linked only from the footer."""

from aiohttp import web
from base import Site
from kit import html
from sites import Filings, GraphQL, Signed


class Emporium(Site):
    def __init__(self, articles, origin):
        super().__init__(articles, origin)
        kinds = {"/insight": Signed, "/markets": GraphQL, "/disclosure": Filings}
        self.sections = {path: kind(articles[n::3], origin) for n, (path, kind) in enumerate(kinds.items())}
        for path, section in self.sections.items():
            section.app_path = f"/assets{path}.js"

    def use_cdn(self, origin):
        self.sections["/insight"].picture_origin = origin

    def expected(self):
        return [record for section in self.sections.values() for record in section.expected()]

    def routes(self):
        routes = [web.get("/", self.home)]
        for path, section in self.sections.items():
            routes += [web.get(path, section.serve_shell), web.get(section.app_path, section.serve_bundle)]
            routes += [route for route in section.routes() if route.path != "/"]
        return routes

    async def home(self, request):
        insight = self.sections["/insight"]
        teasers = "".join(f'<li><a href="{insight.path(a)}">{a.title}</a></li>' for a in insight.articles[:5])
        return html(
            '<!doctype html><title>The Ledger</title><nav><a href="/insight">Insight</a> <a href="/markets">Markets</a>'
            f"</nav><h2>Top stories</h2><ul>{teasers}</ul>"
            '<footer><a href="/disclosure">Disclosure</a> <a href="/account/login">Sign in</a></footer>'
        )
