"""The inputs of the indices (`Paper`, `Record`) and their output (`Range`)."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date, timedelta
from fractions import Fraction
from math import inf
from typing import Any

from byline.errors import BylineError
from byline.plain_numbers import is_missing, optional_whole_number, real_number, whole_number
from byline.records import Count, Kind, Totals

Number = int | Fraction | float
"""Floats are used only for irrational values, such as square roots."""


@dataclass(frozen=True, slots=True)
class Range:
    """Two ends that hold an index's true value. `high` is None where there is no upper bound."""

    low: Number
    high: Number | None

    @property
    def exact(self) -> bool:
        return self.low is self.high or self.low == self.high


@dataclass(frozen=True, slots=True)
class Paper:
    """One counted paper of one person. None means unknown, which is never zero."""

    key: str
    """Stable, and unique in a record. It is the last tie-breaker when papers are ranked."""
    citations: Count | None
    authors: Count
    year: int | None = None
    kind: Kind = Kind.UNKNOWN
    position: int | None = None
    """The person's place in the byline, from 1."""
    own_citations: Count | None = None
    """Citations from papers that this person wrote."""
    shared_citations: Count | None = None
    """Citations from papers that share any author with this one."""
    citations_by_year: tuple[tuple[int, int], ...] = ()
    fwci: float | None = None
    percentile: float | None = None
    named_authors: int | None = None
    """The number of people named, if the byline also has a group of unknown size."""
    issn: tuple[str, ...] = ()
    work: str | None = None
    """The key of the work, which is the same for colleagues who share the paper."""
    alphabetical: bool = False
    """Whether the byline is in alphabetical order, so that a position says nothing of credit."""
    doubtful: bool = False
    """The paper may not count at all. Every range then allows for both cases."""
    edited: bool | None = None
    """For a book: whether it is an edited volume."""
    rulings: tuple[tuple[str, bool], ...] = ()
    """Whether the office ruled that it counts in an exercise, by the ISO date of the deadline."""
    columns: tuple[tuple[str, float], ...] = ()
    """The other numbers in the paper's row, for formulas. Each is under its `column_key`."""
    isbn: tuple[str, ...] = ()
    on_own_list: bool = False
    """For a doubtful paper: its source counts it, in its totals and in Publish or Perish."""
    retracted: bool = False
    """Indices count it, as its source does. A verdict needs a ruling that it counts."""
    repeated: bool = False
    """It is a second row for one work. Indices count it, but a verdict or a unit only may."""

    @property
    def may_be_edited(self) -> bool:
        return self.kind is Kind.BOOK and self.edited is None

    def __post_init__(self) -> None:
        """Make every number one of Python's own, and every missing value unknown."""
        if not self._is_plain():
            for name, value in self._plain_fields().items():
                object.__setattr__(self, name, value)

    def _is_plain(self) -> bool:
        """Check quickly that no field needs converting, as is true of Byline's own papers."""
        for count in (self.authors, self.citations, self.own_citations, self.shared_citations):
            if count is not None and not (
                type(count) is Count
                and type(count.low) is int
                and count.low >= 0
                and (count.high is None or (type(count.high) is int and count.high >= count.low))
            ):
                return False
        for number in (self.year, self.position, self.named_authors):
            if number is not None and not (type(number) is int and number > 0):
                return False
        for year, citations in self.citations_by_year:
            if type(year) is not int or type(citations) is not int or citations < 0:
                return False
        fwci, percentile = self.fwci, self.percentile
        return (
            self.authors is not None
            and type(self.kind) is Kind
            and (fwci is None or (type(fwci) is float and 0 <= fwci < inf))
            and (percentile is None or (type(percentile) is float and 0 <= percentile <= 1))
        )

    def _plain_fields(self) -> dict[str, object]:
        def of(name: str) -> str:
            return f"Paper {self.key}: {name}"

        history = tuple(
            (whole_number(year, of("a year of citation")), optional_whole_number(n, of("a count")))
            for year, n in self.citations_by_year
        )
        return {
            "citations": _count(self.citations, of("citations")),
            "authors": _count(self.authors, of("authors"), 1) or Count(1, None),
            "own_citations": _count(self.own_citations, of("own_citations")),
            "shared_citations": _count(self.shared_citations, of("shared_citations")),
            # Some sources write 0 for a year that they do not know.
            "year": optional_whole_number(self.year, of("year")) or None,
            "position": optional_whole_number(self.position, of("position"), 1),
            "named_authors": optional_whole_number(self.named_authors, of("named_authors")) or None,
            "citations_by_year": () if any(n is None for _, n in history) else history,
            "fwci": real_number(self.fwci, of("fwci")),
            "percentile": real_number(self.percentile, of("percentile"), 1),
            "kind": _kind(self.kind, of("kind")),
        }


def column_key(heading: str) -> str:
    """Return a column's heading without letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, heading.casefold()))


def columns_in(formulas: Iterable[str]) -> set[str]:
    """Return the keys of the columns that these formulas name in square brackets."""
    return {column_key(name) for text in formulas for name in re.findall(r"\[(.*?)\]", text)}


def _count(given: Any, what: str, least: int = 0) -> Count | None:
    """Convert a number or a `Count`. A number is exact. Return None if both ends are missing."""
    ends = (given.low, given.high) if isinstance(given, Count) else (given, given)
    low = optional_whole_number(ends[0], what, least)
    high = _upper_bound(ends[1], what, low or least)
    return None if low is None and high is None else Count(low or least, high)


def _upper_bound(value: Any, what: str, least: int = 0) -> int | None:
    return None if is_missing(value) or value == inf else whole_number(value, what, least)


def _kind(value: Any, what: str) -> Kind:
    try:
        return Kind.UNKNOWN if is_missing(value) else Kind(value)
    except ValueError:
        raise BylineError(f"{what} is {value!r:.40}. Choose from {', '.join(Kind)}.") from None


@dataclass(frozen=True, slots=True)
class Unseen:
    """What is known of the papers that a partial list lacks."""

    citations_at_most: int | None = None
    """The most that any one of them can have."""
    stated: Totals = Totals()
    """The source's figures for the whole list, seen papers included."""
    papers_at_most: int | None = None
    """The most papers that can be missing, where the source states no total."""

    def __post_init__(self) -> None:
        cap = _upper_bound(self.citations_at_most, "citations_at_most")
        stated = (
            optional_whole_number(getattr(self.stated, each.name), f"The stated {each.name}")
            for each in fields(Totals)
        )
        object.__setattr__(self, "citations_at_most", cap)
        object.__setattr__(self, "stated", Totals(*stated))
        most = _upper_bound(self.papers_at_most, "papers_at_most")
        object.__setattr__(self, "papers_at_most", most)


OUTDATED_AFTER = timedelta(days=365)


@dataclass(frozen=True, slots=True)
class Record:
    """One person's papers. `unseen` is None when they are all there."""

    papers: tuple[Paper, ...]
    unseen: Unseen | None = None
    outdated_since: date | None = None
    """The day of the newest list, if that was over `OUTDATED_AFTER` before it was read."""
