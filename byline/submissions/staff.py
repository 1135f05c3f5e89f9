"""Work out from the roster in which units a person takes part, and how much they count there."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from fractions import Fraction

from byline.errors import BylineError
from byline.names.folding import fold
from byline.records import Appointment, Member
from byline.results.keys import unit_key
from byline.submissions.rules import SubmissionRules
from byline.submissions.scores import yes_or_no
from byline.submissions.values import ONE, Entrant

NO_UNIT = "No unit"


def posts_of(rules: SubmissionRules, researcher_id: int, member: Member) -> list[Entrant]:
    """Return a member's entrants, without their outputs. A head counts in its largest post only."""
    shares: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
    held = [each for each in member.appointments if _part_of_period(rules, each)]
    for one in held:
        unit = (member.field if rules.unit == "field" else None) or one.department or NO_UNIT
        # Appointments that state no share divide one post among those that are held together.
        together = sum(_overlap(one, other) for other in held)
        share = Fraction(1, together) if one.share is None else Fraction(f"{one.share:.6f}")
        shares[one.institution or "", unit] += share * _part_of_period(rules, one)
    if rules.count_heads and shares:
        shares = {max(shares, key=shares.__getitem__): Fraction(1)}
    exempt, student = (_marked(member, column) for column in ("exempt", "doctoral student"))
    person = Entrant(researcher_id, member.name, "", (), ONE, "", member.staff_id, exempt, student)
    return [
        replace(person, unit=unit, institution=institution, share=_decimal(share))
        for (institution, unit), share in shares.items()
    ]


def with_one_spelling(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Give each unit one name, which includes its institution if the roster has several."""
    spelling: dict[str, str] = {}
    for text in sorted({text for each in entrants for text in (each.unit, each.institution)}):
        spelling.setdefault(unit_key(text), text)
    institutions = {unit_key(each.institution) for each in entrants} - {""}
    named = []
    for each in entrants:
        unit, institution = spelling[unit_key(each.unit)], spelling[unit_key(each.institution)]
        if len(institutions) < 2:
            institution = ""
        unit = f"{unit}, {institution}" if institution else unit
        named.append(replace(each, unit=unit, institution=institution))
    return named


def _part_of_period(rules: SubmissionRules, one: Appointment) -> Fraction:
    first, last = (
        max(rules.staff_from, one.start or date.min),
        min(rules.staff_to, one.end or date.max),
    )
    return Fraction(max(0, (last - first).days + 1), (rules.staff_to - rules.staff_from).days + 1)


def _overlap(one: Appointment, other: Appointment) -> bool:
    start = max(one.start or date.min, other.start or date.min)
    return start <= min(one.end or date.max, other.end or date.max)


def _decimal(share: Fraction) -> Decimal:
    return round(Decimal(share.numerator) / share.denominator, 12)


def _marked(member: Member, column: str) -> bool:
    try:
        return bool(yes_or_no(dict(member.extra).get(fold(column), "")))
    except ValueError as error:
        raise BylineError(f"The roster's column '{column}', for {member.name}: {error}.") from None
