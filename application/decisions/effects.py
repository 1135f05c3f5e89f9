"""What making a decision and undoing one have in common."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from application.results import report_of
from byline.errors import BylineError
from byline.records import PublicationList
from byline.results.report import PersonResult
from models.db.serialization import hashed
from models.papers import lists, snapshots, works
from models.papers.lists import Query, SourceAnswer
from models.papers.works import WORKS_LOCK
from models.queue import progress
from models.queue.tasks import NewTask
from models.results import person_results
from models.rosters import decisions, researchers, runs
from models.rosters.decisions import Decision, DecisionKind, Signature
from models.rosters.runs import Phase, Run, RunState
from workers.context import Context
from workers.pipeline import match, plan
from workers.pipeline.match import match_lists, recluster
from workers.pipeline.member_data import load_member_data, lost_files, take_missing_snapshots
from workers.pipeline.run_lifecycle import ROSTERS_LOCK
from workers.pipeline.score import assess_members


@dataclass(frozen=True, slots=True)
class Change:
    run: Run
    before: PersonResult
    after: PersonResult


def rescore(
    context: Context, researcher_ids: Collection[int], renewed: Collection[int] = ()
) -> list[Change]:
    """Score these people again in the latest run of each roster that scored them.

    They are scored on the lists that the run used, but for those whose ids are in `renewed`.
    Earlier runs keep their results, and so does anyone whose files Byline 0.2 dropped.
    """
    changes = []
    for run, ids in _latest_runs(context, researcher_ids):
        before = list(report_of(context, run, researcher_ids=ids).people())
        scored = assess_members(context, run, ids, as_scored=True, renewed=renewed)
        with context.database.writing() as connection:
            scored.store(connection, run, context.database.now())
        after = report_of(context, run, researcher_ids=ids).people()
        changes += [Change(run, old, new) for old, new in zip(before, after, strict=True)]
    return changes


def _latest_runs(
    context: Context, researcher_ids: Collection[int]
) -> Iterator[tuple[Run, list[int]]]:
    with context.database.reading() as connection:
        found = runs.latest_scoring(connection, researcher_ids)
        lost = {run.id: lost_files(connection, run, scored) for run, scored in found}
    for run, scored in found:
        if ids := [number for number in scored if number not in lost[run.id]]:
            yield run, ids


def regather(context: Context, roster_id: int, researcher_id: int) -> None:
    """In the roster's latest run. One that is parked or cancelled leaves it until it is retried."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        (run,) = runs.of_roster(connection, roster_id, limit=1)
        case = next(load_member_data(connection, run, [researcher_id]), None)
        if case is None or run.state is RunState.CANCELLED:
            return
        if run.state is RunState.DONE:
            take_missing_snapshots(connection, roster_id, ())
            snapshots.set_final(
                connection, run.id, runs.researcher_ids(connection, run.id), final=True
            )
        snapshots.set_final(connection, run.id, [researcher_id], final=False)
        if run.state is RunState.PARKED:
            return
        paused = run.state is RunState.PAUSED
        if run.phase is Phase.SCORE:
            # Past the phase in which everyone's lists are asked for, and their author lists sought.
            run = runs.reopen(connection, run.id, context.database.now())
            state = RunState.PAUSED if paused else RunState.RUNNING
            runs.change(connection, run.id, phase=Phase.LOCATE.value, state=state.value)
        run.enqueue(connection, _orders(context, connection, run, researcher_id, case.queries))
        if paused:
            progress.pause_tasks(connection, run.id)


def _orders(
    context: Context, connection: Connection, run: Run, researcher_id: int, queries: Sequence[Query]
) -> Iterator[NewTask]:
    """Each list is matched and then planned for, so the last plan sees them all."""
    states = lists.states(connection, (query.id for query in queries))
    for query in queries:
        state = states.get(query.id, lists.UNASKED)
        yield from (first := match.list_tasks(context, run, query, state))
        planning = plan.order(run, researcher_id, after=first[-1])
        yield replace(planning, id=hashed(planning.id, query.id))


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
    match_lists(connection, [query.id])


def update_works(connection: Connection, decision: Decision) -> None:
    if decision.researcher_id is None:
        recluster(connection, {*decision.sides[0], *decision.sides[1]})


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
            match_lists(connection, [])
        update_works(connection, decision)
    return take_effect(context, replace(decision, undone=signed))


def _refuse_if_superseded(connection: Connection, acceptance: Decision) -> None:
    """Each acceptance keeps the list that it replaced, so they come off in reverse order."""
    for other in reversed(decisions.of_researchers(connection, [acceptance.researcher_id or 0])):
        if other.id > acceptance.id and other.detail.query == acceptance.detail.query:
            raise BylineError(f"A newer list was accepted since. Undo decision {other.id} first.")
