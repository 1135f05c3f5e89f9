"""Drop the analyses that a person's papers went into: their words are all through a model."""

from sqlalchemy import Connection, delete, select

from models.analysis import full_text, tables
from models.analysis.tables import analyses
from models.db.tables import members, rosters, runs
from models.queue import progress

_BY_ROSTER = (
    tables.analysed_people,
    tables.analysed_authorships,
    tables.analysed_papers,
    tables.analysed_units,
    tables.index_parts,
    tables.search_texts,
    analyses,
)


def forget(connection: Connection, researcher_id: int) -> None:
    """Of every roster that they were ever on, since a model outlasts a change of members."""
    theirs = select(runs.c.roster_id).join(members, members.c.run_id == runs.c.id)
    theirs = theirs.where(members.c.researcher_id == researcher_id)
    query = select(analyses.c.roster_id, analyses.c.run_id).where(analyses.c.roster_id.in_(theirs))
    found = connection.execute(query).all()
    for roster_id, run_id in found:
        # The tasks go first, so that a worker which is still at it can write nothing.
        progress.drop(connection, run_id)
        ended = delete(runs).where(runs.c.id == run_id).returning(runs.c.roster_id)
        connection.execute(delete(rosters).where(rosters.c.id == connection.scalar(ended)))
        for table in _BY_ROSTER:
            connection.execute(delete(table).where(table.c.roster_id == roster_id))
    if found:
        full_text.purge(connection)
