"""Fetch a page once, however many links lead to it."""

from scrapy import Request

from crawler.failures import AlreadyStored
from crawler.middlewares.base import SpiderPolicy
from models.papers import pages


class StoredPageMiddleware(SpiderPolicy):
    """Stops a redirect at a page that is already stored.

    The DOIs of forty abstracts that all lead to one proceedings page fetch it once.
    """

    async def process_request(self, request: Request) -> None:
        link = request.meta.get("link")
        if link and request.url != link and not request.meta.get("anew"):
            since = self.desk.database.now() - pages.RECHECK_S
            if page := await self.desk.ask(lambda db: pages.copy_of(db, request.url, link, since)):
                raise AlreadyStored(page)
