import random
from dataclasses import replace
from fractions import Fraction
from statistics import quantiles

from byline.indices.groups import distribution, group_totals, rank_intervals
from byline.indices.rules import Rules
from byline.indices.values import Range, Record, Unseen
from byline.records import Kind, Totals
from tests.unit.indices.building import YEAR, blurred, cut_short, paper, random_papers, record

RULES = Rules(YEAR)


def exactly(value):
    return Range(value, value)


def holds(outer, value):
    return outer.low <= value and (outer.high is None or value <= outer.high)


def test_a_shared_paper_counts_once_or_by_shares():
    joint = paper("a", 12, 4, work="w")
    totals = group_totals([record(joint, (5, 1)), record(joint, (3, 3))], RULES)
    assert (totals.papers, totals.citations) == (exactly(3), exactly(20))
    assert (totals.paper_shares, totals.citation_shares) == (exactly(Fraction(11, 6)), exactly(12))


def test_colleagues_complete_each_others_bylines_and_bound_them():
    cut = paper("a", 6, (1, None), work="w")
    assert group_totals([record(cut)] * 3, RULES).paper_shares == Range(0, 1)
    whole = record(paper("a", 6, 4, work="w"))
    assert group_totals([record(cut), whole], RULES).paper_shares == exactly(Fraction(1, 2))


def test_sources_that_disagree_give_a_range_and_are_never_added():
    copies = [record(paper("a", c, 2, work="w", year=y)) for c, y in ((10, 2020), (14, 2021))]
    assert group_totals(copies, RULES).citations == Range(10, 14)
    assert group_totals(copies, Rules(YEAR, first_year=2021)).papers == Range(0, 1)


def test_missing_lists_and_counts_are_not_zero():
    totals = group_totals([record(5), None], RULES)
    assert (totals.unknown, totals.papers, totals.citations) == (1, Range(1, None), Range(5, None))
    assert group_totals([record(None)], RULES).citations is None
    assert group_totals([record(None), record(4)], RULES).citations == Range(4, None)
    stated = record(9, unseen=Unseen(9, Totals(citations=30)))
    assert group_totals([stated, record(4)], RULES).citations == Range(30, 34)


def test_totals_hold_the_truth_for_any_cut():
    rng = random.Random(5)
    for _ in range(150):
        rules = Rules(YEAR, rng.choice([None, 2022]), kinds=rng.choice([(), (Kind.ARTICLE,)]))
        works = [replace(p, work=p.key) for p in random_papers(rng, 8, 30)]
        teams = {p.key: rng.sample(range(3), min(p.authors.low, rng.randint(1, 3))) for p in works}
        lists = [[p for p in works if member in teams[p.key]] for member in range(3)]
        truth = group_totals([Record(tuple(each)) for each in lists], rules)
        shown = [blurred(rng, each, rules) for each in lists]
        cuts = [
            cut_short(rng, whole, seen) if rng.random() < 0.3 else Record(tuple(seen))
            for whole, seen in zip(lists, shown, strict=True)
        ]
        found = group_totals(cuts, rules)
        for name in ("papers", "citations", "paper_shares", "citation_shares"):
            assert getattr(truth, name).exact
            assert holds(getattr(found, name) or Range(0, None), getattr(truth, name).low)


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


def test_two_rows_of_one_list_are_not_two_colleagues():
    twice = record(paper("a", 6, 1, work="w"), paper("b", 2, 1, work="w"))
    totals = group_totals([twice], RULES)
    assert (totals.papers, totals.citation_shares) == (exactly(2), exactly(8))


def test_a_partial_list_adds_only_its_unseen_citations_to_the_upper_end():
    joint = paper("a", 100, 2, work="w")
    partial = Record((joint,), Unseen(5, Totals(citations=110)))
    assert group_totals([partial, record(joint)], RULES).citations == Range(110, 110)
