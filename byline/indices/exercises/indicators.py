"""Compute one indicator's value for one person, as of the deadline."""

from dataclasses import dataclass, field, replace
from datetime import date
from fractions import Fraction
from math import ceil, floor

from byline.indices.compute import Computation
from byline.indices.exercises.definition import Indicator, Scheme, kinds_in
from byline.indices.exercises.select_thresholds import NoVerdict, roster_number
from byline.indices.exercises.thresholds import bare_code
from byline.indices.ranges import ANY, map_increasing, span, upper_end
from byline.indices.rules import Rules
from byline.indices.values import OUTDATED_AFTER, Number, Paper, Range, Record, Unseen
from byline.journals.lists import NO_JOURNALS, Journals, class_a, scientific
from byline.records import Count, Kind, Member

_ROUNDINGS = {"down": floor, "up": ceil, "nearest": lambda value: floor(value + Fraction(1, 2))}
_IN_JOURNALS = (Kind.ARTICLE, Kind.REVIEW, Kind.LETTER, Kind.EDITORIAL)


@dataclass(frozen=True, slots=True)
class IndicatorValue:
    value: Range
    first_year: int | None
    deciders: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Applicant:
    member: Member
    record: Record
    deadline: date
    gathered: date | None
    """When their newest list was gathered, if that is known."""
    journals: Journals = NO_JOURNALS
    computations: dict[object, Computation] = field(default_factory=dict)
    """A cache. A verdict is tried under each unverified setting, and most change no count."""

    @property
    def gathered_late(self) -> bool:
        return self.gathered is not None and self.gathered > self.deadline

    @property
    def is_outdated(self) -> bool:
        """Whether the list is too old to show what the person had by the deadline."""
        since = self.record.outdated_since
        return since is not None and self.deadline - since > OUTDATED_AFTER

    def ruling_on(self, paper: Paper) -> bool | None:
        """Return whether the office ruled that the paper counts, or None if it has not ruled."""
        return dict(paper.rulings).get(str(self.deadline)) if paper.rulings else None

    def in_class_a(self, paper: Paper) -> bool | None:
        """Return whether the journal is of class A in the person's sector. None means unknown."""
        name = class_a(bare_code(self.member.field or ""))
        found = self.journals.by_issn(name, paper.issn, paper.year)
        return None if found is None or len(found) > 1 else any(found)

    def may_be_unscientific(self, paper: Paper) -> bool:
        """Whether a list of the area's scientific journals is given, and does not vouch for it."""
        area = (self.member.field or "").partition("/")[0].strip()
        if not area.isdecimal() or (name := scientific(int(area))) not in self.journals.names:
            return False
        listed = self.journals.by_issn(name, paper.issn, paper.year) == {1}
        return not (listed or self.in_class_a(paper))


def measure_indicator(
    scheme: Scheme, indicator: Indicator, rank: str, who: Applicant
) -> IndicatorValue:
    year, years = who.deadline.year, indicator.years_for(rank)
    first = years and year - years + (scheme.window_opens == "next-january")
    given = roster_number(who.member, [indicator.column]) if indicator.column else None
    if given is None:
        key, papers = indicator.entry.key, indicator_computation(scheme, indicator, first, who)
        value, open_papers = papers.figures([key])[key] or ANY, papers.deciders([key])
    else:
        value, open_papers = Range(given, given), ()
    # No decision on a paper can close what an old list leaves open.
    open_papers = () if who.is_outdated else open_papers
    if indicator.academic_age == "ignore":
        return IndicatorValue(value, first, open_papers)

    age, undated = _academic_age(scheme, who)

    def factor(academic_age: Number | None) -> Number:
        if years and indicator.academic_age == "scale":
            return 1 if academic_age is None else max(Fraction(1), years / Fraction(academic_age))
        return 0 if academic_age is None else 1 / Fraction(academic_age)

    value = span(value.low * factor(age.high), upper_end(value) * factor(age.low))
    return IndicatorValue(value, first, (*undated, *open_papers))


def corrected_for_leave(scheme: Scheme, value: Range, percent: Fraction) -> Range:
    if not percent:
        return value
    rounding = _ROUNDINGS.get(scheme.leave_rounding, Fraction)
    return map_increasing(lambda end: rounding(Fraction(end) * (1 + percent / 100)), value) or value


def indicator_computation(
    scheme: Scheme, indicator: Indicator, first: int | None, who: Applicant
) -> Computation:
    """The person's papers as one indicator counts them, from the year `first`."""
    key, year = indicator.entry.key, who.deadline.year
    formulas = ((key, indicator.formula),) if indicator.formula else ()
    rules = Rules(
        year,
        first,
        year,
        kinds_in(indicator.types),
        formulas=formulas,
        named_only=indicator.named_only,
        author_cap=indicator.author_cap,
    )
    # Only years are known of papers, so one in a year that an edge of the window cuts is in doubt.
    cut_years = {first} if scheme.window_opens == "anniversary" else set()
    if who.gathered_late and (who.deadline.month, who.deadline.day) != (12, 31):
        cut_years.add(year)

    by_class = indicator.listed == "class A"

    def judged(paper: Paper) -> Paper:
        if paper.kind is Kind.UNKNOWN and scheme.unknown_type == "article":
            paper = replace(paper, kind=Kind.ARTICLE)
        unlisted = indicator.needs_issn and paper.kind in _IN_JOURNALS and not paper.issn
        if indicator.listed == "scientific" and paper.kind in _IN_JOURNALS:
            unlisted = unlisted or who.may_be_unscientific(paper)
        unclassed = not who.in_class_a(paper) if by_class else indicator.upper_bound_only
        unsure = paper.repeated or (indicator.excludes_edited and paper.may_be_edited)
        needs_ruling = unlisted or paper.retracted or paper.year in cut_years
        if (needs_ruling and who.ruling_on(paper) is None) or unsure or unclassed:
            return replace(paper, doubtful=True, on_own_list=False)
        return paper

    doubts = scheme.unknown_type, indicator.needs_issn, indicator.upper_bound_only, indicator.listed
    same = rules, frozenset(cut_years), doubts, indicator.excludes_edited
    if same not in who.computations:
        papers = (p for p in who.record.papers if not (indicator.excludes_edited and p.edited))
        admitted = (paper for paper in papers if who.ruling_on(paper) is not False)
        classed = (
            paper for paper in admitted if not by_class or who.in_class_a(paper) is not False
        )
        record = replace(who.record, papers=tuple(map(judged, classed)))
        if who.is_outdated:
            record = _with_any_growth(record)
        record = who.journals.with_columns(record, [indicator.formula or ""])
        who.computations[same] = Computation(record, rules)
    return who.computations[same]


def _with_any_growth(record: Record) -> Record:
    """Allow for any papers and citations that came after the list was saved."""
    papers = (
        replace(paper, citations=Count(paper.citations.low, None)) if paper.citations else paper
        for paper in record.papers
    )
    return replace(record, papers=tuple(papers), unseen=Unseen())


def _academic_age(scheme: Scheme, who: Applicant) -> tuple[Range, tuple[str, ...]]:
    given = roster_number(who.member, scheme.age_columns)
    if given == 0:
        raise NoVerdict(
            f"The roster's {scheme.age_columns[0]} is 0. Correct it, or leave it blank."
        )
    if given is not None:
        return Range(given, given), ()
    rules = Rules(who.deadline.year, last_year=who.deadline.year, age=scheme.academic_age)
    career = Computation(who.record, rules)
    return career.figures(["years"])["years"] or Range(1, None), career.deciders(["years"])
