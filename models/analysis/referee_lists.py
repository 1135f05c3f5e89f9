"""Store the lists of referees that were made on the web, until someone deletes them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select

from models.db.dialects import among
from models.db.tables import referee_list_people, referee_lists


@dataclass(frozen=True, slots=True)
class SavedList:
    id: int
    filename: str
    submissions: int
    created_at: float


_SUMMARY = referee_lists.c["id", "filename", "submissions", "created_at"]


def add(
    connection: Connection,
    run_id: int,
    filename: str,
    submissions: int,
    data: bytes,
    times_suggested: Mapping[int, int],
    now: float,
) -> int:
    """Store a list and return its id. `times_suggested` has everyone whom the list names."""
    row = {"run_id": run_id, "filename": filename, "submissions": submissions, "created_at": now}
    adding = insert(referee_lists).values(**row, data=data).returning(referee_lists.c.id)
    list_id: int = connection.execute(adding).scalar_one()
    named = [
        {"list_id": list_id, "researcher_id": person, "run_id": run_id, "times_suggested": times}
        for person, times in times_suggested.items()
    ]
    if named:
        connection.execute(insert(referee_list_people), named)
    return list_id


def of_run(connection: Connection, run_id: int) -> list[SavedList]:
    """Return a run's lists, the newest first."""
    query = select(*_SUMMARY).where(referee_lists.c.run_id == run_id)
    return [SavedList(*row) for row in connection.execute(query.order_by(_SUMMARY.id.desc()))]


def by_id(connection: Connection, run_id: int, list_id: int) -> tuple[SavedList, bytes] | None:
    which = referee_lists.c.run_id == run_id, referee_lists.c.id == list_id
    row = connection.execute(select(*_SUMMARY, referee_lists.c.data).where(*which)).first()
    return (SavedList(*row[:-1]), row.data) if row else None


def drop(connection: Connection, list_ids: Collection[int]) -> None:
    for column in (referee_list_people.c.list_id, referee_lists.c.id):
        connection.execute(delete(column.table).where(among(column, list_ids)))


def drop_naming(connection: Connection, researcher_ids: Collection[int]) -> None:
    """Drop the whole of each list that names these people, since others' reasons name them too."""
    theirs = among(referee_list_people.c.researcher_id, researcher_ids)
    drop(connection, set(connection.scalars(select(referee_list_people.c.list_id).where(theirs))))
