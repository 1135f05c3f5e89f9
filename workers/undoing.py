"""Undo a decision."""

from dataclasses import replace

from sqlalchemy import Connection

from byline.errors import BylineError
from models.papers import lists, matching
from models.papers.lists import SourceAnswer
from models.papers.matching import WORKS_LOCK
from models.rosters import decisions
from models.rosters.decisions import Decision, Signature
from workers.context import Context
from workers.effects import Effect, check_signed, replace_list, take_effect, update_works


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
