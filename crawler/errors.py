"""Why a request was not made or gave nothing, in words for the user."""

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest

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
