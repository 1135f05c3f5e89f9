"""The pages of a run's analysis: topics, keyphrases, search, experts and networks."""

from collections.abc import Callable
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import (
    APIRouter,
    Depends,
    Form,
    HTTPException,
    Path,
    Query,
    Request,
    Response,
)
from fastapi.responses import RedirectResponse
from markupsafe import Markup

from application.analysis import NetworkKind, questions
from application.analysis.finished import Analysis, NotAnalysed, open_analysis
from application.analysis.networks import build_network
from application.analysis.questions import LONGEST_QUERY
from application.analysis.start import MAX_TOPICS, analysis_job, last_options, start_analysis
from application.analysis.topic_names import LONGEST_NAME, rename_topic
from application.paging import Paging
from application.runs import run_status
from byline.errors import BylineError
from byline.results.keys import is_key, number_of
from interfaces.reports.files import analysis_files
from interfaces.reports.html.network_picture import MOST_NODES, colour_of, picture
from interfaces.reports.html.topic_trends import trend
from interfaces.reports.terminal.analysis import (
    network_summary,
    overview_line,
    percent,
)
from interfaces.web.dependencies import ContextDep, Number, PageNumber, RunDep, Words
from interfaces.web.failed_forms import without_commands
from interfaces.web.rendering import done, download, page, render
from models.rosters.runs import Run, RunState

router = APIRouter(prefix="/runs/{run_id}/analysis")

SearchText = Annotated[str, Query(alias="q", max_length=LONGEST_QUERY)]

_HITS = 25
_NEAREST = 5
_EXPERTS = 10
_NETWORK_TYPES = {"svg": "image/svg+xml", "graphml": "application/graphml+xml"}
_TEMPLATE_FUNCTIONS = {"trend": trend, "percent": percent}


def home_of(run: Run) -> str:
    return f"/runs/{run.id}/analysis"


def _analysis(context: ContextDep, run: RunDep) -> Analysis:
    try:
        return open_analysis(context, run)
    except NotAnalysed as error:
        raise HTTPException(303, str(error), {"Location": home_of(run)}) from None


AnalysisDep = Annotated[Analysis, Depends(_analysis)]


def analysis_page(
    request: Request, name: str, run: Run, analysis: Analysis | None, /, **values: object
) -> Response:
    frame = {"run": run, "analysis": analysis, "home": home_of(run)}
    status = 400 if values.get("error") else 200
    return page(
        request, f"web/analysis/{name}.html", status, **frame, **_TEMPLATE_FUNCTIONS, **values
    )


@router.get("")
def topics(
    request: Request, context: ContextDep, run: RunDep, department: Words = "", part: bool = False
) -> Response:
    """Show the topics. With `part`, give only the progress, which the page asks for each second."""
    job = analysis_job(context, run)
    busy = job and job.state is RunState.RUNNING
    work: dict[str, object] = {
        "job": job,
        "busy": busy,
        "progress": job and run_status(context, job).progress,
    }
    if part and not busy:
        return RedirectResponse(home_of(run), 303)
    if part:
        return render(request, "web/analysis/progress.html", home=home_of(run), **work)
    work |= {"options": last_options(context, run), "most_topics": MAX_TOPICS}
    try:
        analysis = open_analysis(context, run)
    except NotAnalysed:
        return analysis_page(request, "topics", run, None, **work)
    unit, summary = analysis.unit(department), overview_line(analysis.overview)
    return analysis_page(request, "topics", run, analysis, unit=unit, summary=summary, **work)


@router.post("")
def start(
    request: Request,
    context: ContextDep,
    run: RunDep,
    count: Annotated[int, Form(alias="topics")] = 0,
    embeddings: Annotated[bool, Form()] = False,
    contexts: Annotated[bool, Form()] = False,
    retrain: Annotated[bool, Form()] = False,
) -> Response:
    """Start an analysis. The form sends every option, since it shows the last ones used."""
    start_analysis(
        context, run, count=count, contexts=contexts, retrain=retrain, embeddings=embeddings
    )
    return done(request, home_of(run), "The analysis is queued.")


@router.get("/topics/{number}")
def topic(
    request: Request, run: RunDep, analysis: AnalysisDep, number: Number, department: Words = ""
) -> Response:
    unit = analysis.unit(department)
    for topic_summary in unit.topics:
        if topic_summary.topic == number:
            return analysis_page(
                request,
                "topic",
                run,
                analysis,
                unit=unit,
                topic=topic_summary,
                longest_name=LONGEST_NAME,
            )
    raise HTTPException(404, f"There is no topic {number} here.")


@router.post("/topics/{number}")
def rename(
    request: Request,
    run: RunDep,
    analysis: AnalysisDep,
    number: Number,
    name: Annotated[str, Form()] = "",
    department: Annotated[str, Form()] = "",
) -> Response:
    rename_topic(analysis, number, name)
    within = f"?{urlencode({'department': department})}" if department else ""
    return done(request, f"{home_of(run)}/topics/{number}{within}", "The topic is renamed.")


@router.get("/keyphrases")
def keyphrases(
    request: Request, run: RunDep, analysis: AnalysisDep, department: Words = ""
) -> Response:
    return analysis_page(request, "keyphrases", run, analysis, unit=analysis.unit(department))


@router.get("/search")
def search(
    request: Request,
    run: RunDep,
    analysis: AnalysisDep,
    typed: SearchText = "",
    department: Words = "",
    number: PageNumber = 1,
) -> Response:
    hits = questions.search(analysis, typed, _HITS, department, number) if typed.strip() else None
    paging = hits and Paging(number, max(hits.people_found, hits.papers_found), _HITS)
    found = {"hits": hits, "paging": paging, "unit": analysis.unit(department)}
    return analysis_page(request, "search", run, analysis, typed=typed, **found)


@router.get("/people/{researcher_id}")
def person(
    request: Request,
    run: RunDep,
    analysis: AnalysisDep,
    researcher_id: Number,
    number: PageNumber = 1,
) -> Response:
    for about in questions.about_people(analysis, [researcher_id]):
        near = _nearest(questions.similar_people, analysis, researcher_id)
        papers = questions.papers_of(analysis, researcher_id)
        listed = {"papers": papers, "paging": Paging(number, len(papers))}
        return analysis_page(request, "person", run, analysis, about=about, **near | listed)
    raise HTTPException(404, "This person is not in the analysis.")


@router.get("/papers/{key}")
def paper(
    request: Request, run: RunDep, analysis: AnalysisDep, key: Annotated[str, Path()]
) -> Response:
    for about in questions.about_papers(analysis, [number_of(key)] if is_key(key) else []):
        near = _nearest(questions.experts_on_paper, analysis, number_of(key))
        return analysis_page(request, "paper", run, analysis, about=about, **near)
    raise HTTPException(404, "This paper is not in the analysis.")


def _nearest(
    ask: Callable[[Analysis, int, int], questions.Experts], analysis: Analysis, number: int
) -> dict[str, object]:
    """Find the closest people, or say why that failed, so that the rest of the page still shows."""
    try:
        return {"near": ask(analysis, number, _NEAREST).experts, "why_none": None}
    except BylineError as error:
        return {"near": [], "why_none": without_commands(str(error))}


@router.get("/experts")
def find_experts(
    request: Request, run: RunDep, analysis: AnalysisDep, typed: SearchText = ""
) -> Response:
    found = error = None
    try:
        found = questions.experts_on_topic(analysis, typed, _EXPERTS) if typed.strip() else None
    except BylineError as problem:
        error = without_commands(str(problem))
    return analysis_page(request, "experts", run, analysis, typed=typed, found=found, error=error)


@router.get("/network")
def network(
    request: Request,
    run: RunDep,
    analysis: AnalysisDep,
    links: NetworkKind = NetworkKind.COAUTHORS,
    department: Words = "",
) -> Response:
    chosen = {"links": links, "titles": analysis_files.TITLES, "unit": analysis.unit(department)}
    try:
        found = build_network(analysis, links, department, MOST_NODES)
    except BylineError as problem:
        why = without_commands(str(problem))
        return analysis_page(request, "network", run, analysis, found=None, summary=why, **chosen)
    address = f"{home_of(run)}/{'papers' if links is NetworkKind.PAPERS else 'people'}/"
    # This is safe: the picture's own template has escaped every name.
    drawn = Markup(picture(found.linked, analysis_files.TITLES[links], address))
    shown = {"found": found, "drawn": drawn, "summary": network_summary(found), "address": address}
    return analysis_page(request, "network", run, analysis, colour_of=colour_of, **chosen | shown)


@router.get("/network.{suffix}")
def network_file(
    analysis: AnalysisDep,
    suffix: Literal["svg", "graphml"],
    links: NetworkKind = NetworkKind.COAUTHORS,
    department: Words = "",
) -> Response:
    make = analysis_files.as_svg if suffix == "svg" else analysis_files.as_graphml
    content = make(build_network(analysis, links, department, MOST_NODES))
    response = _download(links, suffix, content)
    response.headers["Content-Type"] = _NETWORK_TYPES[suffix]
    return response


def _download(title: str, suffix: str, content: bytes) -> Response:
    return download(title, suffix, lambda path: path.write_bytes(content))
