import pytest
from parsel import Selector

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def shown(site, **options):
    return Selector((await site.render(**options)).html)


async def test_shadow_roots_are_flattened_with_their_slots_filled(site):
    site.page(
        "<x-card><b>slotted</b></x-card>",
        """
        $("x-card").attachShadow({mode: "closed"}).innerHTML = "<h2>Inside <slot>fallback</slot></h2>";""",
    )
    assert (await shown(site)).xpath("string(//x-card/h2)").get() == "Inside slotted"


@pytest.mark.parametrize(
    "shell",
    ['<iframe src="/docs/body" width="600" height="400"></iframe>', '<frameset><frame src="/docs/body"></frameset>'],
)
async def test_frames_are_inlined_with_absolute_addresses_and_their_exchanges(site, shell):
    site.json("/data", {"text": "Framed"})
    site.page('<img src="a.jpg">', 'get("/data").then((data) => show(`<h2>${data.text}</h2>`))', path="/docs/body")
    site.on("/", shell.encode())
    capture = await site.render()
    page = Selector(capture.html)
    assert page.css("h2::text").get() == "Framed"
    assert page.css("img::attr(src)").get() == f"{site.url}/docs/a.jpg"
    assert capture.data == {"text": "Framed"}


async def test_hidden_and_clickable_elements_and_backgrounds_are_marked(site):
    site.page(
        """<style>.off{display:none}.card{cursor:pointer}.hero{height:200px;background:url(/hero.jpg)}</style>
        <div id="off" class="off"><b>x</b></div><div id="card" class="card"><b>Card</b></div><div id="heard">Row</div>
        <a href="/a"><b>Link</b></a><div class="hero"></div><i style="background:url(/icon.png)">i</i>""",
        'for (const it of [$("#heard"), $("main")]) it.addEventListener("click", () => {})',
    )
    page = await shown(site)
    assert page.css("[data-crawl-hidden]::attr(id)").getall() == ["off"]
    assert page.css("[data-crawl-clickable]").xpath("string(@id)").getall() == ["card", "heard"]
    assert page.css("img::attr(src)").getall() == [f"{site.url}/hero.jpg"]


async def test_text_stays_text_and_an_old_charset_is_dropped(site):
    site.on("/", '<meta charset="gb2312"><h1 title="&quot;>">公告 &lt;script&gt;</h1>'.encode("gbk"))
    capture = await site.render()
    assert Selector(capture.html).css("h1::text").get() == "公告 <script>"
    assert "gb2312" not in capture.html
    assert "公告" in capture.source


async def test_consent_is_declined_and_its_dialog_dropped(site):
    site.page("""<div role="dialog">We use cookies. <button onclick="show('Agreed')">Accept all</button>
        <button onclick="show('<h2>Declined</h2>')">Reject all</button></div>""")
    page = await shown(site)
    assert page.css("h2::text").get() == "Declined"
    assert "cookies" not in page.get()


async def test_consent_is_not_given_when_the_page_can_be_read_without(site):
    site.page("""<div style="position:fixed">We use cookies. <button onclick="show('Agreed')">Accept</button></div>""")
    html = (await site.render()).html
    assert "Agreed" not in html
    assert "cookies" not in html


async def test_a_thorough_visit_finds_what_appears_on_scrolling_and_expanding(site):
    site.page(
        """<div style="height:7000px"></div><img id="lazy"><button id="more">Read more</button>
        <button onclick="show('Deleted')">Delete all</button>""",
        """
        new IntersectionObserver(([entry]) => {
          const preload = Object.assign(new Image(), {onload: () => ($("#lazy").src = preload.src)});
          if (entry.isIntersecting) preload.src = "/late.jpg";
        }).observe($("#lazy"));
        $("#more").onclick = () => show("<h2>The rest</h2>");""",
    )
    page = await shown(site, thorough=True)
    assert page.css("#lazy::attr(src)").get() == f"{site.url}/late.jpg"
    assert page.css("h2::text").getall() == ["The rest"]


async def test_a_carousel_that_draws_one_slide_gives_all_of_them(site):
    site.page(
        '<div><span></span><button aria-label="Next slide">›</button></div>',
        """
        let n = 0;
        const draw = () => ($("span").innerHTML =
          `<figure><img src="/s${n % 3}.jpg"><figcaption>${n++ % 3}</figcaption></figure>`);
        draw(); $("button").onclick = draw;""",
    )
    page = await shown(site, thorough=True)
    assert page.css("img::attr(src)").getall() == ["/s0.jpg", "/s1.jpg", "/s2.jpg"]
    assert page.css("figcaption::text").getall() == ["0", "1", "2"]


async def test_a_lightbox_shows_the_larger_picture(site):
    site.json("/zoom", {"url": "/large.jpg"})
    site.page(
        '<img src="/small.jpg">',
        """
        $("img").onclick = async () =>
          show(`<div style="position:fixed"><img src="${(await get("/zoom")).url}"></div>`)""",
    )
    capture = await site.render(thorough=True)
    assert capture.enlarged == {f"{site.url}/small.jpg": f"{site.url}/large.jpg"}
    assert [exchange.on_click for exchange in capture.exchanges] == [True]
    assert "large.jpg" not in capture.html


async def test_choices_are_tabs_and_filters_but_not_settings(site):
    site.page("""<div><button class="active">News</button>
        <button onclick="show('<h2>Notices</h2>')">Notices</button></div>
        <select name="year" onchange="show(`<h2>${this.value}</h2>`)"><option>2026<option value="y25">2025</select>
        <select><option>10<option>20<option>50</select><select><option>English<option>Deutsch</select>
        <div><button class="active">Newest</button><button>Oldest</button></div>
        <div><button class="active">1</button><button>2</button><button>3</button></div>
        <div><a href="/a">A</a><a href="/b">B</a></div>""")
    choices = (await site.render(thorough=True)).choices
    assert [(it.label, it.selected) for it in choices] == [
        ("News", True),
        ("Notices", False),
        ("2026", True),
        ("2025", False),
    ]
    page = await shown(site, steps=(choices[1].step, choices[3].step))
    assert page.css("h2::text").getall() == ["Notices", "y25"]
