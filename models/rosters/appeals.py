"""Store appeals: the corrections that researchers ask for, and the office's rulings on them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, false, func, insert, or_, select, true, update

from byline.records import Kind, Listing
from models.access import RosterScope
from models.db.dialects import among
from models.db.serialization import pack, unpack
from models.db.tables import appeals, decisions, members
from models.rosters.decisions import DecisionKind, Signature, all_ids_of
from models.rosters.runs import Run

_CLAIM_LASTS_S = 300


@dataclass(frozen=True, slots=True)
class DecisionRequest:
    """A decision that someone asks for. Each kind of decision uses only some of the fields."""

    kind: DecisionKind
    paper: str = ""
    """A paper's key, its DOI or words of its title."""
    other: str = ""
    """The paper that it is to be merged with."""
    listings: tuple[str, ...] = ()
    authors: int = 0
    profile: str = ""
    added: Listing | None = None
    year: int = 0
    type: Kind = Kind.UNKNOWN
    more: tuple[str, ...] = ()
    """Further papers to merge, when there are more than two."""
    former: str = ""
    """The name, staff id or identifier that the person had before."""
    former_id: int | None = None
    """The researcher that the person was before, in place of `former`."""
    citations: int | None = None
    held: str = ""
    """The source or file whose held list is meant, if the person has several."""
    sure: bool = False
    """Whether the user has confirmed a value that the sources contradict."""


class AppealState(StrEnum):
    OPEN = "open"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True, slots=True)
class Appeal:
    id: int
    researcher_id: int
    roster_id: int
    run_id: int
    state: AppealState
    subject: str
    grounds: str
    created_at: float
    ruled_at: float | None
    ruled_by: str | None
    ruled_why: str | None
    undone: bool
    """Whether the appeal was accepted and its decision was later undone."""
    request: DecisionRequest


def lodge(
    connection: Connection,
    run: Run,
    researcher_id: int,
    request: DecisionRequest,
    subject: str,
    grounds: str,
    now: float,
) -> None:
    whose = {"researcher_id": researcher_id, "roster_id": run.roster_id, "run_id": run.id}
    what = {"state": AppealState.OPEN.value, "subject": subject, "grounds": grounds}
    connection.execute(insert(appeals).values(created_at=now, data=pack(request), **whose, **what))


def _find(
    connection: Connection,
    *which: ColumnElement[bool],
    oldest_first: bool = False,
    limit: int | None = None,
    offset: int = 0,
) -> list[Appeal]:
    query = select(appeals, decisions.c.undone_at).where(*which)
    query = query.outerjoin(decisions, decisions.c.id == appeals.c.decision_id)
    query = query.order_by(appeals.c.id if oldest_first else appeals.c.id.desc())
    return [
        Appeal(
            row.id,
            row.researcher_id,
            row.roster_id,
            row.run_id,
            AppealState(row.state),
            row.subject,
            row.grounds,
            row.created_at,
            row.ruled_at,
            row.ruled_by,
            row.ruled_why,
            row.undone_at is not None,
            unpack(row.data, DecisionRequest),
        )
        for row in connection.execute(query.limit(limit).offset(offset))
    ]


def _is(state: AppealState) -> ColumnElement[bool]:
    return appeals.c.state == state.value


def _within(scope: RosterScope) -> ColumnElement[bool]:
    if scope is None:
        return true()
    whose = appeals.c.roster_id, appeals.c.researcher_id
    return or_(false(), *((whose[0] == n) & among(whose[1], ids) for n, ids in scope.items()))


def by_id(connection: Connection, number: int) -> Appeal | None:
    return next(iter(_find(connection, appeals.c.id == number)), None)


def of_researcher(connection: Connection, roster_id: int, researcher_id: int) -> list[Appeal]:
    theirs = among(appeals.c.researcher_id, all_ids_of(connection, researcher_id))
    return _find(connection, appeals.c.roster_id == roster_id, theirs)


def in_state(
    connection: Connection, state: AppealState, limit: int | None, offset: int, scope: RosterScope
) -> list[Appeal]:
    """Return open appeals from the oldest, and those in any other state from the newest."""
    waiting = state is AppealState.OPEN
    return _find(
        connection, _is(state), _within(scope), oldest_first=waiting, limit=limit, offset=offset
    )


def counts(connection: Connection, scope: RosterScope) -> dict[AppealState, int]:
    query = select(appeals.c.state, func.count()).where(_within(scope)).group_by(appeals.c.state)
    found = dict(connection.execute(query).all())
    return {state: found.get(state.value, 0) for state in AppealState}


def open_runs(connection: Connection, roster_id: int, scope: RosterScope = None) -> list[int]:
    """Return the run against which each of a roster's open appeals was lodged."""
    query = select(appeals.c.run_id).where(_is(AppealState.OPEN), appeals.c.roster_id == roster_id)
    return list(connection.scalars(query.where(_within(scope))))


def contested(connection: Connection, run: Run, ids: Iterable[int] | None = None) -> set[int]:
    """Return the members with an open appeal against this run or an earlier one of its roster."""
    against = (appeals.c.roster_id == run.roster_id, appeals.c.run_id <= run.id)
    query = select(appeals.c.researcher_id).where(_is(AppealState.OPEN), *against)
    appellants = set(connection.scalars(query))
    if not appellants:
        return appellants
    everyone = all_ids_of(connection, *appellants)
    asked = among(members.c.researcher_id, everyone if ids is None else everyone.intersection(ids))
    enrolled = select(members.c.researcher_id).where(members.c.run_id == run.id, asked)
    return set(connection.scalars(enrolled))


def claim(connection: Connection, number: int, now: float) -> bool:
    """Reserve an open appeal, if it is free. The claim expires, in case its process dies."""
    since = appeals.c.heard_since
    free = or_(since.is_(None), since < now - _CLAIM_LASTS_S)
    taking = update(appeals).where(appeals.c.id == number, _is(AppealState.OPEN), free)
    return bool(connection.execute(taking.values(heard_since=now)).rowcount)


def release(connection: Connection, number: int) -> None:
    connection.execute(update(appeals).where(appeals.c.id == number).values(heard_since=None))


def close(
    connection: Connection,
    number: int,
    state: AppealState,
    now: float,
    signed: Signature | None = None,
    decision_id: int | None = None,
) -> None:
    ruling = {"state": state.value, "ruled_at": now, "decision_id": decision_id}
    ruling |= {"ruled_by": signed.who, "ruled_why": signed.why} if signed else {}
    connection.execute(update(appeals).where(appeals.c.id == number).values(ruling))
