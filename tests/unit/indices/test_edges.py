"""The edge rules, one small list each."""

import json
from fractions import Fraction

import msgspec
import pytest

from byline.errors import BylineError
from byline.indices.catalogue import ALL_KEYS, CATALOGUE, DEFAULT_KEYS, POP_KEYS, resolve_keys
from byline.indices.compute import compute, deciders
from byline.indices.ranges import in_words
from byline.indices.rules import AgeRule, Convention, Rules, TieOrder
from byline.indices.values import Range, Unseen
from byline.records import Kind, Totals
from tests.unit.indices.building import YEAR, contributions, ends, paper, record, remarks

RULES = Rules(YEAR)
POP = Rules(YEAR, convention=Convention.POP)


def test_nine_ninths_make_exactly_one():
    assert ends(record(*[(1, 9)] * 9), "hm") == (1, 1)


def test_g_is_capped_and_uncited_papers_raise_it():
    assert [ends(record(9), "g"), ends(record(9), "g_padded")] == [(1, 1), (3, 3)]
    assert ends(record(9, 0, 0), "g") == (3, 3)


def test_ties_follow_the_rules():
    listed = record((2, 10), (2, 1), (2, 1))
    assert ends(listed, "hI") == (2, 2)
    assert ends(listed, "hI", ties=TieOrder.MOST_AUTHORS)[0] == Fraction(4, 11)


def test_zero_unknown_and_empty_differ():
    assert compute(record(None, None), ["papers", "h"], RULES) == {"papers": Range(2, 2), "h": None}
    assert ends(record(0), "h") == ends(record(), "h") == (0, 0)
    assert ends(record(5, 5, None), "h") == (2, 3)
    assert ends(record(5, 5, None), "citations") == (10, None)
    assert ends(record(5), "h_no_own") is None
    assert "citing papers" in remarks(record(5), ["h_no_own"], RULES)[0]


@pytest.mark.parametrize("row", [(-1, 1), (1, 0), ((5, 3), 1), (10**13, 1), (1, (2, 10**7))])
def test_impossible_counts_are_refused(row):
    with pytest.raises(BylineError, match="Paper p0"):
        compute(record(row), ["h"], RULES)


@pytest.mark.parametrize(
    ("rows", "hm"),
    [
        ([(9, 2), (8, 2), (0, (3, None))], 1),
        ([(9, 1), (8, 1), (2, (3, None))], 2),
        ([(9, 1), (8, 1), (7, 2), (1, 1), (1, (2, None))], Fraction(5, 2)),
        ([((90, None), 1), (8, 2), (1, 1)], Fraction(3, 2)),
        ([(9, 1), (9, 4), (0, 1), (0, (2, 5))], Fraction(5, 4)),
    ],
)
def test_open_counts_that_cannot_matter_leave_hm_exact(rows, hm):
    assert ends(record(*rows), "hm") == (hm, hm)
    assert deciders(record(*rows), "hm", RULES) == ()


def test_more_authors_can_raise_hm():
    assert ends(record((9, 1), (2, 2), (2, 1), (2, 3)), "hm")[0] == 2
    assert ends(record((9, 2), (1, 1)), "hm") == (Fraction(1, 2), Fraction(1, 2))
    assert ends(record((9, 2), (1, (1, 2))), "hm") == (Fraction(1, 2), 1)


def test_an_endless_byline_still_weighs_something():
    assert ends(record((5, (10, None)), (2, 1), (2, 1)), "hm") == (1, Fraction(11, 10))


def test_deciders_are_few_and_the_most_effective_first():
    listed = record((30, (8, None)), (30, (2, None)), (9, 1), (9, 1), (1, (2, None)))
    assert deciders(listed, "hm", RULES) == ("p1", "p0")
    assert deciders(listed, "h", RULES) == ()
    assert set(deciders(listed, DEFAULT_KEYS, RULES)) == {"p0", "p1"}


def test_a_window_applies_only_when_asked_for_and_is_printed():
    listed = record(*(paper(y, c, year=y) for y, c in ((1999, 30), (2004, 12), (2006, 5))))
    assert ends(listed, "h") == (3, 3)
    assert ends(listed, "h", first_year=2004) == (2, 2)
    assert "papers from 2004 to 2010" in Rules(YEAR, 2004, 2010).describe()
    with pytest.raises(BylineError, match="backwards"):
        Rules(YEAR, 2010, 2004)


def test_an_undated_paper_stays_in_h_and_is_left_out_of_ages():
    listed = record(paper("a", 8, year=YEAR - 4), paper("b", 50))
    assert (ends(listed, "h"), ends(listed, "AWCR")) == ((2, 2), (2, 2))
    assert remarks(listed, ["h", "AWCR"], RULES) == ("Left out of AWCR: 1 paper without a year.",)
    assert ends(listed, "h", first_year=2000) == (1, 2)


def test_a_doubtful_paper_may_or_may_not_count():
    listed = record(9, paper("maybe", 9, doubtful=True))
    assert (ends(listed, "h"), deciders(listed, "h", RULES)) == ((1, 2), ("maybe",))


def first_page(**stated):
    return record(40, 30, 20, 12, unseen=Unseen(12, Totals(**stated)))


def test_stated_totals_are_exact_unless_a_filter_applies():
    listed = first_page(citations=160, h=7, i10=6)
    found = [ends(listed, key) for key in ("citations", "h", "i10", "papers")]
    assert found == [(160, 160), (7, 7), (6, 6), (9, None)]
    assert ends(listed, "g") == (9, 12)
    assert ends(listed, "citations", kinds=(Kind.ARTICLE,)) == (0, 160)


def test_a_low_cap_closes_what_unseen_papers_cannot_reach():
    listed = record((9, 1), (9, 1), (9, 2), unseen=Unseen(2))
    assert [ends(listed, key) for key in ("h", "i10", "hm")] == [(3, 3), (0, 0), (2.5, 2.5)]
    assert ends(listed, "citations") == (27, None)


@pytest.mark.parametrize(
    "stated",
    [{"citations": 50}, {"h": 3}, {"i10": 2}, {"papers": 3}, {"h": 20}, {"h": 9, "citations": 105}],
)
def test_totals_that_contradict_the_rows_are_set_aside(stated):
    listed = first_page(**stated)
    assert ends(listed, "citations") == (102, None)
    assert ends(listed, "h") == (4, None if stated == {"h": 20} else 12)
    assert "contradict" in remarks(listed, ["h"], RULES)[0]


def test_recent_citations_need_a_history_that_reaches_back():
    history = ((2020, 5), (2021, 3), (2026, 2))
    assert ends(record(paper("a", 30, citations_by_year=history)), "citations_recent") == (5, 5)
    assert ends(record(paper("a", 9, citations_by_year=history[2:])), "citations_recent") == (2, 9)
    assert ends(record(9), "h_recent") is None


def test_delta_h_says_when_another_paper_is_needed():
    assert ends(record(9, 7, 5, 4, 4), "delta_h") == (2, 2)
    assert ends(record(9, 9), "delta_h") is None
    assert "another paper is needed" in remarks(record(9, 9), ["delta_h"], RULES)[0]


def test_positional_credit_among_thousands():
    listed = record(paper("a", 64, 3000, position=3, alphabetical=True))
    assert ends(listed, "cites_geometric") == (8, 8)
    harmonic = 1 / (3 * sum(1 / k for k in range(1, 3001)))
    assert float(ends(listed, "papers_harmonic")[0]) == pytest.approx(harmonic)
    assert "alphabetical" in remarks(listed, ["h_harmonic"], RULES)[0]


def test_pop_rounds_caps_and_says_why_we_differ():
    listed = record((7, 4), (7, 4), (0, 30), (0, (5, None)))
    assert compute(listed, ["hI_norm"], POP)["hI_norm"] == Range(2, 2)
    assert compute(listed, ["authors_per_paper"], POP)["authors_per_paper"] == Range(5.75, 5.75)
    said = remarks(listed, ["hI_norm", "authors_per_paper"], POP)
    assert said[0].startswith("hI_norm is 2 as Publish or Perish counts and 1 as Byline does")
    assert "at most 10 authors" in said[1]


def test_named_people_can_be_counted_alone():
    listed = record(paper("a", 9, (3, None), named_authors=3))
    assert ends(listed, "cites_per_author") == (0, 3)
    assert ends(listed, "cites_per_author", named_only=True) == (3, 3)


def test_a_field_mean_says_how_many_papers_it_rests_on():
    listed = record(paper("a", 1, fwci=1.0), paper("b", 1, fwci=3.0), 5)
    assert ends(listed, "fwci") == (2, 2)
    assert "2 of 3 papers" in remarks(listed, ["fwci"], RULES)[0]


def test_contributions_show_rank_score_and_standing():
    listed = record((9, 1), (8, (2, None)), (1, 1), paper("old", 99, year=1990))
    rows = contributions(listed, "hI_norm", RULES)
    assert [(r.key, r.rank, r.standing) for r in rows] == [
        ("old", 1, "surely"),
        ("p0", 2, "surely"),
        ("p2", 3, "not"),
        ("p1", 4, "possibly"),
    ]
    assert rows[3].score == Range(0, 4)
    assert contributions(listed, "h", Rules(YEAR, first_year=2000))[-1].rank is None
    steps = contributions(record((9, 2), (3, 1), (1, 1)), "hm", RULES)
    assert [(r.effective_rank.low, r.standing) for r in steps] == [
        (0.5, "surely"),
        (1.5, "surely"),
        (2.5, "not"),
    ]


def test_keys_are_found_however_they_are_typed():
    typed = ["H-index", "hI,norm", "h-frac", "g, HM", "MNCS"]
    assert resolve_keys(typed) == ("h", "hI_norm", "g", "hm", "fwci")
    assert resolve_keys(key.upper() for key in ALL_KEYS) == resolve_keys(["all"]) == ALL_KEYS
    assert resolve_keys(["pop"]) == POP_KEYS
    assert resolve_keys(["Mine"], Rules(YEAR, formulas=(("mine", "h"),))) == ("mine",)
    with pytest.raises(BylineError, match="citations"):
        resolve_keys(["citatons"])


def test_the_catalogue_says_what_each_index_needs():
    assert [key for key in DEFAULT_KEYS if CATALOGUE[key].needs_authors] == ["hm", "hI_norm"]
    assert sum(index.needs_citing_works for index in CATALOGUE.values()) == 4


def test_rules_survive_being_stored():
    rules = Rules(YEAR, 2000, None, (Kind.BOOK,), Convention.POP, AgeRule.INCLUSIVE)
    assert msgspec.json.decode(msgspec.json.encode(rules), type=Rules) == rules
    assert json.loads(msgspec.json.encode(rules))["convention"] == "pop"


def test_an_open_range_is_shown_rounded_outwards():
    assert in_words(Range(Fraction(2, 3), Fraction(4, 3)), 2) == "0.66 to 1.34"
    assert [in_words(Range(3, None), 0), in_words(None, 0)] == ["at least 3", "unknown"]


def test_papers_that_may_not_count_are_ranked_by_what_they_may_add():
    listed = record(paper("a", 2, doubtful=True), paper("b", 90, 5, doubtful=True), paper("c", 1))
    assert [row.key for row in contributions(listed, "h", RULES)] == ["c", "b", "a"]
