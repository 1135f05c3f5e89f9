"""Decide that a member is a researcher who was known before, as after a change of surname.

Nothing is moved. The two researchers count as one wherever links, appeals and decisions are read,
so undoing the decision parts them exactly as they were.
"""

from application.decisions.effects import Effect, check_signed, take_effect
from application.decisions.requests import check_is_standing
from application.decisions.rescore import regather
from byline.errors import BylineError
from byline.records import Member
from byline.results.find import find_member_row
from byline.sources.rosters.duplicates import email_of
from models.rosters import decisions, researchers, runs
from models.rosters.decisions import DecisionDetail, DecisionKind, Signature
from models.rosters.runs import Run
from workers.context import Context
from workers.pipeline.run_lifecycle import ROSTERS_LOCK


def find_former(context: Context, run: Run, researcher_id: int, text: str | None) -> int:
    """Someone who has left the roster, or whom the member may be. With no text, the only such."""
    with context.database.reading() as connection:
        absent = researchers.absent_from(connection, run.roster_id)
        doubts = researchers.open_doubts(connection, run.roster_id)
    likely = [each.other_id for each in doubts if each.researcher_id == researcher_id]
    if text:
        try:
            return find_member_row(absent, text)
        except BylineError as error:
            raise BylineError(f"Among those who have left the roster: {error}") from None
    if len(likely) != 1:
        raise BylineError("Say who they were before: give the former name, staff id or identifier.")
    return likely[0]


def declare_same(
    context: Context, run: Run, researcher_id: int, former_id: int, signed: Signature
) -> Effect:
    """The former researcher's links, appeals and decisions become the member's too."""
    check_signed(signed)
    check_is_standing(context, run, researcher_id)
    with context.database.writing(ROSTERS_LOCK) as connection:
        former = researchers.absent_from(connection, run.roster_id).get(former_id)
        same = decisions.same_people(connection, [researcher_id, former_id])
        enrolled = runs.enrolments(connection, run.id, {researcher_id, *same[former_id]})
        if researcher_id not in enrolled:
            raise BylineError(f"That person is not in run {run.id}.")
        if former_id in same[researcher_id]:
            raise BylineError("These two are one person already.")
        if former is None or len(enrolled) > 1:
            raise BylineError(
                "The other person must be someone who is no longer on the roster. "
                "If two rows are one person, take one row off the roster."
            )
        member = enrolled[researcher_id].member
        subject = f"{described(member)} is the same person as {described(former)}"
        theirs = decisions.of_researchers(connection, [former_id])
        decision = decisions.record(
            connection,
            DecisionKind.SAME,
            subject,
            signed,
            context.database.now(),
            researcher_id=researcher_id,
            detail=DecisionDetail(same_as=former_id),
        )
    effect = take_effect(context, decision)
    if any(each.kind is DecisionKind.CHOOSE for each in theirs):
        regather(context, run.roster_id, researcher_id)
    return effect


def described(member: Member) -> str:
    """A name, with what tells its bearer from a namesake."""
    staff_id = member.staff_id and f"staff id {member.staff_id}"
    details = ", ".join(filter(None, [staff_id, member.department, email_of(member)]))
    name = member.name or " ".join(member.ids)
    return f"{name} ({details})" if details else name
