"""For any cut of any list: every range holds the true value, and closes when the data is whole."""

import random
from dataclasses import replace

import pytest

from byline.indices.catalogue import ALL_KEYS
from byline.indices.compute import compute, deciders
from byline.indices.contributions import Standing
from byline.indices.rules import AgeRule, Convention, Rules, TieOrder
from byline.indices.values import Record
from byline.records import Kind
from tests.unit.indices.building import (
    YEAR,
    blurred,
    contributions,
    cut_short,
    random_papers,
    remarks,
)
from tests.unit.indices.plain_definitions import plain_indices

FORMULAS = (
    ("root", "citations / authors**0.5"),
    ("g_net", "g((citations - own_citations) / age)"),
    ("mixed", "sum(log(1 + citations) * (position == 1)) / papers + hm - 3"),
    ("ranks", "top(h, citations / position) + nth(2, min(authors, 5))"),
    ("counts", "count((year >= 2022) * (authors < 4)) + mean(floor(citations / 3))"),
    ("excess", "e(citations * authors^-1) * max(1, h((citations - 4)^2))"),
)
KEYS = (*ALL_KEYS, *dict(FORMULAS))
SLACK = 1e-9
SEEDS = range(6)
LISTS_A_SEED = 60


def cases(seed, lists=LISTS_A_SEED):
    rng = random.Random(seed)
    for _ in range(lists):
        rules = Rules(
            YEAR,
            first_year=rng.choice([None, None, YEAR - 5]),
            last_year=rng.choice([None, None, None, YEAR - 2]),
            kinds=rng.choice([(), (), (Kind.ARTICLE,)]),
            age=rng.choice(list(AgeRule)),
            ties=rng.choice(list(TieOrder)),
            formulas=FORMULAS,
        )
        size, most = rng.choice([0, 1, 2, 4, 7, 12, 25]), rng.choice([4, 15, 150])
        yield rng, random_papers(rng, size, most), rules


@pytest.mark.parametrize("seed", SEEDS)
def test_whole_data_gives_the_plain_definitions_exactly(seed):
    for rng, whole, rules in cases(seed):
        expected = plain_indices(whole, rules)
        assert set(expected) == set(ALL_KEYS)
        found = compute(Record(tuple(whole)), KEYS, rules)
        assert all(value is None or value.exact for value in found.values())
        for key, true in expected.items():
            if true is None:
                assert found[key] is None, key
            else:
                assert abs(found[key].low - true) < SLACK, key
        rng.shuffle(whole)
        assert compute(Record(tuple(whole)), KEYS, rules) == found


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("partial", [False, True])
def test_every_range_holds_the_true_value(seed, partial):
    for rng, whole, rules in cases(seed):
        shown = blurred(rng, whole, rules)
        if rng.random() < 0.15:
            rules = replace(rules, convention=Convention.POP, author_cap=rng.choice([None, 3]))
            shown = [replace(s, authors=w.authors) for s, w in zip(shown, whole, strict=True)]
        truth = compute(Record(tuple(whole)), KEYS, rules)
        cut = cut_short(rng, whole, shown) if partial else Record(tuple(shown))
        assert not any("contradict" in line for line in remarks(cut, KEYS, rules))
        for key, value in compute(cut, KEYS, rules).items():
            if value and truth[key]:
                assert value.low <= truth[key].low + SLACK, (key, cut, rules)
                assert value.high is None or truth[key].low <= value.high + SLACK, (key, cut, rules)


@pytest.mark.parametrize("seed", SEEDS)
def test_completing_the_deciders_closes_the_range(seed):
    for rng, whole, rules in cases(seed, LISTS_A_SEED // 3):
        shown = blurred(rng, whole, rules)
        cut = Record(tuple(shown))
        for key, value in compute(cut, KEYS, rules).items():
            if value is None:
                continue
            named = deciders(cut, key, rules)
            assert bool(named) != value.exact, (key, cut, rules)
            completed = [w if w.key in named else s for s, w in zip(shown, whole, strict=True)]
            after = compute(Record(tuple(completed)), [key], rules)[key]
            assert after is None or after.exact, (key, cut, named, rules)


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_contributions_name_every_paper_and_agree_with_counting_indices(seed):
    for rng, whole, rules in cases(seed, LISTS_A_SEED // 4):
        shown = blurred(rng, whole, rules)
        cut = cut_short(rng, whole, shown) if rng.random() < 0.3 else Record(tuple(shown))
        for key, value in compute(cut, KEYS, rules).items():
            rows = contributions(cut, key, rules)
            assert sorted(row.key for row in rows) == sorted(p.key for p in cut.papers)
            if value and not cut.unseen and key in ("papers", "h", "i10", "g", "hI_norm", "hA"):
                standings = [row.standing for row in rows]
                assert standings.count(Standing.SURELY) <= value.low
                assert len(rows) - standings.count(Standing.NOT) >= value.high
