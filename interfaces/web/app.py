"""Build the web application from its routers, middleware and error handlers."""

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from byline import __version__
from byline.errors import BylineError
from interfaces.web.access import Audience, audience_of
from interfaces.web.api import decisions as api_decisions
from interfaces.web.api import rosters as api_rosters
from interfaces.web.api import routes as api
from interfaces.web.dependencies import MOST_FILES, check_form
from interfaces.web.errors import handle_error
from interfaces.web.middleware import SecurityMiddleware
from interfaces.web.permissions import check_permission
from interfaces.web.routes import (
    account,
    analysis,
    appeals,
    compare,
    decisions,
    discovery,
    freeze,
    personal_data,
    points,
    public,
    referees,
    results,
    rosters,
    runs,
    staff,
    submission,
    units,
    upload,
)
from interfaces.web.site import MenuSection, Site
from interfaces.web.waiting import EarlyResponse, send_early_response
from workers.context import Context

# Every router, in the order of the menu. A new one is for administrators: see `permissions`.
SECTIONS = (
    MenuSection(public.router),
    MenuSection(account.router),
    MenuSection(results.router, tab=("Results", "")),
    MenuSection(units.router, tab=("Units", "/units")),
    MenuSection(results.distributions_router, tab=("Distributions", "/distributions")),
    MenuSection(points.router, tab=("Points", "/points")),
    MenuSection(decisions.review_router, tab=("Review", "/review")),
    MenuSection(decisions.identity_router, tab=("People in doubt", "/identity")),
    MenuSection(compare.router, tab=("Compare", "/compare")),
    MenuSection(submission.router, tab=("Submission", "/submission")),
    MenuSection(analysis.router, tab=("Analysis", "/analysis")),
    MenuSection(referees.router),
    MenuSection(runs.router, tab=("Progress", "/progress")),
    MenuSection(rosters.router, menu=("Rosters", "/")),
    MenuSection(upload.router, menu=("Evaluate", "/queue")),
    MenuSection(upload.version_router),
    MenuSection(discovery.router, menu=("Discover", "/discoveries")),
    MenuSection(appeals.router, menu=("Appeals", "/appeals")),
    MenuSection(decisions.log_router, menu=("Decisions", "/decisions")),
    MenuSection(staff.router, menu=("Staff", "/staff")),
    MenuSection(decisions.person_router),
    MenuSection(personal_data.router),
    MenuSection(freeze.router),
    MenuSection(appeals.own_record_router),
    MenuSection(api.router),
    MenuSection(api_rosters.router),
    MenuSection(api_decisions.router),
)


def create_app(context: Context, url: str = "http://127.0.0.1") -> FastAPI:
    """The application only queues work. `workers.runtime.loop` does it."""
    app = FastAPI(
        title="Byline",
        version=__version__,
        description="Queue rosters and read their results.",
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        dependencies=[Depends(check_permission), Depends(check_form)],
        form_limits={"max_files": MOST_FILES},
        # A trace would carry the secret in a private link's address.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.site = site = Site(context, url, SECTIONS)
    app.add_middleware(SecurityMiddleware, site=site)
    for kind in (HTTPException, RequestValidationError, BylineError):
        app.add_exception_handler(kind, handle_error)
    app.add_exception_handler(EarlyResponse, send_early_response)
    for section in SECTIONS:
        for_programs = audience_of(section.router.prefix) is Audience.PROGRAM
        app.include_router(section.router, include_in_schema=for_programs)
    return app
