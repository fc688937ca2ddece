"""A record's files: stand-ins, landing pages and PDFs that cannot be read in full."""

import pytesseract
import pytest
from aiohttp import web

from tests.channels.pdf.making import ENGLISH, scanned, typed
from tests.paper import png

SIGN_IN = "<title>Sign in</title><form><input type=password></form>"


def with_picture(paper, source, **fields):
    paper.publish(1, images=[{"source_url": paper.url + source, **fields}], markdown=f"![]({paper.url}{source})")


def with_document(paper, url):
    paper.publish(1, attachments=[{"source_url": url}])


async def test_icons_and_repeats_are_dropped(paper):
    paper.publish(1, "Words\0.", pictures=[90, 16, "090", 80])
    await paper.crawl()
    record = paper.records()["1"]
    assert ([image["width"] for image in record["images"]], record["text"]) == ([90, 80], "Words.")


async def test_a_copy_stands_in_for_an_original_that_is_gone_and_is_named(paper):
    thumbnail = f"{paper.url}/picture/60"
    for stamp in "12":  # the second time, from what the archive remembers
        with_picture(paper, "/gone.png", fallback_urls=[thumbnail])
        paper.stamps["1"] = stamp
        assert (await paper.crawl()).exit_code == 0
        record = paper.records()["1"]
        assert (record["images"][0]["source_url"], record["markdown"]) == (thumbnail, f"![]({thumbnail})")
    assert "stands in" in paper.why("/gone.png")


@pytest.mark.parametrize("answer", [403, 501, SIGN_IN, "<p>No hotlinking.", b"\x89PNG cut short"])
async def test_no_copy_stands_in_for_an_original_that_may_still_be_there(paper, answer):
    (paper.statuses if isinstance(answer, int) else paper.files)["/full.png"] = answer
    with_picture(paper, "/full.png", fallback_urls=[f"{paper.url}/picture/60"])
    await paper.crawl()
    record = paper.records()["1"]
    assert (record["complete"], record["images"][0]["path"], paper.asked["picture"]) == (False, None, 0)


@pytest.mark.parametrize(("notice", "minds_referer"), [("/no-hotlinking.png", True), ("/img/expired.png", False)])
async def test_a_notice_is_not_stored_as_the_picture(paper, notice, minds_referer):
    def answer(request):
        if minds_referer and "referer" not in request.headers:
            return web.Response(body=png(200))
        return web.Response(status=302, headers={"location": paper.host(notice, png(90))})

    paper.host("/full.png", answer)
    with_picture(paper, "/full.png")
    await paper.crawl()
    (image,) = paper.records()["1"]["images"]
    assert (image["status"], image["width"]) == (("stored", 200) if minds_referer else ("blocked", None))


async def test_a_stored_original_outlives_its_address(paper):
    with_picture(paper, "/picture/200", fallback_urls=[f"{paper.url}/picture/60"])
    await paper.crawl()
    paper.statuses["/picture/200"] = 404
    await paper.crawl(full=True)
    assert paper.records()["1"]["images"][0]["width"] == 200


@pytest.mark.parametrize(
    ("page", "width"), [('<a href="/up/pier.png"><img src="/up/pier-90x90.png"></a>', 200), ("<p>Nothing.", 60)]
)
@pytest.mark.parametrize("is_lightbox", [False, True])
async def test_a_thumbnail_is_enlarged_from_its_own_page(paper, page, width, is_lightbox):
    paper.host("/up/pier.png", png(200))
    thumbnail, own_page = paper.host("/up/pier-60x60.png", png(60)), paper.host("/attachment/pier", page)
    if is_lightbox:
        with_picture(paper, "/attachment/pier", fallback_urls=[thumbnail])
    else:
        with_picture(paper, "/up/pier-60x60.png", own_page=own_page)
    assert (await paper.crawl()).exit_code == 0
    (image,) = paper.records()["1"]["images"]
    assert (image["width"], image["source_url"] == thumbnail) == (width, width == 60)


async def test_a_landing_page_gives_its_one_document(paper):
    real = paper.host("/images/Plan.pdf", typed(ENGLISH).tobytes())
    with_document(paper, paper.host("/wiki/File:Plan.pdf", f'<a href="{real}">Original file</a>'))
    assert (await paper.crawl()).exit_code == 0
    (file,) = paper.records()["1"]["attachments"]
    assert (file["source_url"], file["filename"], file["problem"]) == (real, "Plan.pdf", None)
    assert "harbour authority" in file["text"]


async def test_a_guessed_document_that_is_only_a_page_is_left_out(paper):
    with_document(paper, paper.host("/wiki/File:Plan.pdf", "<p>No file by this name exists."))
    assert (await paper.crawl()).exit_code == 0
    assert (paper.records()["1"]["attachments"], paper.records()["1"]["complete"]) == ([], True)


async def test_a_page_in_place_of_a_named_file_is_a_fault_whatever_it_links_to(paper):
    other = paper.host("/terms.pdf", typed("Terms").tobytes())
    with_document(paper, paper.host("/plan.pdf", f'<p>Not found. See our <a href="{other}">terms</a>.'))
    await paper.crawl()
    (file,) = paper.records()["1"]["attachments"]
    assert (file["status"], file["problem"]) == ("not_a_document", "A web page was served in place of the file.")


async def test_a_damaged_pdf_is_kept_and_shown_but_leaves_no_work(paper):
    url = paper.host("/plan.pdf", b"%PDF-1.7 and no more")
    with_document(paper, url)
    summary = await paper.crawl()
    record = paper.records()["1"]
    (file,) = record["attachments"]
    assert (summary.exit_code, record["complete"], file["status"]) == (0, False, "damaged")
    assert (paper.folder / file["path"]).is_file()
    assert summary.problems == [{"url": url, "outcome": "unread", "detail": file["problem"]}]
    assert file["problem"] in await paper.command("export", "--format", "csv")


async def test_a_scan_waits_for_its_ocr_language(paper, monkeypatch):
    with_document(paper, paper.host("/scan.pdf", scanned(ENGLISH)))
    with monkeypatch.context() as patch:
        patch.setattr(pytesseract, "get_languages", lambda: ["osd"])
        summary = await paper.crawl()
    assert summary.exit_code == 3
    assert "not installed" in summary.verdict
    assert "not installed" in paper.records()["1"]["attachments"][0]["problem"]
    assert (await paper.crawl()).exit_code == 0
    record = paper.records()["1"]
    assert record["complete"]
    assert "harbour authority" in record["attachments"][0]["text"]
