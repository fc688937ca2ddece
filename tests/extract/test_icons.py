import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.icons import declared_icons, inline_script_sets_icon, manifest_icons, script_addresses

URL = "https://a.example/news/"


def found(html):
    return [(icon.source, icon.url.removeprefix("https://a.example")) for icon in declared_icons(html, URL).icons]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<link rel="icon" href="i.png">', [("link", "/news/i.png")]),
        ("<LINK HREF=/i.ico REL='SHORTCUT ICON'>", [("link", "/i.ico")]),
        ('<link rel="shortcut-icon" href=" /i.ico?v=1&amp;w=2 ">', [("link", "/i.ico?v=1&w=2")]),
        ('<link rel="apple-touch-icon-precomposed" href="/t.png">', [("touch", "/t.png")]),
        ('<link rel="mask-icon" href="/m.svg">', [("spare", "/m.svg")]),
        ('<link rel="icon" media="(prefers-color-scheme: dark)" href="/d.png">', [("spare", "/d.png")]),
        ('<base href="/app/"><link rel="icon" href="i.png">', [("link", "/app/i.png")]),
        ('<body><p>Text</p><link rel="icon" href="/late.png"></body>', [("link", "/late.png")]),
        ("""<link rel="icon" href="data:image/svg+xml,<svg a='>'/>">""", [("link", "data:image/svg+xml,<svg a='>'/>")]),
        ('<link rel="icon" href="data:,"><link rel="icon" href="data:;base64,="><link rel="icon" href="">', []),
        ('<link rel="icon" href="file:///etc/icon.png"><link rel="stylesheet" href="icon.css">', []),
        ('<!-- <link rel="icon" href="/old.png"> --><template><link rel="icon" href="/t.png"></template>', []),
    ],
)
def test_links(html, expected):
    assert found(html) == expected


def test_sizes_manifest_and_refresh():
    html = '<link rel=icon sizes="16x16 48X48" href=i><link rel=manifest href=m>'
    html += '<meta http-equiv=Refresh content="0;URL=/en">'
    declared = declared_icons(html, URL)
    assert (declared.icons[0].side, declared.manifest, declared.refresh) == (48, f"{URL}m", "https://a.example/en")


def test_manifest_prefers_ordinary_icons():
    body = b'\xef\xbb\xbf{"icons": [{"src": "m.png", "purpose": "maskable"}, {"src": "../a.png", "sizes": "192x192"}]}'
    assert [(icon.url, icon.side) for icon in manifest_icons(body, URL)] == [("https://a.example/a.png", 192)]


@pytest.mark.parametrize("body", [b"<html>", b"[]", b"{}", b'{"icons": null}', b'{"icons": [1, "src"]}'])
def test_a_broken_manifest_has_no_icons(body):
    assert manifest_icons(body, URL) == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("l = document.createElement('link'); l.rel = 'icon'; l.href = '/i.png'", True),
        ("""document.querySelector("link[rel~='icon']").href = next""", True),
        ("l.setAttribute('rel', 'shortcut icon'); l.setAttribute('href', u)", True),
        ("document.head.append(Object.assign(document.createElement('link'), {rel: 'icon', href: u}))", True),
        ('self.push({"rel":"icon","href":"/favicon.ico"})', False),
        ("menu.className = 'icon'; location.href = '/'", False),
    ],
)
def test_scripts_that_set_the_icon(code, expected):
    assert inline_script_sets_icon(f"<script>{code}</script>") is expected


PIECES = [
    "<link ",
    "rel=icon ",
    "href=",
    '"',
    "'",
    ">",
    "<script ",
    "src=",
    "data:",
    "//[",
    "\0",
    "sizes=9x9",
    "<base ",
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join))
def test_any_markup_gives_only_addresses_that_can_be_fetched(html):
    urls = [icon.url for icon in declared_icons(html, URL).icons] + script_addresses(html, URL)
    assert all(url.startswith(("http://", "https://", "data:")) for url in urls)
