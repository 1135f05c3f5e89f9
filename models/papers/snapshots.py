"""What each member of a run was scored on: copies of their lists, and versions of their files.

All rosters share the stored lists and works, so these keep changing after a run has finished. A
decision scores a person again from their snapshot, so that it changes only what it is about.

A file version's id comes from its content, so an unchanged file is stored once. Only the version in
use is also among the stored lists, where it can describe works.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, select, update

from byline.records import PublicationList
from byline.results.assessment import CountedPaper
from byline.results.keys import number_of
from byline.results.lists import GatheredList
from models.db.dialects import among, upsert
from models.db.serialization import digest, hashed, pack, unpack
from models.db.tables import file_versions, list_copies, results, snapshots
from models.db.tables import lists as lists_table
from models.papers import lists
from models.papers.answers import SourceAnswer
from models.papers.lists import ListCopy
from models.papers.queries import Query


@dataclass(frozen=True, slots=True)
class Snapshot:
    lists: Mapping[int, ListCopy]
    """The person's lists, by the ids of their queries."""
    result_id: int
    """The result whose papers describe the works as they then were."""
    decision_ids: tuple[int, ...]
    """The decisions on those works that then stood."""


@dataclass(frozen=True, slots=True)
class _Stored:
    """A snapshot that refers to its lists, so that an unchanged list is stored only once."""

    lists: dict[int, tuple[int, float | None, int | None]]
    result_id: int
    decision_ids: tuple[int, ...]


def store(connection: Connection, run_id: int, taken: Mapping[int, Snapshot]) -> None:
    """Store a snapshot for each researcher id, in place of any that they have in this run."""
    copies, rows = {}, []
    for researcher_id, snapshot in taken.items():
        references = {}
        for query_id, copy in snapshot.lists.items():
            data = pack(copy.gathered)
            number = hashed(researcher_id, digest(data))
            copies[number] = {"id": number, "researcher_id": researcher_id, "data": data}
            references[query_id] = number, copy.fetched_at, copy.digest
        data = pack(_Stored(references, snapshot.result_id, snapshot.decision_ids))
        rows.append(
            {"run_id": run_id, "researcher_id": researcher_id, "final": False, "data": data}
        )
    upsert(connection, list_copies, list(copies.values()), replace=False)
    upsert(connection, snapshots, rows)


def load(connection: Connection, run_id: int, researcher_ids: Iterable[int]) -> dict[int, Snapshot]:
    query = select(snapshots.c.researcher_id, snapshots.c.data).where(snapshots.c.run_id == run_id)
    rows = connection.execute(query.where(among(snapshots.c.researcher_id, researcher_ids)))
    stored = {number: unpack(data, _Stored) for number, data in rows}
    wanted = (number for each in stored.values() for number, _, _ in each.lists.values())
    query = select(list_copies.c.id, list_copies.c.data).where(among(list_copies.c.id, wanted))
    copies = {number: unpack(data, GatheredList) for number, data in connection.execute(query)}
    return {
        researcher_id: Snapshot(
            {key: ListCopy(copies[n], at, mark) for key, (n, at, mark) in each.lists.items()},
            each.result_id,
            each.decision_ids,
        )
        for researcher_id, each in stored.items()
    }


def items(connection: Connection, snapshot: Snapshot) -> tuple[CountedPaper, ...]:
    query = select(results.c["items"]).where(results.c.id == snapshot.result_id)
    return unpack(connection.scalars(query).one(), tuple[CountedPaper, ...])


def missing(connection: Connection, run_id: int, researcher_ids: Collection[int]) -> set[int]:
    """Those of the researchers who have no snapshot in this run."""
    theirs = (snapshots.c.run_id == run_id, among(snapshots.c.researcher_id, researcher_ids))
    found = connection.scalars(select(snapshots.c.researcher_id).where(*theirs))
    return set(researcher_ids).difference(found)


def set_final(
    connection: Connection, run_id: int, researcher_ids: Iterable[int], *, final: bool
) -> None:
    """Mark who must not be scored again when a finished run is reopened for someone else."""
    theirs = (snapshots.c.run_id == run_id, among(snapshots.c.researcher_id, researcher_ids))
    connection.execute(update(snapshots).where(*theirs).values(final=final))


def final(connection: Connection, run_id: int, researcher_ids: Iterable[int]) -> set[int]:
    theirs = (snapshots.c.run_id == run_id, among(snapshots.c.researcher_id, researcher_ids))
    query = select(snapshots.c.researcher_id).where(*theirs, snapshots.c.final)
    return set(connection.scalars(query))


def listing_ids(connection: Connection, researcher_id: int) -> set[int]:
    """Every listing on which this person was ever scored."""
    query = select(list_copies.c.data).where(list_copies.c.researcher_id == researcher_id)
    copies = (unpack(data, GatheredList) for data in connection.scalars(query))
    return {number_of(entry.listing) for copy in copies for entry in copy.entries}


def drop_unused(
    connection: Connection, researcher_ids: Collection[int], enrolled_files: Collection[int]
) -> tuple[dict[int, set[int]], set[int]]:
    """Delete these people's list copies and file versions that no snapshot or run refers to.

    Returns each person's listings in the deleted copies, and the results that snapshots need.
    """
    query = select(snapshots.c.data).where(among(snapshots.c.researcher_id, researcher_ids))
    kept = [unpack(data, _Stored) for data in connection.scalars(query)]
    files = {hashed(key, mark) for each in kept for key, (_, _, mark) in each.lists.items()}
    used = among(file_versions.c.id, {*files, *enrolled_files})
    theirs = among(file_versions.c.researcher_id, researcher_ids)
    connection.execute(delete(file_versions).where(theirs, ~used))
    used = among(list_copies.c.id, {n for each in kept for n, _, _ in each.lists.values()})
    gone = delete(list_copies).where(among(list_copies.c.researcher_id, researcher_ids), ~used)
    listed: dict[int, set[int]] = {}
    for number, data in connection.execute(gone.returning(*list_copies.c["researcher_id", "data"])):
        entries = unpack(data, GatheredList).entries
        listed.setdefault(number, set()).update(number_of(entry.listing) for entry in entries)
    return listed, {each.result_id for each in kept}


def file_version_id(query: Query, digest: int | None) -> int:
    return hashed(query.id, digest)


def store_file_versions(
    connection: Connection, versions: Sequence[tuple[int, int, PublicationList]], read_at: float
) -> None:
    """Each version is given as its id, its researcher's id and its content."""
    rows = [
        {"id": number, "researcher_id": researcher_id, "read_at": read_at, "data": pack(found)}
        for number, researcher_id, found in versions
    ]
    upsert(connection, file_versions, rows)


def lost(connection: Connection, version_ids: Collection[int]) -> set[int]:
    """Return those of these file versions that are not stored."""
    stored = select(file_versions.c.id).where(among(file_versions.c.id, version_ids))
    return set(version_ids).difference(connection.scalars(stored))


def use_file_versions(
    connection: Connection, wanted: Mapping[int, Query], *, review: bool = True
) -> None:
    """Make each version the stored list of its query. With `review`, a sudden fall is held."""
    if not wanted:
        return
    query = select(*lists_table.c["id", "digest", "fetched_at"]).where(lists_table.c.held.is_(None))
    rows = connection.execute(query.where(among(lists_table.c.id, (q.id for q in wanted.values()))))
    in_use = {hashed(list_id, digest): at for list_id, digest, at in rows}
    query = select(*file_versions.c["id", "read_at"]).where(among(file_versions.c.id, wanted))
    by_time: dict[float, list[int]] = {}
    for number, read_at in connection.execute(query):
        if in_use.get(number) != read_at:
            by_time.setdefault(read_at, []).append(number)
    for read_at, numbers in by_time.items():
        answers = [
            SourceAnswer(wanted[n], found)
            for n, (found, _) in dated_file_versions(connection, numbers).items()
        ]
        lists.store_answers(connection, answers, read_at, review=review)


def file_versions_of(connection: Connection, researcher_id: int) -> list[PublicationList]:
    query = select(file_versions.c.id).where(file_versions.c.researcher_id == researcher_id)
    return [each for each, _ in dated_file_versions(connection, connection.scalars(query)).values()]


def dated_file_versions(
    connection: Connection, ids: Iterable[int]
) -> dict[int, tuple[PublicationList, float]]:
    """Return the content of each version, and the time at which it was read."""
    query = select(*file_versions.c["id", "data", "read_at"]).where(among(file_versions.c.id, ids))
    rows = connection.execute(query.order_by(file_versions.c.read_at, file_versions.c.id))
    return {number: (unpack(data, PublicationList), at) for number, data, at in rows}
