"""A run's content analysis: starting it, its topics and keyphrases, and search."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Path, Query, Request, Response

from application.analysis import experts, subjects
from application.analysis import start as starting
from application.analysis.open import Analysis, NotAnalysed, open_analysis
from application.analysis.subjects import LONGEST_QUERY
from application.paging import Paging
from application.runs import run_status
from byline.errors import BylineError
from byline.results.keys import is_key, number_of
from interfaces.reports.html.topic_trends import trend
from interfaces.reports.terminal import analysis as analysed
from interfaces.web.dependencies import ContextDep, Number, PageNumber, RunDep, Words
from interfaces.web.rendering import done, page
from models.rosters.runs import Run, RunState

router = APIRouter(prefix="/runs/{run_id}/analysis")

Typed = Annotated[str, Query(alias="q", max_length=LONGEST_QUERY)]

_HITS = 25
_NEAREST = 5


def home_of(run: Run) -> str:
    return f"/runs/{run.id}/analysis"


def _analysis(context: ContextDep, run: RunDep) -> Analysis:
    try:
        return open_analysis(context, run)
    except NotAnalysed as error:
        raise HTTPException(303, str(error), {"Location": home_of(run)}) from None


TheAnalysis = Annotated[Analysis, Depends(_analysis)]


def show(
    request: Request, name: str, run: Run, analysis: Analysis | None, /, **values: object
) -> Response:
    frame: dict[str, object] = {
        "run": run,
        "analysis": analysis,
        "home": home_of(run),
        "trend": trend,
    }
    frame["percent"] = analysed.percent
    status = 400 if values.get("error") else 200
    return page(request, f"web/analysis/{name}.html", status, **frame | values)


@router.get("")
def topics(request: Request, context: ContextDep, run: RunDep, department: Words = "") -> Response:
    job = starting.job_of(context, run)
    busy = job and job.state is RunState.RUNNING
    work: dict[str, object] = {
        "job": job,
        "busy": busy,
        "progress": job and run_status(context, job).progress,
    }
    work |= {"brief": starting.brief_of(context, run), "most_topics": starting.MOST_TOPICS}
    try:
        analysis = open_analysis(context, run)
    except NotAnalysed:
        return show(request, "topics", run, None, **work)
    unit, summary = analysis.unit(department), analysed.summary(analysis.overview)
    return show(request, "topics", run, analysis, unit=unit, summary=summary, **work)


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
    """The form shows what was last asked for, so it sends the whole of what is now wanted."""
    starting.analyse(
        context, run, count=count, contexts=contexts, retrain=retrain, embeddings=embeddings
    )
    return done(request, home_of(run), "The analysis is queued.")


@router.get("/topics/{number}")
def topic(
    request: Request, run: RunDep, analysis: TheAnalysis, number: Number, department: Words = ""
) -> Response:
    unit = analysis.unit(department)
    for strand in unit.topics:
        if strand.topic == number:
            return show(request, "topic", run, analysis, unit=unit, strand=strand)
    raise HTTPException(404, f"There is no topic {number} here.")


@router.get("/keyphrases")
def keyphrases(
    request: Request, run: RunDep, analysis: TheAnalysis, department: Words = ""
) -> Response:
    return show(request, "keyphrases", run, analysis, unit=analysis.unit(department))


@router.get("/search")
def search(request: Request, run: RunDep, analysis: TheAnalysis, typed: Typed = "") -> Response:
    hits = subjects.search(analysis, typed, _HITS) if typed.strip() else None
    return show(request, "search", run, analysis, typed=typed, hits=hits, most=_HITS)


@router.get("/people/{researcher_id}")
def person(
    request: Request,
    run: RunDep,
    analysis: TheAnalysis,
    researcher_id: Number,
    number: PageNumber = 1,
) -> Response:
    for about in subjects.about_people(analysis, [researcher_id]):
        near = _nearest(experts.like, analysis, researcher_id)
        papers = subjects.papers_of(analysis, researcher_id)
        listed = {"papers": papers, "paging": Paging(number, len(papers))}
        return show(request, "person", run, analysis, about=about, **near | listed)
    raise HTTPException(404, "This person is not in the analysis.")


@router.get("/papers/{key}")
def paper(
    request: Request, run: RunDep, analysis: TheAnalysis, key: Annotated[str, Path()]
) -> Response:
    for about in subjects.about_papers(analysis, [number_of(key)] if is_key(key) else []):
        near = _nearest(experts.on_paper, analysis, number_of(key))
        return show(request, "paper", run, analysis, about=about, **near)
    raise HTTPException(404, "This paper is not in the analysis.")


def _nearest(
    ask: Callable[[Analysis, int, int], experts.Experts], analysis: Analysis, number: int
) -> dict[str, object]:
    """The rest of the page needs no expert index."""
    try:
        return {"near": ask(analysis, number, _NEAREST).experts, "why_none": None}
    except BylineError as error:
        return {"near": [], "why_none": str(error)}
