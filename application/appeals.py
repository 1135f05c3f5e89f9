"""Private links, the appeals that researchers lodge through them, and the rulings on those."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from application.decisions.decide import decide, latest_result
from application.decisions.effects import Effect
from application.decisions.wording import describe_appeal
from byline.errors import BylineError, NotFoundError
from byline.records import Member
from byline.results.report import PersonResult
from byline.sources.costs import DAY_S
from models.access import rosters_in_scope
from models.rosters import appeals, links, researchers, runs
from models.rosters.appeals import Appeal, AppealState, DecisionRequest
from models.rosters.decisions import Signature
from models.rosters.links import PrivateLink
from models.rosters.runs import Run, title_of
from workers.context import Context

MOST_APPEALS_PER_PERSON = 500
LONGEST_LINK_DAYS = 180

_LOCK = "appeals"


@dataclass(frozen=True, slots=True)
class Invitation:
    """A member's new private link."""

    member: Member
    link: str
    expires_at: float


@dataclass(frozen=True, slots=True)
class ListedAppeal:
    appeal: Appeal
    name: str | None
    """The name of the researcher who lodged it."""
    run: Run | None
    """The latest run of its roster that scored them."""


def make_links(
    context: Context, run: Run, researcher_id: int | None, url: str, who: str, days: int
) -> list[Invitation]:
    """Make a private link for one member, or with None for each. Links cannot be read again."""
    if not 1 <= days <= LONGEST_LINK_DAYS:
        raise BylineError(f"A link lasts from 1 to {LONGEST_LINK_DAYS} days.")
    now, only = context.database.now(), None if researcher_id is None else [researcher_id]
    until = now + days * DAY_S
    with context.database.writing() as connection:
        enrolled = runs.enrolments(connection, run.id, only)
        secrets = links.issue(connection, run.roster_id, enrolled, who, now, until)
    return [Invitation(e.member, f"{url}/link/{secrets[n]}", until) for n, e in enrolled.items()]


def find_link(context: Context, secret: str) -> PrivateLink | None:
    """Return the private link that has this secret, unless it has expired or was revoked."""
    with context.database.reading() as connection:
        return links.by_secret(connection, secret, context.database.now())


def revoke_links(context: Context, run: Run, researcher_id: int | None) -> str:
    """Revoke one member's links in a roster, or with None everyone's, and say how many.

    The answer also names other rosters in which these people still have links, because a roster
    whose file was renamed leaves its links under the old name.
    """
    now = context.database.now()
    with context.database.writing() as connection:
        revoked = links.revoke(connection, run.roster_id, researcher_id, now)
        people = [researcher_id] if researcher_id else runs.researcher_ids(connection, run.id)
        others = sorted(links.rosters_with_links(connection, people, now))
        latest = [runs.current(connection, n) for n in others if context.access.covers(n)]
    left = (
        f" Links still work under run {one.id} of {title_of(one)}: revoke there." for one in latest
    )
    return f"Revoked {revoked:,} link{'s' * (revoked != 1)}.{''.join(left)}"


def lodge_appeal(
    context: Context,
    link: PrivateLink,
    run: Run,
    person: PersonResult,
    request: DecisionRequest,
    grounds: str,
) -> None:
    """Lodge an appeal, unless the same one is open already. It changes no figure.

    The appeal belongs to the researcher whose link was used, and stays theirs if a decision that
    they are this person is undone.
    """
    if not (grounds := grounds.strip()):
        raise BylineError("Say why, so that the office can check it.")
    with context.database.writing(_LOCK) as connection:
        subject = describe_appeal(connection, run, person, request)
        earlier = appeals.of_researcher(connection, run.roster_id, link.researcher_id)
        still_open = [(a.request, a.grounds) for a in earlier if a.state is AppealState.OPEN]
        if (request, grounds) in still_open:
            return
        if len(earlier) >= MOST_APPEALS_PER_PERSON:
            raise BylineError(
                f"{MOST_APPEALS_PER_PERSON} appeals are the limit. Write to the office."
            )
        now = context.database.now()
        appeals.lodge(connection, run, link.researcher_id, request, subject, grounds, now)


def withdraw_appeal(context: Context, link: PrivateLink, number: int) -> None:
    """Withdraw an open appeal of the researcher whose link this is."""
    with context.database.reading() as connection:
        theirs = appeals.of_researcher(connection, link.roster_id, link.researcher_id)
    if number not in {each.id for each in theirs}:
        raise NotFoundError("You made no such appeal.")
    with _claimed(context, number), context.database.writing() as connection:
        appeals.close(connection, number, AppealState.WITHDRAWN, context.database.now())


def count_appeals(context: Context) -> dict[AppealState, int]:
    with context.database.reading() as connection:
        return appeals.counts(connection, rosters_in_scope(connection, context.access))


def list_appeals(
    context: Context,
    state: AppealState = AppealState.OPEN,
    limit: int | None = None,
    offset: int = 0,
) -> list[ListedAppeal]:
    """List the appeals in one state: open ones from the oldest, and others from the newest."""
    with context.database.snapshot() as connection:
        scope = rosters_in_scope(connection, context.access)
        found = appeals.in_state(connection, state, limit, offset, scope)
        names = researchers.names(connection, (each.researcher_id for each in found))
        listed = []
        for each in found:
            scored = runs.runs_that_scored(connection, each.roster_id, each.researcher_id)
            listed.append(
                ListedAppeal(each, names.get(each.researcher_id), next(iter(scored), None))
            )
    return listed


def accept_appeal(context: Context, number: int, signature: Signature) -> Effect:
    """Make the decision that an appeal asks for. If it cannot be made, the appeal stays open."""
    signature = _with_reason(signature)
    # The reason is an answer to the researcher, so it stays with the appeal and is erased with it.
    for_the_log = Signature(signature.who, f"Appeal {number} was accepted")
    with _claimed(context, number) as appeal:
        if (latest := latest_result(context, appeal.roster_id, appeal.researcher_id)) is None:
            raise BylineError("This person is being scored again. Rule when the run is over.")
        # The appeal shows the officer the value that it replaces, so nothing more is asked.
        effect = decide(context, *latest, replace(appeal.request, sure=True), for_the_log)
        with context.database.writing() as connection:
            now, decision_id = context.database.now(), effect.decision.id
            appeals.close(connection, number, AppealState.ACCEPTED, now, signature, decision_id)
    return effect


def reject_appeal(context: Context, number: int, signature: Signature) -> None:
    signature = _with_reason(signature)
    with _claimed(context, number), context.database.writing() as connection:
        appeals.close(connection, number, AppealState.REJECTED, context.database.now(), signature)


def _with_reason(signature: Signature) -> Signature:
    if not (why := signature.why.strip()):
        raise BylineError("A ruling needs its reason, which the researcher will read.")
    return Signature(signature.who, why)


@contextmanager
def _claimed(context: Context, number: int) -> Iterator[Appeal]:
    """Reserve an open appeal, so that two people cannot settle it at the same time."""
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
