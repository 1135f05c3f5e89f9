"""A small HTTP/1.1 server for simulated hosts. Each host gets a port on 127.0.0.1."""

import asyncio
import gzip
import json
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from http.client import responses
from typing import Self
from urllib.parse import parse_qsl, unquote, urlsplit

HTML = "text/html; charset=utf-8"
TEXT = "text/plain; charset=utf-8"
JSON = "application/json"


@dataclass(frozen=True, slots=True)
class HttpRequest:
    """`target` is the path and query as they were sent. Header names are in lower case."""

    target: str
    headers: Mapping[str, str]
    method: str = "GET"

    @property
    def path(self) -> str:
        return unquote(urlsplit(self.target).path)

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.target).query))


@dataclass(frozen=True, slots=True)
class HttpReply:
    body: bytes = b""
    status: int = 200
    content_type: str = HTML
    headers: tuple[tuple[str, str], ...] = ()

    @classmethod
    def html(cls, markup: str, status: int = 200) -> "HttpReply":
        return cls(markup.encode(), status)

    @classmethod
    def text(cls, text: str, status: int = 200) -> "HttpReply":
        return cls(text.encode(), status, TEXT)

    @classmethod
    def json(cls, value: object, status: int = 200) -> "HttpReply":
        return cls(json.dumps(value).encode(), status, JSON)

    @classmethod
    def redirect(cls, location: str, status: int = 302) -> "HttpReply":
        return cls(status=status, headers=(("Location", location),))

    def with_headers(self, headers: Mapping[str, object]) -> "HttpReply":
        added = tuple((name, str(value)) for name, value in headers.items())
        return replace(self, headers=self.headers + added)


Handler = Callable[[HttpRequest], HttpReply]

NOT_FOUND = HttpReply.html("<!doctype html><title>404</title><p>No such simulated page.</p>", 404)


ALLOW_ALL = "User-agent: *\nDisallow:\n"


@dataclass(frozen=True, slots=True)
class LoggedRequest:
    """One request in a host's log. `status` is 0 if no reply was sent."""

    time: float
    """The time of arrival, by `time.monotonic`."""
    host: str
    path: str
    """The path and query, as they were sent."""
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


LOOPBACK = "127.0.0.1"
SMALLEST_GZIPPED = 1024


class Server:
    """Serves hosts from a background thread during a `with` block.

    If a handler raises an exception, it is raised again when the block ends, so that a bug in a
    simulated service is not mistaken for a failing host.
    """

    def __init__(self, *hosts: Host) -> None:
        self._hosts = hosts
        self._errors: list[Exception] = []
        self._connections: dict[asyncio.StreamWriter, asyncio.Task[None]] = {}

    def __enter__(self) -> Self:
        # Bound here, so that requests queue up even before the thread has started.
        listeners = [socket.create_server((LOOPBACK, 0), backlog=1024) for _ in self._hosts]
        for host, listener in zip(self._hosts, listeners, strict=True):
            host.origin = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listeners,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *raised: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        if self._errors:
            raise self._errors[0]

    def _run(self, listeners: list[socket.socket]) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listeners))

    async def _serve(self, listeners: list[socket.socket]) -> None:
        servers = [
            await asyncio.start_server(partial(self._accept, host), sock=listener, backlog=1024)
            for host, listener in zip(self._hosts, listeners, strict=True)
        ]
        await self._stop.wait()
        for server in servers:
            server.close()
        for writer in self._connections:
            writer.transport.abort()

    def _accept(
        self, host: Host, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        # asyncio does this itself only for sockets that it made.
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._connections[writer] = asyncio.create_task(
            self._serve_connection(host, reader, writer)
        )

    async def _serve_connection(
        self, host: Host, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        try:
            with suppress(ConnectionError):
                while await _exchange(host, reader, writer):
                    pass
        except Exception as error:
            self._errors.append(error)
        finally:
            writer.close()
            del self._connections[writer]


async def _exchange(host: Host, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bool:
    """Answer one request, and tell whether the connection stays open."""
    request = await _read(reader)
    if request is None:
        return False
    if (reply := await host.answer(request, reader, writer)) is None:
        return False
    writer.write(_encode(reply, request, host.gzip))
    await writer.drain()
    return request.headers.get("connection", "").lower() != "close"


async def _read(reader: asyncio.StreamReader) -> HttpRequest | None:
    """Read the next request. Return None if the client has left or does not speak HTTP."""
    try:
        head = await reader.readuntil(b"\r\n\r\n")
        first, *lines = head.decode("latin-1").split("\r\n")[:-2]
        method, target, _ = first.split(" ")
        fields = (line.split(":", 1) for line in lines)
        headers = {name.lower(): value.strip() for name, value in fields}
        await reader.readexactly(int(headers.get("content-length", 0)))
    except (asyncio.IncompleteReadError, asyncio.LimitOverrunError, ValueError):
        return None
    return HttpRequest(target, headers, method)


def _encode(reply: HttpReply, request: HttpRequest, may_gzip: bool) -> bytes:
    body = reply.body
    headers = [("Content-Type", reply.content_type), *reply.headers]
    wanted = "gzip" in request.headers.get("accept-encoding", "")
    encoded = any(name.lower() == "content-encoding" for name, _ in headers)
    if may_gzip and wanted and not encoded and len(body) >= SMALLEST_GZIPPED:
        body = gzip.compress(body, compresslevel=1, mtime=0)
        headers.append(("Content-Encoding", "gzip"))
    if reply.status != 304:
        headers.append(("Content-Length", str(len(body))))
    lines = [f"HTTP/1.1 {reply.status} {responses.get(reply.status, 'Unknown')}"]
    lines += [f"{name}: {value}" for name, value in headers]
    head = "\r\n".join([*lines, "", ""]).encode("latin-1")
    return head if request.method == "HEAD" else head + body
