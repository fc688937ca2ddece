import pytest


def names(assets):
    return [asset.source_url.rpartition("/")[2] for asset in assets]


def test_own_pictures_in_order_and_no_others(read):
    record = read(
        "<main><article><figure><img src=/1.jpg></figure><h1>Wall</h1>"
        "<p class=byline><img src=/ada.jpg> By Ada Byron</p><img src=/2.jpg><picture><img src=/badge.png></picture>"
        "<div>{0}<img src=/3-logo-study.png width=900 height=50>{1}"
        "<a href=https://ads.example.com/><img src=/ad.jpg></a>"
        "{2}<div class=wp-caption><img src=/4.jpg><p class=wp-caption-text>The wall.</p></div>"
        "<a href=/news/pier><img src=/pier.jpg>Pier opens</a>{3}<div class=ad-slot><img src=/ad2.jpg></div></div>"
        "<figure><img src=/5.jpg></figure><h3>Read next</h3><div><img src=/next.jpg></div></article>"
        "<div class=side><img src=/side.jpg></div></main>"
    )
    assert names(record.images) == ["1.jpg", "2.jpg", "3-logo-study.png", "4.jpg", "5.jpg"]
    assert record.images[3].caption == "The wall."
    assert {image.status for image in record.images} == {"pending"}


def test_a_lead_picture_just_above_the_article(read):
    assert names(
        read("<main><figure><img src=/1.jpg></figure><article><h1>Wall</h1>{body}</article></main>").images
    ) == ["1.jpg"]


CAROUSEL = (
    "<div class=swiper><div class='swiper-slide swiper-slide-duplicate'><img src=/3.jpg></div>"
    "<div class=swiper-slide><img src=/1.jpg></div>"
    "<div class='swiper-slide swiper-slide-next' data-crawl-hidden><img src=/2.jpg><p class=caption>Second.</p></div>"
    "<div class=swiper-slide data-crawl-hidden><img data-src=/3.jpg></div><button>Next</button></div>"
    "<div role=dialog data-crawl-hidden><img src=/qr.jpg></div>"
)


@pytest.mark.parametrize("layout", ["{0}{1}" + CAROUSEL + "{2}", "{body}" + CAROUSEL, CAROUSEL + "{body}", CAROUSEL])
def test_hidden_slides_count(read, layout):
    record = read(f"<article><h1>Wall</h1>{layout}</article>")
    assert names(record.images) == ["1.jpg", "2.jpg", "3.jpg"]
    assert "Second" not in record.text


def test_a_card_that_a_script_opens_is_not_content(read):
    record = read(
        "<div><h1>Wall</h1>{0}{1}<div data-crawl-clickable><img src=/pier.jpg>The pier opens again today</div></div>"
    )
    assert record.images == []


@pytest.mark.parametrize(
    "layout",
    [
        "<div><h1>Wall</h1><div>{0}{1}<p><a class=btn href=/plan.pdf>Plan</a></p></div></div>",
        "<div><h1>Wall</h1>{body}<ul><li><a href=/plan.pdf>Plan</a></ul></div>",
        "<article><h1>Wall</h1>{body}<aside class=related-files><a href=/plan.pdf>Plan</a></aside></article>",
        "<div><div><h1>Wall</h1>{body}</div><div><b>附件：</b><a href=/plan.pdf>方案</a></div></div>",
        "<div><h1>Wall</h1><p><a href=/plan.pdf>Download the plan</a></p>{body}</div>",
        "<div><h1>Wall</h1><iframe src=/plan.pdf></iframe></div>",
        "<div><h1>Wall</h1><div>6 May 2024</div><p><a href=/plan.pdf>Plan</a></p></div>",
    ],
)
def test_own_documents_but_not_the_sites(read, layout):
    record = read(f"{layout}<div class=sidebar><h3>Downloads</h3><a href=/brochure.pdf>Brochure</a></div>")
    assert names(record.attachments) == ["plan.pdf"]
    assert "Plan" not in record.text
