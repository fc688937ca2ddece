import base64
import html
import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.replay.redaction import Redactor

SECRET = "Zk4Qx81mPa77Lw"


def hidden(node):
    redactor = Redactor()
    redactor.note(node)
    return redactor.hide(node)


@pytest.mark.parametrize(
    "node",
    [
        {"request": {"headers": {"authorization": f"Bearer {SECRET}"}}},
        {"request": {"headers": {"x-api-key": SECRET}}},
        {"request": {"url": f"https://a.test/?key={SECRET}&page=2"}},
        {"request": {"url": f"https://a.test/#access_token={SECRET}"}},
        {"request": {"headers": {"x-harbour": SECRET * 2}}},
        {"url": f"https://mara:{SECRET}@a.test/"},
        {"data": {"user": {"refreshToken": SECRET}, "elsewhere": f"/feed/{SECRET}/rss"}},
        {"data": {"token": {"value": SECRET}}},
        {"data": [{"name": "sessionid", "value": SECRET}]},
        {"html": f'<meta content="{SECRET}" name="csrf-token">'},
        {"html": f'<script data-key="{SECRET}"></script>'},
        {"html": f"<script>var API_KEY  =  '{SECRET}'</script>"},
        {"html": f'<script>push("{{\\"authToken\\":\\"{SECRET}\\"}}")</script>'},
        {"html": f'<div data-props="{{&quot;secret&quot;:&quot;{SECRET}&quot;}}">'},
        {"html": f'<img src="/a.jpg?w=1&amp;X-Amz-Signature={SECRET}">'},
        {"html": f'<a href="/out?to=%2Fa%3Ftoken%3D{SECRET}">'},
        {"body": f'start("eyJhbGciOiJub25lIn0.eyJzdWIiOjF9.{SECRET}")'},
    ],
)
def test_secrets_are_found_wherever_they_stand(node):
    assert SECRET not in json.dumps(hidden(node))


@pytest.mark.parametrize(
    "node",
    [
        {"request": {"body": "user=mara&password=tide"}},
        {"request": {"json": {"password": "tide"}}},
        {"request": {"url": "https://a.test/?token=tide"}},
        {"request": {"body": '--x\r\nContent-Disposition: form-data; name="passwd"\r\n\r\ntide\r\n--x--'}},
        {"html": '<input value="tide" type="password">'},
        {"html": '<script>login = {user: "mara", password: "tide"}</script>'},
    ],
)
def test_a_plain_word_is_hidden_only_where_it_is_the_secret(node):
    result = hidden(node | {"text": "The tide turned."})
    assert result.pop("text") == "The tide turned." and "tide" not in json.dumps(result)


@pytest.mark.parametrize(
    "node",
    [
        {"request": {"url": f"https://a.test/?pageToken={SECRET}"}, "data": {"nextPageToken": SECRET}},
        {"data": {"author": SECRET, "key": f"uploads/{SECRET}.jpg", "session": "2024 Regular Session", "sign": "Leo"}},
        {"data": {"token_type": "Bearer", "auth": "/api/auth/v2", "password": "", "hasToken": True}},
        {"body": 'x?n.token=e.accessToken:0;types={password:"password",token:"identifier"};u="?token="+t'},
    ],
)
def test_content_cursors_and_code_are_left_alone(node):
    assert hidden(node) == node


@pytest.mark.parametrize(
    ("name", "value", "repeated"),
    [
        ("sid", "swordfish", "swordfish"),
        ("u", f"mara|{SECRET}00", f"{SECRET}00"),
        ("app", f'{{"t":"{SECRET}00"}}', f"{SECRET}00"),
    ],
)
def test_what_a_sign_in_stores_is_hidden_under_any_name(name, value, repeated):
    redactor = Redactor()
    redactor.note_stored(name, value)
    redactor.note_stored("theme", "standard")
    assert redactor.hide(f"A standard welcome, {repeated}") == "A standard welcome, REDACTED0001"


def test_a_hexadecimal_key_keeps_its_look():
    assert hidden({"apiKey": "9f" * 13}) == {"apiKey": "5ec2e700000000000000000001"}


def test_a_key_in_the_adapter_comes_back_only_with_the_adapter():
    redactor = Redactor(source := f'url = "/api?api_key={SECRET}"')
    kept = redactor.hide({"url": f"/api?api_key={SECRET}"})
    assert SECRET not in kept["url"] and Redactor(source).restore(kept) == {"url": f"/api?api_key={SECRET}"}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("abcXYZ019+/=&_-.", max_size=20))
def test_no_spelling_of_a_secret_survives(middle):
    secret = f"Qx81{middle}mPa77"
    encoded = base64.b64encode(json.dumps({"viewer": secret}).encode()).decode()
    spellings = [quote(secret, safe=""), html.escape(secret), secret.replace("/", "\\/"), encoded]
    *plain, encoded = hidden({"accessToken": secret, "copies": spellings})["copies"]
    assert set(plain) == {"REDACTED0001"} and json.loads(base64.b64decode(encoded)) == {"viewer": "REDACTED0001"}
