"""Turn an error into a response: a page for people, or JSON for programs."""

import logging

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from application.accounts import TooManyAttempts
from application.maintenance import is_database_outage
from byline.errors import BylineError, NotFoundError
from interfaces.web.access import Audience, audience_of
from interfaces.web.rendering import render

logger = logging.getLogger(__name__)

FROM_ELSEWHERE = "This form is out of date, or came from another site. Reload its page."
LINK_GONE = "This link has expired, was withdrawn or is incomplete. Ask the office for a new one."
NUL = "Text cannot hold the null character."

_TITLES = {403: "No access", 404: "Not found", 500: "Something went wrong"}


def error_response(request: Request, status: int, sentence: str) -> Response:
    if audience_of(request.scope["path"]) is Audience.PROGRAM:
        return JSONResponse({"detail": sentence}, status)
    title = _TITLES.get(status, "That did not work")
    return render(request, "web/error.html", status, title=title, sentence=sentence)


def handle_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        unknown = error.status_code == 404 and error.detail == "Not Found"
        sentence = "There is nothing at this address." if unknown else error.detail
        response = error_response(request, error.status_code, sentence)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, NotFoundError):
        return error_response(request, 404, str(error))
    if isinstance(error, BylineError):
        return error_response(
            request, 429 if isinstance(error, TooManyAttempts) else 400, str(error)
        )
    if isinstance(error, RequestValidationError):
        # The value is left out, since it may be a password.
        faults = (f"{_field(each['loc'])}: {each['msg']}." for each in error.errors()[:5])
        return error_response(request, 400, " ".join(faults))
    # The route's pattern is logged and not the path, which may hold a secret.
    route = getattr(request.scope.get("route"), "path", "a request")
    logger.error("Failed to answer %s", route, exc_info=error)
    if is_database_outage(error):
        return error_response(request, 503, "The database does not answer. Try again in a moment.")
    return error_response(
        request, 500, "Byline met an error that it did not expect. Its log has more."
    )


def _field(location: tuple[int | str, ...]) -> str:
    return next(part for part in reversed(location) if isinstance(part, str))
