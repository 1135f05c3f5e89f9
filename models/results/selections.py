"""Store what a run's selection was asked to be, and the selection that was last made from that."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from byline.journals.lists import JournalFile
from byline.submissions.rules import SubmissionRules
from byline.submissions.scores import ScoreFile
from byline.submissions.values import OutputSelection
from models.db.dialects import among, upsert
from models.db.serialization import hashed, pack, unpack
from models.db.tables import members, selections


@dataclass(frozen=True, slots=True)
class SelectionRequest:
    rules: SubmissionRules
    scores: ScoreFile | None = None
    journals: tuple[JournalFile, ...] = ()
    """If there are none, the run's own lists are used."""
    settings: tuple[str, ...] = ()
    """As they were typed. `rules` already has their values."""


def results_digest(connection: Connection, run_id: int) -> int:
    """Return a number that changes whenever a decision or an erasure changes the run's results."""
    query = select(members.c.result_id).where(members.c.run_id == run_id)
    return hashed(list(connection.scalars(query.order_by(members.c.researcher_id))))


def store(
    connection: Connection,
    run_id: int,
    request: SelectionRequest,
    digest: int,
    made: OutputSelection | None,
) -> None:
    row = {
        "run_id": run_id,
        "request": pack(request),
        "digest": digest,
        "data": made and pack(made),
    }
    upsert(connection, selections, [row], replace=True)


def exists(connection: Connection, run_id: int) -> bool:
    return bool(connection.scalar(select(1).where(selections.c.run_id == run_id)))


def request_of(connection: Connection, run_id: int) -> SelectionRequest | None:
    data = connection.scalar(select(selections.c.request).where(selections.c.run_id == run_id))
    return unpack(data, SelectionRequest) if data else None


def if_current(connection: Connection, run_id: int) -> OutputSelection | None:
    """Return the stored selection, unless the results have changed since it was made."""
    which = selections.c.run_id == run_id, selections.c.digest == results_digest(connection, run_id)
    data = connection.scalar(select(selections.c.data).where(*which))
    return unpack(data, OutputSelection) if data else None


def is_stale(connection: Connection, run_id: int) -> bool:
    """Return whether the run has a selection that must be made again before it is read."""
    query = select(selections.c.digest, selections.c.data.is_(None))
    row = connection.execute(query.where(selections.c.run_id == run_id)).first()
    return row is not None and (bool(row[1]) or row[0] != results_digest(connection, run_id))


def forget_made(connection: Connection, researcher_ids: Collection[int]) -> None:
    """Drop the selections that name these people. Each is made again when it is next read."""
    runs = select(members.c.run_id).where(among(members.c.researcher_id, researcher_ids))
    connection.execute(update(selections).where(selections.c.run_id.in_(runs)).values(data=None))
