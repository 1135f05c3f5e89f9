"""The application, put together."""

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from byline import __version__
from byline.errors import BylineError
from interfaces.web.access import Audience, audience_of
from interfaces.web.dependencies import MOST_FILES, check_form
from interfaces.web.errors import refusal_of
from interfaces.web.middleware import SecurityMiddleware
from interfaces.web.sections import SECTIONS
from interfaces.web.site import Site
from workers.context import Context


def create_app(context: Context, url: str = "http://127.0.0.1") -> FastAPI:
    """It queues work and does none: see `workers.runtime.loop`."""
    app = FastAPI(
        title="Byline",
        version=__version__,
        description="Queue rosters and read their results.",
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        dependencies=[Depends(check_form)],
        form_limits={"max_files": MOST_FILES},
        # A trace would carry the secret in a private link's address.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.site = site = Site(context, url, SECTIONS)
    app.add_middleware(SecurityMiddleware, site=site)
    for kind in (HTTPException, RequestValidationError, BylineError):
        app.add_exception_handler(kind, refusal_of)
    for section in SECTIONS:
        for_programs = audience_of(section.router.prefix) is Audience.PROGRAM
        app.include_router(section.router, include_in_schema=for_programs)
    return app
