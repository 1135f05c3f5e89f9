"""One simulated host: a handler, the faults laid over it, and the log of what it was asked."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from interfaces.demo.messages import Handler, HttpReply, HttpRequest

ALLOW_ALL = "User-agent: *\nDisallow:\n"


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


@dataclass(eq=False, slots=True)
class Host:
    """One simulated site. Its attributes may be changed while it is served."""

    name: str
    handler: Handler
    robots: str | int | None = ALLOW_ALL
    """The text of robots.txt, or a status to give in its place. None leaves it to the handler."""
    gzip: bool = True
    log: list[LoggedRequest] = field(default_factory=list)
    origin: str = field(default="", init=False)
    """Such as "http://127.0.0.1:40123", once a server has bound the host."""

    async def answer(
        self, request: HttpRequest, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> HttpReply | None:
        """Return the reply. A subclass may act on the connection, and return None to close it."""
        if request.path != "/robots.txt" or self.robots is None:
            return self._logged(request, self.handler(request))
        if isinstance(self.robots, int):
            return self._logged(request, HttpReply.text("", self.robots))
        return self._logged(request, HttpReply.text(self.robots))

    def _logged(self, request: HttpRequest, reply: HttpReply | None) -> HttpReply | None:
        status, now = reply.status if reply else 0, time.monotonic()
        self.log.append(LoggedRequest(now, self.name, request.target, status, request.headers))
        return reply
