from datetime import UTC, datetime

import pytest
from aiohttp import web

from crawler.errors import AdapterError, Blocked
from crawler.model import Image
from site_adapters._wordpress_media import Library


class Blog:
    """WordPress in a sub-folder."""

    def __init__(self, mock):
        self.mock, self.url, self.posts, self.media = mock, f"{mock.url}/blog/", [], []
        self.uploads, self.counts_pages = f"{self.url}wp-content/uploads/2024/01/", True
        self.page("", "home blog")
        self.api("types", {"post": {"rest_base": "posts", "taxonomies": ["category"]}})
        self.api("posts", self.list_posts)
        self.api("media", lambda query: self.media)

    def api(self, route, answer):
        self.mock.routes[f"/blog/wp-json/wp/v2/{route}"] = answer

    def page(self, path, classes):
        head = f'<link rel="https://api.w.org/" href="{self.url}wp-json/">'
        self.mock.routes[f"/blog/{path}"] = f'<html><head>{head}</head><body class="{classes}"><p>Hello</p>'
        return self.url + path

    def add(self, html="<p>Text</p>", **fields):
        number = len(self.posts) + 1
        post = {"id": number, "link": f"{self.url}p{number}/", "title": {"rendered": f"Post {number}"}}
        post |= {"date_gmt": "2024-01-01T10:00:00", "modified_gmt": "2024-01-01T10:00:00"}
        self.posts.append(post := post | {"content": {"rendered": html}} | fields)
        self.api(f"posts/{number}", post)
        return post

    def list_posts(self, query):
        wanted = query.get("categories")
        posts = [post for post in self.posts if not wanted or str(post.get("category")) in wanted.split(",")]
        posts.sort(key=lambda post: post["modified_gmt" if query.get("orderby") == "modified" else "id"], reverse=True)
        size, number = int(query["per_page"]), int(query.get("page", 1))
        pages = -(-len(posts) // size)
        if number > max(pages, 1):
            return 400
        headers = {"x-wp-total": str(len(posts)), "x-wp-totalpages": str(pages)} if self.counts_pages else {}
        return web.json_response(posts[(number - 1) * size : number * size], headers=headers)


@pytest.fixture
def blog(mock):
    return Blog(mock)


async def test_fields(blog, driver):
    terms = [[{"taxonomy": "category", "name": "Tides &amp; wind"}], [{"taxonomy": "post_tag", "name": "fog"}]]
    embedded = {"author": [{"name": "Mara Lind"}], "wp:term": terms}
    html = '<p>Text</p><div class="sharedaddy">Share this</div><a href="../a.pdf">Report</a>'
    blog.add(html, title={"rendered": "It&#8217;s <em>late</em> &lt;b&gt;"}, author=1, _embedded=embedded)
    record = (await driver.records("wordpress", blog.url))["It’s late <b>"]
    assert (record.text, record.authors, record.category) == ("Text", ["Mara Lind"], "Tides & wind")
    assert (record.published_at, record.zone_assumed) == (datetime(2024, 1, 1, 10, tzinfo=UTC), False)
    assert [file.source_url for file in record.attachments] == [f"{blog.url}a.pdf"]
    assert record.extra == {"tags": ["fog"]}


async def test_a_later_run_reads_little_yet_notices_an_edit_far_down(blog, mock, crawl):
    mock.picture("/blog/wp-content/uploads/2024/01/a.jpg")
    oldest = blog.add(f'<p>Text</p><img src="{blog.uploads}a-300x200.jpg">')
    for _ in range(309):
        blog.add()
    assert len(await crawl(blog.url)) == 310
    oldest["content"]["rendered"] += "<p>More</p>"
    oldest |= {"modified_gmt": "2024-02-01T10:00:00", "link": f"{blog.url}renamed/"}
    mock.asked.clear()
    [changed] = (await crawl(blog.url)).values()
    assert (changed.text, changed.url, changed.images[0].status) == ("Text\n\nMore", f"{blog.url}renamed/", "stored")
    assert len(mock.asked) < 15
    assert not [path for path in mock.asked if ".jpg" in path or "page=4" in path]


async def test_pages_to_the_end_when_a_proxy_drops_the_counts(blog, driver):
    blog.counts_pages = False
    for _ in range(100):
        blog.add()
    assert len(await driver.records("wordpress", blog.url)) == 100


async def test_a_post_behind_a_password_is_skipped(blog, driver):
    blog.add(content={"rendered": "", "protected": True})
    assert await driver.records("wordpress", blog.url) == {}
    assert driver.skipped == ["It is behind a password."]


async def test_what_the_api_withholds_comes_from_the_page(blog, mock, driver, article):
    refusal = [{"code": "rest_forbidden"}]
    blog.add("")
    blog.add(author=1, featured_media=7, _embedded={"author": refusal, "wp:featuredmedia": refusal})
    head = f'<meta name="author" content="Mara Lind"><meta property="og:image" content="{blog.uploads}a-scaled.jpg">'
    mock.routes |= {"/blog/p1/": article("Post 1"), "/blog/p2/": article("Post 2", head=head)}
    records = await driver.records("wordpress", blog.url)
    assert records["Post 1"].text.startswith("Paragraph 0")
    assert (records["Post 2"].text, records["Post 2"].authors) == ("Text", ["Mara Lind"])
    assert [image.source_url for image in records["Post 2"].images] == [f"{blog.uploads}a.jpg"]


async def test_a_featured_picture_that_the_body_repeats_is_one_picture(blog, driver):
    details = {"original_image": "a.jpg", "sizes": {"large": {"source_url": f"{blog.uploads}a-1024x683.webp"}}}
    media = {"id": 7, "source_url": f"{blog.uploads}a-scaled.webp", "media_details": details}
    html = f'<figure><img src="{blog.uploads}a-1024x683.webp"><figcaption>The quay</figcaption></figure>'
    blog.add(html, featured_media=7, _embedded={"wp:featuredmedia": [media]})
    record = (await driver.records("wordpress", blog.url))["Post 1"]
    assert [(image.source_url, image.caption) for image in record.images] == [(f"{blog.uploads}a.jpg", "The quay")]
    assert f"({blog.uploads}a.jpg)" in record.markdown


async def test_an_upload_whose_name_looks_like_a_copy_is_kept(blog, driver):
    blog.media += [{"id": n, "source_url": blog.uploads + name} for n, name in enumerate(["a.jpg", "a-800x600.jpg"])]
    blog.add(f'<img src="{blog.uploads}a-800x600.jpg">')
    [image] = (await driver.records("wordpress", blog.url))["Post 1"].images
    assert image.source_url == f"{blog.uploads}a-800x600.jpg"


@pytest.mark.parametrize(
    ("shown", "upload"),
    [
        ("https://a.test/uploads/a-300x200.jpg", "https://a.test/uploads/a.jpg"),
        ("https://a.test/uploads/a-scaled.jpg", "https://a.test/uploads/a.jpg"),
        ("https://a.test/uploads/a-e1700000000000-300x200.jpg", "https://a.test/uploads/a-e1700000000000.jpg"),
        ("https://i0.wp.com/a.test/uploads/a.jpg?resize=300%2C200&ssl=1", "https://a.test/uploads/a.jpg"),
        ("https://a.test/2024/01/a.png?w=300", "https://a.test/2024/01/a.png"),
        ("https://other.test/logo-300x200.jpg", None),
    ],
)
def test_without_an_entry_the_upload_is_guessed_from_the_name(shown, upload):
    assert next(iter(Library([]).uploads_for(Image(source_url=shown))), None) == upload


async def test_a_category_takes_in_its_subcategories_and_nothing_else(blog, driver):
    for category in (3, 4, 5):
        blog.add(category=category)
    blog.api("categories/3", {"id": 3, "taxonomy": "category", "parent": 0})
    blog.api("categories", lambda query: [{"id": 4}] if query["parent"] == "3" else [])
    url = blog.page("category/2020/", "archive category category-2020 category-3")
    assert (await driver.records("wordpress", url)).keys() == {"Post 1", "Post 2"}


async def test_a_post_means_only_itself(blog, driver):
    blog.add(), blog.add()
    assert list(await driver.records("wordpress", blog.page("p2/", "single postid-2"))) == ["Post 2"]


async def test_custom_types_come_from_the_api_or_else_their_sitemap(blog, mock, driver, article):
    blog.api("types", {name: {"rest_base": name} for name in ("book", "order", "wp_block")})
    blog.api("order", 401)
    book = {"id": 9, "link": f"{blog.url}b/", "title": {"rendered": "Book"}, "content": {"rendered": "Text"}}
    blog.api("book", [book]), blog.api("book/9", book)
    names = ("posts-book-1", "posts-event-1", "taxonomies-category-1")
    index = "".join(f"<sitemap><loc>{blog.url}wp-sitemap-{name}.xml</loc></sitemap>" for name in names)
    pages = "".join(f"<url><loc>{blog.url}{name}/</loc></url>" for name in "ep")
    mock.routes["/blog/wp-sitemap.xml"] = f"<sitemapindex>{index}</sitemapindex>"
    mock.routes["/blog/wp-sitemap-posts-event-1.xml"] = f"<urlset>{pages}</urlset>"
    mock.routes["/blog/e/"] = article("Event")
    mock.routes["/blog/p/"] = article("A post").replace("<body", '<body class="single-post"')
    assert (await driver.records("wordpress", blog.url)).keys() == {"Book", "Event"}


async def test_recognised_with_one_request(blog, mock, driver):
    assert await driver.recognise(blog.url) == "wordpress"
    assert len(mock.asked) == 2


@pytest.mark.parametrize("answer", [401, 403, 404, "<html><body>The home page again</body></html>"])
async def test_a_closed_api_leaves_the_site_to_the_generic_path(blog, driver, answer):
    blog.api("posts", answer)
    assert await driver.recognise(blog.url) is None
    assert driver.notes[0].startswith("The wordpress adapter was not used")


async def test_an_api_that_robots_txt_disallows_is_not_asked(blog, mock, driver):
    mock.routes["/robots.txt"] = "User-agent: *\nDisallow: /blog/wp-json/"
    assert await driver.recognise(blog.url) is None
    assert mock.asked == ["/blog/"]


async def test_a_closed_api_is_an_error_for_the_adapter_itself(blog, driver):
    blog.api("posts", 403)
    with pytest.raises(Blocked, match="wp-json"):
        await driver.records("wordpress", blog.url)


async def test_a_page_that_the_api_cannot_give_is_not_taken_for_the_whole_site(blog, driver):
    url = blog.page("2024/", "archive date")
    assert await driver.recognise(url) is None
    with pytest.raises(AdapterError, match="try: crawl url"):
        await driver.records("wordpress", url)
