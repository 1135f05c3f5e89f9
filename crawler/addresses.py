"""Which hosts may be contacted. Links come from outside, and must not lead into the campus."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import getproxies

from scrapy.crawler import Crawler
from scrapy.resolver import CachingThreadedResolver, dnscache
from twisted.internet.defer import Deferred

from crawler.errors import Refused
from models.settings import Settings

Address = IPv4Address | IPv6Address

_DNS_LIFE_S = 600
_NAT64 = IPv6Network("64:ff9b::/96")


def literal(host: str) -> Address | None:
    """The address that a host spells out. An IPv6 form of an IPv4 address gives the latter."""
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return None
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


class _HostSet:
    """Names, each with the names below it, and networks."""

    def __init__(self, items: Iterable[str]) -> None:
        self.names: list[str] = []
        self.networks: list[IPv4Network | IPv6Network] = []
        for item in items:
            try:
                self.networks.append(ip_network(item.strip("[]"), strict=False))
            except ValueError:
                self.names.append(item.strip("*."))

    def holds(self, host: str, address: Address | None) -> bool:
        if address is not None and any(address in network for network in self.networks):
            return True
        return any(host == name or host.endswith(f".{name}") for name in self.names)


class AddressPolicy:
    """The public web and BYLINE_ALLOW_PRIVATE; or, where it is set, BYLINE_ONLY_HOSTS alone."""

    def __init__(self, settings: Settings) -> None:
        self._only = _HostSet(settings.only_hosts) if settings.only_hosts else None
        self._private = _HostSet(settings.allow_private)

    def may_look_up(self, host: str) -> bool:
        return self._only is None or self._only.holds(host, literal(host))

    def check(self, host: str, address: Address | None) -> None:
        """Raise `Refused` unless the host, at this address if it has one, may be contacted."""
        if not self.may_look_up(host):
            raise Refused("the host is not in BYLINE_ONLY_HOSTS")
        if self._only or address is None or self._private.holds(host, address):
            return
        if not address.is_global or address.is_multicast:
            raise Refused("the host has a private address, and is not in BYLINE_ALLOW_PRIVATE")


def proxy_hosts() -> set[str]:
    """The proxies that the environment names."""
    hosts = set()
    for scheme, url in getproxies().items():
        with suppress(ValueError):
            if scheme in {"http", "https"}:
                hosts.add(urlsplit(url if "//" in url else f"//{url}").hostname or "")
    return hosts


class GuardedResolver(CachingThreadedResolver):
    """Checks the very address that is connected to, so a name cannot change after its check."""

    policy: AddressPolicy
    proxies: set[str]
    _emptied_at = 0.0

    @classmethod
    def from_crawler(cls, crawler: Crawler, reactor: Any) -> Self:
        resolver = super().from_crawler(crawler, reactor)
        resolver.policy = AddressPolicy(crawler.settings.get("BYLINE") or Settings.load())
        resolver.proxies = proxy_hosts()
        return resolver

    def getHostByName(self, name: str, timeout: Sequence[int] = ()) -> Deferred[str]:
        # Scrapy keeps an address for ever, and a crawler runs for weeks.
        if time.monotonic() - self._emptied_at > _DNS_LIFE_S:
            self._emptied_at = time.monotonic()
            dnscache.clear()
        return super().getHostByName(name, timeout).addCallback(self._checked, name)

    def _checked(self, address: str, name: str) -> str:
        if name not in self.proxies:
            self.policy.check(name.lower().rstrip("."), literal(address))
        return address
