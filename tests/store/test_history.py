"""`crawl why`, on each kind of outcome."""

from tests.paper import png


async def test_every_outcome_is_explained(paper):
    paper.host("/robots.txt", "User-agent: *\nDisallow: /story/private")
    paper.statuses = {"/story/gone": 404, "/story/refused": 403, "/story/broken": 501}
    for key in ("private", "gone", "refused", "broken", "unwanted"):
        paper.publish(key)
    paper.publish("blank", title="")
    paper.publish("old", published_at="2001-01-01T00:00:00Z")
    paper.publish("lacking", pictures=[70])
    paper.statuses["/picture/70"] = 403
    files = paper.host("/unwanted.png", png(99)), paper.host("/page.png", "<p>Hello")
    paper.publish(
        "good", images=[{"source_url": url} for url in (f"{paper.url}/picture/90", f"{paper.url}/picture/8", *files)]
    )
    await paper.crawl(exclude=["unwanted"], since="2020")
    expected = {
        "/list/1": "as a start URL",
        "/story/good?utm_source=mail": "over plain HTTP, in run 1\n  Stored",
        "/story/private": "Disallowed: robots.txt",
        "/story/gone": "Gone: ",
        "/story/refused": "Blocked: ",
        "/story/broken": "Failed: ",
        "/story/unwanted": "--exclude unwanted",
        "/story/blank": "Skipped: It is blank.",
        "/story/old": "before --since",
        "/story/lacking": "Incomplete: ",
        "/picture/90": "Stored as files/",
        "/picture/8": "taken for an icon",
        "/picture/70": "Blocked: ",
        "/unwanted.png": "--exclude unwanted",
        "/page.png": "Not an image",
    }
    assert {path: paper.why(path) for path, words in expected.items() if words not in paper.why(path)} == {}
    assert paper.why("/story/unheard-of") == ""
