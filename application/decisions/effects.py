"""What making a decision and undoing one have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from application.decisions.rescore import Change, rescore
from byline.errors import BylineError
from byline.records import PublicationList
from models.papers import lists, matching, works
from models.papers.lists import SourceAnswer
from models.papers.matching import WORKS_LOCK
from models.papers.queries import Query
from models.results import person_results
from models.rosters import decisions, researchers
from models.rosters.decisions import Decision, DecisionKind, Signature
from workers.context import Context


@dataclass(frozen=True, slots=True)
class Effect:
    decision: Decision
    changes: Sequence[Change]


def check_signed(signed: Signature) -> None:
    if not signed.who.strip() or not signed.why.strip():
        raise BylineError("A decision needs who made it and why.")
    if "\0" in signed.who + signed.why:
        raise BylineError("Who and why must be plain text.")


def replace_list(connection: Connection, query: Query, found: PublicationList, at: float) -> None:
    lists.store_answers(connection, [SourceAnswer(query, found)], at, review=False)
    matching.match_lists(connection, [query.id])


def update_works(connection: Connection, decision: Decision) -> None:
    if decision.researcher_id is None:
        matching.recluster(connection, {*decision.sides[0], *decision.sides[1]})


def _people_of(connection: Connection, decision: Decision) -> set[int]:
    """Of several ids for one person, those still in use. The others' results are history."""
    if decision.researcher_id is None:
        return set()
    own = decision.researcher_id
    ids = decisions.all_ids_of(connection, own, decision.detail.same_as or own)
    return researchers.on_a_roster(connection, ids) or {own}


def take_effect(context: Context, decision: Decision) -> Effect:
    with context.database.reading() as connection:
        affected = _people_of(connection, decision)
    if decision.kind not in {DecisionKind.CONFIRM, DecisionKind.REJECT}:
        with context.database.reading() as connection:
            work_ids = works.of_listings(connection, [*decision.sides[0], *decision.sides[1]])
            all_listings = works.listing_ids(connection, work_ids.values())
            affected |= person_results.authors_among_members(connection, all_listings)
    accepted = decision.detail.query if decision.kind is DecisionKind.ACCEPT else None
    return Effect(decision, rescore(context, affected, [accepted.id] if accepted else ()))


def undo(context: Context, number: int, signed: Signature) -> Effect:
    """The decision stays in the log, with who undid it and why."""
    check_signed(signed)
    now = context.database.now()
    with context.database.writing(WORKS_LOCK) as connection:
        decision = decisions.by_id(connection, number)
        if decision is None or decision.undone:
            fault = "is undone already" if decision else "does not exist"
            raise BylineError(f"Decision {number} {fault}. `byline decide log` lists them.")
        decisions.mark_undone(connection, number, signed, now)
        detail = decision.detail
        if detail.query and detail.replaced:
            _refuse_if_superseded(connection, decision)
            accepted = lists.stored_list(connection, detail.query)
            state = lists.states(connection, [detail.query.id]).get(detail.query.id)
            replace_list(connection, detail.query, detail.replaced, detail.replaced_at or now)
            if accepted and state:
                answer = SourceAnswer(detail.query, accepted)
                lists.store_answers(connection, [answer], state.fetched_at or now)
        elif detail.query:
            lists.drop(connection, [detail.query.id])
            matching.match_lists(connection, [])
        update_works(connection, decision)
    return take_effect(context, replace(decision, undone=signed))


def _refuse_if_superseded(connection: Connection, acceptance: Decision) -> None:
    """Each acceptance keeps the list that it replaced, so they come off in reverse order."""
    for other in reversed(decisions.of_researchers(connection, [acceptance.researcher_id or 0])):
        if other.id > acceptance.id and other.detail.query == acceptance.detail.query:
            raise BylineError(f"A newer list was accepted since. Undo decision {other.id} first.")
