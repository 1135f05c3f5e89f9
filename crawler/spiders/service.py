"""Requests to one service: its pace, its key, and what each kind of reply means."""

from collections.abc import Mapping
from typing import ClassVar
from urllib.parse import quote, urlencode

from scrapy import Request
from scrapy.http import Response

from byline.sources.replies import BadReply, BotCheck, NotFound, Reply, foreign_body
from crawler.bot_checks import block_for_a_day, is_bot_check
from crawler.errors import Refused, status_refusal
from crawler.scheduling.host_throttle import Pace
from crawler.spiders.base import TaskSpider
from models.db.serialization import hashed
from models.queue.hosts import Block, host_of

DAY_S = 24 * 3600

Parameters = Mapping[str, str | int]

_TRIES = 4
_BAD_KEY_S = 60.0
_SHORTEST_KEY = 12
"""A shorter one is a placeholder, such as "none", and may well occur in data."""
_LARGEST_REPLY = 128 * 1024 * 1024


class Rejected(BadReply):
    """The service will not take the request as it stands. A smaller one may do."""


class ServiceSpider(TaskSpider):
    """Fetches from the service whose address and key the settings hold under the spider's name."""

    label: ClassVar[str]
    gap: ClassVar[float]
    lanes: ClassVar[int] = 1
    accepts: ClassVar[str] = "application/json"
    key_header: ClassVar[tuple[str, str]] = ("Authorization", "Bearer {}")
    key_refusals: ClassVar[frozenset[int]] = frozenset({401, 403})
    bans: ClassVar[frozenset[int]] = frozenset()
    """Statuses by which the service sends a client away, and that asking again only prolongs."""
    advice_when_blocked: ClassVar[str] = ""
    outwaits_outages = True
    # `fetch` retries a server's error itself, since a smaller page is often the cure.
    custom_settings = {  # noqa: RUF012
        "COOKIES_ENABLED": False,
        "DOWNLOAD_MAXSIZE": _LARGEST_REPLY,
        "RETRY_HTTP_CODES": [408, 429],
    }

    def read(self, body: bytes) -> Reply:
        """One page of a list. Raises the service's own error where the body is one."""
        raise NotImplementedError

    @property
    def key(self) -> str | None:
        return getattr(self.desk.settings, f"{self.name}_key", None)

    @property
    def host(self) -> str:
        return host_of(self.desk.settings.origin(self.name))

    def pace(self, request: Request) -> Pace:
        return Pace(self.gap, self.lanes, hashed(self.key))

    def challenges(self, response: Response) -> bool:
        """Whether the reply asks for proof of a human. Data never does, whatever it quotes."""
        is_page = response.body[:200].lstrip().lower().startswith((b"<!doctype html", b"<html"))
        return is_page and (
            is_bot_check(response) or isinstance(foreign_body(self.label, response.body), BotCheck)
        )

    def block_for(self, response: Response, now: float) -> Block | None:
        if self.challenges(response):
            return block_for_a_day(now, self.advice_when_blocked)
        if response.status in self.bans:
            cause = f"it refuses requests from this address (HTTP status {response.status})"
            return Block(now + DAY_S, cause, self.advice_when_blocked, parks=False)
        if self.key and response.status in self.key_refusals:
            advice = f"Check BYLINE_{self.name.upper()}_KEY: another key, or none, works at once."
            return Block(now + _BAD_KEY_S, "it refused the key", advice, False, hashed(self.key))
        return None

    def budget_spent(self, now: float, wait: float | None = None, advice: str = "") -> Block:
        """Parks the work until the reset, which by default is at midnight UTC."""
        wait = DAY_S - now % DAY_S if wait is None else min(wait, DAY_S)
        return Block(now + wait, "the daily budget is spent", advice, key_digest=hashed(self.key))

    def stray_redirect(self, url: str) -> Exception | None:
        # Scrapy would send a key in a header of the service's own naming on to another host.
        leaks = self.key and not url.startswith(f"{self.desk.settings.origin(self.name)}/")
        return Refused("it redirects to another host") if leaks else None

    async def fetch(
        self, path: str, parameters: Parameters | None = None, *, may_shrink: bool = False
    ) -> Response:
        """A successful reply. Parameters keep their order, which robots.txt can depend on.

        With `may_shrink`, a reply that may be too large for either side raises `Rejected`.
        """
        query = f"?{urlencode(parameters, safe=':,*', quote_via=quote)}" if parameters else ""
        url = self.desk.settings.origin(self.name) + quote(path) + query
        for _ in range(_TRIES):
            response = await self._download(url, may_shrink=may_shrink)
            if response.status < 500:
                break
            if may_shrink and "Retry-After" not in response.headers:
                # Not yet a sign that the host is down, which would stop everyone's lists.
                self.desk.gate.succeeded(self.host)
                raise Rejected(f"{self.label} could not send so large a page.")
        if response.status in {404, 410}:
            raise NotFound(f"{self.label} has nothing at {path}{query[:80]}. Check the identifier.")
        if response.status in {400, 409, 413, 414}:
            raise self._complaint(response)
        if response.status != 200:
            raise status_refusal(response.status)
        return response

    async def _download(self, url: str, *, may_shrink: bool) -> Response:
        headers = {"Accept": self.accepts}
        if self.key:
            # Never in the address, which logs and errors can show.
            name, form = self.key_header
            headers[name] = form.format(self.key)
        meta = {"download_timeout": 4 * self.desk.settings.timeout}
        try:
            response = await self.download(url, headers=headers, meta=meta)
        except Refused as refused:
            if may_shrink and "size limit" in str(refused):
                raise Rejected(f"{self.label} sent a page over the size limit.") from None
            if "forbidden by robots.txt" in str(refused) and self.advice_when_blocked:
                cause = f"{self.label}'s robots.txt forbids the request. Use another source."
                raise BadReply(f"{cause} {self.advice_when_blocked}") from None
            raise
        if self.key and len(self.key) >= _SHORTEST_KEY and self.key.encode() in response.body:
            # An error can echo the request, and its text is stored and shown.
            return response.replace(body=response.body.replace(self.key.encode(), b"[key]"))
        return response

    def _complaint(self, response: Response) -> BadReply | NotFound:
        try:
            self.read(response.body)
        except NotFound as error:
            return error
        except BadReply as error:
            if response.body.strip():
                return Rejected(str(error))
        return Rejected(f"{self.label} rejected the request (HTTP status {response.status}).")
