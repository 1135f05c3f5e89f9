"""Obey each host's robots.txt, including its Crawl-delay."""

import asyncio
import time
from dataclasses import dataclass

from protego import Protego
from scrapy import Request
from scrapy.utils.httpobj import urlparse_cached

from crawler.errors import Blocked, ForbiddenByRobots, Refused
from crawler.spiders.base import AGENT, TaskMiddleware, TaskSpider
from models.queue import hosts

_LARGEST_FILE = 512 * 1024
"""RFC 9309 asks that at least 500 KiB be read."""
_KEPT_S = 3600.0
_FAILURE_KEPT_S = 60.0
_MOST_KEPT = 5000


@dataclass(slots=True)
class _CachedRules:
    rules: "asyncio.Future[Protego]"
    until: float


class RobotsMiddleware(TaskMiddleware):
    """Checks each hop against its own host's robots.txt, which is fetched once a day for everyone.

    A 404 for the file allows everything. A 503 or no answer allows nothing, until the next run.
    """

    def __init__(self, spider: TaskSpider) -> None:
        super().__init__(spider)
        self._cache: dict[str, _CachedRules] = {}

    async def process_request(self, request: Request) -> None:
        if not self.spider.obeys_robots or request.meta.get("for_robots"):
            return
        url = urlparse_cached(request)
        rules = await asyncio.shield(self._rules(f"{url.scheme}://{url.netloc.rpartition('@')[2]}"))
        if not rules.can_fetch(request.url, AGENT):
            raise ForbiddenByRobots
        request.meta["crawl_delay"] = rules.crawl_delay(AGENT) or 0.0

    def _rules(self, origin: str) -> "asyncio.Future[Protego]":
        cached = self._cache.pop(origin, None)
        if cached is None or cached.until < time.monotonic():
            cached = _CachedRules(
                asyncio.ensure_future(self._load(origin)), time.monotonic() + _KEPT_S
            )
        self._cache[origin] = cached
        if len(self._cache) > _MOST_KEPT:
            del self._cache[next(iter(self._cache))]
        return cached.rules

    async def _load(self, origin: str) -> Protego:
        now = self.feeder.database.now
        try:
            body = await self.feeder.run_query(lambda db: hosts.stored_robots(db, origin, now()))
            if body is None:
                body = fetched = await self._fetch(origin)
                await self.feeder.run_query(
                    lambda db: hosts.store_robots(db, origin, fetched, now()), write=True
                )
        except Exception:
            if cached := self._cache.get(origin):
                cached.until = time.monotonic() + _FAILURE_KEPT_S
            raise
        return Protego.parse(body.decode("utf-8-sig", errors="replace"))

    async def _fetch(self, origin: str) -> bytes:
        try:
            response = await self.spider.download(f"{origin}/robots.txt", meta={"for_robots": True})
        except Blocked:
            raise
        except Refused as refused:
            raise Refused(f"robots.txt could not be read: {refused}") from None
        if response.status == 429 or response.status >= 500:
            raise Refused(f"robots.txt could not be read: HTTP status {response.status}")
        return response.body[:_LARGEST_FILE] if response.status == 200 else b""
