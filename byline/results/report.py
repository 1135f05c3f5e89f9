"""A report: the figures and verdicts of everyone on a roster, read one person at a time.

Figures are stored in JSON without rounding.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import cached_property

from byline.indices.compute import Computation
from byline.indices.exercises import Verdict
from byline.indices.rules import Rules
from byline.indices.values import Number, Paper, Range
from byline.journals.lists import Journals, load_journals
from byline.records import AuthorList, Member
from byline.results.assessment import Assessment, CountedPaper
from byline.results.exports import Export
from byline.results.method import Method, private_verdict, shared_verdict
from byline.submissions.values import OutputSelection
from byline.units.reference_sets import OpenAlexBaseline

_LONGEST_DECIMAL_BITS = 8192
"""Python refuses to read or write a decimal number of more than 4,300 digits."""

EncodedNumber = int | float | tuple[int | str, int | str]
"""A fraction is stored as numerator and denominator, in hexadecimal if they are very long."""

EncodedRange = tuple[EncodedNumber, EncodedNumber | None] | None


@dataclass(frozen=True, slots=True)
class StoredFigures:
    """A person's figures as computed in the run, so that showing them needs no computation."""

    rules: Rules
    figures: Mapping[str, EncodedRange]
    remarks: tuple[str, ...]
    journals: tuple[str, ...] = ()
    """The digests of the journal lists, which formulas may read."""


def encode_range(value: Range | None) -> EncodedRange:
    if value is None:
        return None
    return _end(value.low), None if value.high is None else _end(value.high)


def decode_range(ends: EncodedRange) -> Range | None:
    if ends is None:
        return None
    low = _number(ends[0])
    return Range(low, low if ends[1] == ends[0] else None if ends[1] is None else _number(ends[1]))


def _end(number: Number) -> EncodedNumber:
    if type(number) is not Fraction:
        return number  # type: ignore[return-value]
    above, below = number.as_integer_ratio()
    if below.bit_length() > _LONGEST_DECIMAL_BITS:
        return hex(above), hex(below)
    return above if below == 1 else (above, below)


def _number(end: EncodedNumber) -> Number:
    if not isinstance(end, tuple):
        return end
    above, below = end
    if isinstance(above, int) and isinstance(below, int):
        return Fraction(above, below)
    return Fraction(int(str(above), 0), int(str(below), 0))


@dataclass(frozen=True)
class PersonResult:
    """One person's assessment under a method. Figures are computed when first asked for."""

    researcher_id: int
    assessment: Assessment
    items: tuple[CountedPaper, ...]
    """The evidence for each paper of the record, in order. Empty if it was not asked for."""
    as_of: datetime | None
    """When the oldest of their lists was fetched or read."""
    method: Method
    stored: StoredFigures | None = None
    """These figures are used if they were computed with this method's rules and indices."""
    private: bool = False
    """Whether the verdict shows corrections for leave. See `with_corrections`."""
    hide_corrections: bool = False
    """Whether the reader may never see corrections for leave."""

    @cached_property
    def computation(self) -> Computation | None:
        """None if nothing is known about the person's papers."""
        record, rules = self.assessment.record, self.method.rules
        if record and rules.formulas:
            record = self.journals.with_columns(record, dict(rules.formulas).values())
        return None if record is None else Computation(record, rules)

    @property
    def journals(self) -> Journals:
        return load_journals(self.method.journals)

    @cached_property
    def indices(self) -> Mapping[str, Range | None]:
        if stored := self._stored_for_method():
            return {key: decode_range(ends) for key, ends in stored.figures.items()}
        keys = self.method.keys
        return self.computation.figures(keys) if self.computation else dict.fromkeys(keys)

    @cached_property
    def remarks(self) -> tuple[str, ...]:
        """Notes for a reader of the figures, such as how many papers have no year."""
        if stored := self._stored_for_method():
            return stored.remarks
        return self.computation.remarks(self.method.keys) if self.computation else ()

    @cached_property
    def verdict(self) -> Verdict | None:
        if self.method.exercise is None:
            return None
        verdict_on = private_verdict if self.private else shared_verdict
        gathered = self.as_of and self.as_of.date()
        return verdict_on(self.method.exercise, self.assessment, gathered, self.journals)

    def with_corrections(self) -> "PersonResult":
        """Return the result with corrections for leave, which only the person and staff may see."""
        may_differ = self.method.exercise and self.assessment.member.extra
        return replace(self, private=True) if may_differ and not self.hide_corrections else self

    @property
    def papers(self) -> Iterator[tuple[Paper, CountedPaper]]:
        record = self.assessment.record
        return zip(record.papers if record else (), self.items, strict=False)

    def computed(self) -> StoredFigures:
        figures = {key: encode_range(value) for key, value in self.indices.items()}
        return StoredFigures(self.method.rules, figures, self.remarks, self.method.journal_digests)

    def _stored_for_method(self) -> StoredFigures | None:
        stored, method = self.stored, self.method
        fits = stored and stored.rules == method.rules and tuple(stored.figures) == method.keys
        return stored if stored and fits and stored.journals == method.journal_digests else None


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    method: Method
    created_at: datetime
    size: int
    read: Callable[[bool], Iterator[PersonResult]]
    """Yields everyone in the roster's order, with their `items` if its argument is true."""
    held_bylines: Callable[[PersonResult], Callable[[str], AuthorList]]
    """Returns, for one person, a function from a work's key to its current byline."""
    notices: tuple[str, ...] = ()
    """Notes about the whole result, such as a spent budget or rows that were left out."""
    simulated: bool = False
    export: Export | None = None
    """The institution's export, if the run had one and the report has the whole roster."""
    openalex_baseline: Callable[[], OpenAlexBaseline | None] = lambda: None
    """Returns what the run fetched to normalise its papers, if its method asked for that."""
    selection: Callable[[], OutputSelection | None] = lambda: None
    """Returns the submission that was selected, if the report has the whole roster."""
    everyone: Callable[[], Iterable[Member]] | None = None
    """Returns the whole roster, if the report has only a part of it."""
    parts: Callable[[int], Iterator["PartOpener"]] | None = None
    """Divides the people into consecutive parts of this size, if other processes can read them."""

    def people(self, *, with_items: bool = False) -> Iterator[PersonResult]:
        return self.read(with_items)

    def bylines(self, person: PersonResult) -> Callable[[str], AuthorList]:
        """Return a function from a work's key to the byline as it was when the result was made."""
        held, works = self.held_bylines(person), {item.work_key: item.work for item in person.items}
        return lambda key: works[key].as_counted(held(key))

    def observed_by(self, see: Callable[[PersonResult], object]) -> "Report":
        """Return the same report, but call `see` with each person as they are read."""

        def read(with_items: bool) -> Iterator[PersonResult]:
            for person in self.read(with_items):
                see(person)
                yield person

        return replace(self, read=read, parts=None)


PartOpener = Callable[[], AbstractContextManager[Report]]
"""Opens a part of a report. It can be pickled."""
