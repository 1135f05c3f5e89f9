import random
from fractions import Fraction
from statistics import quantiles

from byline.indices.groups import distribution, rank_intervals
from byline.indices.rules import Rules
from byline.indices.values import Range
from tests.unit.indices.building import YEAR

RULES = Rules(YEAR)


def exactly(value):
    return Range(value, value)


def holds(outer, value):
    return outer.low <= value and (outer.high is None or value <= outer.high)


def test_quartiles_and_ranks_hold_the_truth():
    rng = random.Random(6)
    for _ in range(200):
        true = [Fraction(rng.randint(0, 9)) for _ in range(rng.randint(2, 9))]
        wide = [Range(max(0, v - 1), rng.choice([None, v, v + 2])) for v in true]
        ranges = [rng.choice([exactly(v), w]) for v, w in zip(true, wide, strict=True)]
        expected = quantiles(true, method="inclusive")
        for values in (ranges, list(map(exactly, true))):
            found = distribution(values)
            quartiles = (found.lower_quartile, found.median, found.upper_quartile)
            assert all(map(holds, quartiles, expected))
            for who, (best, worst) in rank_intervals(dict(enumerate(values))).items():
                assert best <= 1 + sum(other > true[who] for other in true) <= worst
        assert all(each.exact for each in quartiles)


def test_ties_share_a_rank_and_an_unknown_figure_has_none():
    values = {"a": exactly(9), "b": exactly(9), "c": Range(2, 5), "d": exactly(4)}
    assert rank_intervals(values) == {"a": (1, 1), "b": (1, 1), "c": (3, 4), "d": (3, 4)}
    assert rank_intervals({"a": exactly(9), "b": None}) == {"a": (1, 2), "b": None}
