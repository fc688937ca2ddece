from urllib.parse import quote

import pytest

from crawler.errors import AdapterError

V2, V3 = (f"http://iiif.io/api/presentation/{version}/context.json" for version in (2, 3))
LICENCE = "http://creativecommons.org/licenses/by/4.0/"


def manifest3(title, *bodies, **fields):
    canvases = [
        {"type": "Canvas", "label": {"none": [f"f. {n}"]}, "items": [{"items": [{"body": body}]}]}
        for n, body in enumerate(bodies, 1)
    ]
    return {"@context": ["http://www.w3.org/ns/anno.jsonld", V3], "type": "Manifest", "items": canvases} | {
        "label": {"fr": ["Autre"], "en-GB": [title]},
        **fields,
    }


def manifest2(title, *resources, **fields):
    canvases = [{"@type": "sc:Canvas", "images": [{"resource": resource}]} for resource in resources]
    sequences = [{"canvases": canvases}, {"canvases": canvases[::-1]}]
    return {"@context": V2, "@type": "sc:Manifest", "label": title, "sequences": sequences, **fields}


def image3(url, profile="level2"):
    service = {"id": url, "type": "ImageService3", "profile": profile}
    return {"id": f"{url}/small.jpg", "type": "Image", "service": [service]}


def image2(url):
    service = {"@id": f"{url}/", "profile": "http://iiif.io/api/image/2/level1.json"}
    return {"@id": f"{url}/small.jpg", "@type": "dctypes:Image", "service": service}


def sources(record, mock):
    return [image.source_url.removeprefix(mock.url) for image in record.images]


async def test_a_version_3_manifest(mock, driver):
    choice = {"type": "Choice", "items": [image3(f"{mock.url}/b"), {"id": f"{mock.url}/xray.png", "type": "Image"}]}
    mock.routes["/m"] = manifest3(
        "Chart <1>",
        {"type": "SpecificResource", "source": image3(f"{mock.url}/a") | {"rights": "http://a.test/own"}},
        choice,
        {"id": f"{mock.url}/song.mp3", "type": "Sound"},
        summary={"en": ["<p>A <b>sea</b> chart</p>"]},
        rights=LICENCE,
        requiredStatement={"label": {"en": ["Credit"]}, "value": {"en": ["<span>Port Museum</span>"]}},
        metadata=[{"label": {"en": ["Creator"]}, "value": {"none": ["Mara", "Ivo"]}}],
        navDate="1856-01-01T00:00:00Z",
        homepage=[{"id": f"{mock.url}/object/1", "format": "text/html"}],
        rendering=[{"id": f"{mock.url}/all", "format": "application/pdf"}, {"id": "/x", "format": "text/xml"}],
    )
    assert await driver.recognise(f"{mock.url}/m") == "iiif"
    record = (await driver.records("iiif", f"{mock.url}/m"))["Chart <1>"]
    assert sources(record, mock) == ["/a/full/max/0/default.jpg", "/b/full/max/0/default.jpg", "/xray.png"]
    assert (record.url, record.text, record.authors) == (f"{mock.url}/object/1", "A sea chart", ["Mara", "Ivo"])
    assert (record.extra["rights"], record.extra["attribution"]) == (LICENCE, "Port Museum")
    assert record.extra["picture_rights"] == {record.images[0].source_url: "http://a.test/own"}
    assert (record.images[0].caption, record.images[0].credit) == ("f. 1", "Port Museum")
    assert record.published_at.year == 1856
    assert [file.source_url for file in record.attachments] == [f"{mock.url}/all"]
    assert mock.asked == ["/m", "/m"]


@pytest.mark.parametrize(("info", "size"), [({}, "full"), (500, "full"), ({"profile": ["x", {"maxArea": 9}]}, "max")])
async def test_a_version_2_manifest_asks_once_whether_sizes_are_limited(mock, driver, info, size):
    title = [{"@value": "Carte", "@language": "fr"}, {"@value": "Chart", "@language": "en"}]
    images = image2(f"{mock.url}/a"), image2(f"{mock.url}/b")
    mock.routes |= {"/m": manifest2(title, *images, license=[LICENCE], attribution="Port Museum"), "/a/info.json": info}
    record = (await driver.records("iiif", f"{mock.url}/m"))["Chart"]
    assert sources(record, mock) == [f"/{name}/full/{size}/0/default.jpg" for name in "ab"]
    assert (record.extra["rights"], record.images[1].credit) == (LICENCE, "Port Museum")
    assert "/b/info.json" not in mock.asked


async def test_a_paged_version_2_collection(mock, driver):
    page = {"@context": V2, "@type": "sc:Collection"}
    mock.routes |= {
        "/c": page | {"total": 2, "first": f"{mock.url}/c1"},
        "/c1": page | {"manifests": [{"@id": f"{mock.url}/A"}], "next": {"@id": f"{mock.url}/c2"}},
        "/c2": page | {"first": f"{mock.url}/c1", "collections": [{"@id": f"{mock.url}/sub"}]},
        "/sub": page | {"members": [{"@id": f"{mock.url}/B", "@type": "sc:Manifest"}]},
        **{f"/{name}": manifest2(name) for name in "AB"},
    }
    assert (await driver.records("iiif", f"{mock.url}/c")).keys() == {"A", "B"}


async def test_crawl_url_stores_the_largest_picture_of_a_static_service_once(mock, crawl):
    members = [{"id": f"{mock.url}/m", "type": "Manifest"}, {"id": f"{mock.url}/c", "type": "Collection"}]
    mock.routes["/c"] = {"@context": V3, "type": "Collection", "items": members}  # it holds itself
    mock.routes["/m"] = manifest3("Chart", image3(f"{mock.url}/a", "level0"))
    mock.routes["/a/info.json"] = {"sizes": [{"width": 300, "height": 80}, {"width": 100, "height": 27}]}
    mock.picture("/a/full/300,80/0/default.jpg", 300), mock.picture("/a/small.jpg", 100)
    assert [image.width for image in (await crawl(f"{mock.url}/c"))["Chart"].images] == [300]
    mock.asked.clear()
    assert await crawl(f"{mock.url}/c") == {}
    assert set(mock.asked) == {"/c"}


@pytest.mark.parametrize("link", ["/iiif/1/manifest.json", "/viewer?manifest={}"])
async def test_an_object_page_leads_to_its_manifest(mock, driver, link):
    link = link.format(quote(f"{mock.url}/iiif/1/manifest.json", safe=""))
    mock.routes |= {"/object": f'<p><a href="{link}">IIIF</a></p>', "/iiif/1/manifest.json": manifest3("Chart")}
    assert list(await driver.records("iiif", f"{mock.url}/object")) == ["Chart"]


@pytest.mark.parametrize("answer", ["<p>A page</p>", [1], {"type": "Canvas"}])
async def test_anything_else_is_refused(mock, driver, answer):
    mock.routes["/x"] = answer
    with pytest.raises(AdapterError, match="is not a IIIF collection or manifest"):
        await driver.records("iiif", f"{mock.url}/x")
