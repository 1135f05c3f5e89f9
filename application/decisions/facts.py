"""What a decision may say of a paper, in words."""

from datetime import date

from byline.errors import BylineError
from byline.records import Kind
from byline.results.assessment import CountedPaper
from models.rosters.decisions import DecisionKind

MOST_AUTHORS = 100_000
_YEARS_AHEAD = 2
"""A journal can date an issue well before it is out."""


def has_authors(authors: int) -> str:
    """This and the next two put a fact in words, and refuse one that no paper can have."""
    if not 1 <= authors <= MOST_AUTHORS:
        raise BylineError(f"A paper has from 1 to {MOST_AUTHORS:,} authors, not {authors}.")
    return f"has {authors:,} author{'s' * (authors > 1)}"


def has_year(year: int) -> str:
    last = date.today().year + _YEARS_AHEAD
    if not 1000 <= year <= last:
        raise BylineError(f"Give the paper's year in four digits, and no later than {last}.")
    return f"was published in {year}"


def has_type(kind: Kind) -> str:
    if kind is Kind.UNKNOWN:
        known = ", ".join(each for each in Kind if each is not Kind.UNKNOWN)
        raise BylineError(f"Give the paper's type. Choose from {known}.")
    return f"has the type {kind}"


def in_place_of(item: CountedPaper, ruling: DecisionKind) -> str:
    """What stood before, so that whoever rules or reads the log sees how far it is overruled."""
    work, count = item.work, item.work.authors
    authors = count.low if count.exact else f"at least {count.low}"
    before = {
        DecisionKind.COUNT: authors,
        DecisionKind.YEAR: work.year or "unknown",
        DecisionKind.TYPE: work.kind,
    }
    return f" (was {before[ruling]})" if ruling in before else ""
