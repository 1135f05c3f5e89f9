"""Turn an error into a response: a page for people, or JSON for programs."""

import logging
from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from application.accounts import TooManyAttempts, WrongPassword
from application.maintenance import is_database_outage
from application.permissions import NotPermitted
from application.rosters.uploads import RosterExists
from byline.errors import BylineError, NotFoundError
from interfaces.web.access import Audience, audience_of
from interfaces.web.failed_forms import FailedForm, FormError, without_commands
from interfaces.web.rendering import render

logger = logging.getLogger(__name__)

FROM_ELSEWHERE = "This form is out of date, or came from another site. Reload its page."
LINK_GONE = "This link has expired, was withdrawn or is incomplete. Ask the office for a new one."
NUL = "Text cannot hold the null character."

_INVALID = {
    "missing": "Fill this in.",
    "int_parsing": "Write a whole number.",
    "float_parsing": "Write a number.",
    "greater_than_equal": "Write a number that is {ge} or more.",
    "less_than_equal": "Write a number that is {le} or less.",
    "string_too_long": "Write at most {max_length:,} characters.",
    "enum": "Choose one of these.",
    "literal_error": "Choose one of these.",
}
_STATUSES = {
    RosterExists: 409,
    NotPermitted: 403,
    NotFoundError: 404,
    TooManyAttempts: 429,
    WrongPassword: 403,
}
_TITLES = {403: "No access", 404: "Not found", 500: "Something went wrong"}


def error_response(request: Request, status: int, sentence: str) -> Response:
    if audience_of(request.scope["path"]) is Audience.PROGRAM:
        return JSONResponse({"detail": sentence}, status)
    title = _TITLES.get(status, "That did not work")
    sentence = without_commands(sentence)
    return render(request, "web/error.html", status, title=title, sentence=sentence)


def _refusal(request: Request, status: int, sentence: str, *errors: FormError) -> Response:
    """Refuse what the user sent. If a form on a page sent it, show that form again."""
    response = error_response(request, status, sentence)
    sent = getattr(request.state, "form", None)
    return FailedForm(sent, errors, response) if sent else response


def handle_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        unknown = error.status_code == 404 and error.detail == "Not Found"
        sentence = "There is nothing at this address." if unknown else error.detail
        response = error_response(request, error.status_code, sentence)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, BylineError):
        status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400)
        return _refusal(request, status, str(error), FormError(str(error), error.field))
    if isinstance(error, RequestValidationError):
        # The value is left out, since it may be a password.
        faults = (f"{_field(each['loc'])}: {each['msg']}." for each in error.errors()[:5])
        return _refusal(request, 400, " ".join(faults), *map(_form_error, error.errors()[:5]))
    # The route's pattern is logged and not the path, which may hold a secret.
    route = getattr(request.scope.get("route"), "path", "a request")
    logger.error("Failed to answer %s", route, exc_info=error)
    if is_database_outage(error):
        return error_response(request, 503, "The database does not answer. Try again in a moment.")
    return error_response(
        request, 500, "Byline met an error that it did not expect. Its log has more."
    )


def _form_error(invalid: Mapping[str, Any]) -> FormError:
    wording = _INVALID.get(invalid["type"], "This cannot be understood.")
    return FormError(wording.format(**invalid.get("ctx", {})), _field(invalid["loc"]))


def _field(location: tuple[int | str, ...]) -> str:
    return next(part for part in reversed(location) if isinstance(part, str))
