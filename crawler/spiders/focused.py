"""The focused crawl's fetches. `workers.discovery.scheduler` chooses them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from crawler.items import Finished
from crawler.spiders.pages import PagesSpider
from models.discovery.frontier import FetchResult
from models.papers.pages import Fetched, Unfetched
from models.queue.tasks import Task


class FocusedSpider(PagesSpider):
    """Fetches as the pages spider does, but for one crawl: its sites bind nobody else's links."""

    name = "focused"

    async def work(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        return map(_as_arrival, await super().work(tasks))


def _as_arrival(item: Finished) -> Finished:
    page = item.result
    if isinstance(page, Fetched):
        return replace(item, result=FetchResult(page.final_url, page.charset, body=page.body))
    if isinstance(page, Unfetched):
        return replace(item, result=FetchResult(page.url, None, page.failure, page.lasting))
    return item
