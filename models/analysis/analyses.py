"""A roster's analysis: its options, topic model, overview, departments and expert index."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from models.analysis import full_text, tables
from models.analysis.tables import analysed_units, analyses, index_parts
from models.analysis.values import AnalysedUnit, AnalysisOptions, Overview
from models.db.dialects import among, upsert
from models.db.serialization import digest, hashed, pack, unpack
from models.db.tables import members, rosters, runs
from models.queue import progress

_PART = 2**20

TopicNames = dict[tuple[int, str], str]
"""The names that staff gave, by number and label, so that none passes to a newly found topic."""


@dataclass(frozen=True, slots=True)
class StoredAnalysis:
    roster_id: int
    run_id: int
    """The run that does the analysis, and not the one that is analysed."""
    options: AnalysisOptions
    overview: Overview | None
    step: str | None
    """The stage whose tasks were queued last."""
    index_digest: int | None
    model_digest: int | None
    trained_on: int | None
    no_model_because: str | None

    @property
    def models_digest(self) -> int | None:
        """The digest of the topic model and the embedding model in use, if there are any."""
        embedding = self.options.embedding
        return hashed(self.model_digest, embedding.probe) if embedding else self.model_digest


def _find(connection: Connection, which: ColumnElement[bool]) -> StoredAnalysis | None:
    columns = [column for column in analyses.c if column.name not in ("model", "topic_names")]
    if (row := connection.execute(select(*columns).where(which)).first()) is None:
        return None
    values = row._asdict()
    values["options"] = unpack(values.pop("brief"), AnalysisOptions)
    values["overview"] = row.overview and unpack(row.overview, Overview)
    return StoredAnalysis(**values)


def of_roster(connection: Connection, roster_id: int) -> StoredAnalysis | None:
    return _find(connection, analyses.c.roster_id == roster_id)


def of_job(connection: Connection, run_id: int) -> StoredAnalysis | None:
    return _find(connection, analyses.c.run_id == run_id)


def store_options(
    connection: Connection, roster_id: int, run_id: int, options: AnalysisOptions
) -> None:
    upsert(
        connection, analyses, [{"roster_id": roster_id, "run_id": run_id, "brief": pack(options)}]
    )


def _change(connection: Connection, roster_id: int, **values: object) -> None:
    connection.execute(update(analyses).where(analyses.c.roster_id == roster_id).values(values))


def store_step(connection: Connection, roster_id: int, step: str | None) -> None:
    _change(connection, roster_id, step=step)


def store_model(connection: Connection, roster_id: int, model: bytes, trained_on: int) -> None:
    facts = {"model_digest": digest(model), "trained_on": trained_on, "no_model_because": None}
    _change(connection, roster_id, model=model, **facts)


def drop_model(connection: Connection, roster_id: int, because: str | None = None) -> None:
    cleared = dict.fromkeys(["model", "model_digest", "trained_on"])
    _change(connection, roster_id, no_model_because=because, **cleared)


def model(connection: Connection, roster_id: int) -> bytes | None:
    query = select(analyses.c.model).where(analyses.c.roster_id == roster_id)
    found: bytes | None = connection.scalar(query)
    return found


def topic_names(connection: Connection, roster_id: int) -> TopicNames:
    query = select(analyses.c.topic_names).where(analyses.c.roster_id == roster_id)
    return dict(unpack(connection.scalar(query) or b"[]", list[tuple[tuple[int, str], str]]))


def store_topic_names(connection: Connection, roster_id: int, names: TopicNames) -> None:
    _change(connection, roster_id, topic_names=pack(list(names.items())))


def store_overview(connection: Connection, roster_id: int, overview: Overview) -> None:
    _change(connection, roster_id, overview=pack(overview))


def store_units(connection: Connection, roster_id: int, units: Iterable[AnalysedUnit]) -> None:
    connection.execute(delete(analysed_units).where(analysed_units.c.roster_id == roster_id))
    rows = [
        {"roster_id": roster_id, "id": hashed(unit.name), "name": unit.name, "data": pack(unit)}
        for unit in units
    ]
    upsert(connection, analysed_units, rows)


def unit_names(connection: Connection, roster_id: int) -> Sequence[str]:
    query = select(analysed_units.c.name).where(analysed_units.c.roster_id == roster_id)
    return sorted(filter(None, connection.scalars(query)))


def unit(connection: Connection, roster_id: int, name: str) -> AnalysedUnit:
    ours = (analysed_units.c.roster_id == roster_id, analysed_units.c.id == hashed(name))
    return unpack(
        connection.scalars(select(analysed_units.c.data).where(*ours)).one(), AnalysedUnit
    )


def store_index(
    connection: Connection, roster_id: int, index_digest: int, path: Path | None
) -> None:
    """Store the index in parts, since a national one is too large for one database value."""
    connection.execute(delete(index_parts).where(index_parts.c.roster_id == roster_id))
    _change(connection, roster_id, index_digest=index_digest if path else None)
    if path:
        with path.open("rb") as file:
            for position, data in enumerate(iter(partial(file.read, _PART), b"")):
                row = {"roster_id": roster_id, "position": position, "data": data}
                connection.execute(insert(index_parts), row)


def index(connection: Connection, index_digest: int) -> Iterator[bytes]:
    """Yield the parts of an expert index, or nothing if it has been replaced."""
    query = select(index_parts.c.data).join(
        analyses, analyses.c.roster_id == index_parts.c.roster_id
    )
    query = query.where(analyses.c.index_digest == index_digest)
    position = 0
    while part := connection.scalar(query.where(index_parts.c.position == position)):
        yield part
        position += 1


def index_digests(connection: Connection) -> set[int]:
    return set(filter(None, connection.scalars(select(analyses.c.index_digest))))


_BY_ROSTER = (
    tables.analysed_people,
    tables.analysed_authorships,
    tables.analysed_papers,
    tables.analysed_units,
    tables.index_parts,
    tables.search_texts,
    analyses,
)


def delete_for_person(connection: Connection, researcher_id: int) -> None:
    """Delete the analysis of every roster that the person was ever on.

    The words of their papers cannot be removed from a topic model, and the model is kept even after
    they leave the roster.
    """
    theirs = select(runs.c.roster_id).join(members, members.c.run_id == runs.c.id)
    theirs = theirs.where(members.c.researcher_id == researcher_id)
    delete_of_rosters(connection, set(connection.scalars(theirs)))


def delete_of_rosters(connection: Connection, roster_ids: Iterable[int]) -> None:
    query = select(analyses.c.roster_id, analyses.c.run_id)
    found = connection.execute(query.where(among(analyses.c.roster_id, roster_ids))).all()
    for roster_id, run_id in found:
        # The tasks are deleted first, so that a worker that is still busy can write nothing.
        progress.drop(connection, run_id)
        ended = delete(runs).where(runs.c.id == run_id).returning(runs.c.roster_id)
        connection.execute(delete(rosters).where(rosters.c.id == connection.scalar(ended)))
        for table in _BY_ROSTER:
            connection.execute(delete(table).where(table.c.roster_id == roster_id))
    if found:
        full_text.purge(connection)
