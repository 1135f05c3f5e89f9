"""Simulated hosts that can be slow, fail, or refuse requests."""

import asyncio
import socket
import struct
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random

from interfaces.demo.server import Host, HttpReply
from interfaces.demo.web import SimulatedWeb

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


class FaultyWeb(SimulatedWeb):
    """The simulated web, in which each of the `hosts` is a `FaultyHost`."""

    host_class = FaultyHost

    def __init__(self, world):
        super().__init__(world)
        self.openalex = self.hosts["openalex"].handler
