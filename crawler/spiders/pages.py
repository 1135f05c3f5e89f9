"""The spiders that fetch web pages: papers' description pages, and a focused crawl's pages."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from w3lib.encoding import http_content_type_encoding

from byline.sources.costs import PAGE_GAP_S
from crawler.errors import (
    AlreadyStored,
    Busy,
    Refused,
    block_for_a_day,
    is_bot_check,
    status_refusal,
)
from crawler.scheduling.host_throttle import Pace
from crawler.scheduling.task_store import Finished, Moved
from crawler.spiders.base import TaskSpider, outcome_of
from models.discovery.frontier import FetchResult
from models.papers.pages import Fetched, PageRequest, Unchanged, Unfetched
from models.queue.hosts import Block
from models.queue.tasks import Task

_RESOLVER_GAP_S = 0.2


class PagesSpider(TaskSpider):
    """Follows a link through redirects, cookies and meta refresh, to the page that it ends at."""

    name = "pages"
    obeys_robots = True

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        crawler.signals.connect(_stop_unless_wanted, signals.headers_received)
        return super().from_crawler(crawler, *args, **kwargs)

    def pace(self, request: Request) -> Pace:
        settings = self.feeder.settings
        at_resolver = request.url.startswith(f"{settings.origin('doi')}/")
        return Pace(settings.host_delays.get("*", _RESOLVER_GAP_S if at_resolver else PAGE_GAP_S))

    def block_for(self, response: Response, now: float) -> Block | None:
        return block_for_a_day(now) if is_bot_check(response) else None

    async def work(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        (task,) = tasks
        wanted = task.read(PageRequest)
        try:
            return [Finished(task, await self._fetch(task, wanted))]
        except Busy as busy:
            return [Finished(task, Moved(replace(wanted, via=busy.url)))]
        except AlreadyStored as stored:
            return [Finished(task, stored.page)]
        except Refused as refused:
            failure = Unfetched(wanted.url, str(refused), refused.lasting)
            return [Finished(task, failure, outcome_of(refused))]

    async def _fetch(self, task: Task, wanted: PageRequest) -> Fetched | Unchanged:
        validators = {"If-None-Match": wanted.etag, "If-Modified-Since": wanted.last_modified}
        headers = {name: value for name, value in validators.items() if value}
        meta = {"task": task, "link": wanted.url, "pdf": wanted.pdf, "sites": wanted.sites}
        meta["anew"] = wanted.anew
        response = await self.download(wanted.via or wanted.url, headers=headers, meta=meta)
        if response.status == 304 and headers:
            return Unchanged(wanted.url)
        if response.status not in {200, 203}:
            raise status_refusal(response.status)
        if not _is_wanted(response.headers, response.url, pdf=wanted.pdf):
            raise Refused("the link is not a web page", lasting=True)
        details = (charset_of(response), *(_header(response, n) for n in ("ETag", "Last-Modified")))
        return Fetched.of(wanted.url, response.url, response.body, details)


def charset_of(response: Response) -> str | None:
    return http_content_type_encoding(_header(response, "Content-Type"))


def _header(response: Response, name: str) -> str | None:
    text = (response.headers.get(name) or b"").decode("latin-1")
    return text if text and text.isascii() and text.isprintable() else None


def _is_wanted(headers: Headers, url: str, *, pdf: bool) -> bool:
    """Return whether this is a page or a wanted PDF. Often only its file name shows a PDF."""
    kind = (headers.get("Content-Type") or b"text/html").lower()
    name = url.encode() + (headers.get("Content-Disposition") or b"")
    if pdf and (b"pdf" in kind or b".pdf" in name.lower()):
        return True
    return kind.startswith(b"text/") or b"html" in kind or b"xml" in kind


def _stop_unless_wanted(headers: Headers, request: Request) -> None:
    """Stop the download of a film or an archive as soon as its headers arrive."""
    wanted = _is_wanted(headers, request.url, pdf=request.meta.get("pdf", False))
    if "link" in request.meta and not wanted and "Location" not in headers:
        raise StopDownload(fail=False)


class FocusedSpider(PagesSpider):
    """Fetches pages for one focused crawl, so that its limits on sites affect no other run."""

    name = "focused"

    async def work(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        return map(_as_fetch_result, await super().work(tasks))


def _as_fetch_result(item: Finished) -> Finished:
    page = item.result
    if isinstance(page, Fetched):
        return replace(item, result=FetchResult(page.final_url, page.charset, body=page.body))
    if isinstance(page, Unfetched):
        return replace(item, result=FetchResult(page.url, None, page.failure, page.lasting))
    return item
