"""Simulated hosts that can be slow, fail, or refuse requests."""

import asyncio
import socket
import struct
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random

from interfaces.demo.openalex import OpenAlex
from interfaces.demo.server import Host, HttpReply
from interfaces.demo.web import SimulatedWeb

_SECONDS_TO_RESET = 3600

CAPTCHA_PAGE = HttpReply.html(
    "<!doctype html><html><head><title>Are you a robot? (simulated)</title></head><body>"
    '<form id="captcha-form" method="post"><div class="g-recaptcha" data-sitekey="simulated">'
    "</div></form><p>This simulated host has seen unusual traffic from your network. "
    "Solve the captcha to go on.</p></body></html>"
)


class Fault(StrEnum):
    HANG = "hang"
    """No reply, until the client gives up."""
    RESET = "reset"
    TOO_MANY = "429"
    UNAVAILABLE = "503"
    CAPTCHA = "captcha"
    """A challenge in place of the page, with status 200."""


@dataclass(slots=True)
class _ActiveFault:
    """A fault and the requests that it applies to."""

    fault: Fault
    left: int | None
    share: float
    retry_after: int | str | None
    random: Random

    def applies(self) -> bool:
        if self.left == 0 or self.random.random() >= self.share:
            return False
        if self.left is not None:
            self.left -= 1
        return True

    def outcome(self) -> HttpReply | Fault:
        if self.fault is Fault.CAPTCHA:
            return CAPTCHA_PAGE
        if self.fault in (Fault.HANG, Fault.RESET):
            return self.fault
        reply = HttpReply.text("Simulated refusal: try later.", int(self.fault))
        wait = {} if self.retry_after is None else {"Retry-After": self.retry_after}
        return reply.with_headers(wait)


@dataclass(eq=False)
class FaultyHost(Host):
    """A host with a `latency` in seconds, and with the faults that `fail` adds."""

    latency: float = 0.0
    _faults: list[_ActiveFault] = field(default_factory=list, init=False)

    def fail(
        self,
        fault: Fault,
        *,
        first: int | None = None,
        share: float = 1.0,
        retry_after: int | str | None = 1,
        seed: int = 0,
    ) -> None:
        """Apply the fault to a seeded `share` of the next requests, and to at most `first`.

        robots.txt is spared: set `robots` to a status to make it fail.
        """
        self._faults.append(_ActiveFault(Fault(fault), first, share, retry_after, Random(seed)))

    def heal(self) -> None:
        """End every fault and the latency."""
        self._faults = []
        self.latency = 0.0

    async def answer(self, request, reader, writer):
        active = () if request.path == "/robots.txt" else self._faults
        outcome = next((each.outcome() for each in active if each.applies()), None)
        if outcome is None:
            reply = await super().answer(request, reader, writer)
        else:
            reply = self._logged(request, outcome if isinstance(outcome, HttpReply) else None)
        if self.latency:
            await asyncio.sleep(self.latency)
        if outcome is Fault.HANG:
            await reader.read()
        elif outcome is Fault.RESET:
            # Closing without lingering sends a reset in place of an orderly end.
            connection = writer.get_extra_info("socket")
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            writer.transport.abort()
        return reply


@dataclass
class FaultyOpenAlex(OpenAlex):
    """OpenAlex with keys, a daily budget, a rate limit and searches that time out."""

    budget: int | None = None
    """Paid requests left today. Lists and searches are paid for; single records are free."""
    key: str | None = None
    """Where set, any other key is refused."""
    key_required: bool = False
    too_fast: int = 0
    """How many of the next requests are refused for coming too fast."""
    timeouts: int = 0
    """How many of the next lists of works hold only a third of the works, with a count to match."""

    def __call__(self, request):
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        key = request.query.get("api_key", bearer)
        if self.key not in (None, key) if key else self.key_required:
            return _error(401, "Invalid or missing API key", "API key not found")
        if self.too_fast:
            self.too_fast -= 1
            return _rate_limited("Too many requests per second. Please slow down.", 1)
        return super().__call__(request)

    def _list(self, kind, query):
        if self.budget is None:
            return super()._list(kind, query)
        if self.budget <= 0:
            return _rate_limited("Insufficient budget. It resets daily.", _SECONDS_TO_RESET)
        reply = super()._list(kind, query)
        self.budget -= 1
        return _with_credits(reply, self.budget)

    def _page_of(self, kind, numbers, query):
        if kind == "works" and self.timeouts:
            self.timeouts -= 1
            numbers = numbers[::3]
        return super()._page_of(kind, numbers, query)


class FaultyWeb(SimulatedWeb):
    """The simulated web, in which each of the `hosts` is a `FaultyHost`."""

    host_class = FaultyHost

    def __init__(self, world):
        super().__init__(world)
        self.openalex = self.hosts["openalex"].handler = FaultyOpenAlex(self._state)


def _rate_limited(message: str, retry_after: int) -> HttpReply:
    """As at the real service, the headers say that no credits remain, whatever the cause."""
    reply = _error(429, "Rate limit exceeded", message)
    return _with_credits(reply.with_headers({"Retry-After": retry_after}), 0)


def _with_credits(reply: HttpReply, remaining: int) -> HttpReply:
    return reply.with_headers(
        {"X-RateLimit-Remaining": remaining, "X-RateLimit-Reset": _SECONDS_TO_RESET}
    )


def _error(status, error, message):
    return HttpReply.json({"error": error, "message": message}, status)
