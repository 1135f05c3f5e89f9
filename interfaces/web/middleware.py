"""Check each request's host, origin, visitor and size before its body is read."""

from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from interfaces.web.access import READING, Audience, Visitor, admit, audience_of
from interfaces.web.errors import FROM_ELSEWHERE, LINK_GONE, NUL, error_response, handle_error
from interfaces.web.rendering import see_other
from interfaces.web.site import Site
from models.accounts import CredentialKind

LARGEST_UPLOAD = 200 * 2**20
LARGEST_FORM = 2**20

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}

_WRONG_HOST = "Byline does not answer to this name. Give it to `byline serve` with --url."


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        if scope["type"] != "http":
            return
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, headers = True, MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        request.state.visitor = Visitor()
        try:
            refused = await run_in_threadpool(self._check, request)
            await (refused or self._app)(scope, _size_limited(request, receive), send_with_headers)
        except Exception as error:
            if started:
                raise
            await handle_error(request, error)(scope, receive, send_with_headers)

    def _check(self, request: Request) -> Response | None:
        if not self._site.answers_to(request.headers.get("host", "")):
            return PlainTextResponse(_WRONG_HOST, 400)
        path, changes = request.scope["path"], request.method not in READING
        if changes and request.headers.get("sec-fetch-site") in {"cross-site", "same-site"}:
            return error_response(request, 403, FROM_ELSEWHERE)
        audience = audience_of(path)
        if (visitor := admit(self._site, request, audience)) is None:
            return _not_admitted(request, audience)
        request.state.visitor = visitor
        credential = visitor.credential
        if changes and credential and credential.kind is CredentialKind.READING_TOKEN:
            return error_response(request, 403, "This token can only read.")
        if "\0" in path or b"%00" in request.scope["query_string"]:
            return error_response(request, 400, NUL)
        return None


def _not_admitted(request: Request, audience: Audience) -> Response:
    if audience is Audience.PROGRAM:
        response = error_response(
            request, 401, "Send a valid token, as `Authorization: Bearer TOKEN`."
        )
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    if audience is Audience.RESEARCHER:
        return error_response(request, 403, LINK_GONE)
    wanted = request.scope["path"] if request.method in READING else "/"
    return see_other("/sign-in" if wanted == "/" else f"/sign-in?{urlencode({'back': wanted})}")


def _size_limited(request: Request, receive: Receive) -> Receive:
    """Wrap `receive` to stop at the size limit, whatever length the request declares."""
    uploads = request.headers.get("content-type", "").startswith("multipart/")
    limit = LARGEST_UPLOAD if uploads and request.state.visitor.credential else LARGEST_FORM
    declared, seen = request.headers.get("content-length", "")[:20], 0
    too_large = HTTPException(413, f"That is more than {limit / 2**20:g} MB, which is the limit.")

    async def receive_within_limit() -> Message:
        nonlocal seen
        if declared.isdecimal() and int(declared) > limit:
            raise too_large
        message = await receive()
        seen += len(message.get("body", b""))
        if seen > limit:
            raise too_large
        return message

    return receive_within_limit
