from dataclasses import replace
from datetime import date

import msgspec
import pytest

from byline.errors import BylineError
from byline.indices.exercises import (
    IndicatorResult,
    Outcome,
    Verdict,
    load_exercise,
    read_thresholds,
    shipped_exercises,
)
from byline.indices.exercises.verdict import judge
from byline.indices.values import Unseen
from byline.records import Kind, Member
from byline.sources.roster import read_roster
from tests.unit.indices.building import paper, record

ASN = load_exercise("asn")
DEADLINE = date(2026, 7, 4)
TABLE = """sector,subsector,sector name,associate articles 5y,associate citations,associate h,\
full articles,full citations,full h,\
associate articles and chapters,associate class A,associate books
01/X1,,Invented studies,3,30,3,6,90,5
01/X1,ABC/04,Invented studies,1,5,1,,,
02/X1,,Big science,3,30,3,6,90,5
02/X1,DEF/01 Gr.A,Big science,20,500,9,40,900,20
10/X1,,Letters,,,,,,,2,1,1
"""
THRESHOLDS = read_thresholds(TABLE.encode(), "t.csv", ASN)
MEMBER = Member("A Person", field="01/X1", subfield="ABC/01", rank="Ricercatore")


def article(key, citations, year=2024, kind=Kind.ARTICLE, **rest):
    return paper(key, citations, 3, year=year, kind=kind, **rest)


THREE = [article(i, 10) for i in range(3)]


def verdict(papers=THREE, settings=(), sources=("scopus",), unseen=None, gathered=None, **member):
    who, listed = replace(MEMBER, **member), record(*papers, unseen=unseen)
    return judge(ASN, THRESHOLDS, who, listed, sources, DEADLINE, settings, gathered=gathered)


def values(found):
    return [(each.low, each.high) for each in found.indicators]


def test_reaching_a_threshold_is_enough():
    found = verdict()
    assert (found.label, found.rank, found.sector) == ("pass", "associate", "01/X1")
    assert values(found) == [(3, 3), (30, 30), (3, 3)]
    assert found.indicators[0].describe() == "Journal articles, 2021–2026: 3 against 3 (pass)"
    assert msgspec.json.decode(msgspec.json.encode(found), type=Verdict) == found


def test_two_of_three_pass_and_one_fails():
    assert verdict([article(i, 3) for i in range(3)]).outcome == "pass"
    assert verdict([article(i, 2) for i in range(3)]).outcome == "fail"


@pytest.mark.parametrize("sources", [["openalex"], ["scopus", "scholar"], []])
def test_other_sources_give_a_simulation(sources):
    assert verdict(sources=sources).label == "pass (simulation)"


def test_an_undecided_verdict_names_the_papers_that_would_decide_it():
    found = verdict([*THREE[:2], article("x", 5, kind=Kind.UNKNOWN), article("old", 9, 1990)])
    assert (found.outcome, found.deciders) == ("undecided", ("x",))
    assert any("no known type" in note for note in found.notes)
    untyped = [article(i, 10, kind=Kind.UNKNOWN) for i in range(3)]
    assert verdict(untyped, {"unknown-type": "Article"}).outcome == "pass"


def test_a_partial_list_can_pass_but_not_fail():
    assert verdict(unseen=Unseen(10)).outcome == "pass"
    assert verdict(THREE[:1], unseen=Unseen(10)).outcome == "undecided"


def test_no_counts_and_no_list_are_not_failures():
    assert verdict([article(i, None) for i in range(3)]).outcome == "undecided"
    assert judge(ASN, THRESHOLDS, MEMBER, None, [], DEADLINE).outcome == "undecided"


def test_only_the_unverified_rules_that_change_the_verdict_are_named():
    letters = verdict([article(i, 3, kind=Kind.LETTER) for i in range(3)])
    assert (letters.turns_on, letters.untried) == (("article_types",), ())
    papers = [article(i, 3, 2021) for i in range(3)]
    found = verdict(papers)
    assert (found.outcome, found.turns_on) == ("pass", ())
    assert "window_opens" not in found.unverified
    assert verdict(papers, {"window_opens": "next-january"}).outcome == "fail"
    assert verdict(papers, {"window_opens": "anniversary"}).outcome == "undecided"


def test_a_list_gathered_after_the_deadline_doubts_that_years_papers():
    papers = [article(i, 10, 2026) for i in range(3)]
    assert verdict(papers, gathered=date(2026, 7, 1)).label == "pass"
    assert verdict(papers, gathered=date(2026, 9, 1)).label == "undecided (simulation)"
    assert verdict([article(i, 10, 2027) for i in range(3)]).outcome == "fail"


@pytest.mark.parametrize("field", ["01/X1", "1/x1", "01X1", "01/X1 - Invented", "INVENTED STUDIES"])
@pytest.mark.parametrize("subfield", ["ABC/04", "abc-4", "ABC/04 Storia"])
def test_the_subsector_comes_first_however_codes_are_typed(field, subfield):
    found = verdict(THREE[:1], field=field, subfield=subfield)
    assert (found.outcome, found.sector) == ("pass", "01/X1 ABC/04")


@pytest.mark.parametrize("subfield", [None, "ABCD-01/B"])
def test_an_unclear_subsector_is_judged_under_every_row_that_may_apply(subfield):
    assert verdict(subfield=subfield).outcome == "pass"
    assert verdict([], subfield=subfield).outcome == "fail"
    found = verdict(THREE[:1], subfield=subfield)
    assert found.outcome == "undecided"
    assert "1 against 1 to 3" in found.indicators[0].describe()


def test_a_subsector_split_into_groups_needs_the_group():
    assert verdict(field="02/X1", subfield="DEF/01").outcome == "undecided"
    assert verdict(field="02/X1", subfield="DEF/01 gruppo A").outcome == "fail"
    assert verdict(field="02/X1", subfield="DEF/04").outcome == "pass"
    assert verdict(field="02/X1", subfield="02/X1").outcome == "pass"


def test_blank_is_not_zero():
    found = verdict(subfield="ABC/04", rank="Associato")
    assert (found.outcome, found.indicators) == ("undecided", ())
    assert "no full thresholds for 01/X1 ABC/04" in found.reason
    chosen = {"blank_subsector": "use-sector"}
    assert verdict(settings=chosen, subfield="ABC/04", rank="Associato").outcome == "fail"


@pytest.mark.parametrize(
    ("title", "rank"),
    [
        ("Ricercatore a t.d. - t.pieno (art. 24 c.3-b L. 240/10)", "associate"),
        ("Research Associate", "associate"),
        ("Associato confermato", "full"),
        ("PROFESSORE II FASCIA", "full"),
        ("Associate Professor", "full"),
    ],
)
def test_people_are_judged_for_the_next_rank(title, rank):
    assert verdict(rank=title).rank == rank


def test_the_rank_can_be_set_for_all_or_for_one():
    assert verdict(settings={"rank": "full"}).rank == "full"
    assert verdict(extra=(("applying for", "I fascia"),)).rank == "full"


@pytest.mark.parametrize(
    ("member", "reason"),
    [
        ({"field": None}, "gives no field"),
        ({"field": "01/INFO-01"}, "no row for the field 01/INFO-01"),
        ({"rank": "Rector"}, "follows 'Rector'"),
        ({"rank": "Ordinario"}, "no commissioner thresholds"),
        ({"extra": (("leave correction", "maternity"),)}, "not a number"),
        ({"extra": (("leave correction", "0.1"),)}, "may mean 10%"),
    ],
)
def test_a_plain_reason_where_no_threshold_applies(member, reason):
    found = verdict(**member)
    assert found.outcome == "undecided"
    assert reason in found.reason


def test_the_leave_correction_is_the_users_and_its_rounding_a_setting():
    papers, extra = [article(i, 14) for i in range(2)], (("leave correction", "12,5 %"),)
    found = verdict(papers, extra=extra)
    assert (found.outcome, values(found)[:2]) == ("fail", [(2.25, 2.25), (31.5, 31.5)])
    assert verdict(papers, {"leave_rounding": "up"}, extra=extra).outcome == "pass"


def test_non_bibliometric_sectors_never_assume_class_a():
    papers = [article(i, None, issn=("1234-5679",)) for i in range(2)]
    found = verdict(papers, field="10/X1")
    assert (found.label, values(found)) == ("undecided (simulation)", [(2, 2), (0, 2), (0, 0)])
    assert verdict(papers, field="10/X1", extra=(("class a articles", "1"),)).outcome == "pass"
    assert (
        verdict([*papers, article("b", None, kind=Kind.BOOK, edited=False)], field="10/X1").outcome
        == "pass"
    )


def test_2012_normalises_by_academic_age_and_asks_for_more_than_the_median():
    old = load_exercise("ASN-2012")
    table = "settore;fascia;articoli;citazioni;hc\n01/X1;II fascia;4;5,5;2\n"
    medians = read_thresholds(table.encode(), "m.csv", old)
    listed = record(article(1, 20, 2008), article(2, 10, 2011))
    found = judge(old, medians, MEMBER, listed, ["wos"], date(2012, 11, 20))
    assert values(found) == [(4, 4), (6, 6), (2, 2)]
    assert [each.outcome for each in found.indicators] == ["fail", "pass", "fail"]
    after_leave = replace(MEMBER, extra=(("eta accademica", "4"),))
    assert judge(old, medians, after_leave, listed, ["wos"], date(2012, 11, 20)).outcome == "pass"


OWN = """
name = "renewal"
title = "Renewal"
dated = "2026"

[[tracks]]
needed = 1

[[tracks.indicators]]
name = "shared"
formula = "sum(1 / authors)"
years = 3
threshold = 1
"""


def test_an_exercise_of_ones_own_needs_no_table_or_ranks():
    own = load_exercise(OWN)
    assert (own.needs_thresholds(), own.needs_authors(), ASN.needs_authors()) == (
        False,
        True,
        False,
    )
    assert judge(own, None, Member("A"), record(*THREE), ["x"], DEADLINE).label == "pass"
    titled = Member("A", rank="Reader", extra=(("applying for", "Chair"),))
    assert judge(own, None, titled, record(*THREE), ["x"], DEADLINE).label == "pass"
    cut = record(*THREE[:2], paper("cut", 1, (3, None), year=2025))
    assert judge(own, None, Member("A"), cut, ["x"], DEADLINE).deciders == ("cut",)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("years = 3", "yeras = 3", "indicators no. 1: .*yeras"),
        ("years = 3", 'years = "$span"', r"settings\.span"),
        ("years = 3", "years = { full = 3 }", "for the ranks any"),
        ("years = 3", 'types = "articel"', "not a list of types"),
        ("needed = 1", "needed = 2", "of only 1"),
        ("1 / authors", "1 / autors", "Did you mean authors"),
        ('formula = "sum(1 / authors)"', 'index = "hmm"', "Did you mean hm"),
        ('name = "renewal"', "name = renewal", "line 2"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(old, new, message):
    with pytest.raises(BylineError, match=message):
        load_exercise(OWN.replace(old, new), "own.toml")


def test_wrong_names_and_settings_are_refused():
    assert shipped_exercises() == ("asn", "asn-2012")
    assert load_exercise(ASN.text) == ASN
    assert ASN.needs_citing_works({"h_index": "h_no_own"})
    with pytest.raises(BylineError, match="asn, asn-2012"):
        load_exercise("vqr")
    for wrong in ({"window": "x"}, {"window_opens": "x"}, {"h_types": "x"}, {"rank": ""}):
        with pytest.raises(BylineError):
            ASN.scheme(wrong)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("sector;full h\n01/X1;many", "row 2: 'many'"),
        ("sector;full citations\n01/X1;1.900", "thousands or decimals"),
        ("sector,full h\n01/X1,3\n01/x1,4", "row 3: .* earlier row"),
        ("sector,full h\n,3", "sector is blank"),
        ("sector,full h 10y\n01/X1,3", "is for 10 years"),
        ("sector,h\n01/X1,3", "names no rank"),
        ("sector,rank,h\n01/X1,dean,3", "rank is not one"),
        ("SSD,rank,h\nABC/01,full,3", "no sectors"),
        ("sector,colour\n01/X1,3", "no column of thresholds"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(table, message):
    with pytest.raises(BylineError, match=message):
        read_thresholds(table.encode(), "t.csv", ASN)


def test_a_table_as_an_italian_office_saves_it():
    table = "Soglie ASN\n\nSettore concorsuale;Articoli II fascia;Indice H II fascia\n\n01/X1;3;3\n"
    thresholds = read_thresholds(table.encode("utf-16"), "t.csv", ASN)
    assert judge(ASN, thresholds, MEMBER, record(*THREE), [], DEADLINE).outcome == "pass"


def test_every_row_of_the_2018_table_can_be_reached(shared):
    path = shared / "data/indices/asn-thresholds-dm589-2018.csv"
    thresholds = read_thresholds(path.read_bytes(), path.name, ASN)
    rows = {str(row): row for each in thresholds.sectors.values() for row in each}
    assert len(rows) == 156
    for name, row in rows.items():
        member = replace(MEMBER, field=row.sector, subfield=row.subsector or row.sector)
        found = judge(ASN, thresholds, member, record(), ["scopus"], DEADLINE)
        assert (found.sector, found.outcome) == (name, "fail")


def test_every_rank_in_a_real_mur_list_is_known(shared):
    path = shared / "data/sources/rosters/mur-cercauniversita-excerpt.csv"
    for member in read_roster(path.read_bytes(), path.name).members:
        assert "follows" not in verdict(rank=member.rank).reason


def test_a_figure_that_just_misses_its_threshold_does_not_look_equal_to_it():
    missed = IndicatorResult("hm", "hm", 4.9962, 4.9962, 5, Outcome.FAIL, None, 2026)
    assert missed.describe() == "hm, up to 2026: 4.996 against 5 (fail)"


def test_a_verdict_says_when_it_is_not_the_last_word():
    old = verdict([article(i, 10, year=2016) for i in range(3)])
    assert (old.outcome, old.turns_on) == (Outcome.PASS, ())
    early = verdict(THREE[:1], gathered=date(2026, 1, 1))
    assert early.outcome is Outcome.FAIL and "may grow by the deadline" in early.notes[0]


def test_an_indicator_may_cap_authors_and_count_only_named_ones():
    own = load_exercise(
        'name = "a"\ntitle = "a"\ndated = "a"\n[[tracks]]\nneeded = 1\n[[tracks.indicators]]\n'
        'name = "s"\nindex = "papers_per_author"\nthreshold = 1\nauthor_cap = 4\nnamed_only = true'
    )
    listed = record(
        paper("a", 1, 90, year=2020), paper("b", 1, (2, None), year=2020, named_authors=2)
    )
    assert values(judge(own, None, MEMBER, listed, ["wos"], DEADLINE)) == [(0.75, 0.75)]
