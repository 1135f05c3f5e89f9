"""A crawl's frontier and history: one row for each address that it has seen.

A page's body is kept only until a worker has read it, since it holds contact details.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import TypeVar

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack
from models.discovery.tables import leads

T = TypeVar("T")


class UrlPurpose(StrEnum):
    """What an address is fetched for."""

    SEARCH = "search"
    PUBLICATIONS = "publications"
    PDF = "pdf"


class UrlState(StrEnum):
    WAITING = "waiting"
    ORDERED = "ordered"
    """A task to fetch it is in the queue."""
    READ = "read"
    DEAD = "dead"
    FAILED = "failed"
    """The failure may be temporary, so the address is tried again when the discovery is."""
    TRAP = "trap"
    COVERED = "covered"
    """It was already reached through a redirect, or is fetched for another purpose."""
    OUTSIDE = "outside"
    """It looks useful, but is not on an allowed site. Its note names the site."""
    ERASED = "erased"
    """Its owner was erased. Only its id is kept, so that it is not fetched again."""


BUDGETED_STATES = (UrlState.ORDERED, UrlState.READ, UrlState.DEAD, UrlState.FAILED)
"""These count against the budget."""


@dataclass(frozen=True, slots=True)
class FrontierUrl:
    id: int
    aim: UrlPurpose
    url: str
    priority: float = 1.0
    place: int = 0
    """The order in which the addresses were seen. It breaks ties in priority."""
    parent_id: int | None = None
    owner: str | None = None
    """The name of the person whose page linked to this list of publications or PDF."""
    turn: int | None = None
    """Its position in the order of fetching, once it has been queued."""
    fruitful: bool = False
    """Whether it was a homepage, or led to one."""
    note: str | None = None
    """The reason why nothing was read from it."""


@dataclass(frozen=True, slots=True)
class FetchResult:
    """The result of fetching one address: a compressed body, or a failure."""

    final_url: str
    charset: str | None = None
    failure: str | None = None
    lasting: bool = True
    body: bytes | None = None


_COLUMNS = leads.c[tuple(FrontierUrl.__dataclass_fields__)]


def in_states(run_id: int, *states: UrlState) -> ColumnElement[bool]:
    return (leads.c.run_id == run_id) & leads.c.state.in_([state.value for state in states])


def _find(
    connection: Connection,
    *which: ColumnElement[bool],
    order: Sequence[ColumnElement[object]] = (),
    limit: int | None = None,
) -> list[FrontierUrl]:
    rows = connection.execute(select(*_COLUMNS).where(*which).order_by(*order).limit(limit))
    return [FrontierUrl(row[0], UrlPurpose(row[1]), *row[2:]) for row in rows]


def by_id(connection: Connection, ids: Iterable[int]) -> dict[int, FrontierUrl]:
    return {entry.id: entry for entry in _find(connection, among(leads.c.id, ids))}


def of_run(connection: Connection, run_id: int) -> list[FrontierUrl]:
    return _find(connection, leads.c.run_id == run_id)


def best_waiting(
    connection: Connection, run_id: int, aim: UrlPurpose, most: int
) -> list[FrontierUrl]:
    order = (leads.c.priority.desc(), leads.c.place)
    waiting = (in_states(run_id, UrlState.WAITING), leads.c.aim == aim.value)
    return _find(connection, *waiting, order=order, limit=most)


def history(connection: Connection, run_id: int, latest: int | None = None) -> list[FrontierUrl]:
    """Return the addresses that were queued, in the order of fetching."""
    fetched = (leads.c.run_id == run_id, leads.c.turn.is_not(None))
    return _find(connection, *fetched, order=[leads.c.turn.desc()], limit=latest)[::-1]


def add(
    connection: Connection,
    run_id: int,
    new: Iterable[FrontierUrl],
    state: UrlState = UrlState.WAITING,
) -> None:
    """Add addresses. One that is still waiting keeps the best priority that any link gave it."""
    chosen = {entry.id: entry for entry in sorted(new, key=_rank)}
    query = select(*leads.c["id", "state", "priority", "place"]).where(among(leads.c.id, chosen))
    for number, old_state, priority, place in connection.execute(query).all():
        no_better = state is UrlState.WAITING and _rank(chosen[number]) <= (priority, -place)
        if old_state != UrlState.WAITING or no_better:
            del chosen[number]
    shared = {"run_id": run_id, "state": state.value}
    rows = [asdict(entry) | shared | {"aim": entry.aim.value} for entry in chosen.values()]
    upsert(connection, leads, rows)


def _rank(entry: FrontierUrl) -> tuple[float, int]:
    return entry.priority, -entry.place


def set_state(connection: Connection, entry_id: int, state: UrlState, **values: object) -> None:
    changes = {"state": state.value, "body": None, "arrival": None} | values
    connection.execute(update(leads).where(leads.c.id == entry_id).values(changes))


def erase(connection: Connection, ids: Collection[int]) -> None:
    kept = ("id", "run_id", "aim", "priority", "place", "fruitful")
    blank = {column.name: None for column in leads.c if column.name not in kept}
    changes = blank | {"state": UrlState.ERASED.value, "url": ""}
    connection.execute(update(leads).where(among(leads.c.id, ids)).values(changes))


def clear_owner(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(update(leads).where(among(leads.c.id, ids)).values(owner=None))


def mark_fruitful(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(update(leads).where(among(leads.c.id, ids)).values(fruitful=True))


def change_states(
    connection: Connection, run_id: int, was: UrlState, to: UrlState, note: str | None = None
) -> None:
    """Move all of a run's addresses that are in the state `was` to the state `to`."""
    changes: dict[str, object] = {"state": to.value, "note": note, "body": None, "arrival": None}
    if to is UrlState.WAITING:
        changes["turn"] = None
    connection.execute(update(leads).where(in_states(run_id, was)).values(changes))


def store_fetch_result(connection: Connection, entry_id: int, result: FetchResult) -> None:
    queued = update(leads).where(leads.c.id == bindparam("number"), leads.c.state == "ordered")
    values = {"arrival": pack(replace(result, body=None)), "body": result.body}
    connection.execute(queued, {"number": entry_id} | values)


def fetch_result_of(connection: Connection, entry_id: int) -> FetchResult | None:
    row = connection.execute(
        select(*leads.c["arrival", "body"]).where(leads.c.id == entry_id)
    ).one()
    return (row.arrival and replace(unpack(row.arrival, FetchResult), body=row.body)) or None


def any_queued(connection: Connection, run_id: int) -> bool:
    query = select(leads.c.id).where(in_states(run_id, UrlState.ORDERED))
    return connection.scalar(query.limit(1)) is not None


def count_urls(connection: Connection, run_id: int) -> Counter[tuple[UrlPurpose, UrlState]]:
    query = select(leads.c.aim, leads.c.state, func.count()).where(leads.c.run_id == run_id)
    rows = connection.execute(query.group_by(*leads.c["state", "aim"]))
    return Counter({(UrlPurpose(aim), UrlState(state)): number for aim, state, number in rows})


def count_notes(connection: Connection, run_id: int, *states: UrlState) -> dict[str, int]:
    """Count the addresses in these states by their note, with the commonest note first."""
    query = (
        select(leads.c.note, func.count()).where(in_states(run_id, *states)).group_by(leads.c.note)
    )
    return dict(connection.execute(query.order_by(func.count().desc(), leads.c.note)).all())


def findings(connection: Connection, run_id: int, decode: Callable[[bytes], T]) -> dict[int, T]:
    """Return the findings by address id, in the order of fetching."""
    query = select(*leads.c["id", "finding"]).where(in_states(run_id, UrlState.READ))
    rows = connection.execute(query.where(leads.c.finding.is_not(None)).order_by(leads.c.turn))
    return {number: decode(data) for number, data in rows}


def features(connection: Connection, run_id: int, most: int) -> Sequence[bytes]:
    query = select(leads.c.features).where(
        in_states(run_id, UrlState.READ), leads.c.features.is_not(None)
    )
    return connection.scalars(query.order_by(leads.c.turn).limit(most)).all()


def start_failure(connection: Connection, run_id: int) -> str | None:
    """Return the reason why the start page could not be read, if it could not."""
    unread = in_states(run_id, UrlState.DEAD, UrlState.FAILED)
    note: str | None = connection.scalar(
        select(leads.c.note).where(unread, leads.c.parent_id.is_(None))
    )
    return note
