import pytest

from crawler.model import Image
from site_adapters._ghost_site import uploads_for

KEY = "0123456789abcdef0123456789"


@pytest.fixture
def head(mock):
    return (
        f'<meta name="generator" content="Ghost 6.0"><link type="application/rss+xml" href="{mock.url}/blog/rss/">'
        f'<script data-key="{KEY}" data-sodo-search="{mock.url}/blog/"></script>'
    )


@pytest.fixture
def blog(mock, head, article):
    """Three posts, of which the last is for members, behind both the API and the pages."""
    url, posts = f"{mock.url}/blog/", []
    for name in "abc":
        post = {"id": name, "url": f"{url}{name}/", "title": name.upper(), "html": "<p>Text</p>", "access": name != "c"}
        post |= {"published_at": "2024-01-01T10:00:00.000+01:00", "updated_at": "2024-01-02T10:00:00.000+01:00"}
        post |= {"feature_image": f"{url}content/images/{name}.jpg", "authors": [{"name": "Mara"}, {"name": "Ivo"}]}
        post["tags"] = [{"name": "#import", "visibility": "internal"}, {"name": "Tides"}]
        posts.append(post := post | {"custom_excerpt": "In <brief>"})
        for route in (name, f"slug/{name}"):
            mock.routes[f"/blog/ghost/api/content/posts/{route}/"] = keyed(lambda query, post=post: {"posts": [post]})
        extra = f'<img src="{url}content/images/size/w600/{name}.jpg">'
        extra += '<aside class="gh-post-upgrade-cta"></aside>' * (name == "c")
        meta = '<meta property="og:type" content="article"><meta property="article:tag" content="Tides">'
        mock.routes[f"/blog/{name}/"] = article(name.upper(), extra, head + meta)

    def list_posts(query):
        number, wanted = int(query.get("page", 1)), posts[:1] if query.get("filter") == "tag:tides" else posts
        paging = {"next": number + 1 if number < len(wanted) else None, "total": len(wanted)}
        return {"posts": [wanted[number - 1]], "meta": {"pagination": paging}}

    sitemaps = "".join(f"<sitemap><loc>{url}sitemap-{name}.xml</loc></sitemap>" for name in ("posts", "tags"))
    locations = "".join(f"<url><loc>{post['url']}</loc><lastmod>2024-01-02</lastmod></url>" for post in posts)
    mock.routes |= {
        "/blog/": head,
        "/blog/tag/tides/": f'{head}<link rel="next" href="page/2/"><main><aside><a href="/blog/b/">B</a></aside>'
        '<a href="/blog/">Home</a></main>',
        "/blog/tag/tides/page/2/": f'{head}<main><a href="/blog/a/">A</a></main>',
        "/blog/ghost/api/content/posts/": keyed(list_posts),
        "/blog/ghost/api/content/pages/": {"pages": [], "meta": {"pagination": {"next": None, "total": 0}}},
        "/blog/sitemap.xml": f"<sitemapindex>{sitemaps}</sitemapindex>",
        "/blog/sitemap-posts.xml": f"<urlset>{locations}</urlset>",
    }
    return url


def keyed(answer):
    return lambda query: answer(query) if query.get("key") == KEY else 403


@pytest.fixture(params=["api", "pages"])
def route(request, mock):
    if request.param == "pages":
        mock.routes["/robots.txt"] = "User-agent: *\nDisallow: /blog/ghost/"
    return request.param


async def test_the_whole_site(blog, route, mock, driver):
    assert await driver.recognise(blog) == "ghost"
    records = await driver.records("ghost", blog)
    assert (records.keys(), driver.skipped) == ({"A", "B"}, ["It is for members only."])
    assert [image.source_url for image in records["A"].images] == [f"{blog}content/images/a_o.jpg"]
    assert (records["A"].category, records["A"].extra) == ("Tides", {"tags": ["Tides"]})
    assert any("/ghost/" in path for path in mock.asked) == (route == "api")
    assert all(task.stamp for task in driver.tasks if task.kind == "item")


@pytest.mark.parametrize("path", ["tag/tides/", "tag/tides/page/2/", "a/"])
async def test_a_tag_or_a_post_means_only_that(blog, route, driver, path):
    assert list(await driver.records("ghost", blog + path)) == ["A"]


async def test_the_key_is_in_no_task_record_or_answer(blog, driver):
    records = await driver.records("ghost", blog)
    assert (records["A"].text, records["A"].authors) == ("In <brief>\n\nText", ["Mara", "Ivo"])
    assert KEY not in repr([driver.tasks, driver.harvests[1:]])  # the first is the home page, which shows it


@pytest.mark.parametrize(
    ("shown", "better"),
    [
        ("size/w600/2024/01/a.jpg", ["2024/01/a_o.jpg", "2024/01/a.jpg"]),
        ("size/w600h400/format/webp/2024/01/a.png", ["2024/01/a_o.png", "2024/01/a.png"]),
        ("size/w600/2024/01/a.gif", ["2024/01/a.gif"]),
        ("2024/01/a_o.jpg", ["2024/01/a_o.jpg"]),
    ],
)
def test_uploads(shown, better):
    folder = "https://a.test/content/images/"
    assert list(dict.fromkeys(uploads_for(Image(source_url=folder + shown)))) == [folder + path for path in better]
