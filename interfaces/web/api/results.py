"""The JSON API: read a run's results."""

import msgspec

from byline.results.review import QuestionKind
from interfaces.reports.files import json_result
from interfaces.web.api.runs import Limit, Offset, api_router
from interfaces.web.api.schemas import (
    ApiPage,
    ApiQuestion,
    ApiResearcher,
    ApiResultRows,
    ApiWork,
    Json,
)
from interfaces.web.dependencies import ContextDep, DossierDep, RunDep, TableQueryDep
from models.results import results_table, review
from models.rosters import appeals, runs

router = api_router()

_PERSON = "/{run_id}/researchers/{researcher_id}"


@router.get("/{run_id}/researchers", response_model=ApiResultRows)
def list_researchers(
    context: ContextDep, sifting: TableQueryDep, limit: Limit = 100, offset: Offset = 0
) -> Json:
    """The run's table, filtered and sorted."""
    run = sifting.run
    with context.database.snapshot() as connection:
        census = results_table.count_results(connection, run, sifting.sieve)
        ids = sifting.ids(connection, limit, offset)
        rows = results_table.rows(connection, run, ids)
        enrolled = runs.enrolments(connection, run.id, ids)
        contested = appeals.contested(connection, run, ids)
    items = [
        {"researcher": number, "name": row.name, "id": enrolled[number].member.staff_id}
        | {"department": row.department or None, "status": row.status, "source": row.source}
        | {"as_of": row.as_of and row.as_of.isoformat(timespec="seconds"), "undated": row.undated}
        | {"indices": {key: json_result.range_fields(value) for key, value in row.figures.items()}}
        | {"outcome": row.outcome, "verdict": row.verdict, "contested": number in contested}
        for number, row in rows.items()
    ]
    about = {"state": run.state, "rules": run.method.rules.describe()}
    return {"total": census.people, "items": items, "sources": sorted(census.sources), **about}


@router.get(_PERSON, response_model=ApiResearcher)
def read_researcher(dossier: DossierDep) -> Json:
    """One person's figures, notes and verdict."""
    entry: Json = msgspec.to_builtins(json_result.researcher_fields(dossier.person))
    return entry | {"researcher": dossier.person.researcher_id, "contested": dossier.contested}


@router.get(f"{_PERSON}/works", response_model=ApiPage[ApiWork])
def list_works(dossier: DossierDep, limit: Limit = 100, offset: Offset = 0) -> Json:
    """Their papers, the most cited first, each with the evidence for its number of authors."""
    papers = list(dossier.person.papers)
    items = [json_result.work_fields(*pair) for pair in papers[offset : offset + limit]]
    return {"total": len(papers), "items": msgspec.to_builtins(items)}


@router.get(f"{_PERSON}/works/{{key}}", response_model=ApiWork)
def read_work(dossier: DossierDep, key: str) -> Json:
    """One paper, with its whole byline."""
    entry: Json = msgspec.to_builtins(json_result.work_fields(*dossier.paper(key)))
    return entry


@router.get("/{run_id}/review", response_model=ApiPage[ApiQuestion])
def list_questions(
    context: ContextDep,
    run: RunDep,
    topic: QuestionKind | None = None,
    limit: Limit = 100,
    offset: Offset = 0,
) -> Json:
    """What needs a decision, in order of its effect on a result."""
    with context.database.snapshot() as connection:
        counts = review.lengths(connection, run.id)
        found = review.queue(connection, run.id, limit=limit, offset=offset, topic=topic)
    items = [msgspec.to_builtins(question) | {"researcher": who} for who, question in found]
    return {"total": counts[topic] if topic else sum(counts.values()), "items": items}
