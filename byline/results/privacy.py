"""Remove from a result what its readers must not see.

Stored results never change, and older ones have private details in their sentences. The details are
therefore removed each time that a result is read.
"""

import re
from dataclasses import replace

from byline.results.assessment import Assessment, CountedPaper, Flag
from byline.results.report import PersonResult
from byline.results.work import DECIDED

_OTHER_ROWS = re.compile(r"(?<=is given to different people), in rows .*", re.DOTALL)
_OTHER_OWNER = re.compile(r"(?<=is in the name of ).*(?=\. Check that this is )", re.DOTALL)


def without_reason(decision: str) -> str:
    """Return a decision's sentence without the reason that version 0.2.0 wrote at its end."""
    said, found, _ = decision.partition(". Why: ")
    return f"{said}." if found else decision


def without_reasons(
    assessment: Assessment, items: tuple[CountedPaper, ...]
) -> tuple[Assessment, tuple[CountedPaper, ...]]:
    """Remove decisions' reasons. A reason can be about one author, and co-authors see the paper."""
    if not assessment.decisions:
        return assessment, items
    decisions = tuple(map(without_reason, assessment.decisions))
    return replace(assessment, decisions=decisions), tuple(map(_item_without_reasons, items))


def _item_without_reasons(item: CountedPaper) -> CountedPaper:
    work = item.work
    if not (work.decided or work.amendments):
        return item
    claims = tuple(
        replace(each, evidence=replace(each.evidence, note=without_reason(each.evidence.note)))
        if each.method == DECIDED and each.evidence.note
        else each
        for each in work.claims
    )
    amendments = tuple(replace(each, note=without_reason(each.note)) for each in work.amendments)
    marks = tuple(
        replace(each, reason=without_reason(each.reason)) if each.flag is Flag.AMENDED else each
        for each in item.marks
    )
    return replace(item, work=replace(work, claims=claims, amendments=amendments), marks=marks)


def without_colleagues(note: str) -> str:
    """Remove the mention of a colleague whose id, file or profile is on this person's row."""
    note = _OTHER_OWNER.sub("someone else", note)
    return _OTHER_ROWS.sub(". The office must correct the roster.", note)


def for_the_researcher(person: PersonResult) -> PersonResult:
    """Return a result in the form that the person whom it is about may read."""
    assessment, items = without_reasons(person.assessment, tuple(person.items))
    notes = tuple(map(without_colleagues, assessment.notes))
    return replace(person, assessment=replace(assessment, notes=notes), items=items)
