"""Requests to one service: its pace, its key and its errors."""

from collections.abc import Awaitable, Mapping
from typing import ClassVar, TypeVar
from urllib.parse import quote, urlencode

from scrapy import Request
from scrapy.http import Response

from byline.errors import BylineError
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
            return self.key_refused(now, "it refused the key", advice)
        return None

    def key_refused(self, now: float, cause: str, advice: str) -> Block:
        """Return a block that fails the work, since waiting does not cure a refused key."""
        return Block(now + _BAD_KEY_S, cause, advice, parks=False, key_digest=hashed(self.key))

    def quota_spent(self, until: float, cause: str, advice: str = "") -> Block:
        """Return a block that parks the work until the quota is renewed."""
        return Block(until, cause, advice, key_digest=hashed(self.key))

    def budget_spent(self, now: float, wait: float | None = None, advice: str = "") -> Block:
        """Return a block that parks the work until the budget resets, by default at 00:00 UTC."""
        wait = DAY_S - now % DAY_S if wait is None else min(wait, DAY_S)
        return self.quota_spent(now + wait, "the daily budget is spent", advice)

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
