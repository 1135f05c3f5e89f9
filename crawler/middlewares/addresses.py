"""Which hosts may be contacted. Links come from outside, and must not reach a private network."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import getproxies

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.resolver import CachingThreadedResolver, dnscache
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.defer import Deferred
from twisted.internet.error import DNSLookupError

from crawler.errors import Refused
from crawler.spiders.base import TaskMiddleware, TaskSpider
from models.discovery.crawls import within
from models.queue.hosts import host_of
from models.settings import Settings

Address = IPv4Address | IPv6Address

_DNS_LIFE_S = 600
_NAT64 = IPv6Network("64:ff9b::/96")


def parse_address(host: str) -> Address | None:
    """Return the IP address that a host spells out. An IPv4 address in IPv6 form is unwrapped."""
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
    """A set of domain names, with their subdomains, and of IP networks."""

    def __init__(self, items: Iterable[str]) -> None:
        self.names: list[str] = []
        self.networks: list[IPv4Network | IPv6Network] = []
        for item in items:
            try:
                self.networks.append(ip_network(item.strip("[]"), strict=False))
            except ValueError:
                self.names.append(item.strip("*."))

    def contains(self, host: str, address: Address | None) -> bool:
        if address is not None and any(address in network for network in self.networks):
            return True
        return any(host == name or host.endswith(f".{name}") for name in self.names)


class AddressPolicy:
    """Allows public addresses and BYLINE_ALLOW_PRIVATE, or else only BYLINE_ONLY_HOSTS if set."""

    def __init__(self, settings: Settings) -> None:
        self._only = _HostSet(settings.only_hosts) if settings.only_hosts else None
        self._private = _HostSet(settings.allow_private)
        self._services = {urlsplit(origin).hostname for origin in settings.origins}
        self._trusts_proxy = settings.trust_proxy

    def may_look_up(self, host: str) -> bool:
        return self._only is None or self._only.contains(host, parse_address(host))

    def check(self, host: str, address: Address | None) -> None:
        """Raise `Refused` unless the host, at this address if it has one, may be contacted."""
        if not self.may_look_up(host):
            raise Refused("the host is not in BYLINE_ONLY_HOSTS")
        if self._only or address is None or self._private.contains(host, address):
            return
        if not address.is_global or address.is_multicast:
            raise Refused("the host has a private address, and is not in BYLINE_ALLOW_PRIVATE")

    def check_unresolved(self, host: str) -> None:
        """Raise `Refused` unless a name whose address is not known here may go to the proxy.

        The proxy may find it on its own private network, so only names from the settings pass.
        """
        is_named = self._only or host in self._services or self._private.contains(host, None)
        if not (is_named or self._trusts_proxy):
            raise Refused(
                "the host's name was not found (if only your proxy resolves names, and it refuses "
                "private addresses, set BYLINE_TRUST_PROXY=true)"
            )


def proxy_hosts() -> set[str]:
    """Return the hosts of the proxies that the environment names."""
    hosts = set()
    for scheme, url in getproxies().items():
        with suppress(ValueError):
            if scheme in {"http", "https"}:
                hosts.add(urlsplit(url if "//" in url else f"//{url}").hostname or "")
    return hosts


class GuardedResolver(CachingThreadedResolver):
    """Checks the address that is really connected to, so DNS cannot change it after a check."""

    policy: AddressPolicy
    proxies: set[str]
    _cleared_at = 0.0

    @classmethod
    def from_crawler(cls, crawler: Crawler, reactor: Any) -> Self:
        resolver = super().from_crawler(crawler, reactor)
        resolver.policy = AddressPolicy(crawler.settings.get("BYLINE") or Settings.load())
        resolver.proxies = proxy_hosts()
        return resolver

    def getHostByName(self, name: str, timeout: Sequence[int] = ()) -> Deferred[str]:
        # Scrapy keeps an address for ever, and a crawler runs for weeks.
        if time.monotonic() - self._cleared_at > _DNS_LIFE_S:
            self._cleared_at = time.monotonic()
            dnscache.clear()
        return super().getHostByName(name, timeout).addCallback(self._checked, name)

    def _checked(self, address: str, name: str) -> str:
        if name not in self.proxies:
            self.policy.check(name.lower().rstrip("."), parse_address(address))
        return address


class AddressMiddleware(TaskMiddleware):
    """Refuses each hop that leads to a host which the address policy does not allow.

    A paper's link that redirects to `http://10.0.0.1/admin` ends at the redirect.
    """

    def __init__(self, spider: TaskSpider) -> None:
        super().__init__(spider)
        self._policy = AddressPolicy(self.feeder.settings)
        proxies = proxy_hosts()
        self._direct = not all(map(self._policy.may_look_up, proxies))
        self._proxied = bool(proxies) and not self._direct

    async def process_request(self, request: Request) -> None:
        from twisted.internet import reactor

        if "redirect_urls" in request.meta and (error := self.spider.redirect_error(request.url)):
            raise error
        host = (urlparse_cached(request).hostname or "").rstrip(".")
        address = parse_address(host)
        self._policy.check(host, address)
        if self._direct:
            request.meta["proxy"] = None
        if address is None:
            try:
                resolved = await maybe_deferred_to_future(reactor.resolve(host))  # type: ignore[arg-type]
            except (DNSLookupError, UnicodeError):
                # Behind a proxy, often only the proxy can resolve outside names.
                if not self._proxied:
                    raise Refused("the host's name was not found") from None
                self._policy.check_unresolved(host)
            else:
                self._policy.check(host, parse_address(resolved))


class SitesMiddleware:
    """Refuses each hop outside the request's `sites`, before its name is even looked up.

    A profile that redirects to a social network ends at the redirect.
    """

    def process_request(self, request: Request) -> None:
        if (sites := request.meta.get("sites")) and not within(request.url, sites):
            host = host_of(request.url)[:100]
            raise Refused(f"it leads outside the allowed sites, to {host}", lasting=True)
