"""The site's own address, and the sections that it serves."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from byline.errors import BylineError
from workers.context import Context

if TYPE_CHECKING:
    from fastapi import APIRouter

LOOPBACK = frozenset({"127.0.0.1", "localhost", "::1"})


@dataclass(frozen=True, slots=True)
class MenuSection:
    """A router, with its entry in the main menu or among a run's tabs as (label, address)."""

    router: "APIRouter"
    menu: tuple[str, str] | None = None
    tab: tuple[str, str] | None = None
    """A tab's address is the part that follows /runs/{run_id}."""


@dataclass(frozen=True, slots=True)
class Site:
    context: Context
    url: str
    """What users type to reach it, such as https://byline.example.org."""
    sections: tuple[MenuSection, ...]

    @property
    def secure(self) -> bool:
        return self.url.startswith("https:")

    @property
    def local(self) -> bool:
        return host_in(self.url) in LOOPBACK

    def answers_to(self, host_header: str) -> bool:
        """Accept only the site's own host names, which stops DNS rebinding attacks."""
        name = host_in(f"//{host_header}")
        return name in LOOPBACK or name == host_in(self.url)


def host_in(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def checked_url(text: str) -> str:
    url = text.strip().rstrip("/").lower()
    with suppress(ValueError):
        parts = urlsplit(url)
        bare = url == f"{parts.scheme}://{parts.netloc}" and parts.port != 0
        if bare and parts.hostname and parts.scheme in {"http", "https"}:
            return url
    raise BylineError(f"{text!r} is not a site's address. Write https://byline.example.org.")
