"""Store decisions. Each is attached to listings, so it still holds after merges and recrawls."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from enum import StrEnum
from itertools import pairwise, product

from sqlalchemy import ColumnElement, Connection, and_, delete, insert, select, update

from byline.authors.extraction import Evidence
from byline.records import Count, Kind, PublicationList
from byline.results.lists import ListEntry
from byline.results.work import DECIDED, Amendment, Claim, PageClaim
from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack
from models.db.tables import authorships, decision_listings, decisions, listings
from models.papers.queries import Query

_ANY_LINK = select(decision_listings.c.decision_id).limit(1)


class DecisionKind(StrEnum):
    CONFIRM = "confirm"
    REJECT = "reject"
    ADD = "add"
    MERGE = "merge"
    SPLIT = "split"
    COUNT = "count"
    YEAR = "year"
    TYPE = "type"
    CHOOSE = "choose"
    """This profile at a source is the person."""
    ACCEPT = "accept"
    """A list that was held for review counts: a newer one, or a file that was left out."""
    SAME = "same"
    """Two researchers are one person."""
    CITATIONS = "citations"
    ADMIT = "admit"
    """The paper counts in an exercise with a given deadline, although its year cannot show that."""
    EXCLUDE = "exclude"
    REFUSE = "refuse"
    """A list that was held for review does not count."""
    LOCK = "lock"
    """The paper must be submitted for this person in an exercise."""
    BAR = "bar"


@dataclass(frozen=True, slots=True)
class DecisionDetail:
    authors: int | None = None
    identifier: str | None = None
    entry: ListEntry | None = None
    """A copy of a confirmed or added paper, which is used when no source lists it."""
    query: Query | None = None
    replaced: PublicationList | None = None
    replaced_at: float | None = None
    year: int | None = None
    type: Kind | None = None
    same_as: int | None = None
    """The researcher whom this one was known as before."""
    row: tuple[int, int] | None = None
    """For a decision on one row of a work: its place among identical rows, and their number."""
    citations: int | None = None
    source: str | None = None
    """The source whose citation count is corrected."""
    merged: bool = False
    """Whether that count is for several copies together."""
    deadline: date | None = None
    held_key: str | None = None
    exercise: str | None = None
    """The name of the exercise in which a paper is locked or barred."""


@dataclass(frozen=True, slots=True)
class Signature:
    who: str
    why: str


@dataclass(frozen=True, slots=True)
class Decision:
    id: int
    kind: DecisionKind
    researcher_id: int | None
    subject: str
    """What was decided, as a phrase."""
    detail: DecisionDetail
    signed: Signature
    made_at: float
    undone: Signature | None
    sides: tuple[tuple[int, ...], tuple[int, ...]]
    """The ids of its listings, in two groups. Only a split has any in the second.

    Listings stay stored when their lists drop them, so they describe the paper for good. A later
    version of one is added to its group.
    """

    @property
    def tells_rows_apart(self) -> bool:
        return self.kind is DecisionKind.SPLIT or self.detail.row is not None

    @property
    def fact(self) -> PageClaim | Amendment | None:
        """The author count, year or type that it sets."""
        detail = self.detail
        if detail.authors is not None:
            count, evidence = Count(detail.authors, detail.authors), Evidence(note=self.summary)
            return PageClaim(Claim(self.signed.who, DECIDED, count, 0, False, evidence))
        if detail.year or detail.type:
            return Amendment(self.summary, detail.year, detail.type)
        return None

    @property
    def summary(self) -> str:
        """The sentence shown in results. It leaves out the reason, because co-authors read it."""
        day = datetime.fromtimestamp(self.made_at, UTC).date()
        return f"Decision {self.id}, by {self.signed.who} on {day}: {self.subject}."

    def __str__(self) -> str:
        undone = f" Undone by {self.undone.who}: {self.undone.why}" if self.undone else ""
        return f"{self.summary} Why: {self.signed.why.rstrip('.')}.{undone}"


def record(
    connection: Connection,
    kind: DecisionKind,
    subject: str,
    signed: Signature,
    now: float,
    *,
    researcher_id: int | None = None,
    detail: DecisionDetail = DecisionDetail(),
    sides: Sequence[Collection[int]] = (),
) -> Decision:
    values = {"kind": kind.value, "researcher_id": researcher_id, "subject": subject}
    values |= {"who": signed.who, "why": signed.why}
    new = insert(decisions).values(data=pack(detail), made_at=now, **values)
    number = connection.scalars(new.returning(decisions.c.id)).one()
    attach(connection, {(number, n): side for side, some in enumerate(sides) for n in some})
    return _load(connection, decisions.c.id == number)[0]


def attach(connection: Connection, sides: Mapping[tuple[int, int], int]) -> None:
    """Attach listings to decisions. Each key is a decision's id and a listing's."""
    links = [{"decision_id": d, "listing_id": n, "side": side} for (d, n), side in sides.items()]
    upsert(connection, decision_listings, links, replace=False)


def decided_listings(connection: Connection, sources: Collection[str]) -> dict[int, bool]:
    """Return these sources' listings that have a decision in force, and whether each is retired."""
    query = (
        select(decision_listings.c.listing_id)
        .join(decisions, decisions.c.id == decision_listings.c.decision_id)
        .where(decisions.c.undone_at.is_(None))
    )
    wanted = listings.c.id.in_(query), listings.c.source.in_(sources)
    return dict(connection.execute(select(*listings.c["id", "retired"]).where(*wanted)).all())


def detach(connection: Connection, number: int, listing_ids: Iterable[int]) -> None:
    links = decision_listings.c
    which = links.decision_id == number, among(links.listing_id, listing_ids)
    connection.execute(delete(decision_listings).where(*which))


def mark_undone(connection: Connection, number: int, signed: Signature, now: float) -> None:
    undoing = {"undone_at": now, "undone_by": signed.who, "undone_why": signed.why}
    connection.execute(update(decisions).where(decisions.c.id == number).values(undoing))


def _load(connection: Connection, which: ColumnElement[bool]) -> list[Decision]:
    rows = connection.execute(select(decisions).where(which).order_by(decisions.c.id)).all()
    if not rows:
        return []
    sides: dict[int, tuple[list[int], list[int]]] = {row.id: ([], []) for row in rows}
    links = select(decision_listings).where(among(decision_listings.c.decision_id, sides))
    for link in connection.execute(links.order_by(decision_listings.c.listing_id)):
        sides[link.decision_id][link.side].append(link.listing_id)
    return [
        Decision(
            row.id,
            DecisionKind(row.kind),
            row.researcher_id,
            row.subject,
            unpack(row.data, DecisionDetail),
            Signature(row.who, row.why),
            row.made_at,
            Signature(row.undone_by, row.undone_why) if row.undone_at else None,
            (tuple(sides[row.id][0]), tuple(sides[row.id][1])),
        )
        for row in rows
    ]


def by_id(connection: Connection, number: int) -> Decision | None:
    return next(iter(_load(connection, decisions.c.id == number)), None)


def by_ids(connection: Connection, numbers: Iterable[int]) -> list[Decision]:
    return _load(connection, among(decisions.c.id, numbers))


def ids(connection: Connection) -> list[int]:
    """Return every decision's number, the newest first."""
    return list(connection.scalars(select(decisions.c.id).order_by(decisions.c.id.desc())))


def changed_since(connection: Connection, moment: float) -> list[Decision]:
    """Return the decisions that were made or undone after this time."""
    return _load(connection, (decisions.c.made_at > moment) | (decisions.c.undone_at > moment))


def same_people(connection: Connection, researcher_ids: Iterable[int]) -> dict[int, set[int]]:
    """Map each researcher to all the ids, with their own, that were decided to be one person."""
    standing = (decisions.c.kind == DecisionKind.SAME.value, decisions.c.undone_at.is_(None))
    query = select(decisions.c.researcher_id, decisions.c.data).where(*standing)
    groups: dict[int, set[int]] = {}
    for one, data in connection.execute(query):
        other = unpack(data, DecisionDetail).same_as or one
        joined = groups.get(one, {one}) | groups.get(other, {other})
        groups |= dict.fromkeys(joined, joined)
    return {number: groups.get(number, {number}) for number in researcher_ids}


def all_ids_of(connection: Connection, *researcher_ids: int) -> set[int]:
    """Return these researchers' ids, and every id that was decided to be one of them."""
    return set().union(*same_people(connection, researcher_ids).values())


def of_researchers(
    connection: Connection, researcher_ids: Iterable[int], *, undone_too: bool = False
) -> list[Decision]:
    """Return these researchers' decisions, the oldest first.

    A decision that was made under a person's other id is returned with the id that was asked for.
    """
    asked_as: dict[int, list[int]] = {}
    for number, same in same_people(connection, researcher_ids).items():
        for each in same:
            asked_as.setdefault(each, []).append(number)
    theirs = among(decisions.c.researcher_id, asked_as)
    found = _load(connection, theirs if undone_too else theirs & decisions.c.undone_at.is_(None))
    return [
        replace(one, researcher_id=n) for one in found for n in asked_as[one.researcher_id or 0]
    ]


def on_listings(
    connection: Connection, listing_ids: Iterable[int], *which: ColumnElement[bool]
) -> list[Decision]:
    """Return the decisions in force on these listings, the oldest first."""
    links = select(decision_listings.c.decision_id)
    ids = connection.scalars(links.where(among(decision_listings.c.listing_id, listing_ids))).all()
    standing = and_(decisions.c.undone_at.is_(None), *which)
    return _load(connection, among(decisions.c.id, ids) & standing) if ids else []


def on_works(connection: Connection, listing_ids: Iterable[int]) -> list[Decision]:
    """Like `on_listings`, but only the decisions that hold for everyone."""
    return on_listings(connection, listing_ids, decisions.c.researcher_id.is_(None))


def on_works_of(connection: Connection, listing_ids: Iterable[int]) -> list[Decision]:
    """Like `on_works`, but for all listings of the same works, since sources change their ids."""
    if connection.scalar(_ANY_LINK) is None:
        return []
    given = listings.alias()
    work_ids = select(given.c.work_id).where(among(given.c.id, listing_ids))
    decided = select(1).where(decision_listings.c.listing_id == listings.c.id).exists()
    query = select(listings.c.id).where(listings.c.work_id.in_(work_ids), decided)
    found = connection.scalars(query).all()
    return on_works(connection, found) if found else []


def authors_of_works(connection: Connection, numbers: Collection[int]) -> dict[int, set[int]]:
    """Return, for each of these decisions, the researchers who ever had one of its works."""
    named, same, links = listings.alias(), listings.alias(), decision_listings.c
    query = (
        select(links.decision_id, authorships.c.researcher_id)
        .select_from(decision_listings)
        .join(named, named.c.id == links.listing_id)
        .join(same, same.c.work_id == named.c.work_id)
        .join(authorships, authorships.c.listing_id == same.c.id)
        .where(among(links.decision_id, numbers))
    )
    found: dict[int, set[int]] = {number: set() for number in numbers}
    for number, researcher_id in connection.execute(query.distinct()):
        found[number].add(researcher_id)
    return found


def pairs(
    connection: Connection, listing_ids: Iterable[int]
) -> tuple[set[tuple[int, int]], set[tuple[int, int]]]:
    """Return the pairs of listings that were merged, and those split and not merged again."""
    together: set[tuple[int, int]] = set()
    apart: set[tuple[int, int]] = set()
    for decision in on_works(connection, listing_ids):
        first, second = decision.sides
        if decision.kind is DecisionKind.MERGE:
            together.update(pairwise(first))
            apart = {pair for pair in apart if not set(pair) <= set(first)}
        elif decision.kind is DecisionKind.SPLIT:
            apart.update(product(first, second))
            together.update(pairwise(first), pairwise(second))
    return together, apart


def on_facts(
    connection: Connection, listing_ids: Collection[int]
) -> Iterator[tuple[int, PageClaim | Amendment]]:
    """Yield the author counts, years and types that were set for these listings, oldest first."""
    for decision in on_works(connection, listing_ids):
        if fact := decision.fact:
            yield from ((number, fact) for number in decision.sides[0] if number in listing_ids)
