"""The log of decisions, each with the people and the paper that it is about."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from application.paging import Paging
from byline.names.folding import fold
from byline.names.parsing import family_first
from byline.results.assessment import Assessment
from byline.results.keys import key_of
from models.access import RosterScope, rosters_in_scope
from models.papers import lists, works
from models.results import person_results
from models.rosters import decisions, researchers, runs
from models.rosters.decisions import Decision, DecisionKind
from workers.context import Context

_MOST_PEOPLE = 12
"""A collaboration's paper can have hundreds of authors on a roster, and only a few are linked."""


@dataclass(frozen=True, slots=True)
class Concerned:
    """A person whom a decision holds for, in the latest run of a roster that scored them."""

    name: str
    run_id: int
    researcher_id: int
    paper: str | None
    """The key of the decision's paper in that result, if it counts there."""
    applies: bool


@dataclass(frozen=True, slots=True)
class LogEntry:
    decision: Decision
    people: Sequence[Concerned]
    lapsed: bool
    """Whether the decision is in force, but no longer finds its paper."""
    name: str | None = None
    """The person whom it holds for. None if it holds for all the paper's authors."""


@dataclass(frozen=True, slots=True)
class DecisionLog:
    entries: Sequence[LogEntry]
    paging: Paging


def decision_log(
    context: Context, search: str = "", page: int = 1, size: int | None = None
) -> DecisionLog:
    """Return the decisions that have every word of `search`, the newest first, undone ones too."""
    with context.database.snapshot() as connection:
        scope = rosters_in_scope(connection, context.access)
        if search or scope is not None:
            ids = _search(connection, fold(search).split(), scope)
        else:
            ids = decisions.ids(connection)
        paging = Paging(page, len(ids), size or max(1, len(ids)))
        found = decisions.by_ids(connection, paging.of(ids))[::-1]
        return DecisionLog([_entry(connection, each, scope) for each in found], paging)


def is_in_scope(connection: Connection, decision: Decision, scope: RosterScope) -> bool:
    """Whether a decision holds for someone who is within scope."""
    return scope is None or bool(_within(scope, _researchers(connection, [decision])[decision.id]))


def _within(scope: RosterScope, ids: set[int]) -> set[int]:
    return ids if scope is None else {n for people in scope.values() for n in ids & people}


def _search(connection: Connection, words: Sequence[str], scope: RosterScope) -> list[int]:
    """Search the sentence, the reasons, who decided, and the names of the people concerned."""
    every = decisions.by_ids(connection, decisions.ids(connection))
    people = {n: _within(scope, ids) for n, ids in _researchers(connection, every).items()}
    names = researchers.names(connection, set().union(*people.values()))
    found = []
    for each in reversed(every):
        text = fold(" ".join([str(each), *(names.get(n, "") for n in people[each.id])]))
        if all(word in text for word in words) and (scope is None or people[each.id]):
            found.append(each.id)
    return found


def _researchers(connection: Connection, decided: Sequence[Decision]) -> dict[int, set[int]]:
    """Return the ids of the people whom each decision holds for, by its number."""
    own = {each.id: each.researcher_id for each in decided if each.researcher_id}
    same = decisions.same_people(connection, own.values()) if own else {}
    present = researchers.on_a_roster(connection, set().union(*same.values()))
    authors = decisions.authors_of_works(connection, [e.id for e in decided if e.id not in own])
    return authors | {number: same[one] & present or {one} for number, one in own.items()}


def _same_works(connection: Connection, listing_ids: Iterable[int]) -> list[int]:
    return works.listing_ids(connection, works.of_listings(connection, listing_ids).values())


def _entry(connection: Connection, decision: Decision, scope: RosterScope) -> LogEntry:
    ids = sorted(_researchers(connection, [decision])[decision.id])
    keys = _paper_keys(connection, decision)
    latest = runs.latest_scoring(connection, ids[:_MOST_PEOPLE])
    people = [
        _concerned(decision, keys, run.id, each.researcher_id, each.assessment)
        for run, scored in latest
        for each in person_results.of_run(
            connection, run.id, with_items=False, researcher_ids=scored
        )
        if each.assessment
    ]
    found = any(each.applies for each in people) or len(ids) > _MOST_PEOPLE
    lapsed = bool(keys) and not (found and _has_both_sides(connection, decision))
    if scope is not None:
        seen = {run.id: scope.get(run.roster_id, set()) for run, _ in latest}
        people = [each for each in people if each.researcher_id in seen[each.run_id]]
    # One person can be on several rosters. The latest run in which the decision applies is linked.
    people.sort(key=lambda each: (each.applies, each.run_id))
    shown = sorted(
        {each.researcher_id: each for each in people}.values(), key=lambda e: family_first(e.name)
    )
    name = decision.researcher_id and researchers.names(connection, ids).get(ids[0])
    return LogEntry(decision, shown, lapsed and not decision.undone, name or None)


def entries_of_person(
    connection: Connection, run_id: int, researcher_id: int, assessment: Assessment
) -> list[LogEntry]:
    """Return the decisions in force on a person and on any paper that they ever had."""
    ever = person_results.listings_of(connection, decisions.all_ids_of(connection, researcher_id))
    made = decisions.of_researchers(connection, [researcher_id])
    entries = []
    for each in sorted(made + decisions.on_works_of(connection, ever), key=lambda one: -one.id):
        person = _concerned(each, _paper_keys(connection, each), run_id, researcher_id, assessment)
        lapsed = not (person.applies and _has_both_sides(connection, each))
        entries.append(LogEntry(each, [person], lapsed))
    return entries


def _paper_keys(connection: Connection, decision: Decision) -> Sequence[str]:
    """Return the keys that the decision's paper can have, those of its own listings first."""
    if decision.kind in {DecisionKind.ACCEPT, DecisionKind.REFUSE}:
        return ()
    own = [*decision.sides[0], *decision.sides[1]]
    return list(map(key_of, dict.fromkeys([*own, *_same_works(connection, own)])))


def _concerned(
    decision: Decision, keys: Collection[str], run_id: int, number: int, assessment: Assessment
) -> Concerned:
    papers = assessment.record.papers if assessment.record else ()
    known = {paper.work: paper.key for paper in papers} | {paper.key: paper.key for paper in papers}
    paper = next((known[key] for key in keys if key in known), None)
    if decision.researcher_id is None:
        applies = paper is not None or not set(keys).isdisjoint(assessment.rejected)
    else:
        applies = decision.id not in assessment.lapsed
    return Concerned(assessment.member.name, run_id, number, paper, applies)


def _has_both_sides(connection: Connection, decision: Decision) -> bool:
    """A split parts nothing once either of its papers is on no list."""
    if decision.kind is not DecisionKind.SPLIT or not decision.sides[1]:
        return True
    return all(lists.lists_with(connection, _same_works(connection, s)) for s in decision.sides)
