"""The sites that a focused crawl may not leave."""

from scrapy import Request

from crawler.failures import Refused
from models.discovery.crawls import within
from models.queue.hosts import host_of


class SitesMiddleware:
    """Refuses each hop outside the request's `sites`, before its name is even looked up.

    A profile that redirects to a social network ends at the redirect.
    """

    def process_request(self, request: Request) -> None:
        if (sites := request.meta.get("sites")) and not within(request.url, sites):
            host = host_of(request.url)[:100]
            raise Refused(f"it leads outside the allowed sites, to {host}", lasting=True)
