"""Pace the requests to each host, and back off when a host refuses them."""

import math
from dataclasses import replace
from email.utils import parsedate_to_datetime

from scrapy import Request
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response

from byline.sources.costs import DAY_S
from crawler.errors import Blocked, Busy, Refused, refusal, status_refusal
from crawler.spiders.base import TaskMiddleware
from models.queue.hosts import host_of

_OVERLOADED = frozenset({429, 502, 503, 504})
_BUSY_RETRIES = 8
"""These outlast a short busy period, or else fail often enough for the work to be parked."""
_LONGEST_PAUSE_S = 7.0 * DAY_S


class PaceMiddleware(TaskMiddleware):
    """Holds a request until its host is free, across all crawler processes.

    A DOI is paced at the resolver, and then again at the publisher that it redirects to.
    """

    async def process_request(self, request: Request) -> None:
        host, meta = host_of(request.url), request.meta
        if (task := meta.get("task")) and not self.feeder.try_move(task, host):
            raise Busy(request.url)
        pace = self.spider.pace(request)
        delays = self.feeder.settings.host_delays
        gap = delays.get(host, delays.get(host.rpartition(":")[0], pace.gap))
        pace = replace(pace, gap=max(gap, meta.get("crawl_delay", 0)))
        await self.feeder.wait_for_host(host, pace, task)
        meta["acquired_host"] = host

    def process_response(self, request: Request, response: Response) -> Response:
        self.feeder.throttle.release(request.meta.pop("acquired_host"))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if host := request.meta.pop("acquired_host", None):
            if not isinstance(exception, DownloadCancelledError):
                error, parks = refusal(exception), self.spider.waits_out_outages
                self.feeder.throttle.failed(host, error, pause=None, parks=parks)
            self.feeder.throttle.release(host)


class RefusalMiddleware(TaskMiddleware):
    """Pauses or blocks all requests to a host when it refuses one.

    A 429 with `Retry-After: 3` delays them by three seconds. A captcha stops them for a day.
    """

    def process_response(self, request: Request, response: Response) -> Request | Response:
        host, throttle, now = host_of(request.url), self.feeder.throttle, self.feeder.database.now()
        if block := self.spider.block_for(response, now):
            throttle.block(host, block)
            raise Blocked(block)
        if self.spider.is_busy(response):
            busy = Refused("it is too busy to answer")
            throttle.failed(host, busy, pause=None, parks=self.spider.waits_out_outages)
            if again := get_retry_request(
                request, spider=self.spider, max_retry_times=_BUSY_RETRIES
            ):
                return again
            raise busy
        if response.status in _OVERLOADED:
            pause = retry_after(response.headers.get("Retry-After"), now)
            pause = self.spider.pause_when_refused if pause is None else pause
            parks = self.spider.waits_out_outages
            throttle.failed(host, status_refusal(response.status), pause=pause, parks=parks)
        else:
            throttle.succeeded(host)
        return response


def retry_after(header: bytes | None, now: float) -> float | None:
    """Return the seconds that a Retry-After header asks for. It can be a number or a date."""
    text = (header or b"").decode("latin-1").strip()
    try:
        seconds = (
            float(text) if text[:1].isdigit() else parsedate_to_datetime(text).timestamp() - now
        )
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0.0), _LONGEST_PAUSE_S) if math.isfinite(seconds) else None
