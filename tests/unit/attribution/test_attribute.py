"""Attribution of an export's papers. All the people are invented."""

import random
from dataclasses import replace
from itertools import count

import pytest

from benchmarks.identity.simulated_institution import simulate
from byline.attribution import attribute
from byline.names.parsing import parse_name
from byline.records import Author, AuthorList, Details, Listing, Member
from byline.sources.files import read_files

HOME = "Univ Example, Dept Physics, Exampleton, Italy"
HOME_LAW = "Univ Example, Dept Law, Exampleton, Italy"
AWAY = "Univ Faraway, Dept Biology, Farville, Canada"
TEAM = ("Quarto, Nello", "Vesper, Ida", "Oltre, Remo")
OTHER_TEAM = ("Zanna, Ugo", "Kessel, Wim", "Tamm, Piret")
ADA = Member("Bruni, Ada")
_numbers = count()


def signed(name, *ids, at=None):
    return Author(parse_name(name), ids, (at,) if at else ())


def paper(*authors):
    people = tuple(signed(each) if isinstance(each, str) else each for each in authors)
    number = f"{next(_numbers):05}"
    return Listing("scopus", number, AuthorList(people, complete=True), native_id=number)


def verdicts(members, listings):
    """For each member, a letter for each paper: C is certain, p is possible, and - is neither."""
    found = attribute(members, listings).papers
    letters = [{each.listing: "C" if each.certain else "p" for each in own} for own in found]
    return ["".join(own.get(at, "-") for at in range(len(listings))) for own in letters]


def bearers(family, at=None):
    """Papers by many other people with this family name."""
    given = (f"{first}{rest}" for first in "BCDEFGHKLMNPRST" for rest in ("olan", "urin"))
    return [paper(signed(f"{family}, {each}", at=at)) for each in given]


@pytest.mark.parametrize(
    ("listed", "printed"),
    [
        ("Ada Bruni", "Bruni, A."),
        ("Müller, Jörg", "Mueller, Joerg"),
        ("INÉS LUCÍA ZORRILLA DEL CAMPO", "Zorrilla-del Campo, Ines L."),
        ("INÉS LUCÍA ZORRILLA OTERO", "Zorrilla, I.L."),
        ("Inés Lucía Zorrilla Otero", "Otero, Inés Lucía Zorrilla"),
        ("Van der Vesp, Anke", "van der Vesp, A."),
        ("Defermo, Carlo", "De Fermo, Carlo"),
        ("Bruni-Dalla, Ada", "Bruni, Ada"),
        ("Bruni, Ada", "Ada, Bruni"),
        ("Khvostovsky, Aleksandr", "Hvostovskii, Alexander"),
        ("Zaretyeva, D.I.", "Zareteva, D.I."),
        ("Хвостов, Иван", "Khvostov, Ivan"),
        ("Fermo, William", "Fermo, Bill"),
        ("Fermo, Rajab Carlo", "Fermo, Carlo"),
        ("Ouyang, Xiaobo", "Ouyang, Xiao-Bo"),
        ("Zhong, Xiaobo", "Zhong, X.-B."),
        ("Sutrisna", "Sutrisna"),
    ],
)
def test_forms_of_a_rare_name_are_certain(listed, printed):
    assert verdicts([Member(listed)], [paper(printed, *TEAM)]) == ["C"]


@pytest.mark.parametrize(
    ("listed", "printed"),
    [
        ("Bruni, Ada", "Bruni, Anna"),
        ("Bruni, Mario", "Bruni, Maria"),
        ("Bruni, A.M.", "Bruni, B.M."),
        ("Khvostov, I.", "Khvostova, I."),
        ("Pérez Otero, Ana", "Zorrilla Otero, Ana"),
        ("Zhong, Xiaobo", "Zhong, Xiao"),
        ("Zhong, Xiaobo", "Zhang, Xiaobo"),
        ("Fermo, Carlo, Jr.", "Fermo, Carlo, Sr."),
    ],
)
def test_other_peoples_names_are_not_attributed(listed, printed):
    assert verdicts([Member(listed)], [paper(printed, *TEAM)]) == ["-"]


def test_a_roster_can_put_family_names_first_without_commas():
    members = [Member("Bruni Ada"), Member("FERMO CARLO")]
    assert verdicts(members, [paper("Bruni, A."), paper("Fermo, C.")]) == ["C-", "-C"]


def test_a_misprint_is_certain_only_with_the_usual_coauthors():
    own = [paper("Brunelli, Ada", *TEAM) for _ in range(3)]
    misprints = [paper("Brunetli, Ada", *TEAM), paper("Brunelhi, Ada", *OTHER_TEAM)]
    assert verdicts([Member("Brunelli, Ada")], own + misprints) == ["CCCCp"]


def test_an_initial_of_a_common_name_needs_more_evidence():
    listings = [paper("Bruni, Ada", *TEAM) for _ in range(3)]
    listings += [paper("Bruni, A.", *TEAM), paper("Bruni, A.", *OTHER_TEAM)]
    assert verdicts([ADA], listings + bearers("Bruni"))[0][:5] == "CCCCp"


def test_an_address_elsewhere_makes_an_initial_uncertain():
    colleague = signed("Fermo, Carlo", at=HOME)
    listings = [paper(signed("Bruni, A.", at=at), colleague) for at in (HOME, AWAY)]
    assert attribute([ADA], listings).institution == "Univ Example"
    assert verdicts([Member("Bruni, A.")], listings[1:]) == ["p"]
    assert verdicts([ADA], listings[:1]) == ["C"]


@pytest.mark.parametrize("rival_is_listed", [True, False])
def test_coauthors_decide_between_rivals(rival_is_listed):
    listings = [paper("Bruni, Ada", *TEAM) for _ in range(3)]
    listings += [paper("Bruni, Aldo", *OTHER_TEAM) for _ in range(3)]
    listings += [paper("Bruni, A.", *team) for team in (TEAM, OTHER_TEAM, ())]
    found = verdicts([ADA, Member("Bruni, Aldo")][: 1 + rival_is_listed], listings)
    assert found == ["CCC---C-p", "---CCC-Cp"][: 1 + rival_is_listed]


def test_colleagues_with_one_name_are_both_possible():
    assert verdicts([ADA, ADA], [paper("Bruni, Ada", *TEAM)]) == ["p", "p"]


def test_departments_tell_colleagues_with_one_name_apart():
    members = [replace(ADA, department=each) for each in ("Physics", "Faculty of Law")]
    members += [Member(f"Other{'x' * n}, Eva", department="History") for n in range(40)]
    listings = [paper(signed("Bruni, Ada", at=HOME), *TEAM) for _ in range(3)]
    listings += [paper(signed("Bruni, Ada", at=HOME_LAW), *OTHER_TEAM) for _ in range(3)]
    assert verdicts(members, listings)[:2] == ["CCC---", "---CCC"]


def test_an_initial_on_the_roster_is_not_two_different_people():
    listings = [paper("Bruni, Ada", *TEAM), paper("Bruni, Aldo", *OTHER_TEAM)]
    assert verdicts([Member("Bruni, A.")], listings) == ["pp"]


def test_an_id_gives_the_paper_and_the_place_under_any_spelling():
    member = replace(ADA, ids=("scopus:1", "scopus:2"))
    listings = [
        paper(signed("Bruni, A.", "scopus:9"), *TEAM, signed("Burni, A.", "scopus:1")),
        paper(signed("Bruni, Ada", "scopus:2")),
        paper(signed("Bruni, A.", "scopus:9")),
    ]
    found = attribute([member], listings).papers[0]
    assert [(each.listing, each.certain, each.place, each.cluster) for each in found] == [
        (0, True, 5, "scopus:1"),
        (1, True, 1, "scopus:2"),
    ]


def test_an_id_that_is_not_in_the_byline_still_gives_the_paper():
    listing = paper("Dalla, A.", *TEAM)
    listing = replace(listing, details=Details(unplaced_authors=(signed("Ada Bruni", "orcid:1"),)))
    (found,) = attribute([replace(ADA, ids=("orcid:1",))], [listing]).papers[0]
    assert (found.certain, found.place) == (True, None)


def test_an_id_that_only_a_stranger_has_is_not_certain():
    listings = [paper(signed("Fermo, Carlo", "scopus:1"))]
    assert verdicts([replace(ADA, ids=("scopus:1",))], listings) == ["p"]


def test_a_colleagues_id_is_never_given_to_a_namesake():
    members = [ADA, Member("Bruni, Aldo", ids=("scopus:1",))]
    assert verdicts(members, [paper(signed("Bruni, A.", "scopus:1"))]) == ["-", "C"]


def test_second_ids_are_proposed_and_certain_only_with_a_link():
    listings = [paper(signed("Bruni, Ada", "scopus:1"), *TEAM) for _ in range(3)]
    listings += [paper(signed("Bruni, Ada", "scopus:2"), *TEAM)]
    listings += [paper(signed("Bruni, Ada", "scopus:3"), *OTHER_TEAM) for _ in range(2)]
    found = attribute([replace(ADA, ids=("scopus:1",))], listings)
    assert [(each.id, each.listings, each.certain) for each in found.proposed_ids[0]] == [
        ("scopus:2", (3,), True),
        ("scopus:3", (4, 5), False),
    ]
    assert [each.cluster for each in found.papers[0] if not each.certain] == ["scopus:3"] * 2


def test_an_id_is_decided_by_its_fullest_name():
    listings = [paper(signed(name, "scopus:1")) for name in ("Bruni, A.", "Bruni, Aldo")]
    assert verdicts([ADA], listings) == ["--"]


def doubts(members, listings):
    """Return what the first member's possible papers say against themselves."""
    papers = attribute(members, listings).papers[0]
    return {each.evidence.partition(", but ")[2] for each in papers if not each.certain}


def test_review_names_the_other_author_whose_paper_it_may_be():
    listings = [paper("Bruni, Ada", *TEAM) for _ in range(3)]
    listings += [paper("Bruni, Aldo", *OTHER_TEAM) for _ in range(3)] + [paper("Bruni, A.")]
    aldo = "the author may be Bruni, Aldo (3 papers), who is {} on the staff list."
    assert doubts([ADA], listings) == {aldo.format("not")}
    assert doubts([ADA, Member("Bruni, Aldo")], listings) == {aldo.format("also")}
    assert doubts([ADA, ADA], listings[:1]) == {"the name fits someone else on the staff list too."}
    assert doubts([Member("Bruni, A.")], listings[2:4]) == {
        f"this person may instead be another author, who signs as Bruni, {given} (1 paper)."
        for given in ("Ada", "Aldo")
    }


def in_year(year, *authors):
    return replace(paper(*authors), year=year)


def test_someone_without_papers_is_offered_those_under_another_family_name():
    listings = [paper(signed(name, at=HOME)) for name in ("Dalla, Ada", "Dalla, A.", "Dalla, Eva")]
    assert verdicts([ADA], listings) == ["pp-"]
    assert verdicts([ADA, Member("Dalla, Ada")], listings)[0] == "---"


def test_a_given_name_that_many_have_leaves_no_papers():
    families = (f"{first}{rest}" for first in "CDFGKLMN" for rest in ("olan", "urin", "esta"))
    listings = [paper(signed(f"{family}, Ada", at=HOME)) for family in families]
    assert verdicts([ADA], listings) == ["-" * 24]


def test_someone_without_papers_may_sign_with_another_given_name_at_the_institution():
    colleague = signed("Fermo, Carlo", at=HOME)
    listings = [paper(signed("Terbeck, Jacobus", at=HOME), colleague) for _ in range(3)]
    listings += [paper(signed("Terbeck, Jan", at=AWAY), colleague)]
    assert verdicts([Member("Terbeck, Japie")], listings) == ["ppp-"]


@pytest.mark.parametrize(
    ("years", "team", "expected"),
    [((2015, 2016), TEAM, "pp"), ((2015, 2016), OTHER_TEAM, "--"), ((2019, 2022), TEAM, "--")],
)
def test_a_former_family_name_needs_the_same_coauthors_in_earlier_years(years, team, expected):
    listings = [in_year(year, "Bruni, Ada", *TEAM) for year in (2018, 2020, 2023)]
    listings += [in_year(year, "Dalla, Ada", *team) for year in years]
    assert verdicts([ADA], listings) == [f"CCC{expected}"]


def test_a_former_name_that_is_printed_with_the_persons_id_is_followed():
    listings = [paper(signed(name, "scopus:1")) for name in ("Bruni, Ada", "Dalla, Ada")]
    listings += [paper(signed("Dalla, Ada", "scopus:2"))]
    assert verdicts([ADA], listings) == ["CCp"]


def body_of_work(title, team, *ids, papers=6):
    return [replace(paper(signed("Bruni, Ada", *ids), *team), title=title) for _ in range(papers)]


def test_two_unrelated_bodies_of_work_under_one_rare_name_are_reviewed_one_by_one():
    listings = body_of_work("Quantum magnets", TEAM) + body_of_work("Roman contracts", OTHER_TEAM)
    papers = attribute([ADA], listings).papers[0]
    assert [each.certain for each in papers] == [False] * 12
    assert len({each.cluster for each in papers[:6]} | {papers[6].cluster}) == 2


@pytest.mark.parametrize(
    ("title", "team", "papers"),
    [
        ("Quantum magnets", OTHER_TEAM, 6),
        ("Roman contracts", TEAM, 6),
        ("Roman law", OTHER_TEAM, 2),
    ],
)
def test_a_shared_subject_or_team_or_a_few_stray_papers_show_no_namesake(title, team, papers):
    listings = body_of_work("Quantum magnets", TEAM) + body_of_work(title, team, papers=papers)
    assert verdicts([ADA], listings) == ["C" * (6 + papers)]


@pytest.mark.parametrize(("papers", "expected"), [(1, "CCCCCCp"), (4, "p" * 10)])
def test_two_ids_with_one_rare_name_and_no_link_are_not_both_certain(papers, expected):
    listings = body_of_work("Magnets", TEAM, "scopus:1")
    listings += body_of_work("Contracts", OTHER_TEAM, "scopus:2", papers=papers)
    assert verdicts([ADA], listings) == [expected]


def test_unmatched_papers_and_frequent_authors_at_the_institution_are_listed():
    authors = signed("Fermo, Carlo", at=HOME), signed("Tamm, Piret", at=AWAY)
    listings = [paper(signed("Bruni, Ada", at=HOME)), *(paper(*authors) for _ in range(5))]
    found = attribute([ADA, Member("Dalla, Eva")], listings)
    assert found.papers[1] == ()
    assert found.unmatched == (1, 2, 3, 4, 5)
    assert [(each.name, len(each.listings)) for each in found.unlisted] == [("Fermo, Carlo", 5)]


def test_odd_input_gives_no_papers():
    members = [Member(""), Member("?"), Member("de"), Member("A."), ADA]
    odd = [paper(), paper("-", "A.", ", Ada", "王")]
    assert verdicts(members, odd)[-1] == "--"
    assert attribute([], odd).unmatched == (0, 1)
    assert attribute(members, []).papers == ((),) * 5


def test_a_scopus_export_without_counts_or_ids_keeps_its_full_names():
    text = (
        "Authors,Author full names,Title,Year,Source title,Link\n"
        'Bruni A.,"Bruni, Aldo",Tides,2020,Sea,https://www.scopus.com/r?eid=2-s2.0-85000000001\n'
    )
    (listing,) = read_files([("export.csv", text.encode())])[0].listings
    assert listing.native_id == "2-s2.0-85000000001"
    assert verdicts([ADA], [listing]) == ["-"]


def test_the_order_of_rows_and_members_has_no_effect():
    members, listings, truth = simulate(1_000, 40)

    def by_name(members, listings):
        found = attribute(members, listings).papers
        return {
            (member, listings[each.listing].native_id, replace(each, listing=0))
            for member, papers in zip(members, found, strict=True)
            for each in papers
        }

    found, chance = by_name(members, listings), random.Random(1)
    assert found == by_name(chance.sample(members, 40), chance.sample(listings, 1_000))
    true = {(member, str(at)) for member, own in zip(members, truth, strict=True) for at in own}
    certain = {(member, key) for member, key, each in found if each.certain}
    assert len(certain & true) > 0.99 * len(certain)
    assert len(certain & true) > 0.9 * len(true)
