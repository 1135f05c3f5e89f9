"""One simulated host: a handler, the faults laid over it, and the log of what it was asked."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random

from interfaces.demo.messages import Handler, HttpReply, HttpRequest

ALLOW_ALL = "User-agent: *\nDisallow:\n"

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


@dataclass(frozen=True, slots=True)
class LoggedRequest:
    """One request in a log. `status` is 0 where the host hung or reset the connection."""

    time: float
    """Of arrival, by `time.monotonic`."""
    host: str
    path: str
    """With its query, as sent."""
    status: int
    headers: Mapping[str, str]


@dataclass(slots=True)
class _Spell:
    """A fault and the requests that it strikes."""

    fault: Fault
    left: int | None
    share: float
    retry_after: int | str | None
    random: Random

    def strikes(self) -> bool:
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
class Host:
    """Every attribute may be changed while the host is served.

    host = Host("slow", lambda request: Reply.text("hello"), latency=0.2)
    host.fail(Fault.TOO_MANY, first=2, retry_after=1)
    """

    name: str
    handler: Handler
    robots: str | int | None = ALLOW_ALL
    """The text of robots.txt, or a status to give in its place. None leaves it to the handler."""
    latency: float = 0.0
    gzip: bool = True
    log: list[LoggedRequest] = field(default_factory=list)
    origin: str = field(default="", init=False)
    """Such as "http://127.0.0.1:40123", once a server has bound the host."""
    _spells: list[_Spell] = field(default_factory=list, init=False)

    def fail(
        self,
        fault: Fault,
        *,
        first: int | None = None,
        share: float = 1.0,
        retry_after: int | str | None = 1,
        seed: int = 0,
    ) -> None:
        """Strike a seeded `share` of the coming requests, `first` of them at most.

        robots.txt is spared: set `robots` to a status to make it fail.
        """
        self._spells.append(_Spell(Fault(fault), first, share, retry_after, Random(seed)))

    def heal(self) -> None:
        """End every fault and the latency."""
        self._spells = []
        self.latency = 0.0

    def answer(self, request: HttpRequest) -> HttpReply | Fault:
        """The reply, or what to do to the connection instead."""
        arrived = time.monotonic()
        outcome = self._outcome(request)
        status = outcome.status if isinstance(outcome, HttpReply) else 0
        self.log.append(LoggedRequest(arrived, self.name, request.target, status, request.headers))
        return outcome

    def _outcome(self, request: HttpRequest) -> HttpReply | Fault:
        if request.path != "/robots.txt":
            spell = next((spell for spell in self._spells if spell.strikes()), None)
            return spell.outcome() if spell else self.handler(request)
        if self.robots is None:
            return self.handler(request)
        if isinstance(self.robots, int):
            return HttpReply.text("", self.robots)
        return HttpReply.text(self.robots)
