"""A simulated OpenAlex. Its gateway, which is here, checks keys, charges and refuses."""

from dataclasses import dataclass

from byline.sources.apis.openalex_limits import PAGE_DOLLARS
from interfaces.demo.openalex.service import OpenAlexService, error_reply, price
from interfaces.demo.server import HttpReply, HttpRequest

_SECONDS_TO_RESET = 3600
_PAID_PLANS_ONLY = ("updated_date", "created_date")


@dataclass
class OpenAlex(OpenAlexService):
    """OpenAlex behind its gateway. Money is counted in credits, of which a page costs one."""

    spent: int = 0
    budget: int | None = None
    """The credits that are left today, if there is a limit. Single records are always served."""
    key: str | None = None
    """Where set, any other key is refused."""
    key_required: bool = False
    too_fast: int = 0
    """How many of the next requests are refused for coming too fast."""
    gateway_timeouts: int = 0
    """How many of the next lists of works get a 504, which has no Retry-After."""

    def __call__(self, request: HttpRequest) -> HttpReply:
        query = request.query
        key = query.get("api_key", request.headers.get("authorization", "").removeprefix("Bearer "))
        if self.key not in (None, key) if key else self.key_required:
            return error_reply(401, "Invalid or missing API key", "API key not found")
        if self.too_fast:
            self.too_fast -= 1
            return _refusal("Too many requests per second. Please slow down.", 1)
        if any(
            name in query.get("filter", "") + query.get("sort", "") for name in _PAID_PLANS_ONLY
        ):
            return error_reply(429, "Plan upgrade required", "This filter needs a paid plan.")
        credits = 0 if "/" in request.path[1:] else round(price(query) / PAGE_DOLLARS)
        if self.budget is not None and credits > self.budget:
            return _refusal("Insufficient budget. It resets daily.", _SECONDS_TO_RESET)
        if request.path == "/works" and self.gateway_timeouts:
            self.gateway_timeouts -= 1
            return error_reply(504, "Gateway timeout", "The query took too long.")
        self.spent += credits
        if self.budget is None:
            return super().__call__(request)
        self.budget -= credits
        return _with_credits(super().__call__(request), self.budget)


def _refusal(message: str, retry_after: int) -> HttpReply:
    """As at the real service, the headers say that no credits remain, whatever the cause."""
    reply = error_reply(429, "Rate limit exceeded", message)
    return _with_credits(reply.with_headers({"Retry-After": retry_after}), 0)


def _with_credits(reply: HttpReply, remaining: int) -> HttpReply:
    return reply.with_headers(
        {"X-RateLimit-Remaining": remaining, "X-RateLimit-Reset": _SECONDS_TO_RESET}
    )
