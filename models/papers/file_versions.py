"""Every version of the files that rosters have named, as they were read.

A version's id comes from its content, so an unchanged file is stored once. Only the version that
is in use is also among the stored lists, where it can describe works.
"""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, select

from byline.records import PublicationList
from models.db.dialects import among, upsert
from models.db.serialization import hashed, pack, unpack
from models.db.tables import file_versions
from models.db.tables import lists as lists_table
from models.papers import lists
from models.papers.lists import SourceAnswer
from models.papers.queries import Query


def version_id(query: Query, digest: int | None) -> int:
    return hashed(query.id, digest)


def store(
    connection: Connection, versions: Sequence[tuple[int, int, PublicationList]], read_at: float
) -> None:
    """Each version is given as its id, its researcher's id and its content."""
    rows = [
        {"id": number, "researcher_id": researcher_id, "read_at": read_at, "data": pack(found)}
        for number, researcher_id, found in versions
    ]
    upsert(connection, file_versions, rows)


def put_in_use(connection: Connection, wanted: Mapping[int, Query], *, review: bool = True) -> None:
    """Make each version the stored list of its query. With `review`, a sudden fall is held."""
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
            SourceAnswer(wanted[n], found) for n, found in _load(connection, numbers).items()
        ]
        lists.store_answers(connection, answers, read_at, review=review)


def of_researcher(connection: Connection, researcher_id: int) -> list[PublicationList]:
    query = select(file_versions.c.id).where(file_versions.c.researcher_id == researcher_id)
    return list(_load(connection, connection.scalars(query)).values())


def _load(connection: Connection, ids: Iterable[int]) -> dict[int, PublicationList]:
    query = select(*file_versions.c["id", "data"]).where(among(file_versions.c.id, ids))
    rows = connection.execute(query.order_by(file_versions.c.read_at, file_versions.c.id))
    return {number: unpack(data, PublicationList) for number, data in rows}
