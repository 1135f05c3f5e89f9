"""Requests to one service: its pace, its key, its errors, and reading a list page by page."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, TypeVar
from urllib.parse import quote, urlencode

from scrapy import Request
from scrapy.http import Response

from byline.errors import BylineError
from byline.records import Listing, PublicationList, Totals
from byline.sources.costs import DAY_S, LIMITS
from byline.sources.replies import BadReply, BotCheck, NotFound, Reply, unexpected_body
from crawler.errors import (
    ForbiddenByRobots,
    Refused,
    TooLarge,
    block_for_a_day,
    is_bot_check,
    status_refusal,
)
from crawler.scheduling.host_throttle import Pace
from crawler.spiders.base import TaskSpider
from models.db.serialization import hashed
from models.queue.hosts import Block, host_of

T = TypeVar("T")
Parameters = Mapping[str, str | int]
Failure = Refused | BylineError

_TRIES = 4
_BAD_KEY_S = 60.0
_SHORTEST_KEY = 12
"""A shorter key is a placeholder, such as "none", which may also occur in real data."""
_LARGEST_REPLY = 128 * 1024 * 1024
MOST_WORKS = 20_000
"""A longer list is refused, since no single person wrote that many papers."""
_LIST_READS = 3
_SMALLEST_PAGE = 5
_LARGE_REPLY = 2_000_000


class ClosedToRobots(BadReply):
    """The service's robots.txt forbids the request."""


class Rejected(BadReply):
    """The service rejected the request. A smaller request may succeed."""


async def attempt(job: Awaitable[T]) -> T | Failure:
    """Return the failure in place of raising it, so that the rest of a batch can go on."""
    try:
        return await job
    except (Refused, BylineError) as error:
        return error


class ServiceSpider(TaskSpider):
    """Fetches from the service whose address and key the settings hold under the spider's name."""

    label: ClassVar[str]
    concurrency: ClassVar[int] = 1
    accepts: ClassVar[str] = "application/json"
    key_header: ClassVar[tuple[str, str]] = ("Authorization", "Bearer {}")
    key_refusals: ClassVar[frozenset[int]] = frozenset({401, 403})
    bans: ClassVar[frozenset[int]] = frozenset()
    """The statuses with which the service bans a client. Asking again only extends the ban."""
    advice_when_blocked: ClassVar[str] = ""
    waits_out_outages = True
    # `fetch` retries a server's error itself, since a smaller page is often the cure.
    custom_settings = {  # noqa: RUF012
        "COOKIES_ENABLED": False,
        "DOWNLOAD_MAXSIZE": _LARGEST_REPLY,
        "RETRY_HTTP_CODES": [408, 429],
    }

    def read(self, body: bytes) -> Reply:
        """Parse one page of a list. If the body is an error message, raise that error."""
        raise NotImplementedError

    @property
    def key(self) -> str | None:
        return getattr(self.feeder.settings, f"{self.name}_key", None)

    @property
    def host(self) -> str:
        return host_of(self.feeder.settings.origin(self.name))

    def pace(self, request: Request) -> Pace:
        return Pace(LIMITS[self.name].gap, self.concurrency, hashed(self.key))

    def is_bot_check(self, response: Response) -> bool:
        """Return whether the reply asks for proof of a human. Only an HTML page can do so."""
        is_page = response.body[:200].lstrip().lower().startswith((b"<!doctype html", b"<html"))
        return is_page and (
            is_bot_check(response)
            or isinstance(unexpected_body(self.label, response.body), BotCheck)
        )

    def block_for(self, response: Response, now: float) -> Block | None:
        if self.is_bot_check(response):
            return block_for_a_day(now, self.advice_when_blocked)
        if response.status in self.bans:
            cause = f"it refuses requests from this address (HTTP status {response.status})"
            return Block(now + DAY_S, cause, self.advice_when_blocked, parks=False)
        if self.key and response.status in self.key_refusals:
            advice = f"Check BYLINE_{self.name.upper()}_KEY: another key, or none, works at once."
            return Block(now + _BAD_KEY_S, "it refused the key", advice, False, hashed(self.key))
        return None

    def budget_spent(self, now: float, wait: float | None = None, advice: str = "") -> Block:
        """Return a block that parks the work until the budget resets, by default at 00:00 UTC."""
        wait = DAY_S - now % DAY_S if wait is None else min(wait, DAY_S)
        return Block(now + wait, "the daily budget is spent", advice, key_digest=hashed(self.key))

    def redirect_error(self, url: str) -> Exception | None:
        # Scrapy would pass a key on to another host if its header is not a standard one.
        leaks = self.key and not url.startswith(f"{self.feeder.settings.origin(self.name)}/")
        return Refused("it redirects to another host") if leaks else None

    async def fetch(
        self, path: str, parameters: Parameters | None = None, *, may_shrink: bool = False
    ) -> Response:
        """Return a successful reply. Parameters keep their order, which robots.txt can depend on.

        With `may_shrink`, a reply that may be too large for either side raises `Rejected`.
        """
        query = f"?{urlencode(parameters, safe=':,*', quote_via=quote)}" if parameters else ""
        url = self.feeder.settings.origin(self.name) + quote(path, safe="/:") + query
        for _ in range(_TRIES):
            response = await self._download(url, may_shrink=may_shrink)
            if response.status < 500:
                break
            if may_shrink and "Retry-After" not in response.headers:
                # This is not counted as a sign that the host is down, which would stop all lists.
                self.feeder.throttle.succeeded(self.host)
                raise Rejected(f"{self.label} could not send so large a page.")
        if response.status in {404, 410}:
            raise NotFound(f"{self.label} has nothing at {path}{query[:80]}. Check the identifier.")
        if response.status in {400, 409, 413, 414}:
            raise self._error_in(response)
        if response.status != 200:
            raise status_refusal(response.status)
        return response

    async def _download(self, url: str, *, may_shrink: bool) -> Response:
        headers = {"Accept": self.accepts}
        if self.key:
            # The key is never put in the URL, which logs and errors can show.
            name, form = self.key_header
            headers[name] = form.format(self.key)
        meta = {"download_timeout": 4 * self.feeder.settings.timeout}
        try:
            response = await self.download(url, headers=headers, meta=meta)
        except TooLarge:
            if may_shrink:
                raise Rejected(f"{self.label} sent a page over the size limit.") from None
            raise
        except ForbiddenByRobots:
            if self.advice_when_blocked:
                cause = f"{self.label}'s robots.txt forbids the request. Use another source."
                raise ClosedToRobots(f"{cause} {self.advice_when_blocked}") from None
            raise
        return without_secret(response, self.key)

    def _error_in(self, response: Response) -> BadReply | NotFound:
        try:
            self.read(response.body)
        except NotFound as error:
            return error
        except BadReply as error:
            if response.body.strip():
                return Rejected(str(error))
        return Rejected(f"{self.label} rejected the request (HTTP status {response.status}).")


def without_secret(response: Response, secret: str | None) -> Response:
    """Remove a key from a reply, since an error can repeat it, and errors are stored and shown."""
    if secret and len(secret) >= _SHORTEST_KEY and secret.encode() in response.body:
        return response.replace(body=response.body.replace(secret.encode(), b"[key]"))
    return response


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
        """Return whether too many papers are missing, or any are and the profile's h is not met."""
        missing = (self.stated.papers or 0) - _received(reply)
        h = self.stated.h or 0
        reaches_h = sum((each.citations or 0) >= h for each in reply.listings) >= h
        return missing > (self.tolerance if reaches_h else 0)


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
        return await _read(spider, (await spider.fetch(path)).body)

    return await _read_until_whole(spider, read, MOST_WORKS, Expected())


async def _read_until_whole(
    spider: ServiceSpider, read: Callable[[], Awaitable[Reply]], ceiling: int, expected: Expected
) -> PublicationList:
    """Read the list again while it is shorter than the service says, and keep the longest."""
    best = await read()
    for _ in range(_LIST_READS - 1):
        if not _may_grow(best, ceiling, expected):
            break
        best = max(await read(), best, key=_received)
    # A record that could not be read, or a page that did not come, may be there the next time.
    lacking = not best.whole or expected.is_missed_by(best)
    found = replace(_as_list(spider.name, best), ask_again=lacking and _received(best) < ceiling)
    if not expected.is_missed_by(best):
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
        reply, known = await _read(spider, response.body), len(found)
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


async def _read(spider: ServiceSpider, body: bytes) -> Reply:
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
