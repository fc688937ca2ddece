import json

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.errors import OverLimit
from crawler.extract.payloads import decode_body

DATA = {"title": "港口 café", "ids": [1, 2]}
TEXT = json.dumps(DATA, ensure_ascii=False)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.text(max_size=10),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=8,
)
seeded = settings(derandomize=True, deadline=None, max_examples=100)


def decode(text, content_type="text/plain"):
    return decode_body(text.encode(), content_type)


@pytest.mark.parametrize(
    ("encoding", "content_type"),
    [
        ("utf-8", "text/html"),
        ("utf-8", "application/json; charset=iso-8859-1"),
        ("utf-8-sig", "application/json"),
        ("utf-16", "application/octet-stream"),
        ("gbk", "text/html; charset=GB2312"),
    ],
)
def test_json_under_any_type_and_charset(encoding, content_type):
    assert decode_body(TEXT.encode(encoding), content_type) == DATA


@pytest.mark.parametrize(
    "wrapping",
    [
        *(")]}'\n%s", ")]}',\n%s", "while(1);%s", "for (;;);%s", "{}&& %s", "(%s)"),
        *(
            "jQuery1_2(%s);",
            "/**/ typeof cb === 'function' && cb(%s);",
            "try{a.b(%s);}catch(e){};",
            "if(window.f)f(%s)",
        ),
        *("var data = %s;", "// made today\nwindow['data']=%s", "export default %s", "export const data = %s\n"),
    ],
)
def test_wrapped_json(wrapping):
    assert decode(wrapping % TEXT, "application/javascript") == DATA


def test_several_assignments_keep_their_names():
    assert decode("var total = 2, rows = [{a: !0}]; window.next = null") == {
        "total": 2,
        "rows": [{"a": True}],
        "next": None,
    }


def test_lines_of_json():
    assert decode(f"{TEXT}\r\n\r\n{TEXT}\n", "application/x-ndjson") == [DATA, DATA]


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (b"<!doctype html><p>Hi", "text/plain"),
        (b"\xef\xbb\xbf <?xml version='1.0'?><rss/>", ""),
        (b"Hello <b>there</b>", "text/html"),
        (b"!function(){var a={b:1}}();", "text/plain"),
        (b"var a = {b: 1}; start(a);", "text/javascript"),
        (b"(self.chunks=self.chunks||[]).push([[1],{2:function(){}}])", "text/javascript"),
        (b"define({a: function () {}})", "text/javascript"),
        (b"a{color:red}", "text/css"),
        (b"%PDF-1.7 text", "application/octet-stream"),
        (b"\x00\x01\x02", ""),
        (b'{"cut": "sho', "text/plain"),
        (b"", "application/json"),
    ],
)
def test_what_is_not_data(body, content_type):
    assert decode_body(body, content_type) is None


@pytest.mark.parametrize(
    "text", ["# Quay\n\nIt's *open*.", "[A link](/a) first", "---\n\nA rule, not a header\n\n---\n"]
)
def test_markdown_stays_text(text):
    assert decode(text, "text/markdown") == text


@pytest.mark.parametrize(
    "header",
    [
        '---\ntitle: "Quay: open"\ndate: 2026-11-03\ntags:\n  - a\n---\n',
        "\ufeff---\r\ntitle: 'Quay: open'\r\ndate: 2026-11-03\r\ntags: [a]\r\n---\r\n",
        '+++\ntitle = "Quay: open"\ndate = 2026-11-03\ntags = ["a"]\n+++\n',
    ],
)
def test_front_matter(header):
    meta = {"title": "Quay: open", "date": "2026-11-03", "tags": ["a"]}
    assert decode(header + "\nText") == {"meta": meta, "body": "Text"}


def test_nuxt_payload():
    payload = [{"data": 1, "prerenderedAt": 8}, ["ShallowReactive", 2], {"$fAbC-12345678": 3}]
    payload += [
        {"title": 4, "at": 5, "tags": 6, "self": 3, "gone": -1},
        "Quay",
        ["Date", "2026-11-03"],
        ["Set", 4, 7],
        0,
        5,
    ]
    post = {"title": "Quay", "at": "2026-11-03", "tags": ["Quay", 0], "self": None, "gone": None}
    assert decode(json.dumps(payload)) == {"data": {"fetch_1": post}, "prerenderedAt": 5}


def test_an_ordinary_array_is_not_taken_for_nuxt():
    assert decode('[{"data": 1}, {"data": 2}]') == [{"data": 1}, {"data": 2}]


def test_sveltekit_data_with_a_promise():
    nodes = [
        {"type": "data", "data": [{"user": 1}, "Ada"]},
        None,
        {"type": "data", "data": [{"more": 1}, ["Promise", 2], 7]},
    ]
    lines = [{"type": "data", "nodes": nodes}, {"type": "chunk", "id": 7, "data": [["Map", 1, 2], "a", "b"]}]
    assert decode("\n".join(map(json.dumps, lines)), "text/sveltekit-data") == {"user": "Ada", "more": {"a": "b"}}


def test_remix_data_with_a_promise():
    stream = '[{"_1":2,"_3":4,"_5":-5},"at",["D",0],"later",["P",4],"none"]\nP4:[[7],"x"]\n'
    assert decode(stream, "text/x-script") == {"at": "1970-01-01T00:00:00.000Z", "later": ["x"], "none": None}


def flight(text_row, post_row):
    body = "港口\nline two"
    return (
        '1:I[42,["a.js"],"Post"]\n:HL["/a.css","style"]\n'
        f"{text_row}:T{len(body.encode()):x},{body}"
        f'{post_row}:["$","$L1",null,{{"post":{{"body":"${text_row}","at":"$D2026-11-03","price":"$$5","no":"$undefined"}},'
        f'"again":"${post_row}:props:post:at","children":["$","$L1",null,{{"src":"b.jpg"}}]}}]\n'
        f'0:["$","main",null,{{"children":[["$","$L1",null,{{"src":"a.jpg"}}],"$L{post_row}"]}}]\n'
    )


def test_flight_is_filed_by_prop_name_whatever_the_row_numbers():
    post = {"body": "港口\nline two", "at": "2026-11-03", "price": "$5", "no": None}
    expected = {"src": ["a.jpg", "b.jpg"], "post": [post], "again": ["2026-11-03"]}
    assert decode(flight("2", "3"), "text/x-component") == decode(flight("1f", "a")) == expected


def test_a_server_action_gives_its_result():
    assert decode('0:{"a":"$@1","f":""}\n1:{"items":[1]}\n', "text/x-component") == {"actionResult": [{"items": [1]}]}


@pytest.mark.parametrize("text", ["[" * 300 + "]" * 300, "[" * 100_000, '{"a":' * 5000, "cb(" + "{a:" * 5000])
def test_deep_nesting_is_refused(text):
    with pytest.raises(OverLimit, match="nested"):
        decode(text)


def test_references_that_multiply_are_refused():
    doubling = [["Reactive", 1], *([n + 1, n + 1] for n in range(1, 60)), "x"]
    aliases = "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(60))
    for text in (json.dumps(doubling), f"---\nk0: &k0 x\n{aliases}---\n"):
        with pytest.raises(OverLimit, match="expand"):
            decode(text)


def test_what_javascript_allows_is_made_storable():
    data = decode('cb({"half": "\\ud83d", "whole": \'\\ud83d\\ude00\', "big": 123456789012345678901234, "n": NaN})')
    assert data == {"half": "\ufffd", "whole": "😀", "big": "123456789012345678901234", "n": None}


@seeded
@given(json_values, st.booleans())
def test_any_json_survives_being_written_as_a_literal(value, escaped):
    assert decode(f"cb({{id: 1, value: {json.dumps(value, ensure_ascii=escaped, indent=1)}}})") == {
        "id": 1,
        "value": value,
    }


PIECES = [
    *"[]{}(),:;='\"\\\n",
    "0:",
    "1:T2,",
    '"$1"',
    '"$"',
    "cb",
    "var a",
    "function",
    "return ",
    "new Map",
    "---\n",
    "é",
    "1",
]


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=20), st.sampled_from(["", "text/x-component"]))
def test_any_text_gives_storable_data(pieces, content_type):
    data = decode("".join(pieces), content_type)
    assert orjson.loads(orjson.dumps(data)) == data


references = st.integers(-1, 5)
flattened = st.lists(
    st.lists(references | st.sampled_from(["Map", "Set", "null", "Date", "Promise", "D", "M", "P"]), max_size=4)
    | st.dictionaries(st.sampled_from(["data", "_1", "_2"]), references)
    | json_values,
    max_size=6,
)


@seeded
@given(st.sampled_from([[["Reactive", 1]], [{"_1": 2}, "key"]]), flattened)
def test_any_web_of_references_gives_storable_data(head, values):
    data = decode(json.dumps(head + values))
    assert orjson.loads(orjson.dumps(data)) == data
