import pytest


@pytest.mark.parametrize(
    "page",
    [
        '<p>Moving from WordPress to Ghost</p><img src="https://a.test/wp-content/uploads/a.jpg">',
        '<meta name="description" content="MediaWiki tips"><meta name="generator" content="Ghostwriter">',
        '<code>&lt;link rel="https://api.w.org/" href="/wp-json/"&gt;</code>',
        {"@context": "https://schema.org", "type": "Collection"},
        [1, 2],
    ],
)
async def test_other_sites_cost_no_request(mock, driver, page):
    mock.routes["/"] = page
    assert await driver.recognise(mock.url) is None
    assert (mock.asked, driver.notes) == (["/"], [])
