"""Read a list to its end, and know whether all of it arrived."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from byline.records import Listing, PublicationList, Totals
from byline.sources.replies import Reply
from crawler.spiders.service import Parameters, Rejected, ServiceSpider

MOST_WORKS = 20_000
"""A list that goes on past this is refused: no one person wrote it."""

_TRIES = 3
_SMALLEST_PAGE = 5
_QUICK_TO_READ = 2_000_000


@dataclass(frozen=True, slots=True)
class ListPage:
    """The page to ask for."""

    size: int
    offset: int = 0
    """How many records come before it."""
    cursor: str | None = None
    """What the last reply gave as `next`. Never an address to fetch."""


@dataclass(frozen=True, slots=True)
class Expected:
    """The profile's own figures, for a service whose pages cannot be trusted to count the list."""

    stated: Totals = Totals()
    tolerance: int = 0
    """By how many papers the profile's count can exceed a whole list."""

    def is_missed_by(self, reply: Reply) -> bool:
        """A small shortfall is tolerated, unless the list also fails to reach the profile's h."""
        lacking = (self.stated.papers or 0) - _received(reply)
        h = self.stated.h or 0
        reaches_h = sum((each.citations or 0) >= h for each in reply.listings) >= h
        return lacking > (self.tolerance if reaches_h else 0)


async def whole_list(
    spider: ServiceSpider,
    path: str,
    asked: Callable[[ListPage], Parameters],
    size: int,
    *,
    ceiling: int = MOST_WORKS,
    expected: Expected | None = None,
) -> PublicationList:
    """Partial if less arrived than the service has. `ceiling` is the most that it will serve."""
    read = partial(_all_pages, spider, path, asked, size, ceiling, expected)
    return await _checked(spider, read, ceiling, expected or Expected())


async def in_one_reply(spider: ServiceSpider, path: str) -> PublicationList:
    """The list of a service that does not page."""

    async def read() -> Reply:
        return await _read(spider, (await spider.fetch(path)).body)

    return await _checked(spider, read, MOST_WORKS, Expected())


async def _checked(
    spider: ServiceSpider, read: Callable[[], Awaitable[Reply]], ceiling: int, expected: Expected
) -> PublicationList:
    """Read the list again while it is shorter than the service says, and keep the longest."""
    best = await read()
    for _ in range(_TRIES - 1):
        if not _may_grow(best, ceiling, expected):
            break
        best = max(await read(), best, key=_received)
    found = replace(_as_list(spider.name, best), ask_again=_may_grow(best, ceiling, expected))
    if not expected.is_missed_by(best):
        return found
    note = (
        f"{spider.label} sent {len(best.listings)} of {expected.stated.papers} papers that the "
        "profile counts, so the list is partial."
    )
    # The profile's count is too rough to serve as the list's length, or to bound any figure.
    return replace(found, whole=False, stated=Totals(), notes=(note,))


def _may_grow(reply: Reply, ceiling: int, expected: Expected) -> bool:
    """Whether papers are missing that asking again could bring."""
    short = _received(reply) < (reply.total or 0) or expected.is_missed_by(reply)
    return short and _received(reply) < ceiling


def _received(reply: Reply) -> int:
    return len(reply.listings) + reply.skipped


async def _all_pages(
    spider: ServiceSpider,
    path: str,
    asked: Callable[[ListPage], Parameters],
    size: int,
    ceiling: int,
    expected: Expected | None,
) -> Reply:
    """One reading of the list, joined into a single reply."""
    found: dict[object, Listing] = {}
    page, total, skipped = ListPage(size), None, 0
    while True:
        smaller = _smaller(page.size)
        try:
            response = await spider.fetch(path, asked(page), may_shrink=smaller is not None)
        except Rejected:
            if smaller is None:
                raise
            page = replace(page, size=smaller)
            continue
        reply, known = await _read(spider, response.body), len(found)
        # A list that changes while it is read can repeat one record, and so leave out another.
        found |= {each.native_id or each: each for each in reply.listings}
        skipped += reply.skipped
        total = total if reply.total is None else max(total or 0, reply.total)
        page = ListPage(page.size, page.offset + len(reply.listings) + reply.skipped, reply.next)
        if max(page.offset, total or 0) > MOST_WORKS:
            raise Rejected(f"{spider.label} lists over {MOST_WORKS:,} papers. Check the id.")
        # The count saves the request for the empty page with which some services end. Where it
        # cannot be trusted and the profile does not confirm it, the cursor is followed to its end.
        trusted = expected is None or expected.stated.papers == total
        counted = trusted and total is not None and len(found) + skipped >= total
        ended = reply.next is None or counted
        if ended or len(found) == known or page.offset >= ceiling:
            break
    return Reply(tuple(found.values()), None if ended else reply.next, total, skipped=skipped)


async def _read(spider: ServiceSpider, body: bytes) -> Reply:
    """A page of a collaboration's papers takes seconds, in which leases must still be renewed."""
    if len(body) < _QUICK_TO_READ:
        return spider.read(body)
    return await asyncio.to_thread(spider.read, body)


def _as_list(source: str, reply: Reply) -> PublicationList:
    """A partial list states its full length, where that is known."""
    short = reply.total is not None and reply.total > len(reply.listings)
    stated = Totals(papers=reply.total if short else None)
    return PublicationList(source, reply.listings, reply.whole, stated=stated, owner=reply.owner)


def _smaller(size: int) -> int | None:
    """The next size down divides this one, so that numbered pages still meet end to end."""
    return next((n for n in range(size // 2, _SMALLEST_PAGE - 1, -1) if size % n == 0), None)
