"""A run's queue of questions, the weightiest first."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from application.paging import Paging
from byline.results.keys import key_of, number_of
from byline.results.review import QuestionKind
from byline.sources.identifiers import doi_url
from interfaces.web.dependencies import ContextDep, PageNumber, RunDep
from interfaces.web.rendering import page
from models.papers import works
from models.results import review
from models.rosters import runs

router = APIRouter()

_QUESTIONS_A_PAGE = 20


@router.get("/runs/{run_id}/review")
def queue(
    request: Request,
    context: ContextDep,
    run: RunDep,
    topic: QuestionKind | None = None,
    at: Annotated[int, Query(ge=0, le=_QUESTIONS_A_PAGE)] = 0,
    number: PageNumber = 1,
) -> Response:
    """`at` is the place on the page where the keyboard's cursor stands."""
    with context.database.snapshot() as connection:
        counts = review.lengths(connection, run.id)
        paging = Paging(number, counts[topic] if topic else sum(counts.values()), _QUESTIONS_A_PAGE)
        found = review.queue(
            connection, run.id, limit=paging.size, offset=paging.offset, topic=topic
        )
        profiles = review.profiles(connection, run.id, found)
        papers = works.load(connection, (number_of(q.work_key) for _, q in found if q.work_key))
        (latest,) = runs.of_roster(connection, run.roster_id, limit=1)
    values: dict[str, object] = {"questions": found, "counts": counts, "profiles": profiles}
    values |= {"works": {key_of(n): work for n, work in papers.items()}, "doi_url": doi_url}
    values |= {"topic": topic, "at": at}
    return page(request, "web/review.html", run=run, latest=latest, paging=paging, **values)
