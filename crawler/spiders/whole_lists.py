"""Read a service's list page by page, and read it again if it came short."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from byline.records import Listing, PublicationList, Totals
from byline.sources.replies import Reply
from crawler.spiders.service import Parameters, Rejected, ServiceSpider

MOST_WORKS = 20_000
"""A longer list is refused, since no single person wrote that many papers."""
_LIST_READS = 3
_SMALLEST_PAGE = 5
_LARGE_REPLY = 2_000_000


@dataclass(frozen=True, slots=True)
class ListPage:
    """The page to ask for."""

    size: int
    offset: int = 0
    """How many records come before it."""
    cursor: str | None = None
    """What the last reply gave as `next`. It is never fetched as a URL."""


@dataclass(frozen=True, slots=True)
class Expected:
    """The profile's own figures, for a service whose pages cannot be trusted to count the list."""

    stated: Totals = Totals()
    tolerance: int = 0
    """By how many papers the profile's count can exceed a whole list."""

    def is_missed_by(self, reply: Reply) -> bool:
        """Return whether too many papers are missing, or any are and so are citations."""
        counts, h = [each.citations or 0 for each in reply.listings], self.stated.h or 0
        reaches = sum(n >= h for n in counts) >= h and sum(counts) >= (self.stated.citations or 0)
        return self.lacked_by(reply) > (self.tolerance if reaches else 0)

    def lacked_by(self, reply: Reply) -> int:
        return (self.stated.papers or 0) - _received(reply)


async def whole_list(
    spider: ServiceSpider,
    path: str,
    parameters_for: Callable[[ListPage], Parameters],
    size: int,
    *,
    ceiling: int = MOST_WORKS,
    expected: Expected | None = None,
    most: int = MOST_WORKS,
    by_cursor: bool = False,
) -> PublicationList:
    """Read every page of a list, and raise `Rejected` if it has more than `most` records.

    `ceiling` is the most records that the service will send. `by_cursor` says that the pages are
    not numbered, so that their size can change anywhere.
    """

    def read() -> Awaitable[Reply]:
        sizes = _PageSizes(size, numbered=not by_cursor)
        return _all_pages(spider, path, parameters_for, sizes, ceiling, expected, most)

    return await _read_until_whole(spider, read, ceiling, expected or Expected())


async def in_one_reply(spider: ServiceSpider, path: str) -> PublicationList:
    """Read the list of a service that sends it all in one reply."""

    async def read() -> Reply:
        return await _read_page(spider, (await spider.fetch(path)).body)

    return await _read_until_whole(spider, read, MOST_WORKS, Expected())


async def _read_until_whole(
    spider: ServiceSpider, read: Callable[[], Awaitable[Reply]], ceiling: int, expected: Expected
) -> PublicationList:
    """Read the list again while it is shorter than the service says, and keep the longest.

    A profile's count can lag, so a list that is slightly shorter is believed if it comes twice.
    """
    best, is_repeated = await read(), False
    for _ in range(_LIST_READS - 1):
        is_unproved = expected.lacked_by(best) > 0 and not is_repeated and _received(best) < ceiling
        if not (is_unproved or _may_grow(best, ceiling, expected)):
            break
        again = await read()
        is_repeated = _record_ids(again) == _record_ids(best)
        best = max(again, best, key=_received)
    is_short = expected.is_missed_by(best) or (expected.lacked_by(best) > 0 and not is_repeated)
    # A record that could not be read, or a page that did not come, may be there the next time.
    lacking = not best.whole or is_short
    found = replace(_as_list(spider.name, best), ask_again=lacking and _received(best) < ceiling)
    if not is_short:
        return found
    note = (
        f"{spider.label} sent {len(best.listings)} of {expected.stated.papers} papers that the "
        "profile counts, so the list is partial."
    )
    # The profile's count is too rough to serve as the list's length, or to bound any figure.
    return replace(found, whole=False, stated=Totals(), notes=(note,))


def _may_grow(reply: Reply, ceiling: int, expected: Expected) -> bool:
    """Return whether papers are missing that another attempt could bring."""
    short = _received(reply) < (reply.total or 0) or expected.is_missed_by(reply)
    return short and _received(reply) < ceiling


def _record_ids(reply: Reply) -> set[str | None]:
    return {each.native_id for each in reply.listings}


def _received(reply: Reply) -> int:
    return len(reply.listings) + reply.skipped


class _PageSizes:
    """Makes pages smaller when the service fails to send one, and larger again afterwards.

    A small page costs as much as a large one. Each failed return to a larger size doubles the wait
    for the next, in case all of the list's records are heavy.
    """

    def __init__(self, full: int, *, numbered: bool) -> None:
        self._sizes = [full]
        # Each size divides the one before, so that numbered pages leave no gap.
        while smaller := next(
            (n for n in range(full // 2, _SMALLEST_PAGE - 1, -1) if full % n == 0), None
        ):
            self._sizes.append(full := smaller)
        self._numbered = numbered
        self._pages_sent, self._wait, self._has_grown = 0, 1, False
        self.size = self._sizes[0]

    @property
    def may_shrink(self) -> bool:
        return self.size > self._sizes[-1]

    def failed(self) -> None:
        self.size = self._sizes[self._sizes.index(self.size) + 1]
        self._wait *= 2 if self._has_grown else 1
        self._pages_sent, self._has_grown = 0, False

    def succeeded(self, offset: int) -> None:
        self._pages_sent, self._has_grown = self._pages_sent + 1, False
        if self._pages_sent >= self._wait:
            fitting = (n for n in self._sizes if not self._numbered or offset % n == 0)
            larger = max([self.size, *fitting])
            self.size, self._has_grown = larger, larger > self.size


async def _all_pages(
    spider: ServiceSpider,
    path: str,
    parameters_for: Callable[[ListPage], Parameters],
    sizes: _PageSizes,
    ceiling: int,
    expected: Expected | None,
    most: int,
) -> Reply:
    """Read the pages of the list once, and join them into a single reply."""
    found: dict[object, Listing] = {}
    page, total, skipped = ListPage(sizes.size), None, 0
    while True:
        page = replace(page, size=sizes.size)
        try:
            response = await spider.fetch(path, parameters_for(page), may_shrink=sizes.may_shrink)
        except Rejected:
            if not sizes.may_shrink:
                raise
            sizes.failed()
            continue
        reply, known = await _read_page(spider, response.body), len(found)
        # A list that changes while it is read can repeat one record, and so leave out another.
        found |= {each.native_id or each: each for each in reply.listings}
        skipped += reply.skipped
        total = total if reply.total is None else max(total or 0, reply.total)
        page = ListPage(page.size, page.offset + len(reply.listings) + reply.skipped, reply.next)
        sizes.succeeded(page.offset)
        if max(page.offset, total or 0) > most:
            raise Rejected(f"{spider.label} lists over {most:,} papers. Check the id.")
        # The count saves the request for the empty page with which some services end. Where it
        # cannot be trusted and the profile does not confirm it, the cursor is followed to its end.
        trusted = expected is None or expected.stated.papers == total
        counted = trusted and total is not None and len(found) + skipped >= total
        ended = reply.next is None or counted
        if ended or len(found) == known or page.offset >= ceiling:
            break
    return Reply(tuple(found.values()), None if ended else reply.next, total, skipped=skipped)


async def _read_page(spider: ServiceSpider, body: bytes) -> Reply:
    """Parse a large reply in a thread, since it takes seconds and leases must still be renewed."""
    if len(body) < _LARGE_REPLY:
        return spider.read(body)
    return await asyncio.to_thread(spider.read, body)


def _as_list(source: str, reply: Reply) -> PublicationList:
    """Convert a reply to a list. A partial list states its full length, where that is known."""
    short = reply.total is not None and reply.total > len(reply.listings)
    stated = Totals(papers=reply.total if short else None)
    return PublicationList(
        source, reply.listings, whole=reply.whole, stated=stated, owner=reply.owner
    )
