"""Store who is on each roster, and who is in doubt. The rule is in `byline.identity.members`."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from byline.identity.members import (
    FEWEST_IN_A_COPY,
    Clue,
    KnownResearcher,
    Matching,
    RowOrigin,
    from_similar_roster,
    match_members,
)
from byline.records import Member
from models.db.dialects import among, upsert
from models.db.serialization import hashed, pack, unpack
from models.db.tables import decisions, identity_doubts, researcher_keys, researchers, rosters
from models.db.tables import roster_members as rows
from models.rosters import runs
from models.rosters.decisions import same_people
from models.rosters.runs import Enrolment

_SAMPLE = 60


@dataclass(frozen=True, slots=True)
class OpenDoubt:
    """A member who was taken as a new person, and a known researcher whom they may be."""

    researcher_id: int
    member: Member
    other_id: int
    other: Member
    shared: Clue
    other_roster: str | None
    """The name of the other's roster, if it is not the member's own."""


def preview(connection: Connection, roster_id: int, members: Sequence[Member]) -> Matching:
    """Match the rows of a roster's next version to known researchers, and store nothing."""
    known = _known(connection, rows.c.roster_id == roster_id)
    others = with_identifiers(connection, (each for member in members for each in member.ids))
    if not known:
        known = _of_similar_roster(connection, members)
        # The file may have been moved, so compare with everyone who has decisions to lose.
        standing = select(decisions.c.researcher_id).where(decisions.c.undone_at.is_(None))
        others.update(filter(None, connection.scalars(standing)))
    others -= {each.researcher_id for each in known}
    elsewhere = _known(connection, among(rows.c.researcher_id, others))
    known += [replace(each, origin=RowOrigin.OTHER_ROSTER) for each in elsewhere]
    matching = match_members(known, members)
    return replace(matching, same=_with_withdrawn(connection, roster_id, members, matching.same))


def _with_withdrawn(
    connection: Connection, roster_id: int, members: Sequence[Member], same: Mapping[int, int]
) -> Mapping[int, int]:
    """Match the rows that are left over to people who were only in cancelled or deleted runs."""
    query = select(rows.c.researcher_id, rows.c.data).where(rows.c.withdrawn)
    withdrawn = [
        KnownResearcher(number, unpack(data, Enrolment).member)
        for number, data in connection.execute(query.where(rows.c.roster_id == roster_id))
    ]
    if not withdrawn:
        return same
    withdrawn.sort(key=lambda each: each.member.row or 0)
    again, taken = match_members(withdrawn, members).same, set(same.values())
    return {place: number for place, number in again.items() if number not in taken} | {**same}


def identify(connection: Connection, roster_id: int, members: Sequence[Member]) -> list[int]:
    """Store a roster's next version, and return a different researcher id for each member."""
    matching = preview(connection, roster_id, members)
    found = dict(matching.same)
    if new := [place for place in range(len(members)) if place not in found]:
        adding = insert(researchers).returning(researchers.c.id, sort_by_parameter_order=True)
        numbers = connection.scalars(adding, [{"name": members[place].name} for place in new])
        found |= dict(zip(new, numbers, strict=True))
    people = {found[place]: member for place, member in enumerate(members)}
    store_members(connection, roster_id, people)
    ours = identity_doubts.c.roster_id == roster_id
    connection.execute(update(identity_doubts).where(ours).values(is_new=False))
    doubts = [
        {"roster_id": roster_id, "researcher_id": found[place], "other_id": doubt.researcher_id}
        | {"shared": doubt.shared.value, "is_new": True}
        for place, some in matching.doubts.items()
        for doubt in some
    ]
    upsert(connection, identity_doubts, doubts)
    return list(people)


def store_members(connection: Connection, roster_id: int, people: Mapping[int, Member]) -> None:
    """Make these the people of the roster's current version, with their names and identifiers."""
    connection.execute(update(rows).where(rows.c.roster_id == roster_id).values(position=None))
    present = [
        {"roster_id": roster_id, "researcher_id": number, "position": position}
        | {"data": pack(Enrolment(member)), "withdrawn": False}
        for position, (number, member) in enumerate(people.items())
    ]
    upsert(connection, rows, present)
    upsert(
        connection, researchers, [{"id": n, "name": m.name} for n, m in people.items() if m.name]
    )
    _store_identifiers(connection, people)


def take_back(connection: Connection, roster_id: int, people: Mapping[int, Member]) -> None:
    """Undo what a version said of these people, now that its run is cancelled, deleted or failed.

    Each gets their row from the last run that stands, and the roster gets that run's people.
    """
    former = runs.last_enrolments(connection, roster_id, people)
    changed = [
        {"roster_id": roster_id, "researcher_id": number, "position": None}
        | {"data": pack(Enrolment(former[number].member if number in former else member))}
        | {"withdrawn": number not in former}
        for number, member in people.items()
    ]
    upsert(connection, rows, changed)
    known = _known(connection, among(rows.c.researcher_id, people))
    still = {(each, one.researcher_id) for one in known for each in one.member.ids}
    lost = {(each, number) for number, member in people.items() for each in member.ids} - still
    holders = _holders(connection, (each for each, _ in lost))
    keys = [_key(each) for each, number in lost if holders.get(_key(each)) == number]
    connection.execute(delete(researcher_keys).where(among(researcher_keys.c.id, keys)))
    _store_identifiers(connection, {each.researcher_id: each.member for each in known})
    names = {each.researcher_id: each.member.name for each in known}
    upsert(connection, researchers, [{"id": n, "name": name} for n, name in names.items()])
    if standing := runs.latest_not_cancelled(connection, roster_id):
        store_members(connection, roster_id, runs.members_of(connection, standing.id))


def _store_identifiers(connection: Connection, people: Mapping[int, Member]) -> None:
    """Store who holds each identifier. A holder loses one only when listed here without it."""
    given = [(each, number) for number, member in people.items() for each in member.ids]
    holders = _holders(connection, (each for each, _ in given))
    keys = {
        _key(each): number
        for each, number in given
        if (holder := holders.get(_key(each))) is None
        or (holder in people and each not in people[holder].ids)
    }
    upsert(connection, researcher_keys, [{"id": k, "researcher_id": n} for k, n in keys.items()])


def _known(connection: Connection, which: ColumnElement[bool]) -> list[KnownResearcher]:
    query = select(rows, researchers.c.name).where(which, ~rows.c.withdrawn)
    query = query.join(researchers, researchers.c.id == rows.c.researcher_id)
    known = []
    for row in connection.execute(query.order_by(rows.c.roster_id, rows.c.position)):
        member = unpack(row.data, Enrolment).member
        # A row with only an identifier would fit any name, though another roster gives theirs.
        named = member if member.name else replace(member, name=row.name)
        origin = RowOrigin.EARLIER if row.position is None else RowOrigin.PREVIOUS
        known.append(KnownResearcher(row.researcher_id, named, origin))
    return known


def _sampled(members: Sequence[Member]) -> Sequence[Member]:
    return members[:: len(members) // _SAMPLE + 1]


def _count_by_roster(connection: Connection, which: ColumnElement[bool]) -> Counter[int]:
    query = select(rows.c.roster_id).join(researchers, researchers.c.id == rows.c.researcher_id)
    return Counter(connection.scalars(query.where(rows.c.position.is_not(None), which)))


def rosters_sharing(connection: Connection, members: Sequence[Member]) -> list[int]:
    """Return the rosters that have some of these names or identifiers, those with most first."""
    sample = _sampled(members)
    known = with_identifiers(connection, (each for member in sample for each in member.ids))
    named = researchers.c.name.in_({member.name for member in sample} - {""})
    counts = _count_by_roster(connection, named | among(researchers.c.id, known))
    often = (number for number, count in counts.items() if count >= FEWEST_IN_A_COPY)
    return sorted(often, key=lambda number: (counts[number], number), reverse=True)


def _of_similar_roster(connection: Connection, members: Sequence[Member]) -> list[KnownResearcher]:
    """Return the people of the roster that has most of these names, if it has two thirds."""
    sample = {member.name for member in _sampled(members)} - {""}
    alike = _count_by_roster(connection, researchers.c.name.in_(sample))
    similar = max(alike, key=lambda number: (alike[number], number), default=None)
    if similar is None or alike[similar] < max(FEWEST_IN_A_COPY, len(sample) * 2 / 3):
        return []
    known = _known(connection, rows.c.position.is_not(None) & (rows.c.roster_id == similar))
    return from_similar_roster({each.researcher_id: each.member for each in known}, members)


def absent_from(connection: Connection, roster_id: int) -> dict[int, Member]:
    """Return those who have left the roster, and those of other rosters whom a member may be."""
    doubted = {each.other_id: each.other for each in open_doubts(connection, roster_id)}
    left = _known(connection, (rows.c.roster_id == roster_id) & rows.c.position.is_(None))
    return doubted | {each.researcher_id: each.member for each in left}


def last_rows(connection: Connection, ids: Iterable[int]) -> dict[int, Member]:
    return {k.researcher_id: k.member for k in _known(connection, among(rows.c.researcher_id, ids))}


def ever_on(connection: Connection, roster_id: int) -> set[int]:
    return set(
        connection.scalars(select(rows.c.researcher_id).where(rows.c.roster_id == roster_id))
    )


def dismiss_doubts(connection: Connection, roster_id: int, ids: Iterable[int]) -> None:
    """Record that these members are new people, by forgetting whom they resemble."""
    theirs = (identity_doubts.c.roster_id == roster_id, among(identity_doubts.c.researcher_id, ids))
    connection.execute(delete(identity_doubts).where(*theirs))


def on_a_roster(connection: Connection, ids: Iterable[int]) -> set[int]:
    """Return those of these researchers who are in some roster's latest version."""
    query = select(rows.c.researcher_id).where(among(rows.c.researcher_id, ids))
    return set(connection.scalars(query.where(rows.c.position.is_not(None))))


def open_doubts(
    connection: Connection, roster_id: int, *, only_new: bool = False
) -> list[OpenDoubt]:
    """Return the doubts that are not settled. The new ones come from the latest version."""
    query = select(identity_doubts).where(identity_doubts.c.roster_id == roster_id)
    doubts = connection.execute(query.where(identity_doubts.c.is_new) if only_new else query).all()
    same = same_people(connection, (each.other_id for each in doubts))
    concerned = {each.researcher_id for each in doubts}.union(*same.values())
    stored = select(rows, rosters.c.name).join(rosters, rosters.c.id == rows.c.roster_id)
    stored = stored.where(among(rows.c.researcher_id, concerned))
    # The roster's own row comes last, and so replaces the same person's row elsewhere.
    order = rows.c.roster_id == roster_id, rows.c.roster_id
    row_of = {row.researcher_id: row for row in connection.execute(stored.order_by(*order))}
    present = {n for n, r in row_of.items() if r.roster_id == roster_id and r.position is not None}
    return [
        OpenDoubt(
            each.researcher_id,
            unpack(row_of[each.researcher_id].data, Enrolment).member,
            each.other_id,
            unpack(other.data, Enrolment).member,
            Clue(each.shared),
            None if other.roster_id == roster_id else other.name,
        )
        for each in sorted(doubts, key=lambda each: (each.researcher_id, each.other_id))
        if each.researcher_id in present
        and present.isdisjoint(same[each.other_id])
        and (other := row_of.get(each.other_id))
    ]


def _key(identifier: str) -> int:
    return hashed("identifier", identifier)


def _holders(connection: Connection, ids: Iterable[str]) -> dict[int, int]:
    keys = list(map(_key, ids))
    query = select(researcher_keys.c.id, researcher_keys.c.researcher_id)
    query = query.where(among(researcher_keys.c.id, keys))
    return dict(connection.execute(query).all()) if keys else {}


def holders_of(connection: Connection, ids: Collection[str]) -> dict[str, int]:
    """Return the researcher who has each of these identifiers in some roster, if anyone does."""
    holders = _holders(connection, ids)
    return {each: holders[key] for each in ids if (key := _key(each)) in holders}


def with_identifiers(connection: Connection, ids: Iterable[str]) -> set[int]:
    """Return the researchers who have any of these identifiers in some roster."""
    return set(_holders(connection, ids).values())


def names(connection: Connection, ids: Iterable[int]) -> dict[int, str]:
    query = select(researchers.c.id, researchers.c.name).where(among(researchers.c.id, ids))
    return dict(connection.execute(query).all())
