"""Retry-After, spent budgets and bot checks."""

import math
from email.utils import parsedate_to_datetime

from scrapy import Request
from scrapy.http import Response

from crawler.errors import Blocked
from crawler.middlewares.base import SpiderPolicy
from models.queue.hosts import host_of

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
