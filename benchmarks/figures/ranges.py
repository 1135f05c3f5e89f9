"""How tight are the ranges of the indices that are not monotone?

On 2,000 random short lists with open numbers of authors. The baseline is brute force, and the run
fails if a range misses a possible value.
"""

import random

from benchmarks.figures.simulated import RULES
from benchmarks.rig import Figure
from tests.unit.indices.test_brute_force import KEYS, compared, cut_bylines


def measure():
    rng = random.Random(7)
    found = [compared(cut_bylines(rng), RULES.ties) for _ in range(2000)]
    for key in KEYS:
        rows = [(ours[key], *truth[key]) for ours, truth in found]
        closed = [ours.exact for ours, low, high in rows if low == high]
        width = sum(float(ours.high - ours.low) for ours, _, _ in rows)
        least = sum(float(high - low) for _, low, high in rows)
        yield Figure(
            f"`{key}`",
            f"{sum(closed):,} exact; total width {width:,.0f}",
            f"{len(closed):,}; {least:,.0f}",
        )
