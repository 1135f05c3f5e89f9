"""The private-address guard."""

from scrapy import Request
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.error import DNSLookupError

from crawler.addresses import AddressPolicy, literal, proxy_hosts
from crawler.errors import Refused
from crawler.middlewares.base import SpiderPolicy
from crawler.spiders.base import TaskSpider
from models.discovery.crawls import within
from models.queue.hosts import host_of


class AddressMiddleware(SpiderPolicy):
    """Refuses each hop that leads to a host which the address policy does not allow.

    A paper's link that redirects to `http://10.0.0.1/admin` ends at the redirect.
    """

    def __init__(self, spider: TaskSpider) -> None:
        super().__init__(spider)
        self._policy = AddressPolicy(self.desk.settings)
        proxies = proxy_hosts()
        self._direct = not all(map(self._policy.may_look_up, proxies))
        self._proxied = bool(proxies) and not self._direct

    async def process_request(self, request: Request) -> None:
        from twisted.internet import reactor

        if "redirect_urls" in request.meta and (stray := self.spider.stray_redirect(request.url)):
            raise stray
        host = (urlparse_cached(request).hostname or "").rstrip(".")
        address = literal(host)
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
            else:
                self._policy.check(host, literal(resolved))


class SitesMiddleware:
    """Refuses each hop outside the request's `sites`, before its name is even looked up.

    A profile that redirects to a social network ends at the redirect.
    """

    def process_request(self, request: Request) -> None:
        if (sites := request.meta.get("sites")) and not within(request.url, sites):
            host = host_of(request.url)[:100]
            raise Refused(f"it leads outside the allowed sites, to {host}", lasting=True)
