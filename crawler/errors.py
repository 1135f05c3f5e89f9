"""The ways in which a request can fail, and how to recognise a bot check (a captcha page)."""

import re

from scrapy import exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from byline.sources.costs import DAY_S
from models.papers.pages import Fetched
from models.queue.hosts import Block

_CAUSES: dict[type[Exception], tuple[str, bool]] = {
    exceptions.CannotResolveHostError: ("the host's name was not found", False),
    exceptions.DownloadConnectionRefusedError: ("the connection was refused", False),
    exceptions.DownloadTimeoutError: ("the host did not answer in time", False),
    TunnelError: ("the proxy refused the connection", False),
    exceptions.DecompressionError: ("the reply could not be decompressed", False),
    exceptions.UnsupportedURLSchemeError: ("the link is not an http or https address", True),
}
_LARGEST_CHALLENGE = 200_000
_MOST_WORDS = 150
_CAPTCHA_WIDGET = re.compile(
    rb"g-recaptcha|h-captcha|cf-turnstile|cf_chl_|/\.within\.website/|captcha-delivery|px-captcha"
    rb"|(?:id|class|name|action)=[\"'][^\"'<>]{0,40}captcha",
    re.IGNORECASE,
)
_CHALLENGE_TEXT = re.compile(
    rb"just a moment|attention required|unusual traffic|not a (?:ro)?bot|are you a robot"
    rb"|(?:you are|you're|are you) (?:a )?human|checking your browser|security check",
    re.IGNORECASE,
)
_NOT_TEXT = re.compile(rb"<(script|style)\b.*?(?:</\1|\Z)|<[^<>]*>", re.IGNORECASE | re.DOTALL)


class Refused(IgnoreRequest):
    """A request was not sent or got no usable reply. Its text is a short cause to show the user.

    A `lasting` failure would happen again if the request were repeated soon.
    """

    def __init__(self, cause: str, *, lasting: bool = False, status: int | None = None) -> None:
        super().__init__(cause)
        self.lasting = lasting
        self.status = status


class TooLarge(Refused):
    def __init__(self) -> None:
        super().__init__("the reply is over the size limit", lasting=True)


class ForbiddenByRobots(Refused):
    def __init__(self) -> None:
        super().__init__("forbidden by robots.txt", lasting=True)


class NeedsKey(Refused):
    """The service answers only to a key, and none is set."""


class Blocked(Refused):
    """No request may go to this host for now."""

    def __init__(self, block: Block, status: int | None = None) -> None:
        super().__init__(block.cause, status=status)
        self.block = block


class Busy(IgnoreRequest):
    """A redirect led to a host with a long queue, so the task goes back to wait for that host."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.url = url


class AlreadyStored(IgnoreRequest):
    """A redirect led to a page that another link has just fetched."""

    def __init__(self, page: Fetched) -> None:
        super().__init__(page.final_url)
        self.page = page


def refusal(error: Exception) -> Refused:
    """Turn a download error into a `Refused`. Its own text is not shown, as it can hold the URL."""
    if isinstance(error, Refused):
        return error
    # Scrapy has no exception types for a bad certificate or for too many redirects.
    text = str(error).lower()
    if "certificate" in text or "verificationerror" in text:
        return Refused("the host's TLS certificate could not be verified")
    if isinstance(error, IgnoreRequest) and "redirections" in text:
        return Refused("too many redirects", lasting=True)
    if isinstance(error, IgnoreRequest | exceptions.DownloadCancelledError):
        return TooLarge()
    if isinstance(error, ValueError):
        return Refused("the link is not a valid address", lasting=True)
    cause, lasting = _CAUSES.get(type(error), ("the connection broke", False))
    return Refused(cause, lasting=lasting)


def status_refusal(status: int) -> Refused:
    temporary = status in {408, 429} or status >= 500
    return Refused(f"HTTP status {status}", lasting=not temporary, status=status)


def is_bot_check(response: Response) -> bool:
    """Return whether the reply asks for proof of a human.

    An article can have a captcha too, in a comment form. A bot check has almost no other text.
    """
    if response.headers.get("cf-mitigated") == b"challenge":
        return True
    body = response.body
    if len(body) > _LARGEST_CHALLENGE or b"citation_title" in body or not _mentions_captcha(body):
        return False
    text = _NOT_TEXT.sub(b" ", body)
    if not _CAPTCHA_WIDGET.search(body) or len(text.split()) > _MOST_WORDS:
        return False
    return response.status >= 400 or bool(_CHALLENGE_TEXT.search(text))


def _mentions_captcha(body: bytes) -> bool:
    """This plain search rules out nearly every page, at a tenth of the cost of the full check."""
    return any(word in body for word in (b"aptcha", b"turnstile", b"cf_chl_", b".within.website"))


def block_for_a_day(now: float, advice: str = "") -> Block:
    return Block(now + DAY_S, "the host asked for proof of a human", advice, parks=False)
