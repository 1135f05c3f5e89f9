"""Make a run's selection from its report and its decisions, and store it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from sqlalchemy import Connection

from byline.journals.lists import PointSystem, load_journals
from byline.journals.venues import check_lists
from byline.results.keys import number_of
from byline.results.report import PersonResult, Report
from byline.submissions.entrants import Rulings, find_entrants, output_key
from byline.submissions.values import OutputSelection, Ruling
from models.papers import works
from models.results import selections
from models.results.selections import SelectionRequest
from models.rosters import decisions
from models.rosters.decisions import DecisionKind
from models.rosters.runs import Run
from workers.context import Context


def current_selection(context: Context, run: Run, report: Report) -> OutputSelection | None:
    """Return the run's selection, which is made again if a decision has changed the results."""
    with context.database.reading() as connection:
        if found := selections.if_current(connection, run.id):
            return found
        request = selections.request_of(connection, run.id)
    return compute_selection(context, run, report, request, again=True) if request else None


def compute_selection(
    context: Context,
    run: Run,
    report: Report,
    request: SelectionRequest,
    *,
    again: bool = False,
    writing: Callable[[], AbstractContextManager[Connection]] | None = None,
) -> OutputSelection:
    """`report` must have the whole roster. With `again`, a newer request is not replaced.

    A job gives its own `writing`, so that it stores nothing once another has taken its place.
    """
    # The solver loads NumPy, which reading a stored selection does not need.
    from byline.submissions.selection import select

    with context.database.reading() as connection:
        digest = selections.results_digest(connection, run.id)
    people = list(report.people(with_items=True))
    with context.database.reading() as connection:
        rulings, lapsed = _rulings(connection, people, request.rules.name)
    journals = load_journals(request.journals or run.method.journals)
    if request.rules.slots and (request.journals or not request.scores):
        check_lists(PointSystem.POLAND, journals)
    entries = find_entrants(request.rules, people, request.scores, rulings, journals)
    notes = (*entries.notes, *lapsed, *(("The data is simulated.",) if report.simulated else ()))
    made = replace(select(request.rules, entries.entrants), notes=notes)
    with (writing or context.database.writing)() as connection:
        if not again or selections.request_of(connection, run.id) == request:
            # If the results changed meanwhile, the request alone is kept, to be answered again.
            is_current = digest == selections.results_digest(connection, run.id)
            if is_current or not again:
                selections.store(connection, run.id, request, digest, made if is_current else None)
    return made


def _rulings(
    connection: Connection, people: Sequence[PersonResult], exercise: str
) -> tuple[Rulings, list[str]]:
    """Return the locks and bars in force, and a sentence for each that finds no paper."""
    by_id = {each.researcher_id: each for each in people}
    found: dict[tuple[int, str], Ruling] = {}
    lapsed = []
    for decision in decisions.of_researchers(connection, by_id):
        person = by_id[decision.researcher_id or 0]
        # An earlier run's results do not have the decisions that were made after it.
        applies = any(each.startswith(decision.summary) for each in person.assessment.decisions)
        if decision.detail.exercise != exercise or not applies:
            continue
        own = {number_of(key): output_key(item) for item in person.items for key in item.listings}
        work_of = works.of_listings(connection, {*own, *decision.sides[0]})
        named = {work_of.get(number, number) for number in decision.sides[0]}
        keys = {key for number, key in own.items() if work_of.get(number, number) in named}
        ruling = Ruling(decision.id, decision.kind is DecisionKind.LOCK)
        found |= {(person.researcher_id, key): ruling for key in keys}
        if not keys:
            name = person.assessment.member.name
            lapsed.append(f"{decision.summary} That paper is no longer on the list of {name}.")
    return found, lapsed
