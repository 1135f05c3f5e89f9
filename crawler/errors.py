"""Why a request was not made or gave nothing, in words for the user."""

import re

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from models.papers.pages import Fetched
from models.queue.hosts import Block


class Refused(IgnoreRequest):
    """The request gave nothing. The text is a short cause, such as "forbidden by robots.txt"."""

    def __init__(self, cause: str, *, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting


class Blocked(Refused):
    """No request may go to this host for now."""

    def __init__(self, block: Block) -> None:
        super().__init__(block.cause)
        self.block = block


class Busy(IgnoreRequest):
    """A redirect led to a host with a long queue, where the task should wait its turn."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.url = url


class AlreadyStored(IgnoreRequest):
    """A redirect led to a page that another link has just fetched."""

    def __init__(self, page: Fetched) -> None:
        super().__init__(page.final_url)
        self.page = page


_TOO_LARGE = "the reply is over the size limit"
_CAUSES: dict[type[Exception], tuple[str, bool]] = {
    exceptions.CannotResolveHostError: ("the host's name was not found", False),
    exceptions.DownloadConnectionRefusedError: ("the connection was refused", False),
    exceptions.DownloadTimeoutError: ("the host did not answer in time", False),
    exceptions.DownloadCancelledError: (_TOO_LARGE, True),
    exceptions.DecompressionError: ("the reply could not be decompressed", False),
    exceptions.UnsupportedURLSchemeError: ("the link is not an http or https address", True),
}


def refusal(error: Exception) -> Refused:
    """A download's error as a cause. Its own text can hold the address, so it is never shown."""
    if isinstance(error, Refused):
        return error
    text = str(error).lower()
    if "certificate" in text or "verificationerror" in text:
        return Refused("the host's TLS certificate could not be verified")
    if isinstance(error, IgnoreRequest):
        return Refused("too many redirects" if "redirections" in text else _TOO_LARGE, lasting=True)
    if isinstance(error, ValueError):
        return Refused("the link is not a valid address", lasting=True)
    if "tunnel" in type(error).__name__.lower():
        return Refused("the proxy refused the connection")
    cause, lasting = _CAUSES.get(type(error), ("the connection broke", False))
    return Refused(cause, lasting=lasting)


def status_refusal(status: int) -> Refused:
    passing = status in {408, 429} or status >= 500
    return Refused(f"HTTP status {status}", lasting=not passing)


_DAY_S = 24 * 3600
_LARGEST_CHALLENGE = 200_000
_MOST_WORDS = 150

_WIDGET = re.compile(
    rb"g-recaptcha|h-captcha|cf-turnstile|cf_chl_|/\.within\.website/|captcha-delivery|px-captcha"
    rb"|(?:id|class|name|action)=[\"'][^\"'<>]{0,40}captcha",
    re.IGNORECASE,
)
_DEMAND = re.compile(
    rb"just a moment|attention required|unusual traffic|not a (?:ro)?bot|are you a robot"
    rb"|(?:you are|you're|are you) (?:a )?human|checking your browser|security check",
    re.IGNORECASE,
)
_NOT_TEXT = re.compile(rb"<(script|style)\b.*?(?:</\1|\Z)|<[^<>]*>", re.IGNORECASE | re.DOTALL)


def is_bot_check(response: Response) -> bool:
    """Articles carry captchas too, in a comment form; a challenge has next to no other text."""
    if response.headers.get("cf-mitigated") == b"challenge":
        return True
    body = response.body
    if len(body) > _LARGEST_CHALLENGE or b"citation_title" in body or not _hints(body):
        return False
    text = _NOT_TEXT.sub(b" ", body)
    if not _WIDGET.search(body) or len(text.split()) > _MOST_WORDS:
        return False
    return response.status >= 400 or bool(_DEMAND.search(text))


def _hints(body: bytes) -> bool:
    """A plain search first: nearly every page fails it, at a tenth of the cost."""
    return any(word in body for word in (b"aptcha", b"turnstile", b"cf_chl_", b".within.website"))


def block_for_a_day(now: float, advice: str = "") -> Block:
    return Block(now + _DAY_S, "the host asked for proof of a human", advice, parks=False)
