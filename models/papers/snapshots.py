"""What each member of a run was scored on.

All rosters share the stored lists and works, so these move on after a run has finished. A decision
scores a person again from their snapshot, so that it changes only what it rules on.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from byline.results.assessment import CountedPaper
from byline.results.keys import number_of
from byline.results.lists import GatheredList
from models.db.dialects import among, upsert
from models.db.serialization import digest, hashed, pack, unpack
from models.db.tables import list_copies, results, snapshots


@dataclass(frozen=True, slots=True)
class ListCopy:
    """A stored list as it stood at one time."""

    gathered: GatheredList
    fetched_at: float | None
    digest: int | None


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
    """A finished run that opens again for one person must not score the others again."""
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
