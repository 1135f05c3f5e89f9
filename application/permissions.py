"""Decide whether an account may do something, from its role and from what the request names."""

from dataclasses import dataclass

from sqlalchemy import Connection

from application.decisions.log import is_in_scope
from byline.errors import BylineError
from models.access import (
    Access,
    Role,
    has_people_in_scope,
    is_roster_in_scope,
    people_in_scope,
    rosters_in_scope,
)
from models.rosters import appeals, decisions, rosters, runs
from workers.context import Context


class NotPermitted(BylineError):
    """The account's role or scope does not allow this."""


@dataclass(frozen=True, slots=True)
class Requirement:
    """What an action asks of an account."""

    role: Role
    whole_roster: bool = True
    """False only for an action that limits itself to the people who are within scope."""


@dataclass(frozen=True, slots=True)
class Target:
    """What a request is about. Each part that is given must be within scope."""

    roster_id: int | None = None
    run_id: int | None = None
    researcher_id: int | None = None
    appeal_id: int | None = None
    decision_id: int | None = None


def require(context: Context, needed: Requirement, target: Target) -> None:
    """Refuse an action. What is out of scope gets the same answer as what does not exist."""
    if not context.access.has_role(needed.role):
        article = "an" if needed.role is not Role.VIEWER else "a"
        raise NotPermitted(f"This needs the role of {article} {needed.role}.")
    if not is_permitted(context, needed, target):
        raise NotPermitted("This is not within the rosters or units of your account.")


def is_permitted(context: Context, needed: Requirement, target: Target) -> bool:
    access = context.access
    if access.is_administrator or not access.has_role(needed.role):
        return access.is_administrator
    with context.database.reading() as connection:
        return (
            (not target.run_id or _reaches_run(connection, access, needed, target))
            and (not target.roster_id or _reaches_roster(connection, access, needed, target))
            and (not target.appeal_id or _reaches_appeal(connection, access, target.appeal_id))
            and (
                not target.decision_id or _reaches_decision(connection, access, target.decision_id)
            )
        )


def _reaches_run(
    connection: Connection, access: Access, needed: Requirement, target: Target
) -> bool:
    run = runs.by_id(connection, target.run_id or 0)
    if run is None or target.roster_id not in {None, run.roster_id}:
        return False
    person = target.researcher_id
    if access.covers(run.roster_id):
        return person is None or bool(runs.enrolments(connection, run.id, [person]))
    if needed.whole_roster:
        return False
    if person is None:
        return has_people_in_scope(connection, access, run)
    # A link or a decision made from an old run would reach someone who has since changed unit.
    only_reads = needed.role is Role.VIEWER
    checked = [run] if only_reads else [run, runs.current(connection, run.roster_id)]
    return all(people_in_scope(connection, access, each, [person]) for each in checked)


def _reaches_roster(
    connection: Connection, access: Access, needed: Requirement, target: Target
) -> bool:
    number = target.roster_id or 0
    if access.covers(number) or needed.whole_roster:
        return access.covers(number)
    evaluated = (each.id for each in rosters.find(connection, rosters.IS_EVALUATED))
    return number in evaluated and is_roster_in_scope(connection, access, number)


def _reaches_appeal(connection: Connection, access: Access, number: int) -> bool:
    appeal, scope = appeals.by_id(connection, number), rosters_in_scope(connection, access) or {}
    return appeal is not None and appeal.researcher_id in scope.get(appeal.roster_id, ())


def _reaches_decision(connection: Connection, access: Access, number: int) -> bool:
    decision, scope = decisions.by_id(connection, number), rosters_in_scope(connection, access)
    return decision is not None and is_in_scope(connection, decision, scope)
