"""Tell a page that asks for proof of a human from a page that only mentions one."""

import re

from scrapy.http import Response

from models.queue.hosts import Block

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
