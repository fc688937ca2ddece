"""Records the fixtures of the adapters that ship: python -m tests.replay.record_shipped NAME...

WordPress, Ghost and MediaWiki are the real servers. Their pages are cut down to the markup that names the API,
because themes and skins are other people's work.
"""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from crawler import demo
from crawler.engine.fixtures import check_fixture, record_fixture
from crawler.replay.folder import load_fixture, save_fixture
from crawler.settings import Settings
from tests.site_adapters.servers import running

PORT = 18940
SETTINGS = Settings(max_rate=0, render="never")
_TELLING = re.compile(
    r"<(?:html|body)\b[^<>]*>|<meta name=.generator[^<>]*>|<link [^<>]*(?:api\.w\.org|json|EditURI|canonical)[^<>]*>"
    r"|<script [^<>]*data-key[^<>]*></script>"
)
_SENTENCE = "The keeper walked the length of the north pier and wrote down what the tide had left. "


def without_theme(folder):
    fixture = load_fixture(folder)
    for call in fixture.calls:
        if "<html" in (html := (call.answer or {}).get("html", "")):
            settings = re.findall(r'"wg(?:PageName|NamespaceNumber|IsMainPage|Action|ArticleId)":[^,}]+', html)
            state = [f"<script>RLCONF={{{','.join(settings)}}};</script>"] if settings else []
            call.answer["html"] = "\n".join(["<!doctype html>", *_TELLING.findall(html), *state, ""])
            call.answer.pop("exchanges", None)
    save_fixture(folder, fixture)


def feed(url):
    def entry(number, title, rest):
        when = f"<pubDate>0{number} Jan 2024 09:30:00 GMT</pubDate><dc:creator>Mara Lind</dc:creator>"
        return f"<item><title>{title}</title><link>{url}log/{number}</link>{when}{rest}</item>\n"

    def whole(more=""):
        return f"<content:encoded><![CDATA[<p>{_SENTENCE * 7}</p>{more}]]></content:encoded>"

    teaser = "<description>The keeper walked…</description>"
    entries = [
        entry(4, "A view of the bay", whole(f'<img src="{url}media/bay.jpg" alt="The bay">')),
        entry(3, "Only a teaser", teaser),
        entry(2, "A teaser whose page is gone", teaser),
        entry(1, "The report", whole() + f'<enclosure url="{url}files/harbour-report.pdf" type="application/pdf"/>'),
    ]
    spaces = 'xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/"'
    paragraphs = "".join(f"<p>On day {day}: {_SENTENCE * 2}</p>\n" for day in range(1, 6))
    return {
        "start": f'<rss version="2.0" {spaces}><channel><title>Harbour log</title>\n{"".join(entries)}</channel></rss>',
        "log/3": f'<html lang="en"><title>Only a teaser</title><article><h1>Only a teaser</h1>\n{paragraphs}</article>',
    }


def iiif(url):
    v2, v3 = (f"http://iiif.io/api/presentation/{version}/context.json" for version in (2, 3))
    rights = "http://creativecommons.org/publicdomain/zero/1.0/"

    def canvas(name):
        body = {"id": f"{url}media/{name}.jpg", "type": "Image"}
        return {"type": "Canvas", "label": {"en": [name.title()]}, "items": [{"items": [{"body": body}]}]}

    service = {"@id": f"{url}images/fog", "profile": "http://iiif.io/api/image/2/level1.json"}
    resource = {"@id": f"{url}media/fog-small.jpg", "@type": "dctypes:Image", "service": service}
    manifests = [{"id": f"{url}{name}", "type": "Manifest"} for name in ("album", "fog")]
    return {
        "start": {"@context": v3, "type": "Collection", "items": manifests},
        "album": {
            "@context": v3,
            "type": "Manifest",
            "label": {"en": ["The keeper's album"]},
            "summary": {"en": [_SENTENCE.strip()]},
            "metadata": [{"label": {"en": ["Creator"]}, "value": {"none": ["Mara Lind"]}}],
            "navDate": "1902-06-01T00:00:00Z",
            "rights": rights,
            "requiredStatement": {"label": {"en": ["Credit"]}, "value": {"en": ["Saltmere Museum"]}},
            "rendering": [{"id": f"{url}files/keepers-letter.pdf", "format": "application/pdf"}],
            "items": [canvas("lighthouse"), canvas("skerry")],
        },
        "fog": {
            "@context": v2,
            "@type": "sc:Manifest",
            "label": "Fog in the sound",
            "license": rights,
            "attribution": "Saltmere Museum",
            "sequences": [{"canvases": [{"@type": "sc:Canvas", "images": [{"resource": resource}]}]}],
        },
        "images/fog/info.json": service,
        "images/fog/full/full/0/default.jpg": demo.server.SITE / "media/fog.jpg",
    }


@asynccontextmanager
async def serving(site):
    """The site's own paths, beside the demo's pictures and documents."""
    pages = site(url := f"http://127.0.0.1:{PORT}/")

    async def answer(request):
        match pages.get(path := request.path[1:], demo.server.SITE / path):
            case str(text):
                return web.Response(text=text, content_type="text/html" if "<html" in text else "application/xml")
            case Path() as file:
                return web.FileResponse(file)
            case data:
                return web.json_response(data)

    await (runner := web.ServerRunner(web.Server(answer))).setup()
    await web.TCPSite(runner, "127.0.0.1", PORT).start()
    yield f"{url}start"
    await runner.cleanup()


async def record(name):
    if name in ("wordpress", "ghost", "mediawiki"):
        with running(name, PORT) as server:
            if name == "ghost":
                server.allow_robots()
            if name == "mediawiki":  # in place of the stock main page
                edit = "php /usr/share/mediawiki/maintenance/edit.php -u 'Mara Lind' 'Main Page'"
                server.run("sh", "-c", f"echo '{_SENTENCE}' | {edit}")
            without_theme(await record_fixture(name, server.url, SETTINGS))
    else:
        async with demo.serve() if name == "demo" else serving({"feed": feed, "iiif": iiif}[name]) as url:
            await record_fixture(name, url, SETTINGS)
    print(name, (await check_fixture(name, SETTINGS)).report)


if __name__ == "__main__":
    for adapter in sys.argv[1:]:
        asyncio.run(record(adapter))
