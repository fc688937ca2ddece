import base64
import json
from html import escape
from urllib.parse import quote

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.payloads import embedded_exchanges
from crawler.model import Request

URL = "https://example.org/story"
DATA = {"post": {"title": 'The "quay" & 港口', "slides": [f"/pictures/original-{n}.jpg" for n in range(3)]}}
TEXT = json.dumps(DATA)
BASE64 = base64.b64encode(TEXT.encode()).decode()


def state(html):
    return {exchange.name: exchange.data for exchange in embedded_exchanges(html, URL)}


def script(code):
    return f"<script>{code}</script>"


def test_exchanges_say_where_they_came_from():
    (exchange,) = embedded_exchanges(f'<script id="__NEXT_DATA__" type="application/json">{TEXT}</script>', URL)
    assert (exchange.request, exchange.embedded, exchange.name) == (Request(URL), True, "__NEXT_DATA__")


@pytest.mark.parametrize(
    "text",
    [TEXT, f"<!--{TEXT}-->", f"//<![CDATA[\n{TEXT};\n//]]>", quote(TEXT), BASE64, escape(TEXT), TEXT[:-1] + ",}"],
)
def test_data_blocks(text):
    assert state(f"<SCRIPT type='application/json' id=app-state>{text}</SCRIPT>") == {"app_state": DATA}


@pytest.mark.parametrize(
    "code",
    [
        f"window.app = {TEXT}",
        f"start(); var app={TEXT}; go(app)",
        f"self['app'] = Object.freeze({TEXT});",
        f"window.app = JSON.parse({json.dumps(TEXT)});",
        f"window.app = JSON.parse(decodeURIComponent('{quote(TEXT)}'))",
        f'window.app = JSON.parse(atob("{BASE64}"))',
        "var a={},b=[];" * 100 + f"window.app={TEXT}",
    ],
)
def test_assignments(code):
    assert state(script(code)) == {"app": DATA}


def test_a_literal_that_is_not_json():
    code = r"""window.app = {a: undefined, b: !0, c: !1, d: void 0, 'e': 'it\'s \x41\u0042', 1: .5, /* note */ f: -0x10,
        g: `x`, h: new Date(0), i: "a" + "b", j: function (x) { return /[}"]/.test(x) }, k: other.value * 2, // note
        l: () => { run() }, m() {}, n: new Map([["a", 1]]), o: [1,,2,],}"""
    assert state(script(code))["app"] == {
        **dict.fromkeys("adjklm"),
        **{"b": True, "c": False, "e": "it's AB", "1": 0.5, "f": -16, "g": "x", "h": "1970-01-01T00:00:00.000Z"},
        **{"i": "ab", "n": {"a": 1}, "o": [1, None, 2]},
    }


def test_lone_values_are_gathered():
    assert state(script("var postId = 7; window.token = 'abc'; var sum = 1 + n")) == {
        "variables": {"postId": 7, "token": "abc"}
    }


def test_linked_data_is_named_by_type_and_read_block_by_block():
    blocks = [
        '{"@type": "Broken',
        '{"@type": "NewsArticle", "headline": "a\nb"}',
        '{"@type": "Person"}',
        '{"@type": "Person"}',
    ]
    found = state("".join(f'<script type="application/ld+json">{block}</script>' for block in blocks))
    assert list(found) == ["ld_Article", "ld_Person", "ld_Person_2"]
    assert found["ld_Article"]["headline"] == "a\nb"


def test_names_leave_out_what_changes_from_page_to_page():
    names = [list(state(f'<script type="text/json" id="post-{id_}">{TEXT}</script>')) for id_ in ("90417", "5fe3a9c1")]
    assert names[0] == names[1]


def test_what_is_not_state():
    html = (
        f"<!-- {script('window.old = ' + TEXT)} --><p>window.shown = {{a: 1}}</p><script type=importmap>{TEXT}</script>"
    )
    assert state(html + script("function f(e){var t={a:1};return e}")) == {}


def test_attributes_are_lists():
    html = f"<div data-page=\"{escape(TEXT)}\"></div><i data-tile='{TEXT}'></i><i data-tile='{TEXT}'></i>"
    assert state(html) == {"data_page": [DATA], "data_tile": [DATA, DATA]}


def test_astro_islands():
    props = escape(json.dumps({"slides": [1, [[0, {"src": [0, "a.jpg"]}]]], "at": [3, "2026-11-03"]}))
    assert state(f'<astro-island props="{props}">') == {"astro": {"slides": [[{"src": "a.jpg"}]], "at": ["2026-11-03"]}}


def test_flight_split_anywhere_across_scripts():
    stream = f'0:["$","$L1",null,{TEXT}]\n'
    pushes = [f"self.__next_f.push({json.dumps([1, part])})" for part in (stream[:25], stream[25:])]
    html = "".join(map(script, ["(self.__next_f=self.__next_f||[]).push([0])", *pushes]))
    assert state(html) == {"flight": {"post": [DATA["post"]]}}


@pytest.mark.parametrize("call", ['}("Quay",{},Array(1)));', '})("Quay",{},Array(1));'])
def test_nuxt_2(call):
    code = "window.__NUXT__=(function(a,b,c){b.name=a;b.self=b;c[0]=a;return {data:[{title:a,author:b,tags:c}]}" + call
    post = {"title": "Quay", "author": {"name": "Quay", "self": None}, "tags": ["Quay"]}
    assert state(script(code)) == {"__NUXT__": {"data": [post]}}


def test_nuxt_3():
    values = [["ShallowReactive", 1], {"data": 2}, {"post": 3}, "Quay"]
    html = f'<script type="application/json" data-nuxt-data="nuxt-app">{json.dumps(values)}</script>'
    assert state(html) == {"__NUXT_DATA__": {"data": {"post": "Quay"}}}


@pytest.mark.parametrize("settle", ["1, () => [[2]]", "{id: 1, data: [2], error: void 0}"])
def test_sveltekit(settle):
    page = '(function(){let a={};a.src="a.jpg";return {type:"data",data:{lead:a,more:__sveltekit_x.defer(1)}}}())'
    start = (
        f'__sveltekit_x = {{}}; kit.start(app, element, {{node_ids: [0, 3], data: [{{data:{{user:"Ada"}}}},{page}]}})'
    )
    html = script(start) + script(f"__sveltekit_x.resolve({settle})")
    assert state(html) == {"sveltekit": {"user": "Ada", "lead": {"src": "a.jpg"}, "more": [2]}}


def test_what_sveltekit_fetched_on_the_server():
    answer = json.dumps({"status": 200, "body": TEXT})
    html = f'<script type="application/json" data-sveltekit-fetched data-url="/api/posts/quay">{answer}</script>'
    assert state(html) == {"fetched_api_posts": DATA}


def test_remix():
    stream = json.dumps('[{"_1":2},"title","Quay"]\n')
    assert state(script(f"window.__remixContext.streamController.enqueue({stream});")) == {"remix": {"title": "Quay"}}


def test_state_past_a_limit_costs_only_itself():
    assert state(script("window.deep = " + "[" * 5000) + script(f"window.app = {TEXT}")) == {"app": DATA}


PIECES = [
    *"[]{}(),:;='\"\\/",
    *(
        "<script>",
        "</script>",
        "<script type=a>",
        "<!--",
        " data-a='{\"",
        "window.app=",
        "(function(a){",
        "return ",
        "a",
    ),
    *(
        "self.__next_f.push([1,",
        "JSON.parse(",
        "new Map(",
        "1",
        "__sveltekit_x.resolve(",
        "node_ids:[0],data:",
        "\ud800",
    ),
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_page_gives_storable_state_under_distinct_names(pieces):
    exchanges = embedded_exchanges("<script>" + "".join(pieces) * 2, URL)
    assert len({exchange.name for exchange in exchanges}) == len(exchanges)
    assert all(exchange.name.isidentifier() and orjson.dumps(exchange.data) for exchange in exchanges)
