"""Each person's assessment and scores. A stored result never changes: new input makes a new one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter

from sqlalchemy import Connection, bindparam, select, update

from byline.indices.values import Range
from byline.records import Member, ProposedAuthorId
from byline.results.assessment import Assessment, CountedPaper
from byline.results.keys import number_of
from byline.results.privacy import without_reasons
from byline.results.report import StoredFigures
from byline.results.review import Question
from models.db.dialects import among, prepared_among, upsert, upsert_tuples
from models.db.serialization import pack, unpack
from models.db.tables import authorships, members, results, scores
from models.rosters.runs import Enrolment, in_roster_order

_PAGE = 500


@dataclass(frozen=True, slots=True)
class NewResult:
    id: int
    """A hash of all the input, so that unchanged input finds its result already stored."""
    researcher_id: int
    assessment: Assessment
    items: tuple[CountedPaper, ...]
    indices: Mapping[str, Range | None]
    rule: str
    questions: Sequence[Question] = ()
    computed: StoredFigures | None = None


@dataclass(frozen=True, slots=True)
class _Data(Assessment):
    """What the `data` column holds."""

    computed: StoredFigures | None = None


_fields_of = attrgetter(*(each.name for each in fields(Assessment)))


@dataclass(frozen=True, slots=True)
class StoredResult:
    researcher_id: int
    enrolment: Enrolment | None
    """Given only while there is no assessment."""
    assessment: Assessment | None
    items: tuple[CountedPaper, ...]
    as_of: float | None
    computed: StoredFigures | None = None


@dataclass(frozen=True, slots=True)
class StoredScore:
    run_id: int
    scored_at: float
    key: str
    low: float | None
    high: float | None
    source: str | None
    rule: str


_existing = prepared_among(select(results.c.id), results.c.id)


def existing(connection: Connection, ids: Iterable[int]) -> set[int]:
    return {number for (number,) in _existing(connection, ids)}


def store(connection: Connection, new: Sequence[NewResult], now: float) -> None:
    rows = [
        {"id": each.id, "researcher_id": each.researcher_id, "created_at": now}
        | {"data": pack(_Data(*(*_fields_of(each.assessment), each.computed)))}
        | {"items": pack(each.items), "questions": pack(each.questions)}
        for each in new
    ]
    upsert(connection, results, rows, replace=False)
    figures = (
        (each.id, key, each.rule, each.assessment.source, *_ends(value), now)
        for each in new
        for key, value in each.indices.items()
    )
    names = ("result_id", "key", "rule", "source", "low", "high", "scored_at")
    upsert_tuples(connection, scores, names, figures, replace=False)
    _store_authorships(connection, new)


def _ends(value: Range | None) -> tuple[float | None, float | None]:
    if value is None:
        return None, None
    return float(value.low), None if value.high is None else float(value.high)


def _store_authorships(connection: Connection, new: Sequence[NewResult]) -> None:
    """Earlier authorships stay, since an undone decision or another roster may need them."""
    rows = (
        (each.researcher_id, number_of(item.listings[0]), paper.position)
        for each in new
        if each.assessment.record
        for paper, item in zip(each.assessment.record.papers, each.items, strict=True)
    )
    names = ("researcher_id", "listing_id", "position")
    upsert_tuples(connection, authorships, names, rows, replace=False)


def authors_among_members(connection: Connection, listing_ids: Iterable[int]) -> set[int]:
    query = select(authorships.c.researcher_id).where(among(authorships.c.listing_id, listing_ids))
    return set(connection.scalars(query))


def listings_of(connection: Connection, researcher_ids: Iterable[int]) -> set[int]:
    """Return a listing of every paper that any result ever counted for these researchers."""
    theirs = among(authorships.c.researcher_id, researcher_ids)
    return set(connection.scalars(select(authorships.c.listing_id).where(theirs)))


def assign(
    connection: Connection, run_id: int, assigned: Mapping[int, tuple[int, float | None]]
) -> None:
    """Point members at their results. Each has (result id, the date of their oldest list)."""
    rows = [
        {"researcher": researcher, "result_id": result_id, "as_of": as_of}
        for researcher, (result_id, as_of) in sorted(assigned.items())
    ]
    theirs = (members.c.run_id == run_id, members.c.researcher_id == bindparam("researcher"))
    if rows:
        connection.execute(update(members).where(*theirs), rows)


def assigned(connection: Connection, run_id: int, researcher_ids: Iterable[int]) -> dict[int, int]:
    """The id of the result of each of these members who has one."""
    theirs = (members.c.run_id == run_id, among(members.c.researcher_id, researcher_ids))
    query = select(members.c.researcher_id, members.c.result_id)
    return dict(connection.execute(query.where(*theirs, members.c.result_id.is_not(None))).all())


@dataclass(frozen=True, slots=True)
class _UndatedFlag:
    """The one field of the `data` column that a table of many people needs."""

    undated: bool = False


def dates(
    connection: Connection, run_id: int, researcher_ids: Iterable[int]
) -> dict[int, tuple[float | None, bool]]:
    """For each scored member, the time of their oldest list, and whether a file is undated."""
    query = (
        select(members.c.researcher_id, members.c.as_of, results.c.data)
        .join(results, results.c.id == members.c.result_id)
        .where(members.c.run_id == run_id, among(members.c.researcher_id, researcher_ids))
    )
    rows = connection.execute(query)
    return {number: (as_of, unpack(data, _UndatedFlag).undated) for number, as_of, data in rows}


@dataclass(frozen=True, slots=True)
class _ProposedIds:
    """The fields of the `data` column that a table of proposed ids needs."""

    member: Member
    proposed_ids: tuple[ProposedAuthorId, ...] = ()


def proposed_ids(connection: Connection, run_id: int) -> list[tuple[Member, ProposedAuthorId]]:
    query = select(results.c.data).join(members, results.c.id == members.c.result_id)
    query = query.where(members.c.run_id == run_id).order_by(members.c.position)
    found = (unpack(data, _ProposedIds) for data in connection.scalars(query))
    return [(each.member, one) for each in found for one in each.proposed_ids]


def of_run(
    connection: Connection,
    run_id: int,
    *,
    with_items: bool,
    researcher_ids: Iterable[int] | None = None,
) -> Iterator[StoredResult]:
    """Yield results in the roster's order, reading a page at a time to keep memory low."""
    columns = [*members.c["position", "researcher_id", "as_of", "data"], results.c.data]
    query = select(*columns, *([results.c["items"]] if with_items else []))
    query = query.outerjoin(results, results.c.id == members.c.result_id)
    rows = in_roster_order(connection, query, run_id, researcher_ids, _PAGE)
    for _, researcher_id, as_of, enrolment, data, *items in rows:
        if data is None:
            yield StoredResult(researcher_id, unpack(enrolment, Enrolment), None, (), as_of)
            continue
        held, papers = (
            unpack(data, _Data),
            unpack(items[0], tuple[CountedPaper, ...]) if items else (),
        )
        assessment, papers = without_reasons(Assessment(*_fields_of(held)), papers)
        yield StoredResult(researcher_id, None, assessment, papers, as_of, held.computed)


def history(connection: Connection, researcher_id: int) -> list[StoredScore]:
    """Every figure that a run gave this person, the oldest first."""
    figure = scores.c["scored_at", "key", "low", "high", "source", "rule"]
    query = select(members.c.run_id, *figure).join(
        scores, scores.c.result_id == members.c.result_id
    )
    query = query.where(members.c.researcher_id == researcher_id)
    return [StoredScore(*row) for row in connection.execute(query.order_by(members.c.run_id))]
