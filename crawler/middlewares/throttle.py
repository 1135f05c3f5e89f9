"""Per-host pacing, at every hop."""

from dataclasses import replace

from scrapy import Request
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response

from crawler.errors import Busy, refusal
from crawler.middlewares.base import SpiderPolicy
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
