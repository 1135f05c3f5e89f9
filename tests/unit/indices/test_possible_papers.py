"""Possible papers, and a limited number of unseen ones, against every way they can turn out."""

import random
from dataclasses import replace
from itertools import combinations

from byline.indices.catalogue import CATALOGUE
from byline.indices.compute import compute
from byline.indices.rules import Rules
from byline.indices.values import Record, Unseen
from tests.unit.indices.building import YEAR, random_papers

KEYS, RULES = tuple(CATALOGUE), Rules(YEAR)
NEVER_LOWERED_BY_A_PAPER = ("papers", "citations", "h", "g", "i10", "hI_norm", "hc")


def figures_of_every_subset(certain, others):
    subsets = (some for size in range(len(others) + 1) for some in combinations(others, size))
    return [compute(Record((*certain, *some)), KEYS, RULES) for some in subsets]


def assert_holds(found, outcomes):
    for key, value in found.items():
        for true in (each[key] for each in outcomes if each[key] and value):
            assert value.low <= true.low + 1e-9, key
            assert value.high is None or true.high <= value.high + 1e-9, key


def random_split(rng):
    papers = random_papers(rng, rng.randint(1, 8), rng.choice([5, 30]))
    cut = rng.randint(max(0, len(papers) - 3), len(papers) - 1)
    return papers[:cut], papers[cut:]


def test_every_index_holds_whichever_of_the_possible_papers_are_the_persons():
    rng = random.Random(1)
    for _ in range(40):
        certain, possible = random_split(rng)
        doubted = [replace(each, doubtful=True) for each in possible]
        found = compute(Record((*certain, *doubted)), KEYS, RULES)
        outcomes = figures_of_every_subset(certain, possible)
        assert_holds(found, outcomes)
        for key in NEVER_LOWERED_BY_A_PAPER:
            assert (found[key].low, found[key].high) == (
                outcomes[0][key].low,
                outcomes[-1][key].low,
            )


def test_every_index_holds_for_any_number_of_unseen_papers_up_to_the_limit():
    rng = random.Random(2)
    for _ in range(40):
        seen, hidden = random_split(rng)
        unseen = Unseen(max(each.citations.low for each in hidden), papers_at_most=len(hidden))
        found = compute(Record(tuple(seen), unseen), KEYS, RULES)
        assert_holds(found, figures_of_every_subset(seen, hidden))
        assert (found["papers"].low, found["papers"].high) == (len(seen), len(seen) + len(hidden))
