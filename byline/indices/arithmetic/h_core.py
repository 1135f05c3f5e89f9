"""Indices of the h-core (the h most cited papers), and the distance to the next h or g."""

from collections.abc import Sequence

from byline.indices.arithmetic.paper_scores import citations, scores
from byline.indices.arithmetic.scores import ScoreBounds, Scores, UnseenScores
from byline.indices.catalogue import ScoreKind
from byline.indices.ranges import UNBOUNDED, UNBOUNDED_FROM, integer_ends, quotient, span, upper_end
from byline.indices.selection import Selection
from byline.indices.values import Number, Range

MOST_CORES_TRIED = 24
"""If the range of h is wider than this, trying each possible core gives no useful bound."""


def top_sum(bounds: ScoreBounds, papers: Range) -> Range:
    fewest, most = integer_ends(papers)
    low = bounds.low.top(fewest)
    return Range(low, low) if bounds.low is bounds.high else span(low, bounds.high.top(most))


def excess(core: Range, h: Range) -> Range:
    """Return the core's citations beyond the h² that it needs."""
    low = max(0, core.low - upper_end(h) ** 2)
    return Range(low, low) if core.exact and h.exact else span(low, upper_end(core) - h.low**2)


def median(bounds: ScoreBounds, papers: Range) -> Range | None:
    """Return the median of the greatest scores. It falls as `papers` grows."""
    fewest, most = integer_ends(papers)
    if not most:
        return None

    def middle(side: Scores, count: int) -> Number:
        return quotient(side.nth((count + 1) // 2) + side.nth(count // 2 + 1), 2)

    low = middle(bounds.low, most)
    if bounds.low is bounds.high:
        return Range(low, low)
    return span(low, middle(bounds.high, max(1, fewest)))


def individual_h(s: Selection, h: Range) -> Range:
    """Batista's hI: h² over the authors of the core, for each h that is possible."""
    fewest, most = integer_ends(h)
    if most - fewest > MOST_CORES_TRIED:
        return Range(0, h.high)
    ends: list[Number] = []
    for size in range(fewest, most + 1):
        if not size:
            ends.append(0)
        elif authors := _core_sum(
            s, size, s.authors_low, s.authors_high, (1, UNBOUNDED), s.tie_sign
        ):
            least, greatest = authors
            ends.append(quotient(size * size, least))
            if greatest != least:
                ends.append(quotient(size * size, greatest) if greatest < UNBOUNDED_FROM else 0)
    return Range(min(ends), max(ends))


def aged_core(s: Selection, h: Range) -> Range | None:
    """The core's citations per year of age. Among ties the younger paper is in the core."""
    bounds = scores(s, ScoreKind.PER_YEAR_INCLUSIVE)
    if bounds is None:
        return None
    fewest, most = integer_ends(h)
    if most - fewest > MOST_CORES_TRIED:
        return span(0, bounds.high.top(most))
    lows = bounds.low.scaled()
    highs = lows if bounds.high is bounds.low else bounds.high.scaled()
    unseen = 0, int(s.unseen.each) * bounds.high.unit
    sums = [_core_sum(s, size, lows, highs, unseen, -1) for size in range(fewest, most + 1)]
    low = quotient(min(each[0] for each in sums if each), bounds.low.unit)
    if highs is lows and bounds.high is bounds.low:
        return Range(low, low)
    return span(low, quotient(max(each[1] for each in sums if each), bounds.high.unit))


def _core_sum(
    s: Selection,
    size: int,
    lows: Sequence[int],
    highs: Sequence[int],
    unseen: tuple[int, int],
    tie_sign: int,
) -> tuple[int, int] | None:
    """The least and greatest sum of a value over the core, given that h is `size`.

    Every paper with more than h citations is in the core. Those with exactly h fill it, in order of
    `tie_sign` times the value, unless a paper whose count is open takes the place.
    """
    if not size:
        return 0, 0
    inside: list[int] = []
    tied: list[int] = []
    uncertain: list[int] = []
    for place, most in enumerate(s.citations_high):
        if most >= size:
            least = s.citations_low[place]
            (inside if least > size else tied if least == most else uncertain).append(place)
    free = size - len(inside)
    extra = min(free, s.unseen.at_least(size))
    if not 0 <= free <= len(tied) + len(uncertain) + extra:
        return None

    def filled(values: Sequence[int], unseen_value: int, greatest: bool) -> int:
        first = sorted([values[place] for place in tied], reverse=tie_sign < 0)[:free]
        rivals = [*first, *[values[place] for place in uncertain], *[unseen_value] * extra]
        return sum(map(values.__getitem__, inside)) + sum(sorted(rivals, reverse=greatest)[:free])

    return filled(lows, unseen[0], False), filled(highs, unseen[1], True)


def _shortfall(side: Scores, target: int) -> int:
    """The citations that the top papers lack for an h of `target`."""
    useful = [count if count < target else target for count in side.floors[-target:]]
    if not side.unseen.count:
        return target * target - sum(useful)
    unseen = UnseenScores(side.unseen.count, min(side.unseen.each, target), side.unseen.total)
    return target * target - int(Scores(useful, None, len(useful), unseen).top(target))


def delta_h(s: Selection, h: Range) -> Range | None:
    """Return the fewest citations that raise h, or None if only another paper can raise it."""
    fewest, most = integer_ends(h)
    if fewest >= upper_end(s.count):
        return None
    if fewest < most:
        return span(1, 2 * most + 1)
    bounds = citations(s)
    high = _shortfall(bounds.low, most + 1)
    low = high if bounds.low is bounds.high else _shortfall(bounds.high, most + 1)
    return Range(max(1, low), min(high, 2 * most + 1))


def delta_g(s: Selection, g: Range) -> Range | None:
    fewest, most = integer_ends(g)
    if fewest >= upper_end(s.count):
        return None
    if fewest < most:
        return span(1, 2 * most + 1)
    reached = top_sum(citations(s), Range(most + 1, most + 1))
    needed = (most + 1) ** 2
    return Range(max(1, needed - upper_end(reached)), max(1, needed - reached.low))


def rational_h(s: Selection, h: Range) -> Range:
    """Return h plus the fraction of the citations needed for h + 1 that the papers already have."""
    bounds = citations(s)

    def interpolated(side: Scores, whole: int) -> Number:
        if whole >= UNBOUNDED_FROM:
            return UNBOUNDED
        step = 2 * whole + 1
        return quotient((whole + 1) * step - min(step, max(1, _shortfall(side, whole + 1))), step)

    fewest, most = integer_ends(h)
    low = interpolated(bounds.low, fewest)
    return (
        Range(low, low) if bounds.low is bounds.high else span(low, interpolated(bounds.high, most))
    )
