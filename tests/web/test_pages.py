"""The dashboard in real Chromium."""

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from crawler.fetch.executable import find_browser
from crawler.settings import Settings
from tests.web.conftest import MARKUP

pytestmark = pytest.mark.asyncio(loop_scope="module")

PATHS = """/ /articles /articles?q=script /articles/{quay} /articles/{hostile} /articles/{quay}/versions/1
/articles/{quay}/attachments/0 /pictures /duplicates /sources /source?site=wire /report /icons /icons/bank.example"""
BROKEN_PICTURES = """async () => {
    const loads = [...document.images].map((image) => { image.loading = "eager"; return image.decode(); });
    return (await Promise.allSettled(loads)).filter((load) => load.status === "rejected").length;
}"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=find_browser(Settings()))


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser, dashboard):
    async with await browser.new_context(base_url=dashboard.origin) as context:
        yield await context.new_page()


async def test_every_page_fits_desktop_and_phone_runs_nothing_and_loads_only_its_own(page, dashboard):
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    for path in PATHS.format(**vars(dashboard)).split():
        assert (await page.goto(path)).status == 200, path
        assert await page.locator("script, [onerror], a[href^=javascript]").count() == 0, path
        assert await page.evaluate(BROKEN_PICTURES) == 0, path
        for width in (1280, 360):
            await page.set_viewport_size({"width": width, "height": 800})
            assert await page.evaluate("document.documentElement.scrollWidth") <= width, path
    assert complaints == []
    assert [url for url in requests if not url.startswith(dashboard.origin)] == []


async def test_colours_follow_the_system(page):
    await page.goto("/")
    await expect(page.locator("header")).to_have_css("background-color", "rgb(255, 255, 255)")
    await page.emulate_media(color_scheme="dark")
    await expect(page.locator("header")).not_to_have_css("background-color", "rgb(255, 255, 255)")


async def test_a_search_leads_to_the_page_of_the_pdf(page):
    await page.goto("/")
    await page.get_by_role("searchbox").fill("dredger")
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name="Minutes 会议.pdf, page 25").first.click()
    await expect(page.locator("#page-25 mark")).to_have_text("dredger")


async def test_paging_keeps_the_search_and_its_filters(page):
    await page.goto("/articles?q=table&site=paper")
    first = await page.locator(".hits h3").all_inner_texts()
    await page.get_by_role("link", name="Next").click()
    await expect(page.get_by_label("Site")).to_have_value("paper")
    await expect(page.locator(".hits h3")).to_have_count(5)
    assert len({*first, *await page.locator(".hits h3").all_inner_texts()}) == 25


async def test_an_article_has_its_pictures_tables_and_versions(page, dashboard):
    await page.goto(f"/articles/{dashboard.quay}")
    await expect(page.get_by_text("The quay at dawn")).to_be_visible()
    await expect(page.get_by_role("cell").first).to_have_text(MARKUP)
    await page.get_by_role("link", name="Changed").click()
    await expect(page.locator("del")).to_have_text(["spring"])
    await expect(page.locator("ins")).to_have_text(["autumn"])


async def test_near_duplicates_stand_side_by_side_with_the_reason(page):
    await page.goto("/duplicates")
    await expect(page.locator(".reason")).to_contain_text("of the text is the same")
    await expect(page.locator("ins")).to_contain_text(["More soon"])
    await page.get_by_label("Kind").get_by_text("Pictures").click()
    await expect(page.locator(".gallery p")).to_have_text(["Best most pixels", "resized"], timeout=60_000)


async def test_an_ailing_source_comes_first_and_lists_its_failures(page):
    await page.goto("/sources")
    await page.locator("td.name a").first.click()
    await expect(page.locator("h1")).to_have_text("wire Unfinished")
    await expect(page.locator(".problems")).to_contain_text("https://wire.example/lost")


async def test_a_changed_icon_leads_to_its_history_and_look_alikes(page):
    await page.goto("/")
    await page.get_by_role("link", name="Icons").click()
    await page.get_by_role("link", name="bank.example Changed").click()
    await expect(page.locator(".icon small")).to_contain_text(["Changed", "New", "The same file"])
