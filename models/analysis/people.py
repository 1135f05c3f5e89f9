"""The people of an analysis, and which papers count for each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    and_,
    bindparam,
    delete,
    func,
    select,
    update,
)

from byline.records import Member
from models.analysis import full_text
from models.analysis.tables import analysed_authorships as authorships
from models.analysis.tables import analysed_people as table
from models.analysis.values import AnalysedPerson, SubjectProfile
from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack
from models.db.tables import members, works

if TYPE_CHECKING:
    from models.results.person_results import StoredResult

_MODULUS = 2**31 - 1
"""Result ids are hashes of 63 bits, whose sum would overflow."""


@dataclass(frozen=True, slots=True)
class PaperAuthor:
    """A member, with the papers that count for them in one result."""

    researcher_id: int
    result_id: int | None
    member: Member
    work_ids: frozenset[int]


def member_of(stored: "StoredResult") -> Member:
    holder = stored.assessment or stored.enrolment
    assert holder
    return holder.member


def store(connection: Connection, roster_id: int, authors: Sequence[PaperAuthor]) -> None:
    ours = {"roster_id": roster_id}
    rows = [
        ours
        | {"researcher_id": a.researcher_id, "result_id": a.result_id, "member": pack(a.member)}
        for a in authors
    ]
    upsert(connection, table, rows)
    theirs = among(authorships.c.researcher_id, (author.researcher_id for author in authors))
    connection.execute(delete(authorships).where(authorships.c.roster_id == roster_id, theirs))
    links = [
        ours | {"researcher_id": author.researcher_id, "work_id": work_id}
        for author in authors
        for work_id in author.work_ids
    ]
    upsert(connection, authorships, links, replace=False)


def changed(connection: Connection, roster_id: int, run_id: int) -> list[int]:
    """Return the run's members whose result is not the one that was analysed."""
    same = select(1).where(
        table.c.roster_id == roster_id,
        table.c.researcher_id == members.c.researcher_id,
        func.coalesce(table.c.result_id, 0) == func.coalesce(members.c.result_id, 0),
    )
    query = select(members.c.researcher_id).where(members.c.run_id == run_id, ~same.exists())
    return list(connection.scalars(query))


def analysed_checksum(connection: Connection, roster_id: int) -> int:
    return _checksum(connection, table.c.result_id, table.c.roster_id == roster_id)


def current_checksum(connection: Connection, run_id: int) -> int:
    """Return a checksum of a run's results. Comparing checksums is much faster than `changed`."""
    return _checksum(connection, members.c.result_id, members.c.run_id == run_id)


def _checksum(connection: Connection, result_id: Column[int], which: ColumnElement[bool]) -> int:
    return int(connection.scalar(select(func.sum(result_id % _MODULUS)).where(which)) or 0)


def with_merged_works(connection: Connection, roster_id: int) -> list[int]:
    """Return the people who have a paper that was merged into another work after the analysis."""
    known = select(1).where(works.c.id == authorships.c.work_id).exists()
    query = select(authorships.c.researcher_id).where(authorships.c.roster_id == roster_id, ~known)
    return list(connection.scalars(query.distinct()))


def result_ids(connection: Connection, run_id: int, ids: Iterable[int]) -> dict[int, int | None]:
    query = select(members.c.researcher_id, members.c.result_id).where(members.c.run_id == run_id)
    return dict(connection.execute(query.where(among(members.c.researcher_id, ids))).all())


def drop_non_members(connection: Connection, roster_id: int, run_id: int) -> None:
    """Delete the analysed people who are not members of this run."""
    stays = and_(members.c.run_id == run_id, members.c.researcher_id == table.c.researcher_id)
    leaving = delete(table).where(table.c.roster_id == roster_id, ~select(1).where(stays).exists())
    gone = connection.scalars(leaving.returning(table.c.researcher_id)).all()
    theirs = among(authorships.c.researcher_id, gone)
    connection.execute(delete(authorships).where(authorships.c.roster_id == roster_id, theirs))
    full_text.drop(connection, roster_id, full_text.SearchKind.PERSON, gone)


def _column(
    connection: Connection, roster_id: int, name: str, ids: Iterable[int] | None
) -> dict[int, Any]:
    query = select(table.c.researcher_id, table.c[name]).where(table.c.roster_id == roster_id)
    if ids is not None:
        query = query.where(among(table.c.researcher_id, ids))
    return dict(connection.execute(query.order_by(table.c.researcher_id)).all())


def members_of(
    connection: Connection, roster_id: int, ids: Iterable[int] | None = None
) -> dict[int, Member]:
    found = _column(connection, roster_id, "member", ids)
    return {number: unpack(data, Member) for number, data in found.items()}


def by_id(
    connection: Connection, roster_id: int, ids: Iterable[int] | None = None
) -> dict[int, AnalysedPerson]:
    return {
        number: AnalysedPerson.of(number, member)
        for number, member in members_of(connection, roster_id, ids).items()
    }


def profiles(
    connection: Connection, roster_id: int, ids: Iterable[int]
) -> dict[int, SubjectProfile]:
    found = _column(connection, roster_id, "profile", ids)
    return {number: unpack(data or b"{}", SubjectProfile) for number, data in found.items()}


def profiles_everywhere(connection: Connection, researcher_id: int) -> list[SubjectProfile]:
    query = select(table.c.profile).where(table.c.researcher_id == researcher_id)
    return [unpack(data, SubjectProfile) for data in connection.scalars(query) if data]


def profile_digests(
    connection: Connection, roster_id: int, ids: Iterable[int] | None = None
) -> dict[int, int | None]:
    return _column(connection, roster_id, "digest", ids)


def store_profiles(
    connection: Connection, roster_id: int, found: Mapping[int, tuple[int, SubjectProfile]]
) -> None:
    """Store each person's profile, with the digest of what it was made from."""
    rows = [{"who": n, "digest": d, "profile": pack(p)} for n, (d, p) in sorted(found.items())]
    theirs = (table.c.roster_id == roster_id, table.c.researcher_id == bindparam("who"))
    if rows:
        connection.execute(update(table).where(*theirs), rows)


def works_of(connection: Connection, roster_id: int, ids: Iterable[int]) -> dict[int, list[int]]:
    return _grouped(connection, roster_id, "researcher_id", ids, "work_id")


def authors_of(
    connection: Connection, roster_id: int, work_ids: Iterable[int]
) -> dict[int, list[int]]:
    return _grouped(connection, roster_id, "work_id", work_ids, "researcher_id")


def _grouped(
    connection: Connection, roster_id: int, key: str, keys: Iterable[int], value: str
) -> dict[int, list[int]]:
    query = select(*authorships.c[key, value]).order_by(*authorships.c[key, value])
    query = query.where(authorships.c.roster_id == roster_id, among(authorships.c[key], keys))
    found: dict[int, list[int]] = {}
    for one, other in connection.execute(query).all():
        found.setdefault(one, []).append(other)
    return found


def work_ids(connection: Connection, roster_id: int, ids: Iterable[int] | None = None) -> list[int]:
    """Return the sorted ids of these people's papers, or of everyone's."""
    query = select(authorships.c.work_id).where(authorships.c.roster_id == roster_id)
    if ids is None:
        return sorted(connection.scalars(query.distinct()))
    # With DISTINCT or ORDER BY, SQLite would walk the whole roster for each department.
    return sorted(set(connection.scalars(query.where(among(authorships.c.researcher_id, ids)))))
