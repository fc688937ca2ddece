import socket

import pytest

from crawler.errors import Disallowed, FetchError
from crawler.fetch import guard
from crawler.model import Request


@pytest.fixture
def names(monkeypatch):
    """A resolver that knows only the names put in this dictionary."""
    known, real = {}, socket.getaddrinfo

    def getaddrinfo(host, port, *args, **options):
        if host not in known and not host.startswith("127."):
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return real(known.get(host, host), port, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return known


@pytest.mark.parametrize(
    "host", ["127.0.0.2", "2130706434", "0x7f.0.0.2", "127.2", "[::ffff:127.0.0.2]", "inner.test", "127.0.0.2."]
)
async def test_another_private_address_is_out_of_reach_however_it_is_written(http, stub, start_stub, names, host):
    inner = await start_stub("127.0.0.2")
    names["inner.test"] = "127.0.0.2"
    target = inner.on("/", b"secret").replace("127.0.0.2", host)
    for url in (target, stub.on("/", status=302, location=target)):
        with pytest.raises(Disallowed, match="private address"):
            await http.send(Request(url))
    assert not inner.requests


async def test_robots_txt_cannot_redirect_there_either(http, stub, start_stub):
    inner = await start_stub("127.0.0.2")
    stub.on("/robots.txt", status=302, location=inner.url)
    with pytest.raises(Disallowed):
        await http.send(Request(stub.url))
    assert not inner.requests


async def test_a_named_address_is_open_on_any_port_and_as_localhost(http, start_stub):
    url = (await start_stub()).on("/", b"ok")
    for address in (url, url.replace("127.0.0.1", "localhost")):
        assert (await http.send(Request(address))).body == b"ok"


async def test_a_named_host_may_be_private(http, start_stub, names):
    names["intranet.test"] = "127.0.0.2"
    url = (await start_stub("127.0.0.2")).on("/", b"ok").replace("127.0.0.2", "intranet.test")
    http.allow(url)
    assert (await http.send(Request(url))).body == b"ok"


async def test_a_named_host_cannot_move_to_another_private_address(names, monkeypatch):
    monkeypatch.setattr(guard, "_LOOKUP_SECONDS", -1)
    gate = guard.Guard()
    gate.allow("site.test")
    names["site.test"] = "127.0.0.1"
    assert await gate.addresses("site.test") == ["127.0.0.1"]
    names["site.test"] = "127.0.0.2"
    gate.allow("site.test")
    with pytest.raises(Disallowed):
        await gate.addresses("site.test")


async def test_an_unknown_name_gets_one_sentence(http, names):
    with pytest.raises(FetchError, match=r"^Cannot reach nowhere\.test: no such host name was found\.$"):
        await http.send(Request("http://nowhere.test/"))


def test_which_addresses_count_as_public():
    private = "10.1.2.3 172.16.0.9 192.168.1.1 169.254.7.7 100.64.0.1 0.0.0.0 224.0.0.1 :: ::1 fe80::1 fd00::1 fec0::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not [address for address in f"{private} {wrapped}".split() if guard.is_public(address)]
    assert all(map(guard.is_public, ["11.0.0.1", "2600::1", "64:ff9b::b00:1"]))
