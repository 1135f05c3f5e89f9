"""Make a decision on a person's papers, or undo one.

Commands, pages, accepted appeals and the API all call `decide`. A decision takes effect at once,
and its `Effect` says whose figures moved.
"""

from dataclasses import replace

from sqlalchemy import Connection

from application.decisions.drafting import Drafter, replace_list
from application.decisions.effects import Effect, gather_again, rescore_affected
from application.methods import parse_kind
from application.permissions import Requirement, Target, require
from byline.errors import BylineError
from byline.records import Listing
from models.access import Role
from models.papers import lists, works
from models.papers.answers import SourceAnswer
from models.papers.works import WORKS_LOCK
from models.rosters import decisions, runs
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import Decision, DecisionKind, Signature
from models.rosters.runs import Run
from workers.context import Context
from workers.pipeline.match import match_lists, recluster
from workers.pipeline.run_lifecycle import ROSTERS_LOCK

_FOR_EVERYONE = {
    DecisionKind.COUNT,
    DecisionKind.YEAR,
    DecisionKind.TYPE,
    DecisionKind.MERGE,
    DecisionKind.SPLIT,
    DecisionKind.ADMIT,
    DecisionKind.EXCLUDE,
}
"""Decisions on the work itself, which hold for all of its authors."""


class NewerResultExists(BylineError):
    """A decision was asked for on a run whose result a newer run has replaced."""


def decide(
    context: Context, run: Run, researcher_id: int, request: DecisionRequest, signature: Signature
) -> Effect:
    """Record a decision on one member of a run, and score again everyone whom it affects.

    The run must hold the person's latest result in its roster. Older results never change, so a
    decision made on one would change a result that the user was not looking at.
    """
    signature = _checked(signature)
    if request.kind is DecisionKind.SAME:
        # The other person can be anyone who has left the roster, from any unit.
        require(context, Requirement(Role.OFFICER), Target(run_id=run.id))
    latest = latest_result(context, run.roster_id, researcher_id)
    if latest and latest[0].id > run.id:
        raise NewerResultExists(
            f"Run {latest[0].id} has a newer result for this person. Decide there."
        )
    lock = ROSTERS_LOCK if request.kind is DecisionKind.SAME else WORKS_LOCK
    with context.database.writing(lock) as connection:
        drafter = Drafter(connection, run, researcher_id, context.database.now())
        draft = drafter.draft(request)
        decision = decisions.record(
            connection,
            request.kind,
            draft.subject,
            signature,
            drafter.now,
            researcher_id=None if request.kind in _FOR_EVERYONE else researcher_id,
            detail=draft.detail,
            sides=draft.sides,
        )
        _update_works(connection, decision)
    effect = rescore_affected(context, decision)
    if draft.brings_profile:
        gather_again(context, run.roster_id, researcher_id)
    return effect


def undo(context: Context, number: int, signature: Signature) -> Effect:
    """Undo a decision. It stays in the log, with who undid it and why."""
    signature, now = _checked(signature), context.database.now()
    with context.database.writing(WORKS_LOCK) as connection:
        decision = decisions.by_id(connection, number)
        if decision is None or decision.undone:
            fault = "is undone already" if decision else "does not exist"
            raise BylineError(f"Decision {number} {fault}. `byline decide log` lists them.")
        decisions.mark_undone(connection, number, signature, now)
        detail = decision.detail
        if detail.query and detail.replaced:
            _check_is_last_acceptance(connection, decision)
            accepted = lists.stored_list(connection, detail.query)
            state = lists.states(connection, [detail.query.id]).get(detail.query.id)
            replace_list(connection, detail.query, detail.replaced, detail.replaced_at or now)
            if accepted and state:
                # Storing the newer list again puts it back on hold for review.
                answer = SourceAnswer(detail.query, accepted)
                lists.store_answers(connection, [answer], state.fetched_at or now)
        elif detail.query:
            lists.drop(connection, [detail.query.id])
            match_lists(connection, [])
        _update_works(connection, decision)
    return rescore_affected(context, replace(decision, undone=signature))


def latest_result(context: Context, roster_id: int, researcher_id: int) -> tuple[Run, int] | None:
    """Return the roster's latest run that scored this person, and the person's id in that run.

    The id can differ from the given one if two researchers were decided to be one person.
    """
    with context.database.reading() as connection:
        found = [
            (run, each)
            for each in decisions.all_ids_of(connection, researcher_id)
            for run in runs.runs_that_scored(connection, roster_id, each)
        ]
    return max(found, key=lambda pair: (pair[0].id, pair[1] == researcher_id), default=None)


def _checked(signature: Signature) -> Signature:
    if not signature.who.strip() or not signature.why.strip():
        raise BylineError("A decision needs who made it and why.")
    if "\0" in signature.who + signature.why:
        raise BylineError("Who and why must be plain text.")
    return replace(signature, why=signature.why.strip())


def _check_is_last_acceptance(connection: Connection, acceptance: Decision) -> None:
    """Each acceptance stores the list that it replaced, so they are undone in reverse order."""
    for other in reversed(decisions.of_researchers(connection, [acceptance.researcher_id or 0])):
        if other.id > acceptance.id and other.detail.query == acceptance.detail.query:
            raise BylineError(f"A newer list was accepted since. Undo decision {other.id} first.")


def _update_works(connection: Connection, decision: Decision) -> None:
    if decision.researcher_id is None:
        listing_ids = {*decision.sides[0], *decision.sides[1]}
        if decision.kind in {DecisionKind.MERGE, DecisionKind.SPLIT}:
            _keep_facts_with_their_titles(connection, listing_ids)
        recluster(connection, listing_ids)


def _keep_facts_with_their_titles(connection: Connection, listing_ids: set[int]) -> None:
    """Version 0.2.0 attached a fact to all of a work's listings, so both halves would keep it."""
    for each in decisions.on_works(connection, listing_ids):
        if each.fact:
            found = works.listings_by_id(connection, each.sides[0])
            named = {n for n, one in found.items() if each.subject.startswith(f"“{one.title}”")}
            decisions.detach(connection, each.id, found.keys() - named if named else ())


def parse_paper(
    title: str,
    authors: str,
    year: int | None,
    citations: int | None,
    link: str | None,
    venue: str | None,
    kind: str,
) -> Listing:
    """Build a paper from the fields that someone typed."""
    from byline.sources.author_lists import authors_in_cell
    from byline.sources.fields import plain_text
    from byline.sources.identifiers import doi

    if link and not doi(link):
        raise BylineError(f"{link!r} is not a DOI. One looks like 10.1000/xyz.")
    return Listing(
        "",
        plain_text(title),
        authors_in_cell(authors),
        year=year,
        venue=venue and plain_text(venue),
        kind=parse_kind(kind),
        doi=doi(link),
        citations=citations,
    )
