"""Mapping by value: the keys here mean nothing, so only what the page shows can decide."""

import tomllib

import pytest

from crawler.adapters.pages import scope_of
from crawler.adapters.recipe import Recipe
from crawler.learn.edits import stamped, with_edits
from crawler.learn.measures import Measures
from crawler.learn.page import Way, learn_page, record_of
from crawler.learn.shapes import surprises
from crawler.learn.writing import recipe_text
from crawler.model import Download, Request

SITE = "https://example.org"
NAMES = ["Ada Quill", "Bo Lantern", "Cy Harbour", "Di Marsh"]


def paragraphs(n):
    return [
        f"Paragraph {i} of story {n} says that the tide came in later than the tables had led us to expect."
        for i in range(4)
    ]


@pytest.fixture
def story(sample):
    def make(n, extra=None, markup="", more=(), **capture):
        data = {
            "a": 9000 + n,
            "b": f"Headline number {n} about the harbour",
            "c": NAMES[n % 4],
            "d": f"2026-03-1{n}T08:30:00Z",
            "e": f"2026-04-2{n}T10:00:00Z",
            "f": "".join(f"<p>{text}</p>" for text in paragraphs(n)),
            "g": [f"/pic/{n}{i}abcdef12.jpg" for i in range(3)],
            "h": [{"b": "Another story about something else", "g": "/pic/other99999.jpg"}],
        } | (extra or {})
        body = (
            f'<h1>{data["b"]}</h1><p class="byline">By {data["c"]}, <time>1{n} March 2026</time></p>'
            f'<figure><img src="{data["g"][0]}"></figure><div>{data["f"]}{markup}</div>'
            '<aside><a href="/story/x"><img src="/pic/other99999.jpg">Another story about something else</a></aside>'
        )
        return sample(f"tide-{n}", body, [(f"/api/tide-{n}", data), *more], **capture)

    return make


def learn(samples, **way):
    return learn_page(samples, "/story/{slug}", Way(**way), Measures(), None)


def doubts(recipe, page):
    scope = scope_of(recipe, page.task, page.capture)
    return surprises(recipe, scope, page.capture, record_of(recipe, page, None))


def test_an_unseen_page_gets_its_fields_and_the_slides_that_were_never_shown(story):
    record = record_of(learn([story(n) for n in range(3)]).recipe, story(3), None)
    assert (record.title, record.authors) == ("Headline number 3 about the harbour", ["Di Marsh"])
    assert record.published_at.isoformat() == "2026-03-13T08:30:00+00:00"
    assert record.text.split("\n\n") == paragraphs(3)
    assert [image.source_url for image in record.images] == [f"{SITE}/pic/3{i}abcdef12.jpg" for i in range(3)]


@pytest.mark.parametrize(
    ("change", "doubt"),
    [
        ({"z": ["/pic/new.jpg"]}, "z[]: picture"),
        ({"c": ""}, "no authors"),
        ({"f": "<p>Short.</p>"}, "much less text"),
        ({"f": "".join(f"<p>{text}</p><x-gallery></x-gallery>" for text in paragraphs(3))}, "<x-gallery>"),
    ],
)
def test_data_of_a_new_shape_is_doubted(story, change, doubt):
    recipe = learn([story(n) for n in range(3)]).recipe
    assert doubts(recipe, story(3)) == []
    assert any(doubt in each for each in doubts(recipe, story(3, change)))


def test_times_that_tie_stay_candidates_until_a_page_separates_them(story):
    recipe = learn([story(n, {"e": f"2026-03-1{n}T08:30:00Z"}) for n in range(3)]).recipe
    assert any("differs" in doubt for doubt in doubts(recipe, story(3)))


def test_a_chained_request_and_a_download_are_explained(story):
    def with_file(n):
        files = (f"/api/files?owner={9000 + n}&_=17{n}4", [{"k": f"f{n}9c2e1"}])
        pressed = Download(Request(f"{SITE}/get?doc=f{n}9c2e1"), body=b"%PDF")
        return story(n, markup="<button>Download</button>", more=[files], downloads=[pressed])

    lesson = learn([with_file(n) for n in range(3)])
    assert lesson.recipe.requests["files"].url == "/api/files?owner={{data.a}}"
    assert [file.source_url for file in record_of(lesson.recipe, with_file(3), None).attachments] == [
        f"{SITE}/get?doc=f39c2e1"
    ]
    assert lesson.unmapped == []


def test_text_that_is_in_no_data_leaves_the_body_to_the_markup(story):
    def with_extra(n):
        text = f"A closing note for story {n}, written by the page's own script, which none of its data holds at all."
        page = story(n, markup=f"<p>{text}</p>")
        return page, text

    pages = [with_extra(n) for n in range(3)]
    recipe = learn([page for page, _ in pages], render=True).recipe
    assert recipe.has_generic_body
    assert pages[0][1] in record_of(recipe, pages[0][0], None).text


def test_a_key_in_the_pages_script_is_borrowed_and_never_written(story):
    def keyed(n):
        page = story(n)
        (exchange,) = page.capture.exchanges
        exchange.request = Request(
            exchange.request.url + "?apiKey=k3y9secret", headers={"authorization": "Bearer s3cr3t99"}
        )
        return page

    text = recipe_text(Recipe(page=[learn([keyed(n) for n in range(3)]).recipe]), "mine")
    assert "{{browser.authorization}}" in text
    assert "s3cr3t99" not in text
    assert "k3y9secret" not in text


def test_a_written_recipe_reads_back_the_same(story):
    recipe = Recipe(url=SITE, learned=True, page=[stamped(learn([story(n) for n in range(3)]).recipe)])
    assert Recipe.model_validate(tomllib.loads(recipe_text(recipe, "mine"))).written() == recipe.written()


def test_a_persons_edits_outlive_learning_again(story):
    learned = learn([story(n) for n in range(3)]).recipe
    written = stamped(learned)
    without_pictures = [part for part in written.content if not part.image]
    edited = written.but(fields=written.fields.but(published="data.e"), content=without_pictures)
    assert with_edits(learned, written) == learned
    record = record_of(with_edits(learned, edited), story(3), None)
    assert (record.published_at.month, record.images, record.authors) == (4, [], ["Di Marsh"])
