"""Weighted means of papers' scores: their range, and the Leiden Ranking's stability interval."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

SAMPLES = 1000
_BOUNDS = (25, 975)
_SEED = 0
_Z = 1.96
_FEWEST_TO_RESAMPLE = 10
_MOST_DRAWN_SINGLY = 5000
_COST_OF_A_GROUP = 20
"""Drawing how many papers come from a group takes about as long as drawing this many papers."""


def weights_for_least_mean(scores: Floats, lightest: Floats, heaviest: Floats) -> Floats:
    """Choose each weight between its bounds so that the weighted mean is as low as it can be.

    Papers below the mean should weigh most and those above it least. That lowers the mean, so the
    step is repeated until nothing changes (Dinkelbach's method).
    """
    weights, least = heaviest, scores.min()
    while lightest is not heaviest:
        mean = max(least, scores @ weights / weights.sum())
        better = np.where(scores <= mean, weights, lightest)
        if np.array_equal(better, weights):
            break
        weights = better
    return weights


def stability_interval(scores: Floats, weights: Floats) -> tuple[float, float]:
    """Return the 95% interval of the mean, from samples of the papers drawn with replacement.

    The seed is fixed and the papers are sorted, so the same papers always give the same interval.
    """
    if not (counted := weights > 0).all():
        scores, weights = scores[counted], weights[counted]
    size = len(scores)
    if scores.min() == scores.max():
        return float(scores[0]), float(scores[0])
    if size > _MOST_DRAWN_SINGLY:
        alike = _two_digits(weights * (scores - scores @ weights / weights.sum()))
    else:
        alike = scores + 1j * weights
    distinct, counts = np.unique(alike, return_counts=True)
    group = distinct.searchsorted(alike)
    totals = np.bincount(group, weights * scores) / counts
    masses = np.bincount(group, weights) / counts
    random = np.random.default_rng(_SEED)
    if size > _MOST_DRAWN_SINGLY or _COST_OF_A_GROUP * len(counts) < size:
        drawn = random.multinomial(size, counts / size, SAMPLES)
        means = drawn @ totals / (drawn @ masses)
    else:
        picks = random.integers(size, size=(SAMPLES, size), dtype=np.uint16).astype(np.intp)
        is_whole = masses.min() == masses.max()
        mass = masses[0] * size if is_whole else masses.repeat(counts).take(picks).sum(axis=1)
        means = totals.repeat(counts).take(picks).sum(axis=1) / mass
    means.sort()
    return float(means[_BOUNDS[0]]), float(means[_BOUNDS[1]])


def rare_share_interval(percents: Floats, weights: Floats) -> tuple[float, float] | None:
    """Return Wilson's 95% interval of a share, or None unless few papers are in it or outside it.

    Resampling cannot draw what the papers lack: 0 top papers of 31 would get the interval 0 to 0,
    although an average unit has that result by chance.
    """
    size = weights.sum() ** 2 / (weights @ weights)
    share = min(1, percents @ weights / weights.sum() / 100)
    if size * min(share, 1 - share) >= _FEWEST_TO_RESAMPLE:
        return None
    centre = size * share + _Z**2 / 2
    reach = _Z * np.sqrt(size * share * (1 - share) + _Z**2 / 4)
    low, high = np.clip(100 * np.array([centre - reach, centre + reach]) / (size + _Z**2), 0, 100)
    return float(low), float(high)


def _two_digits(values: Floats) -> Floats:
    """Round each paper's effect on the mean, so that a huge unit has only hundreds of groups."""
    mantissas, exponents = np.frexp(values)
    rounded: Floats = np.ldexp(np.round(mantissas * 64), exponents)
    return rounded
