"""A request and a reply, as the handlers of simulated hosts see them."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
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
