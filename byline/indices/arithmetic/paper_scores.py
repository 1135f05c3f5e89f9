"""The least and greatest score of each paper, for each `ScoreKind`.

This includes the share of credit that each position in a byline gets.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from operator import attrgetter, mul

from byline.indices.arithmetic.scores import ScoreBounds
from byline.indices.catalogue import ScoreKind
from byline.indices.ranges import UNBOUNDED
from byline.indices.rules import AgeRule
from byline.indices.selection import Column, Selection
from byline.records import Count

EXACT_UP_TO = 64
"""With more authors, exact shares get too long, so multiples of 1 / `_FINE` are used."""

_FINE = 1 << 128

Scheme = Callable[[int, int], Fraction]


def harmonic(position: int, authors: int) -> Fraction:
    if authors <= EXACT_UP_TO:
        return 1 / (position * _harmonic_number(authors))
    return Fraction(_FINE * _FINE // (position * _fine_harmonic_number(authors)), _FINE)


def arithmetic(position: int, authors: int) -> Fraction:
    return Fraction(2 * (authors + 1 - position), authors * (authors + 1))


def geometric(position: int, authors: int) -> Fraction:
    if authors <= EXACT_UP_TO:
        return Fraction(1 << (authors - position), (1 << authors) - 1)
    return Fraction(max(1, _FINE >> position), _FINE)


SCHEMES = (harmonic, arithmetic, geometric)


@lru_cache(maxsize=1 << 13)
def share_bounds(position: int | None, fewest: int, most: int) -> tuple[int, ...]:
    """For each scheme: numerator and denominator of the least share, then of the greatest."""
    ends = (end for scheme in SCHEMES for end in _bounds(scheme, position, fewest, most))
    return tuple(part for end in ends for part in end.as_integer_ratio())


def _bounds(
    scheme: Scheme, position: int | None, fewest: int, most: int
) -> tuple[Fraction, Fraction]:
    if position is None or not 1 <= position <= most:
        low = Fraction(0) if most == UNBOUNDED else scheme(most, most)
        high = scheme(1, fewest)
    else:
        fewest = max(fewest, position)
        ends = (
            scheme(position, fewest),
            Fraction(0) if most == UNBOUNDED else scheme(position, most),
        )
        # A late place gains under arithmetic credit as the list grows, until it is the middle one.
        middle = scheme(position, min(most, max(fewest, 2 * position - 1)))
        low, high = min(ends), max(ends[0], middle)
        if scheme is geometric and most == UNBOUNDED:
            low = geometric(position, max(fewest, EXACT_UP_TO + 1))
    return low, high


@lru_cache(maxsize=EXACT_UP_TO)
def _harmonic_number(terms: int) -> Fraction:
    return sum((Fraction(1, k) for k in range(1, terms + 1)), Fraction(0))


def _fine_harmonic_number(terms: int) -> int:
    blocks, rest = divmod(terms, EXACT_UP_TO)
    while len(_BLOCK_SUMS) <= blocks:
        done = len(_BLOCK_SUMS) - 1
        _BLOCK_SUMS[done + 1] = _BLOCK_SUMS[done] + _fine_sum(done * EXACT_UP_TO, EXACT_UP_TO)
    return _BLOCK_SUMS[blocks] + _fine_sum(terms - rest, rest)


def _fine_sum(after: int, terms: int) -> int:
    return sum(_FINE // k for k in range(after + 1, after + terms + 1))


_BLOCK_SUMS = {0: 0}
"""The harmonic number at each multiple of `EXACT_UP_TO` reached so far."""


RECENT_YEARS = 5
"""Google Scholar's recent column opens on 1 January this many years before the reference year."""


def scores(selection: Selection, score: ScoreKind) -> ScoreBounds | None:
    """Return the papers' scores, or None if the source lacks the data that they need."""
    if score not in selection.scores:
        selection.scores[score] = _BUILDERS[score](selection)
    return selection.scores[score]


def citations(selection: Selection) -> ScoreBounds:
    found = scores(selection, ScoreKind.CITATIONS)
    assert found is not None
    return found


def has_years(selection: Selection) -> bool:
    papers = selection.record.papers
    return bool(selection.dated) or not papers or any(paper.year is not None for paper in papers)


def _citations(s: Selection) -> ScoreBounds:
    lows = s.citations_low
    if s.missing.citations and not s.filtered:
        lows = [*lows, *s.missing.citations]
    return s.bounds((lows, None), (s.citations_high, None), s.unseen)


def _one(s: Selection) -> ScoreBounds:
    ones = [1] * len(s.papers)
    return s.bounds((s.if_sure(ones), None), (ones, None), s.unseen.flat(1))


def _authors(s: Selection) -> ScoreBounds:
    unseen = s.unseen.flat(s.rules.author_cap or UNBOUNDED)
    return s.bounds((s.if_sure(s.authors_low), None), (s.authors_high, None), unseen)


def _share(s: Selection) -> ScoreBounds:
    ones = [1] * len(s.papers)
    low = _divided(s.if_sure(ones), s.authors_high)
    return s.bounds(low, (ones, s.authors_low), s.unseen.flat(1))


def _per_author(s: Selection) -> ScoreBounds:
    low = _divided(s.citations_low, s.authors_high)
    return s.bounds(low, (s.citations_high, s.authors_low), s.unseen)


def _per_year(
    s: Selection, *, factor: int = 1, rule: AgeRule | None = None, shared: bool = False
) -> ScoreBounds | None:
    if not has_years(s):
        return None
    youngest, oldest = s.ages(rule or s.rules.age)

    def side(counts: Column, ages: Column, authors: Column) -> tuple[Column, Column]:
        weighted = counts if factor == 1 else [factor * count for count in counts]
        return _divided(weighted, list(map(mul, ages, authors)) if shared else ages)

    low = high = side(s.citations_low, oldest, s.authors_high)
    open_authors = shared and s.authors_low is not s.authors_high
    if open_authors or s.citations_low is not s.citations_high or youngest is not oldest:
        high = side(s.citations_high, youngest, s.authors_low)
    return s.bounds(low, high, s.unseen.times(factor))


def _divided(above: Column, below: Column) -> tuple[Column, Column]:
    """Return numerators and denominators, with a score of 0 where the divisor is unbounded."""
    if sum(below) < UNBOUNDED:
        return above, below
    return (
        [n if d < UNBOUNDED else 0 for n, d in zip(above, below, strict=True)],
        [d if d < UNBOUNDED else 1 for d in below],
    )


def _without(field: str, s: Selection) -> ScoreBounds | None:
    removed: list[Count | None] = list(map(attrgetter(field), s.papers))
    if not any(removed) and any(s.citations_high):
        return None
    lows = [
        total - own.high if own and own.high is not None and own.high < total else 0
        for total, own in zip(s.citations_low, removed, strict=True)
    ]
    highs = [
        (total - own.low if own.low < total else 0) if own else total
        for total, own in zip(s.citations_high, removed, strict=True)
    ]
    return s.bounds((lows, None), (lows if highs == lows else highs, None), s.unseen)


def _recent(s: Selection) -> ScoreBounds | None:
    histories = [paper.citations_by_year for paper in s.papers]
    if not any(histories) and any(s.citations_high):
        return None
    first, last = s.rules.year - RECENT_YEARS, s.rules.year
    # Sources give yearly counts for the last few years only, and omit years without citations.
    reaches_back = any(year <= first for history in histories for year, _ in history)
    lows, highs = [], []
    for history, least, most in zip(histories, s.citations_low, s.citations_high, strict=True):
        recent = 0
        for year, count in history:
            if first <= year <= last:
                recent += count
        lows.append(recent)
        if history and reaches_back:
            highs.append(recent + most - least)
        else:
            highs.append(recent + max(0, most - sum(count for _, count in history)))
    sure = s.if_sure(lows)
    return s.bounds((sure, None), (sure if highs == sure else highs, None), s.unseen)


def _positional(score: ScoreKind, s: Selection) -> ScoreBounds | None:
    """Compute the shares under all three schemes in one pass, and return the one asked for."""
    positions = [paper.position for paper in s.papers]
    shares = map(share_bounds, positions, s.authors_low, s.authors_high)
    columns = zip(*shares, strict=True)
    for each in (ScoreKind.HARMONIC, ScoreKind.ARITHMETIC, ScoreKind.GEOMETRIC):
        low_n, low_d, high_n, high_d = (next(columns, ()) for _ in range(4))
        if low_n == high_n and low_d == high_d:
            high_n, high_d = low_n, low_d
        s.scores[each] = s.bounds((s.if_sure(low_n), low_d), (high_n, high_d), s.unseen.flat(1))
    return s.scores[score]


def _credited(share: ScoreKind, s: Selection) -> ScoreBounds:
    shares = scores(s, share)
    assert shares is not None
    low = high = list(map(mul, s.citations_low, shares.low.numerators))
    if shares.low is not shares.high or s.citations_low is not s.citations_high:
        high = list(map(mul, s.citations_high, shares.high.numerators))
    return s.bounds((low, shares.low.denominators), (high, shares.high.denominators), s.unseen)


def _in_place(s: Selection, *, first: bool, last: bool) -> ScoreBounds:
    """Score the citations of papers of which the person is sole author, or else first or last."""
    lows, highs = [], []
    for paper, least, most in zip(s.papers, s.citations_low, s.citations_high, strict=True):
        position, authors = paper.position, paper.authors
        surely = authors.high == 1 or (first and position == 1)
        surely |= last and authors.high is not None and authors.high in (2, position)
        possibly = authors.low == 1 and position in (None, 1)
        possibly |= first and position is None
        possibly |= last and position is not None and position >= authors.low
        lows.append(least * surely)
        highs.append(most * (surely or possibly))
    return s.bounds((lows, None), (lows if highs == lows else highs, None), s.unseen)


_BUILDERS: dict[ScoreKind, Callable[[Selection], ScoreBounds | None]] = {
    ScoreKind.ONE: _one,
    ScoreKind.AUTHORS: _authors,
    ScoreKind.CITATIONS: _citations,
    ScoreKind.SHARE: _share,
    ScoreKind.PER_AUTHOR: _per_author,
    ScoreKind.PER_YEAR: _per_year,
    ScoreKind.PER_YEAR_INCLUSIVE: partial(_per_year, rule=AgeRule.INCLUSIVE),
    ScoreKind.PER_YEAR_AND_AUTHOR: partial(_per_year, shared=True),
    ScoreKind.CONTEMPORARY: partial(_per_year, factor=4),
    ScoreKind.CONTEMPORARY_INCLUSIVE: partial(_per_year, factor=4, rule=AgeRule.INCLUSIVE),
    ScoreKind.RECENT: _recent,
    ScoreKind.AS_SOLE: partial(_in_place, first=False, last=False),
    ScoreKind.AS_FIRST: partial(_in_place, first=True, last=False),
    ScoreKind.AS_FIRST_OR_LAST: partial(_in_place, first=True, last=True),
    ScoreKind.NO_OWN: partial(_without, "own_citations"),
    ScoreKind.NO_SHARED: partial(_without, "shared_citations"),
    ScoreKind.HARMONIC: partial(_positional, ScoreKind.HARMONIC),
    ScoreKind.ARITHMETIC: partial(_positional, ScoreKind.ARITHMETIC),
    ScoreKind.GEOMETRIC: partial(_positional, ScoreKind.GEOMETRIC),
    ScoreKind.HARMONIC_CITATIONS: partial(_credited, ScoreKind.HARMONIC),
    ScoreKind.ARITHMETIC_CITATIONS: partial(_credited, ScoreKind.ARITHMETIC),
    ScoreKind.GEOMETRIC_CITATIONS: partial(_credited, ScoreKind.GEOMETRIC),
}
