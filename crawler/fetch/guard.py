"""The address guard: a page cannot lead us to a private address, unless it is that of a host the user named."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from time import monotonic

from crawler.errors import Disallowed
from crawler.fetch.recent import Recent

_LOOKUP_SECONDS = 60
_NAMED_HOSTS = 16_384
_RESOLVERS = ThreadPoolExecutor(64, "dns")  # the loop's own few threads would make hosts wait for one another
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")


@lru_cache(maxsize=1024)
def _as_address(host: str) -> IPv4Address | IPv6Address | None:
    """The address that a literal stands for, seen through IPv6 wrappers; None for a name."""
    try:
        address = ip_address(host)
    except ValueError:
        return None
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


@lru_cache(maxsize=1024)
def is_public(literal: str) -> bool:
    address = _as_address(literal)
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return address is not None and address.is_global and not address.is_multicast


class Guard:
    def __init__(self) -> None:
        self._named: Recent[bool] = Recent(_NAMED_HOSTS)  # True once the name has been looked up
        self._private: Recent[bool] = Recent(_NAMED_HOSTS)
        self._lookups: Recent[tuple[float, list[str]]] = Recent()

    def allow(self, host: str) -> None:
        if host in ("localhost", "127.0.0.1"):
            self._trust(["127.0.0.1", "::1"])
        elif _as_address(host):
            self._trust([host])
        elif self._named.get(host) is None:
            self._named.put(host, False)

    def check_literal(self, host: str) -> None:
        """Refuse a host that is written as a forbidden address. Names are judged when they are looked up."""
        if _as_address(host):
            self._permitted(host, [host])

    async def addresses(self, host: str) -> list[str]:
        """Where this host may be reached. Connect to these, never to the name, whose answer may change."""
        if _as_address(host):
            return self._permitted(host, [host])
        found = await self._look_up(host)
        if self._named.get(host) is False:  # only the first answer counts: a public site cannot turn private
            self._named.put(host, True)
            self._trust(found)
        return self._permitted(host, found)

    async def check_for_proxy(self, host: str) -> None:
        """A proxy does its own lookup, and may know names that this machine does not."""
        try:
            await self.addresses(host)
        except socket.gaierror:
            self._lookups.put(host, (monotonic() + _LOOKUP_SECONDS, []))

    async def _look_up(self, host: str) -> list[str]:
        if host == "localhost" or host.endswith(".localhost"):  # as browsers do, whatever the resolver says
            return ["127.0.0.1", "::1"]
        cached = self._lookups.get(host)
        if cached and cached[0] > monotonic():
            return cached[1]
        try:
            look_up = partial(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
            answers = await asyncio.get_running_loop().run_in_executor(_RESOLVERS, look_up)
        except UnicodeError as error:
            raise socket.gaierror(socket.EAI_NONAME, "Not a host name") from error
        found = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
        return self._lookups.put(host, (monotonic() + _LOOKUP_SECONDS, found))[1]

    def _trust(self, addresses: list[str]) -> None:
        for address in addresses:
            if not is_public(address):
                self._private.put(address, True)

    def _permitted(self, host: str, addresses: list[str]) -> list[str]:
        permitted = [address for address in addresses if is_public(address) or self._private.get(address)]
        if addresses and not permitted:
            raise Disallowed(f"{host} is a private address, and not that of a host you named.")
        return permitted
