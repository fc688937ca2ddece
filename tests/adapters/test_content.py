from crawler.adapters.content import fill_content
from crawler.adapters.recipe import PageRecipe, Part
from crawler.model import Capture, Image, Record

PAGE = "https://example.org/story"


def test_a_cover_that_is_a_declared_size_of_a_body_picture_is_that_picture():
    full, medium = "https://example.org/full/a.jpg", "https://example.org/medium/b.jpg"
    article = Record(url=PAGE, images=[Image(source_url=full, fallback_urls=[medium])])
    recipe, record = PageRecipe(content=[Part(image="item.cover"), Part(builtin="article")]), Record(url=PAGE)
    fill_content(record, recipe, {"item": {"cover": medium}}, Capture(PAGE), article)
    assert [(image.source_url, image.fallback_urls) for image in record.images] == [(full, [medium])]
