"""Read one page of a list that is too long to hold in memory or to read twice."""

import asyncio
from collections.abc import Callable
from typing import Protocol, TypeVar

from byline.sources.apis.openalex_limits import PAGE_SIZE
from byline.sources.apis.openalex_profiles import read_count
from crawler.spiders.service import Parameters, Rejected, ServiceSpider

_SIZES = (PAGE_SIZE, PAGE_SIZE // 4, PAGE_SIZE // 20)
_READS = 3


class _Counted(Protocol):
    @property
    def total(self) -> int | None: ...


Page = TypeVar("Page", bound=_Counted)


async def count(spider: ServiceSpider, path: str, parameters: Parameters) -> int:
    """Return a list's length, by a request so small that it is unlikely to be cut short."""
    response = await spider.fetch(path, {**parameters, "select": "id", "per_page": 1})
    return read_count(response.body)


async def checked_page(
    spider: ServiceSpider,
    path: str,
    parameters: Parameters,
    cursor: str | None,
    total: int,
    read: Callable[[bytes], Page],
) -> Page:
    """Return the page at a cursor. `total` is the length that the list had on the page before.

    A slow query leaves records out and lowers the count to match, so a page with a lower count is
    asked for again. If that count comes twice, the list has really become shorter.
    """
    counts: set[int | None] = set()
    for _ in range(_READS):
        body = await _body(spider, path, {**parameters, "cursor": cursor or "*"})
        page = await asyncio.to_thread(read, body)
        if (page.total or 0) >= total or page.total in counts:
            break
        counts.add(page.total)
    return page


async def _body(spider: ServiceSpider, path: str, parameters: Parameters) -> bytes:
    for size in _SIZES[:-1]:
        try:
            return (
                await spider.fetch(path, {**parameters, "per_page": size}, may_shrink=True)
            ).body
        except Rejected:
            continue
    return (await spider.fetch(path, {**parameters, "per_page": _SIZES[-1]})).body
