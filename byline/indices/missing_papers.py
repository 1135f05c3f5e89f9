"""What a citation cap and a source's stated totals prove about the papers that a list lacks."""

from dataclasses import dataclass

from byline.indices.arithmetic.scores import Scores, Tail
from byline.indices.ranges import ENDLESS
from byline.indices.values import Record
from byline.records import Totals

MOST_PAPERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Missing:
    """The least and the most that the unseen papers amount to."""

    tail: Tail = Tail()
    count: int = 0
    """How many there must be."""
    citations: tuple[int, ...] = ()
    """Citation counts that some of them must reach."""
    stated: Totals = Totals()
    """The source's totals, where they can be believed."""
    contradicted: bool = False


NOTHING_MISSING = Missing()


def missing_from(record: Record) -> Missing:
    """Totals that cannot be true of the rows are all set aside: one stale figure taints all."""
    if record.unseen is None:
        return NOTHING_MISSING
    counts = [paper.citations for paper in record.papers]
    lows = [count.low if count else 0 for count in counts]
    highs = [ENDLESS if count is None or count.high is None else count.high for count in counts]
    cap, stated = record.unseen.citations_at_most, record.unseen.stated
    cap = ENDLESS if cap is None else max(0, cap)
    if found := _reconcile(lows, highs, cap, stated):
        return found
    # If the totals would hold but for the cap, there is no telling which of the two is wrong.
    if _reconcile(lows, highs, ENDLESS, stated):
        cap = ENDLESS
    return Missing(Tail(ENDLESS, cap, ENDLESS), contradicted=True)


def _reconcile(lows: list[int], highs: list[int], cap: int, stated: Totals) -> Missing | None:
    """None where no set of unseen papers would give the stated totals."""
    seen = len(lows)
    least, most = Scores(lows, None, seen, Tail()), Scores(highs, None, seen, Tail())
    room = ENDLESS if stated.papers is None else stated.papers - seen
    budget = ENDLESS if stated.citations is None else stated.citations - sum(lows)
    if min(room, budget) < 0 or _exceeded(least, stated):
        return None
    cap = min(cap, budget)
    if stated.i10 == least.at_least(10):
        cap = min(cap, 9)
    if stated.h is not None and stated.h == least.at_least(stated.h + 1):
        cap = min(cap, stated.h)

    required = _required_citations(most, stated)
    if required is None or max(required, default=0) > cap or sum(required) > budget:
        return None
    owed = max(0, (stated.citations or 0) - sum(highs))
    if owed > room * cap:
        return None
    count = max(len(required), -(-owed // cap) if owed else 0)
    if count > room:
        return None
    count = count if stated.papers is None else room
    return Missing(Tail(room, cap, budget) if room else Tail(), count, required, stated)


def _exceeded(least: Scores, stated: Totals) -> bool:
    return (stated.h is not None and stated.h < least.h()) or (
        stated.i10 is not None and stated.i10 < least.at_least(10)
    )


def _required_citations(most: Scores, stated: Totals) -> tuple[int, ...] | None:
    """The unseen papers without which the stated h and i10 could not be reached."""
    required: list[int] = []
    demands = [(stated.h or 0, stated.h or 0), (10, stated.i10 or 0)]
    for threshold, papers in sorted(demands, reverse=True):
        if papers > MOST_PAPERS:
            return None
        if papers:
            required += [threshold] * (papers - most.at_least(threshold) - len(required))
    return tuple(required)
