"""Pace the requests to each host.

Only the crawler process that holds a host's lease may send requests to it. The process gives the
lease up after a few seconds, so that other processes get a turn.
"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from crawler.errors import Blocked, Refused
from models.queue.hosts import Block, HostLease
from models.queue.tasks import LEASE_S

LONGEST_WAIT_S = 120.0
"""The longest that a request waits for its host. Past that, its task is parked."""

_LONGEST_HOLD_S = 5.0
_HANDOVER_S = 0.3
_IDLE_S = 0.5
_FAILURES_WHEN_DOWN = 8
_DOWN_S = 300.0
_LONGEST_BACKOFF_S = 4.0


@dataclass(frozen=True, slots=True)
class Pace:
    gap: float
    """Seconds between requests. With a concurrency of 1 they count from the end of the reply."""
    concurrency: int = 1
    key_digest: int | None = None


@dataclass(slots=True)
class _Host:
    pace: Pace | None = None
    held_since: float | None = None
    held_until: float = 0.0
    next_free: float = 0.0
    last_used: float = 0.0
    given_up_at: float = 0.0
    in_flight: int = 0
    waiting: int = 0
    failures: int = 0
    block: Block | None = None
    down: Block | None = None
    """Set after many failures. It is not stored, since another machine may reach the host."""
    down_status: int | None = None
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def free_at(self) -> float:
        return max(self.next_free, self.last_used + (self.pace.gap if self.pace else 0.0))


class HostThrottle:
    """Decides when each request may be sent. `TaskFeeder` gets and returns its hosts' leases."""

    def __init__(self, clock: Callable[[], float], request_lease: Callable[[], None]) -> None:
        self._now = clock
        self._request_lease = request_lease
        self._hosts: dict[str, _Host] = {}
        self._closed = False

    def _host(self, name: str) -> _Host:
        return self._hosts.get(name) or self._hosts.setdefault(name, _Host())

    async def acquire(self, name: str, pace: Pace) -> None:
        """Wait until a request may be sent. Raises `Blocked` if that would take too long."""
        host = self._host(name)
        host.pace = pace
        host.waiting += 1
        try:
            async with host.queue:
                while (wait := self._seconds_to_wait(host, pace)) > 0:
                    host.changed.clear()
                    with suppress(TimeoutError):
                        async with asyncio.timeout(wait):
                            await host.changed.wait()
                host.in_flight += 1
                host.last_used = self._now()
        finally:
            host.waiting -= 1

    def _seconds_to_wait(self, host: _Host, pace: Pace) -> float:
        now = self._now()
        if self._closed:
            return LONGEST_WAIT_S
        if host.held_since is None or host.held_until <= now:
            self._request_lease()
            return 1.0
        for block, status in ((host.block, None), (host.down, host.down_status)):
            if block and block.until > now and block.key_digest in {None, pace.key_digest}:
                raise Blocked(block, status)
        if host.free_at - now > LONGEST_WAIT_S:
            raise Blocked(Block(host.free_at, "the host asked for a long pause"))
        draining = host.in_flight and now - host.held_since > _LONGEST_HOLD_S
        return 1.0 if draining or host.in_flight >= pace.concurrency else host.free_at - now

    def release(self, name: str) -> None:
        host = self._hosts[name]
        host.in_flight -= 1
        if host.pace and host.pace.concurrency == 1:
            host.last_used = self._now()
        if host.held_since is not None and self._now() - host.held_since > _LONGEST_HOLD_S:
            # No further request starts until the feeder has offered the host to other processes.
            host.held_until = 0.0
        host.changed.set()

    def close(self) -> None:
        """Let no further request through."""
        self._closed = True

    @property
    def busy(self) -> bool:
        return any(host.in_flight for host in self._hosts.values())

    def succeeded(self, name: str) -> None:
        self._host(name).failures = 0

    def failed(self, name: str, error: Refused, *, pause: float | None, parks: bool) -> None:
        """Slow down, by the `pause` that the host asked for or else more with each failure."""
        host, now = self._host(name), self._now()
        host.failures += 1
        backoff = min(0.25 * 2.0 ** min(host.failures, 10), _LONGEST_BACKOFF_S)
        host.next_free = max(host.next_free, now + (backoff if pause is None else pause))
        if host.failures >= _FAILURES_WHEN_DOWN:
            host.down = Block(now + _DOWN_S, str(error), parks=parks)
            host.down_status = error.status

    def block(self, name: str, block: Block) -> None:
        host = self._host(name)
        # A block on a key can be lifted early, so it must not replace one on all requests.
        fully_blocked = (
            host.block and host.block.key_digest is None and host.block.until > self._now()
        )
        if not fully_blocked or block.key_digest is None:
            host.block = block
        host.changed.set()

    def gap(self, name: str) -> float | None:
        host = self._hosts.get(name)
        return host.pace.gap if host and host.pace else None

    def holds(self, name: str) -> bool:
        return name in self._hosts and self._hosts[name].held_since is not None

    def may_claim(self, name: str) -> bool:
        """Return False just after giving a host up, so that another process can take it."""
        return name not in self._hosts or self._now() - self._hosts[name].given_up_at > _HANDOVER_S

    def wanted(self) -> set[str]:
        """Return the hosts for which requests are waiting and this process needs a lease."""
        waited_for = (name for name, host in self._hosts.items() if host.waiting)
        return {name for name in waited_for if not self.holds(name) and self.may_claim(name)}

    def held(self) -> dict[str, HostLease]:
        return {
            name: HostLease(host.free_at, host.block)
            for name, host in self._hosts.items()
            if host.held_since is not None
        }

    def granted(self, leases: dict[str, HostLease], since: float) -> None:
        for name, lease in leases.items():
            host = self._host(name)
            if host.held_since is None:
                host.held_since, host.block = self._now(), lease.block
            host.held_until = since + LEASE_S
            host.next_free = max(host.next_free, lease.next_free)
            host.changed.set()

    def lost(self, names: Iterable[str]) -> None:
        for name in names:
            self._hosts[name].held_since = None

    def give_up_hosts(self) -> dict[str, HostLease]:
        """Give up the hosts that are idle or have been held long enough."""
        now, leases = self._now(), {}
        for name, host in list(self._hosts.items()):
            if host.in_flight:
                continue
            if host.held_since is None:
                if not host.waiting and now - max(host.given_up_at, host.last_used) > _DOWN_S:
                    del self._hosts[name]
                continue
            idle = not host.waiting and now - max(host.last_used, host.held_since) > _IDLE_S
            if idle or host.held_until <= now:
                leases[name] = HostLease(host.free_at, host.block)
                host.held_since, host.given_up_at = None, 0.0 if idle else now
        return leases
