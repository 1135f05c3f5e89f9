"""What people ruled. A decision attaches to listings, so it outlives merges and recrawls."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from itertools import pairwise, product

from sqlalchemy import ColumnElement, Connection, func, insert, select, true, update

from byline.authors.extraction import Evidence
from byline.records import Count, Kind, PublicationList
from byline.results.lists import ListEntry
from byline.results.work import DECIDED, Amendment, Claim, PageClaim
from models.db.dialects import among
from models.db.serialization import pack, unpack
from models.db.tables import decision_listings, decisions, listings
from models.papers.lists import Query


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


@dataclass(frozen=True, slots=True)
class DecisionDetail:
    authors: int | None = None
    identifier: str | None = None
    entry: ListEntry | None = None
    """A confirmed or added paper as it then stood, for when no source lists it."""
    query: Query | None = None
    replaced: PublicationList | None = None
    replaced_at: float | None = None
    year: int | None = None
    type: Kind | None = None
    same_as: int | None = None
    """The researcher whom this one was known as before."""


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
    """What was ruled, as a phrase."""
    detail: DecisionDetail
    signed: Signature
    made_at: float
    undone: Signature | None
    sides: tuple[tuple[int, ...], tuple[int, ...]]
    """Its listings. Only a split has any on the second side."""

    @property
    def summary(self) -> str:
        """The sentence that results carry. It has no reason, since co-authors read it."""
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
    links = [
        {"decision_id": number, "listing_id": listing, "side": side}
        for side, some in enumerate(sides)
        for listing in set(some)
    ]
    if links:
        connection.execute(insert(decision_listings), links)
    return _load(connection, decisions.c.id == number)[0]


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


def everything(connection: Connection) -> list[Decision]:
    return _load(connection, true())


def count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(decisions)) or 0


def latest(connection: Connection, limit: int, offset: int) -> list[Decision]:
    ids = select(decisions.c.id).order_by(decisions.c.id.desc()).limit(limit).offset(offset)
    return _load(connection, among(decisions.c.id, connection.scalars(ids)))[::-1]


def same_people(connection: Connection, researcher_ids: Iterable[int]) -> dict[int, set[int]]:
    """For each researcher, all who are one person with them by a decision, themselves included."""
    standing = (decisions.c.kind == DecisionKind.SAME.value, decisions.c.undone_at.is_(None))
    query = select(decisions.c.researcher_id, decisions.c.data).where(*standing)
    groups: dict[int, set[int]] = {}
    for one, data in connection.execute(query):
        other = unpack(data, DecisionDetail).same_as or one
        joined = groups.get(one, {one}) | groups.get(other, {other})
        groups |= dict.fromkeys(joined, joined)
    return {number: groups.get(number, {number}) for number in researcher_ids}


def all_ids_of(connection: Connection, *researcher_ids: int) -> set[int]:
    """These researchers, and all who are one person with any of them."""
    return set().union(*same_people(connection, researcher_ids).values())


def of_researchers(
    connection: Connection, researcher_ids: Iterable[int], *, undone_too: bool = False
) -> list[Decision]:
    """Oldest first. One made under a person's other id is given with the id that was asked for."""
    asking: dict[int, list[int]] = {}
    for number, same in same_people(connection, researcher_ids).items():
        for each in same:
            asking.setdefault(each, []).append(number)
    theirs = among(decisions.c.researcher_id, asking)
    found = _load(connection, theirs if undone_too else theirs & decisions.c.undone_at.is_(None))
    return [replace(one, researcher_id=n) for one in found for n in asking[one.researcher_id or 0]]


def on_works(connection: Connection, listing_ids: Iterable[int]) -> list[Decision]:
    """The standing decisions on these listings that hold for everyone, oldest first."""
    links = select(decision_listings.c.decision_id)
    ids = connection.scalars(links.where(among(decision_listings.c.listing_id, listing_ids))).all()
    standing = decisions.c.undone_at.is_(None) & decisions.c.researcher_id.is_(None)
    return _load(connection, among(decisions.c.id, ids) & standing) if ids else []


def on_works_of(connection: Connection, listing_ids: Iterable[int]) -> list[Decision]:
    """As `on_works`, through any listing of the same works: a paper's ids come and go."""
    given = listings.alias()
    work_ids = select(given.c.work_id).where(among(given.c.id, listing_ids))
    ruled = select(1).where(decision_listings.c.listing_id == listings.c.id).exists()
    query = select(listings.c.id).where(listings.c.work_id.in_(work_ids), ruled)
    found = connection.scalars(query).all()
    return on_works(connection, found) if found else []


def pairs(
    connection: Connection, listing_ids: Iterable[int]
) -> tuple[set[tuple[int, int]], set[tuple[int, int]]]:
    """Listings ruled to be one work, and listings ruled to be two. A later merge lifts a split."""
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
    """The numbers of authors, years and types that were set for these listings, oldest first."""
    for decision in on_works(connection, listing_ids):
        if fact := _fact(decision):
            yield from ((number, fact) for number in decision.sides[0] if number in listing_ids)


def _fact(decision: Decision) -> PageClaim | Amendment | None:
    detail = decision.detail
    if detail.authors is not None:
        count, evidence = Count(detail.authors, detail.authors), Evidence(note=decision.summary)
        return PageClaim(Claim(decision.signed.who, DECIDED, count, 0, False, evidence))
    if detail.year or detail.type:
        return Amendment(decision.summary, detail.year, detail.type)
    return None
