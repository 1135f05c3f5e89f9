"""Per-host pacing, at every hop."""

import math
from dataclasses import replace
from email.utils import parsedate_to_datetime

from scrapy import Request
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response

from crawler.errors import Blocked, Busy, refusal
from crawler.spiders.base import SpiderPolicy
from models.queue.hosts import host_of


class PaceMiddleware(SpiderPolicy):
    """Holds a request until its host is free, across all crawler processes.

    A DOI is paced at the resolver, and then again at the publisher that it redirects to.
    """

    async def process_request(self, request: Request) -> None:
        host, meta = host_of(request.url), request.meta
        if (task := meta.get("task")) and not self.desk.moves_to(task, host):
            raise Busy(request.url)
        pace = self.spider.pace(request)
        delays = self.desk.settings.host_delays
        gap = delays.get(host, delays.get(host.rpartition(":")[0], pace.gap))
        await self.desk.gate.enter(host, replace(pace, gap=max(gap, meta.get("crawl_delay", 0))))
        meta["inside"] = host

    def process_response(self, request: Request, response: Response) -> Response:
        self.desk.gate.leave(request.meta.pop("inside"))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if host := request.meta.pop("inside", None):
            if not isinstance(exception, DownloadCancelledError):
                cause = str(refusal(exception))
                self.desk.gate.failed(host, cause, pause=None, parks=self.spider.outwaits_outages)
            self.desk.gate.leave(host)


_OVERLOADED = frozenset({429, 502, 503, 504})
_LONGEST_PAUSE_S = 7 * 24 * 3600.0


class RefusalMiddleware(SpiderPolicy):
    """Turns a host's "not now" into a pause or a block for the whole host.

    A 429 with `Retry-After: 3` delays every request to that host by three seconds; a captcha ends
    them for a day.
    """

    def process_response(self, request: Request, response: Response) -> Response:
        host, gate, now = host_of(request.url), self.desk.gate, self.desk.database.now()
        if block := self.spider.block_for(response, now):
            gate.block(host, block)
            raise Blocked(block)
        if response.status in _OVERLOADED:
            pause = retry_after(response.headers.get("Retry-After"), now)
            pause = self.spider.pause_when_refused if pause is None else pause
            parks = self.spider.outwaits_outages
            gate.failed(host, f"HTTP status {response.status}", pause=pause, parks=parks)
        else:
            gate.succeeded(host)
        return response


def retry_after(header: bytes | None, now: float) -> float | None:
    """The seconds that the header asks for, as a number or as a date."""
    text = (header or b"").decode("latin-1").strip()
    try:
        seconds = (
            float(text) if text[:1].isdigit() else parsedate_to_datetime(text).timestamp() - now
        )
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0.0), _LONGEST_PAUSE_S) if math.isfinite(seconds) else None
