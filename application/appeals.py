"""An appeal, from the private link by which it is lodged to its ruling."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from application.decisions.decide import carry_out, current_record
from application.decisions.effects import Effect
from application.decisions.wording import describe_request
from byline.errors import BylineError
from byline.records import Member
from byline.results.report import PersonResult
from models.rosters import appeals, links, runs
from models.rosters.appeals import Appeal, AppealState, DecisionRequest
from models.rosters.decisions import Signature
from models.rosters.runs import Run, title_of
from workers.context import Context

MOST_A_PERSON = 500

_LOCK = "appeals"


@dataclass(frozen=True, slots=True)
class Invitation:
    member: Member
    link: str
    expires_at: float


def invite(
    context: Context, run: Run, researcher_id: int | None, url: str, who: str, days: int
) -> list[Invitation]:
    """A new private link for one member, or with None for each. It cannot be read again."""
    if not 1 <= days <= links.LONGEST_DAYS:
        raise BylineError(f"A link lasts from 1 to {links.LONGEST_DAYS} days.")
    now, only = context.database.now(), None if researcher_id is None else [researcher_id]
    until = now + days * 86400
    with context.database.writing() as connection:
        enrolled = runs.enrolments(connection, run.id, only)
        secrets = links.issue(connection, run.roster_id, enrolled, who, now, until)
    return [Invitation(e.member, f"{url}/link/{secrets[n]}", until) for n, e in enrolled.items()]


def revoke_links(context: Context, run: Run, researcher_id: int | None) -> str:
    """One member's, or with None everyone's. Says how many, and where others of theirs still work.

    A roster whose file was renamed has left its links with the old name.
    """
    now = context.database.now()
    with context.database.writing() as connection:
        revoked = links.revoke(connection, run.roster_id, researcher_id, now)
        people = [researcher_id] if researcher_id else runs.researcher_ids(connection, run.id)
        others = sorted(links.rosters_with_links(connection, people, now))
        latest = [runs.of_roster(connection, each, limit=1)[0] for each in others]
    left = (
        f" Links still work under run {one.id} of {title_of(one)}: revoke there." for one in latest
    )
    return f"Revoked {revoked:,} link{'s' * (revoked != 1)}.{''.join(left)}"


def lodge(
    context: Context, run: Run, person: PersonResult, asked: DecisionRequest, grounds: str, by: int
) -> None:
    """No figure changes, but the result is marked as contested. A repeat is not lodged again.

    `by` is the researcher whose link was used. The appeal stays theirs if a decision that they
    are this person is undone.
    """
    if not (grounds := grounds.strip()):
        raise BylineError("Say why, so that the office can check it.")
    subject = describe_request(context, person, asked)
    with context.database.writing(_LOCK) as connection:
        made = appeals.of_researcher(connection, run.roster_id, by)
        if (AppealState.OPEN, asked, grounds) in [(a.state, a.correction, a.grounds) for a in made]:
            return
        if len(made) >= MOST_A_PERSON:
            raise BylineError(f"{MOST_A_PERSON} appeals are the limit. Write to the office.")
        appeals.lodge(connection, run, by, asked, subject, grounds, context.database.now())


def accept(context: Context, number: int, signed: Signature) -> Effect:
    """Makes the decision that was asked for. If that cannot be made, the appeal stays open."""
    _check(signed)
    # The reason answers the researcher, so it stays with the appeal and is erased with them.
    cited = Signature(signed.who, f"Appeal {number} was accepted")
    with _taken_up(context, number) as appeal:
        record = current_record(context, appeal.roster_id, appeal.researcher_id)
        if record is None:
            raise BylineError("This person is being scored again. Rule when the run is over.")
        effect = carry_out(context, *record, appeal.correction, cited)
        _close(context, number, AppealState.ACCEPTED, signed, effect.decision.id)
    return effect


def reject(context: Context, number: int, signed: Signature) -> None:
    _check(signed)
    with _taken_up(context, number):
        _close(context, number, AppealState.REJECTED, signed)


def withdraw(context: Context, number: int) -> None:
    with _taken_up(context, number):
        _close(context, number, AppealState.WITHDRAWN)


def _check(signed: Signature) -> None:
    if not signed.why.strip():
        raise BylineError("A ruling needs its reason, which the researcher will read.")


@contextmanager
def _taken_up(context: Context, number: int) -> Iterator[Appeal]:
    with context.database.writing() as connection:
        if (appeal := appeals.by_id(connection, number)) is None:
            raise BylineError(f"There is no appeal {number}.")
        if not appeals.claim(connection, number, context.database.now()):
            raise BylineError(f"Appeal {number} is settled, or someone is ruling on it now.")
    try:
        yield appeal
    finally:
        with context.database.writing() as connection:
            appeals.release(connection, number)


def _close(
    context: Context,
    number: int,
    state: AppealState,
    signed: Signature | None = None,
    decision_id: int | None = None,
) -> None:
    with context.database.writing() as connection:
        appeals.close(connection, number, state, context.database.now(), signed, decision_id)
