"""Keep works up to date as listings arrive: recluster only what a listing can reach."""

from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection, bindparam, delete, select, text, update

from byline.identity.works.clustering import blocking_keys, cluster, linked
from byline.identity.works.match_record import MatchRecord, match_record
from byline.records import Listing
from byline.results.keys import key_of
from models.db.dialects import among, chunks, upsert
from models.db.serialization import digest, pack, unpack
from models.db.tables import entries, listing_keys, listings
from models.papers import works
from models.rosters import decisions


def match_lists(connection: Connection, list_ids: Collection[int]) -> None:
    """Give each new or changed listing of these lists its work."""
    listed = select(entries.c.listing_id).join(listings, listings.c.id == entries.c.listing_id)
    new = connection.scalars(listed.where(among(entries.c.list_id, list_ids), ~listings.c.matched))
    leaving = connection.scalars(select(listings.c.id).where(text("retired AND NOT matched")))
    if pending := {*new, *leaving}:
        for some in chunks(sorted(pending), 200):
            _index(connection, some)
        recluster(connection, pending)


def _index(connection: Connection, ids: Collection[int]) -> None:
    """Sketch listings, and file them under their blocking keys."""
    query = select(listings.c.id, listings.c.data, listings.c.sketch)
    sketched, stale, filed = [], [], []
    # Locked, so that a crawler cannot change a listing between this read and `matched`.
    locked = query.where(among(listings.c.id, ids)).order_by(listings.c.id).with_for_update()
    for number, data, former in connection.execute(locked).all():
        drawn = match_record(unpack(data, Listing))
        keys, old_keys = _keys(drawn), _keys(unpack(former, MatchRecord)) if former else set()
        sketched.append({"number": number, "sketch": pack(drawn), "matched": True})
        stale += [(key, number) for key in old_keys - keys]
        filed += [{"key": key, "listing_id": number} for key in keys]
    connection.execute(update(listings).where(listings.c.id == bindparam("number")), sketched)
    _unfile(connection, stale)
    upsert(connection, listing_keys, filed, replace=False)


def _unfile(connection: Connection, filed: Sequence[tuple[int, int]]) -> None:
    same = (listing_keys.c.key == bindparam("k"), listing_keys.c.listing_id == bindparam("n"))
    if rows := [{"k": key, "n": number} for key, number in filed]:
        connection.execute(delete(listing_keys).where(*same), rows)


def forget(connection: Connection, ids: Collection[int]) -> None:
    """Delete listings outright."""
    gone = delete(listings).where(among(listings.c.id, ids))
    rows = connection.execute(gone.returning(listings.c.id, listings.c.sketch)).all()
    _unfile(
        connection,
        [(k, n) for n, drawn in rows if drawn for k in _keys(unpack(drawn, MatchRecord))],
    )


def _keys(drawn: MatchRecord) -> set[int]:
    return {digest(key.encode(errors="replace")) for key in blocking_keys(drawn)}


def works_like(connection: Connection, drawn: MatchRecord) -> set[int]:
    """The works that a description fits. Nothing is stored of it."""
    filed = select(listing_keys.c.listing_id).where(among(listing_keys.c.key, _keys(drawn)))
    query = select(listings.c.work_id, listings.c.sketch).where(listings.c.id.in_(filed))
    rows = connection.execute(query.where(listings.c.work_id.is_not(None), ~listings.c.retired))
    return {work_id for work_id, other in rows if linked(drawn, unpack(other, MatchRecord))}


class _Neighbourhood:
    """All listings whose work can depend on the given ones."""

    def __init__(self, connection: Connection, start: Collection[int]) -> None:
        self._connection = connection
        self._seen: dict[int, tuple[MatchRecord, int | None]] = {}
        self.members: set[int] = set()
        self.together: set[tuple[int, int]] = set()
        self.apart: set[tuple[int, int]] = set()
        frontier = set(start)
        while frontier := self._load(frontier) - self.members:
            self.members |= frontier
            frontier = self._linked(frontier) | self._workmates(frontier) | self._ruled(frontier)

    def sketch(self, number: int) -> MatchRecord:
        return self._seen[number][0]

    def work(self, number: int) -> int | None:
        return self._seen[number][1]

    def _load(self, ids: set[int]) -> set[int]:
        if missing := ids - self._seen.keys():
            query = select(listings.c.id, listings.c.sketch, listings.c.work_id)
            query = query.where(among(listings.c.id, missing), listings.c.sketch.is_not(None))
            for number, drawn, work_id in self._connection.execute(query):
                self._seen[number] = unpack(drawn, MatchRecord), work_id
        return ids & self._seen.keys()

    def _linked(self, frontier: set[int]) -> set[int]:
        holders: dict[int, list[int]] = {}
        for number in frontier:
            for key in _keys(self.sketch(number)):
                holders.setdefault(key, []).append(number)
        query = select(listing_keys).where(among(listing_keys.c.key, holders))
        rivals: dict[int, set[int]] = {}
        for key, number in self._connection.execute(query):
            if number not in self.members:
                rivals.setdefault(number, set()).update(holders[key])
        return {
            number
            for number in self._load(set(rivals))
            if any(linked(self.sketch(number), self.sketch(other)) for other in rivals[number])
        }

    def _workmates(self, frontier: set[int]) -> set[int]:
        work_ids = {work for number in frontier if (work := self.work(number)) is not None}
        query = select(listings.c.id).where(among(listings.c.work_id, work_ids))
        return set(self._connection.scalars(query)) if work_ids else set()

    def _ruled(self, frontier: set[int]) -> set[int]:
        together, apart = decisions.pairs(self._connection, frontier)
        self.together |= together
        self.apart |= apart
        return {number for pair in together | apart for number in pair}


def recluster(connection: Connection, listing_ids: Collection[int]) -> None:
    """Recompute the works that these listings can reach. A work has its lowest listing's id."""
    near = _Neighbourhood(connection, listing_ids)
    numbers = {key_of(number): number for number in near.members}
    moved, touched = [], set()
    for keys in cluster(
        {key: near.sketch(number) for key, number in numbers.items()},
        together=_as_keys(near.together),
        apart=_as_keys(near.apart),
    ):
        work_id = numbers[min(keys)]
        for number in map(numbers.__getitem__, keys):
            if (former := near.work(number)) != work_id:
                moved.append({"number": number, "work_id": work_id})
                touched |= {work_id, former or work_id}
            elif number in listing_ids:
                touched.add(work_id)
    if moved:
        connection.execute(update(listings).where(listings.c.id == bindparam("number")), moved)
    works.redescribe(connection, touched)


def _as_keys(pairs: Iterable[tuple[int, int]]) -> list[tuple[str, str]]:
    return sorted((key_of(a), key_of(b)) for a, b in pairs)
