"""Experts, referees and networks, from a run's analysis."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response, UploadFile
from markupsafe import Markup

from application.analysis import experts
from application.analysis.network_kinds import Links
from application.analysis.networks import chart
from application.analysis.referees import RECENT_YEARS, suggest
from byline.errors import BylineError
from interfaces.reports.files import network_files
from interfaces.reports.files.referee_table import as_csv
from interfaces.reports.html.network_picture import MOST_NODES, colour_of, picture
from interfaces.reports.terminal.analysis import network_summary, nobody
from interfaces.web.dependencies import RunDep, Words
from interfaces.web.routes.analysis import TheAnalysis, Typed, home_of, show

router = APIRouter(prefix="/runs/{run_id}/analysis")

MOST_SUBMISSIONS = 500

_EXPERTS = 10
_FILES = {
    "svg": (network_files.as_svg, "image/svg+xml"),
    "graphml": (network_files.as_graphml, "application/graphml+xml"),
}


@router.get("/experts")
def on_topic(request: Request, run: RunDep, analysis: TheAnalysis, typed: Typed = "") -> Response:
    found = error = None
    try:
        found = experts.on_topic(analysis, typed, _EXPERTS) if typed.strip() else None
    except BylineError as refused:
        error = str(refused)
    return show(request, "experts", run, analysis, typed=typed, found=found, error=error)


@router.get("/referees")
def referees_form(request: Request, run: RunDep, analysis: TheAnalysis) -> Response:
    blank = {"top": 5, "years": RECENT_YEARS, "most_each": None, "found": None, "error": None}
    return show(request, "referees", run, analysis, **blank)


@router.post("/referees")
def referees(
    request: Request,
    run: RunDep,
    analysis: TheAnalysis,
    submissions: UploadFile,
    top: Annotated[int, Form(ge=1, le=20)] = 5,
    years: Annotated[int, Form(ge=0, le=100)] = RECENT_YEARS,
    most_each: Annotated[int | None, Form(ge=1)] = None,
    download: Annotated[bool, Form()] = False,
) -> Response:
    """The submissions are confidential, so nothing of them is kept."""
    found = error = None
    try:
        file = submissions.file.read(), submissions.filename or "The file"
        found = suggest(
            analysis, *file, top, years, most_each=most_each, most_submissions=MOST_SUBMISSIONS
        )
    except BylineError as refused:
        error = str(refused)
    if found and download:
        return _attachment(as_csv(found, analysis.notices), "referees.csv", "text/csv")
    asked = {"top": top, "years": years, "most_each": most_each}
    shown = {"found": found, "error": error, "nobody": nobody}
    return show(request, "referees", run, analysis, **asked, **shown)


@router.get("/network")
def network(
    request: Request,
    run: RunDep,
    analysis: TheAnalysis,
    links: Links = Links.COAUTHORS,
    department: Words = "",
) -> Response:
    chosen = {"links": links, "titles": network_files.TITLES, "unit": analysis.unit(department)}
    try:
        found = chart(analysis, links, department, MOST_NODES)
    except BylineError as refused:
        return show(request, "network", run, analysis, found=None, summary=str(refused), **chosen)
    address = f"{home_of(run)}/{'papers' if links is Links.PAPERS else 'people'}/"
    # Its own template has escaped every name.
    drawn = Markup(picture(found.linked, network_files.TITLES[links], address))
    shown = {"found": found, "drawn": drawn, "summary": network_summary(found), "address": address}
    return show(request, "network", run, analysis, colour_of=colour_of, **chosen | shown)


@router.get("/network.{suffix}")
def network_file(
    analysis: TheAnalysis,
    suffix: Literal["svg", "graphml"],
    links: Links = Links.COAUTHORS,
    department: Words = "",
) -> Response:
    make, media_type = _FILES[suffix]
    content = make(chart(analysis, links, department, MOST_NODES))
    return _attachment(content, f"{links}.{suffix}", media_type)


def _attachment(content: bytes, name: str, media_type: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=media_type)
