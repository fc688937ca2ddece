import json
import zlib

import sqlalchemy as sql

from crawler.model import Exchange, Request
from crawler.store.schema import captures
from tests.paper import PaperAdapter

TOKEN = "s3cr3t/0123456789abcdef"


async def test_the_credentials_of_a_pages_requests_are_not_stored(paper):
    class SignedIn(PaperAdapter):
        async def fetch(self, task):
            capture, api = await super().fetch(task), f"{paper.url}/api"
            escaped = TOKEN.replace("/", "\\/")
            capture.html = f"""<meta content="{TOKEN}"><script>a = '{TOKEN}', b = "{escaped}"</script>"""
            capture.exchanges += [
                Exchange(Request(api, "POST", body=b"user=ada&password=s3cr3t"), {"value": TOKEN}),
                Exchange(Request(api, "POST", body=b'{"pageToken": "p2", "refresh_token": "s3cr3t"}'), {}),
                Exchange(Request(f"{api}?id=7&access_token=s3cr3t", headers={"authorization": f"Bearer {TOKEN}"}), {}),
            ]
            return capture

    paper.publish(1)
    await paper.crawl(SignedIn())
    (body,) = paper.read(lambda connection: connection.scalars(sql.select(captures.c.body)).all())
    text = zlib.decompress(body).decode()
    assert "s3cr3t" not in text
    assert json.loads(text)[1]["exchanges"][-1]["request"]["url"].endswith("?id=7&access_token=…")
    assert all(kept in text for kept in ("user=ada", "p2"))
