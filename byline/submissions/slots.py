"""Give each of a person's outputs its points and its slot in Poland's evaluation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from byline.indices.values import Paper
from byline.journals.arithmetic import (
    Form,
    PolishValue,
    Tier,
    poland_article,
    poland_book,
    poland_share,
)
from byline.journals.lists import Journals
from byline.journals.venues import may_be_humanities, poland_values
from byline.records import Kind
from byline.submissions.scores import OfficeScore
from byline.submissions.values import CandidateOutput, Entrant

SLOTS_NOTE = (
    "An output's points are shared among all of the discipline's people who surely wrote it, "
    "whether or not it is selected for them."
)
_NOT_EXACT = "Its {} is not certain, so its fewest points and largest slot are used."
_BOOK_FORMS = {Kind.BOOK: (Form.MONOGRAPH, Form.EDITORSHIP), Kind.CHAPTER: (Form.CHAPTER,)}
_SMALL_BOOK_POINTS = 100


def with_slots(
    entrants: Sequence[Entrant],
    papers: Mapping[str, Paper],
    journals: Journals,
    given: Mapping[str, OfficeScore],
) -> list[Entrant]:
    """Someone with two disciplines may declare an output in either, so they leave k open."""
    disciplines = Counter(each.researcher_id for each in entrants)
    surely: Counter[tuple[str, str]] = Counter()
    perhaps: Counter[tuple[str, str]] = Counter()
    for each in entrants:
        keys = [(each.unit, one.output.key) for one in each.candidates if not one.obstacle]
        (surely if disciplines[each.researcher_id] == 1 else perhaps).update(keys)

    def valued(entrant: Entrant, one: CandidateOutput) -> CandidateOutput:
        paper, discipline = papers[one.output.key], entrant.unit.removesuffix(entrant.institution)
        if one.obstacle:
            return replace(one, score=Decimal(0))
        if office := given.get(one.output.key):
            values = _stated_values(paper, Fraction(office.score), discipline)
        else:
            values = poland_values(paper, journals, discipline)
        key = entrant.unit, one.output.key
        fewest = surely[key] + (disciplines[entrant.researcher_id] > 1)
        one = _with_share(one, paper, values, {fewest, surely[key] + perhaps[key]})
        return _as_book(one, paper, values, discipline) if paper.kind in _BOOK_FORMS else one

    return [
        replace(
            each,
            candidates=tuple(valued(each, one) for one in each.candidates),
            humanities=all(may_be_humanities(each.unit.removesuffix(each.institution))),
        )
        for each in entrants
    ]


def _stated_values(paper: Paper, points: Fraction, discipline: str) -> set[PolishValue]:
    """The office's score is the venue's value. For a book, it shows the publisher's level."""
    books = {
        poland_book(form, level, humanities=humanities)
        for form in _BOOK_FORMS.get(paper.kind, ())
        for level in range(3)
        for humanities in may_be_humanities(discipline)
    }
    same = {each for each in books if each.points == points}
    return same or {poland_article(points, paper.year or 0)}


def _with_share(
    one: CandidateOutput, paper: Paper, values: set[PolishValue], ks: set[int]
) -> CandidateOutput:
    """Take the worst case of whatever is not known, so that the submission is legal in any case."""
    lengths = {paper.authors.low, paper.authors.high}
    shares = [poland_share(value, k, m) for value in values for k in ks for m in lengths]
    points, slot = min(each.points for each in shares), max(each.slot for each in shares)
    is_exact = len({(each.points, each.slot) for each in shares}) == 1
    unknown = "venue's value" if len(values) > 1 else "number of authors"
    caveat = (
        " ".join(filter(None, [one.caveat, None if is_exact else _NOT_EXACT.format(unknown)]))
        or None
    )
    return replace(one, score=_decimal(points), slots=_decimal(slot), caveat=caveat)


def _as_book(
    one: CandidateOutput, paper: Paper, values: set[PolishValue], discipline: str
) -> CandidateOutput:
    level = min(2 - int(2 * each.tier.value) for each in values)
    humanities = all(may_be_humanities(discipline))
    book = poland_book(Form.MONOGRAPH, level, humanities=humanities)
    is_part = paper.kind is Kind.CHAPTER and paper.isbn
    return replace(
        one,
        minor_book=book.tier is not Tier.WHOLE,
        small_book=book.points <= _SMALL_BOOK_POINTS,
        part_of=(min(paper.isbn), int(book.points)) if is_part else None,
    )


def _decimal(number: Fraction) -> Decimal:
    return Decimal(number.numerator) / number.denominator
