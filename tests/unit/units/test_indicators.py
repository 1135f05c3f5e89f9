import itertools
import random
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from pytest import approx

from byline.errors import BylineError
from byline.indices.rules import Rules
from byline.indices.values import Unseen
from byline.records import Appointment, Kind, OpenAccess, PublicationList
from byline.results.exports import Export, ExportContents
from byline.units.baseline_table import read_baseline_table
from byline.units.compare import compare_units
from byline.units.means import stability_interval, weights_for_least_mean
from byline.units.options import Baseline, Counting, Credit
from tests.unit.units.building import ends, paper, person, report, units


def test_a_shared_paper_counts_once_and_by_its_members_share():
    joint = paper(1, 12, 4)
    found = units(person([joint, paper(2, 5)], "A"), person([joint], "A", "B"), person([], "B"))
    keys = "papers", "citations", "papers_fractional", "papers_per_post", "no_output"
    assert [ends(found["Staff"], key) for key in keys] == approx([2, 17, 1.5, 2 / 3, 100 / 3])
    assert [ends(found["A"], key) for key in keys] == approx([2, 17, 1.375, 2 / 1.5, 0])
    assert [ends(found["B"], key) for key in keys] == approx([1, 12, 0.125, 1 / 1.5, 50])
    assert [each.members for each in found["A"].papers()] == [(1, 2), (1,)]
    assert found["A"].too_small


def test_possible_papers_open_author_lists_and_missing_data_give_ranges():
    papers = [
        paper(1, 4, 2, fwci=1.0, open_access=OpenAccess.GOLD),
        paper(2, 6, 3, cut=True, fwci=2.0),
        paper(3, 10, fwci=6.0, open_access=OpenAccess.CLOSED),
    ]
    unit = units(person(papers, doubtful=[3]))["Staff"]
    assert (ends(unit, "papers"), ends(unit, "citations")) == ((2, 3), (10, 20))
    assert (ends(unit, "papers_fractional"), ends(unit, "fwci")) == ((0.5, 1.75), (1.5, 3))
    assert ends(unit, "open_access") == approx((100 / 3, 100))
    assert ends(unit, "international") is ends(unit, "top10") is None


def test_a_missing_list_is_not_an_empty_one():
    found = units(person([paper(1, 5)], "A"), person(None, "B"))
    assert [ends(found["Staff"], key) for key in ("papers", "no_output")] == [(1, None), (0, 50)]
    assert (found["Staff"].incomplete, found["A"].incomplete) == (1, 0)
    assert not any(found["B"].indicators.values())


def test_units_use_one_sources_counts():
    both = [paper(1, 5, fwci=2.0), paper(1, 90, source="scholar"), paper(2, 1), paper(3, 1)]
    found = units(person(both, "A"), person([paper(4, 70, source="scholar")], "B"))
    assert (ends(found["A"], "citations"), ends(found["A"], "fwci")) == (7, 2)
    assert (ends(found["B"], "citations"), ends(found["Staff"], "citations")) == (None, (7, None))


def test_recent_years_are_counted_but_not_normalised():
    papers = [paper(year, 1, year=year, fwci=year - 2022.0) for year in (2022, 2024, 2025)]
    unit = units(person(papers))["Staff"]
    assert (ends(unit, "papers"), ends(unit, "fwci"), unit.indicators["fwci"].papers) == (3, 1, 2)
    assert [ends(unit, "papers", year) for year in unit.years] == [1, 0, 1, 1]
    assert {each.paper.year for each in unit.papers().behind("fwci")} == {2022, 2024}
    assert ends(units(person(papers), recent_years=0)["Staff"], "fwci") == approx(5 / 3)
    assert ends(units(person(papers), rules=Rules(2026, 2024))["Staff"], "fwci") == 2


def test_a_paper_goes_to_where_its_author_is_or_was():
    moved = person(
        [paper(year, year=year) for year in (2015, 2018, 2019, 2021)],
        Appointment("Old", start=date(2018, 1, 1), end=date(2019, 12, 31)),
        Appointment("New", share=0.5, start=date(2020, 1, 1)),
    )
    now = units(moved)
    assert (list(now), ends(now["New"], "papers_per_post")) == (["Staff", "New"], 8)
    then = units(moved, credit=Credit.AT_PUBLICATION, rules=Rules(2026, 2014, 2021))
    assert [ends(then[name], "papers") for name in ("Staff", "Old", "New")] == [4, 2, 1]
    assert (then["Old"].posts, ends(then["New"], "papers_per_post", 2021)) == (0.25, 2)


def test_departments_of_one_name_in_two_institutions_are_two_units():
    posts = [Appointment(name, None, at) for name, at in ("AX", "aX", "AY", (None, "Y"))]
    found = compare_units(report(*(person([], post) for post in posts))).units
    assert [(unit.name, unit.institution, unit.people) for unit in found[3:]] == [
        ("A", "X", 2),
        ("A", "Y", 1),
        ("No department", "Y", 1),
    ]
    assert len({unit.key for unit in found}) == 6


def test_a_generated_worlds_own_mean_is_one_and_its_top_shares_are_exact():
    rng = random.Random(1)
    world = [
        paper(
            number,
            int(rng.lognormvariate(0, 1.5)),
            year=rng.choice([2020, 2021]),
            kind=rng.choice([Kind.ARTICLE, Kind.ARTICLE, Kind.REVIEW, Kind.BOOK]),
            subject_codes=tuple(rng.sample(["1702", "1705", "3104", "2604"], rng.randint(1, 3))),
        )
        for number in range(300)
    ]
    people = [person(world[at::3], name) for at, name in enumerate("ABC")]
    found = units(*people, baseline=Baseline.ROSTER)
    assert [ends(found["Staff"], key) for key in ("fwci", "top10", "top1")] == [1, 10, 1]
    mean = found["A"].indicators["fwci"]
    assert mean.interval[0] < mean.value.low < mean.interval[1] and "own papers" in mean.baseline
    again = units(*reversed(people), baseline=Baseline.ROSTER)["Staff"].indicators["fwci"]
    assert again.interval == found["Staff"].indicators["fwci"].interval


def test_an_export_counts_a_paper_of_two_sources_once_and_a_cut_list_may_hide_a_member():
    own = paper(1, 3, fwci=1.0)
    scopus = PublicationList("scopus", (own, paper(2, 9, cut=True, fwci=5.0), paper(3, 1)))
    lists = [scopus, PublicationList("wos", (paper(1, 50, source="wos"),))]
    assessment, items = person([own])
    record = replace(assessment.record, unseen=Unseen(9, papers_at_most=1))
    member = replace(assessment, record=record, only_export=True), items
    export = Export(ExportContents.of([], lists), None, None, lambda: lists)
    roster, whole = compare_units(replace(report(member), export=export)).units
    assert [ends(whole, key) for key in ("papers", "citations", "fwci")] == [3, 13, 3]
    assert [ends(roster, key) for key in ("papers", "fwci")] == [(1, 2), (1, 3)]


def test_the_least_weighted_mean_is_the_least_of_all_choices():
    rng = np.random.default_rng(2)
    for _ in range(100):
        scores, heaviest = rng.integers(0, 4, 5) / 3, rng.random(5) + 0.1
        lightest = heaviest * rng.choice([0, 0, 0.5, 1], 5)
        choices = np.array([*itertools.product(*zip(lightest, heaviest, strict=True))])
        least = min(np.average(scores, weights=each) for each in choices if each.any())
        found = weights_for_least_mean(scores, lightest, heaviest)
        assert np.average(scores, weights=found) == approx(least)


@pytest.mark.parametrize("size", [400, 6000])
def test_the_interval_is_that_of_a_plain_bootstrap(size):
    rng = np.random.default_rng(3)
    scores, weights = rng.lognormal(0, 1, size), 1 / rng.integers(1, 9, size)
    picks = rng.integers(size, size=(1000, size))
    low, high = np.quantile(np.average(scores[picks], 1, weights[picks]), [0.025, 0.975])
    assert stability_interval(scores, weights) == approx((low, high), abs=(high - low) / 10)


@pytest.mark.parametrize(("open_ones", "interval"), [(0, (0, 11.03)), (1, (0.57, 16.19))])
def test_a_rare_share_has_wilsons_interval(open_ones, interval):
    kinds = [OpenAccess.GOLD] * open_ones + [OpenAccess.CLOSED] * (31 - open_ones)
    papers = [paper(n, 1, open_access=kind) for n, kind in enumerate(kinds, 1)]
    share = units(person(papers))["Staff"].indicators["open_access"]
    assert share.interval == approx(interval, abs=0.01)


def test_the_mean_of_one_paper_has_no_interval():
    mean = units(person([paper(1, 4, fwci=1.5)]))["Staff"].indicators["fwci"]
    assert (mean.interval, mean.is_mean) == (None, True)


def test_a_table_is_searched_by_type_and_by_the_authors_field():
    table = "Field;Year;Type;Mean;Top 10%\nMaths;2020;;2,5;10\nmaths;2020;Review;10;\n"
    papers = [paper(1, 10), paper(2, 20, kind=Kind.REVIEW), paper(3, 9, year=2019)]
    options = {"baseline": Baseline.TABLE, "table": table.encode("utf-8-sig")}
    unit = units(person(papers, field="MATHS"), counting=Counting.FRACTIONAL, **options)["Staff"]
    assert (ends(unit, "fwci"), unit.indicators["fwci"].papers) == (3, 2)
    assert (ends(unit, "top10"), unit.indicators["top10"].papers) == (100, 1)


@pytest.mark.parametrize(
    "rows",
    [
        "field,year\nA,2020",
        "field,year,mean\nA,soon,2",
        "field,year,mean\nA,2020,many",
        'field,year,mean\nA,2020,"1,234.5"',
        "field,year,mean\nA,2020,2\na,2020,3",
        "field,year,citations,papers\nA,2020,1.5,3",
        'field,year,mean,top 1\nA,2020,2,"1,234"',
        "field,year,type,mean\nA,2020,poem,3",
    ],
)
def test_a_faulty_table_is_refused(rows):
    with pytest.raises(BylineError, match=r"own\.csv"):
        read_baseline_table(rows.encode(), "own.csv")
