"""Following a link to its page: meta refresh, cookies, and pages that are already stored."""

import re

from scrapy import Request
from scrapy.downloadermiddlewares import cookies
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response
from tldextract import TLDExtract

from crawler.errors import AlreadyStored
from crawler.spiders.base import TaskMiddleware
from models.papers import pages

_MAY_REFRESH = re.compile(rb"http-equiv\s*=\s*[\"']?\s*refresh")
_HEAD = 16 * 1024


class RefreshMiddleware(MetaRefreshMiddleware):
    """Calls Scrapy's meta refresh, which decodes the whole page, only if the page has the tag."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if response.body[-5:].lower() == b"<meta":
            return response  # Scrapy's search for the encoding crashes on a page that stops here.
        if response.status == 200 and _MAY_REFRESH.search(response.body[:_HEAD].lower()):
            return super().process_response(request, response)
        return response


class StoredPageMiddleware(TaskMiddleware):
    """Stops a redirect at a page that is already stored.

    The DOIs of forty abstracts that all lead to one proceedings page fetch it once.
    """

    async def process_request(self, request: Request) -> None:
        link = request.meta.get("link")
        if link and request.url != link and not request.meta.get("anew"):
            since = self.feeder.database.now() - pages.RECHECK_S
            if page := await self.feeder.run_query(
                lambda db: pages.copy_of(db, request.url, link, since)
            ):
                raise AlreadyStored(page)


class OfflineCookiesMiddleware(cookies.CookiesMiddleware):
    """Scrapy's cookie handling, without its download of the public suffix list.

    That download would ignore BYLINE_ONLY_HOSTS, and block the crawler with no timeout.
    """

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        # Scrapy has no setting for this, and keeps its one extractor in a module variable.
        cookies._split_domain = TLDExtract(
            cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True
        )

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        # The cookie jar is slow to find out that a reply has no cookies.
        if b"Set-Cookie" not in response.headers:
            return response
        return super().process_response(request, response)
