"""Which of a roster's own columns go into a frozen file.

A staff list can hold birth dates, tax codes or leave, so the file keeps only what verdicts need.
"""

from collections.abc import Sequence
from dataclasses import replace

from byline.indices.exercises import load_exercise, shipped_exercises
from byline.names.folding import fold
from byline.records import Member
from byline.results.method import Method
from byline.results.report import Report
from byline.results.verdicts import LEFT_OUT, prepared


def private_columns(report: Report) -> list[str]:
    """Those that no exercise reads."""
    present = {heading for each in report.people() for heading, _ in each.assessment.member.extra}
    read = _columns_read(report.method) if present else set()
    return sorted(heading for heading in present if fold(heading) not in read)


def _columns_read(method: Method) -> set[str]:
    """Those of the method's exercise; and but for leave, those of the ones that ship."""
    schemes = [load_exercise(name).scheme() for name in shipped_exercises()]
    headings: list[str | None] = []
    if choice := method.exercise:
        schemes.append(prepared(choice)[0].scheme(choice.settings))
        headings += schemes[-1].leave_columns
    for scheme in schemes:
        headings += (*scheme.age_columns, *scheme.rank_columns)
        headings += (indicator.column for indicator in scheme.indicators)
    return {fold(heading) for heading in headings if heading}


def without(member: Member, headings: Sequence[str]) -> Member:
    """Everyone gets the same cells, since it can be telling who had one filled."""
    kept = (cell for cell in member.extra if cell[0] not in headings)
    return replace(member, extra=(*kept, *((heading, LEFT_OUT) for heading in headings)))
