"""The score stage: assess each researcher whose input changed, and reuse the other results."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from byline import __version__
from byline.results.assess import assess
from byline.results.assessment import Assessment
from byline.results.counting import COUNTING_VERSION
from byline.results.lists import ListFailure, counted_at
from byline.results.report import PersonResult
from byline.results.review import find_questions
from models.db.serialization import hashed
from models.papers import lists, snapshots
from models.papers.queries import QueryKind
from models.papers.snapshots import Snapshot
from models.queue.tasks import NewTask, Stage
from models.results import person_results, results_table, review
from models.results.person_results import NewResult
from models.rosters.runs import Run, moment
from workers.batch import TaskBatch
from workers.context import Context
from workers.pipeline.match import match_beside_others
from workers.pipeline.member_data import MemberData, citing_query, load_member_data
from workers.pipeline.member_works import MemberWorks

_WORKS_AT_ONCE = 5000


@dataclass(frozen=True, slots=True)
class Scored:
    """The new results of some members, and each member's result id, date and snapshot."""

    new: list[NewResult]
    assigned: dict[int, tuple[int, float | None]]
    taken: dict[int, Snapshot] = field(default_factory=dict)

    def store(self, connection: Connection, run: Run, now: float) -> None:
        person_results.store(connection, self.new, now)
        person_results.assign(connection, run.id, self.assigned)
        snapshots.store(connection, run.id, self.taken)
        review.store(connection, run.id, {who: what for who, (what, _) in self.assigned.items()})
        results_table.store_figures(connection, run, self.assigned, self.new)


def score_task(run: Run, researcher_id: int) -> NewTask:
    return NewTask(hashed(run.id, Stage.SCORE, researcher_id), Stage.SCORE, researcher_id)


def score(batch: TaskBatch) -> None:
    ids = {task.read(int) for task in batch.tasks}
    with batch.context.database.reading() as connection:
        ids -= snapshots.final(connection, batch.run.id, ids)
    scored = assess_members(batch.context, batch.run, ids)
    with batch.finishing(changes_works=False) as connection:
        scored.store(connection, batch.run, batch.context.database.now())


def assess_members(
    context: Context,
    run: Run,
    researcher_ids: Iterable[int],
    *,
    as_scored: bool = False,
    renewed: Collection[int] = (),
) -> Scored:
    """Compute members' results. `as_scored` and `renewed` are as for `load_member_data`."""
    scored, pending = Scored([], {}), set(researcher_ids)
    while pending:
        unmatched = []
        with context.database.snapshot() as connection:
            members = list(
                load_member_data(connection, run, pending, as_scored=as_scored, renewed=renewed)
            )
            states = lists.states(connection, (q.id for data in members for q in data.queries))
            pending, ready = set(), []
            for data in members:
                own = {q.id: states[q.id] for q in data.queries if q.id in states}
                # Another run can have refreshed a list since this one matched it.
                if late := [number for number, state in own.items() if state.unmatched]:
                    unmatched += late
                    pending.add(data.researcher_id)
                else:
                    ready.append(_with_missed_refreshes(data, run))
            for some in _in_groups(ready):
                _add_results(connection, run, some, scored)
        if unmatched:
            match_beside_others(context.database, unmatched)
    return scored


def _with_missed_refreshes(data: MemberData, run: Run) -> MemberData:
    """Mark as failed each list that is too old, since a request can end without a stored error."""
    marked, files = [], {query.id for query in data.queries if query.ask is QueryKind.FILE}
    for number, copy in data.copies.items():
        each, is_old = copy.gathered, (copy.fetched_at or run.fresh_since) < run.fresh_since
        if is_old and number not in files and not (each.failure or each.held):
            failure = ListFailure(f"The list from {each.source} could not be refreshed.")
            each = replace(each, failure=failure)
        marked.append(each)
    return replace(data, lists=marked) if marked else data


def _as_of(data: MemberData) -> float | None:
    """Return the time of the oldest list. A file can be older than the day when it was read."""
    stated = counted_at(data.lists)
    times = [
        *(copy.fetched_at for copy in data.copies.values()),
        stated.timestamp() if stated else None,
    ]
    return min(filter(None, times), default=None)


def _dated(assessment: Assessment, data: MemberData) -> Assessment:
    """Add the newest list's date. It is not hashed: an unchanged list holds nothing newer."""
    days = []
    for copy in data.copies.values():
        if (heading := copy.gathered.heading) and copy.fetched_at:
            read_on = moment(copy.fetched_at).date()
            days.append((min(read_on, heading.counted_on or read_on), read_on))
    return assessment.dated(*max(days)) if days else assessment


def _in_groups(members: Sequence[MemberData]) -> Iterator[list[MemberData]]:
    """Split members into groups whose works are few enough to be in memory together."""
    group: list[MemberData] = []
    work_ids: set[int] = set()
    for data in members:
        group.append(data)
        work_ids |= data.work_ids
        if len(work_ids) >= _WORKS_AT_ONCE or data is members[-1]:
            yield group
            group, work_ids = [], set()


def _add_results(
    connection: Connection, run: Run, members: Sequence[MemberData], scored: Scored
) -> None:
    stored, method = MemberWorks(connection, members), run.method
    cited = {d.researcher_id: stored.references(d) for d in members if method.self_citations}
    numbers = [
        _fingerprint(connection, run, data, stored.digests, cited.get(data.researcher_id))
        for data in members
    ]
    existing, rule = person_results.existing(connection, numbers), method.rules.describe()
    for data, number in zip(members, numbers, strict=True):
        scored.assigned[data.researcher_id] = number, _as_of(data)
        if not data.from_snapshot:
            scored.taken[data.researcher_id] = data.snapshot(number)
        if number in existing:
            continue
        inputs = stored.inputs(data, with_citing=method.citing)
        inputs = replace(inputs, references=cited.get(data.researcher_id, {}))
        assessment, items = assess(inputs, method.citations_from)
        assessment = _dated(assessment, data)
        person = PersonResult(data.researcher_id, assessment, items, None, method)
        figures = person.indices, rule, find_questions(person), person.computed()
        scored.new.append(NewResult(number, data.researcher_id, assessment, items, *figures))


def _fingerprint(
    connection: Connection,
    run: Run,
    data: MemberData,
    digests: Mapping[int, int],
    references: Mapping[str, Sequence[str]] | None,
) -> int:
    """Hash everything that a result depends on. The hash is the result's id."""
    method, decided = run.method, data.decided
    queries = filter(None, map(citing_query, data.entries)) if method.citing else ()
    citing = lists.states(connection, (query.id for query in queries)) if method.citing else {}
    return hashed(
        (
            __version__,
            COUNTING_VERSION,
            method.rules,
            method.keys,
            method.citations_from,
            method.citing,
            method.exercise,
            method.journal_digests,
            method.points,
        ),
        (data.researcher_id, data.member, data.lists, decided.log, decided.kept),
        [sorted(keys) for keys in (decided.rejected, decided.confirmed, decided.merged)],
        [sorted(keys) for keys in (decided.accepted, decided.rejected_rows, decided.distinct)],
        [sorted(decided.refused), sorted(decided.citations.items()), sorted(decided.rulings)],
        [digests.get(number) for number in sorted(data.work_ids)],
        sorted((number, state.digest) for number, state in citing.items()),
        references,
        *sorted(data.former_works.items()),
    )
