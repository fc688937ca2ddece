import pytest

from crawler.credentials import masked, public_url, secrets_in


def test_every_url_in_a_message_is_masked():
    message = "http://a:b@x.org/?page=2&token=abc led to https://c:d@y.org/me@home?sig=1 and failed"
    assert masked(message) == "http://x.org/?page=2&token=… led to https://y.org/me@home?sig=… and failed"


@pytest.mark.parametrize(
    "query", ["access_token=abc", "apiKey=abc", "t_token=eyJhbGc.eyJzdWI.x", "token=from-the-start"]
)
def test_a_record_loses_sure_credentials(query):
    known = secrets_in(["https://x.org/feed?token=from-the-start"])
    assert public_url(f"https://x.org/?{query}&id=1", known) == f"https://x.org/?{query.partition('=')[0]}=…&id=1"


@pytest.mark.parametrize("query", ["token=file-1234567", "key=menu20240101", "design=modernist"])
def test_a_record_keeps_what_may_be_an_id(query):
    url = f"https://x.org/?{query}"
    assert public_url(url, secrets_in(["https://x.org/?key=menu20240101"])) == url
