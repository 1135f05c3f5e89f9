"""Remove from a result what its readers must not see.

A note that can name a colleague is stored with a second wording for the person whom it is about.
Results of version 0.2.0 have none, and have decisions' reasons in their sentences. Stored results
never change, so the few sentences that it wrote are edited each time that they are read.
"""

import re
from dataclasses import replace

from byline.results.assessment import Assessment, CountedPaper, Flag
from byline.results.report import PersonResult
from byline.results.work import DECIDED

ROW_REFUSED = "The office must correct your row of the roster, which cannot be used as it is."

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


def without_colleagues(assessment: Assessment) -> Assessment:
    """Remove the mention of a colleague whose id, file or profile is on this person's row."""
    if assessment.own_wording is None:
        return replace(assessment, notes=tuple(map(_old_note_without_names, assessment.notes)))
    wording = dict(assessment.own_wording)
    notes = tuple(wording.get(note, note) for note in assessment.notes)
    return replace(assessment, notes=notes, own_wording=())


def _old_note_without_names(note: str) -> str:
    note = _OTHER_OWNER.sub("someone else", note)
    return _OTHER_ROWS.sub(". The office must correct the roster.", note)


def for_the_researcher(person: PersonResult) -> PersonResult:
    """Return a result in the form that the person whom it is about may read."""
    assessment, items = without_reasons(person.assessment, tuple(person.items))
    return replace(person, assessment=without_colleagues(assessment), items=items)
