"""Decisions follow a researcher, so a roster's rows must lead to the same people again."""

import pytest

from application import personal_data
from byline.errors import BylineError
from byline.records import Candidate, Member, PublicationList
from crawler.spiders.source import Ambiguous, NameSearch, clear_match
from models.rosters import researchers, rosters, runs
from tests.support.pipeline import listing, member
from workers.pipeline.source_queries import queries_of

STAFF = ("Maria Bruni", "Maria Dalla", "Eva Fermo", "Gil Hall")


@pytest.fixture
def identify(bench):
    def ids(roster, *members):
        people = [Member(one) if isinstance(one, str) else one for one in members]
        with bench.database.writing() as connection:
            return researchers.identify(connection, rosters.find_or_add(connection, roster), people)

    return ids


def numbered(*names):
    return [Member(name, staff_id=str(row)) for row, name in enumerate(names, 1)]


def test_an_identifier_holds_across_rosters_and_a_name_does_not(identify):
    with_id = Member("Ada Bruni", ids=("openalex:A1",))
    first, second = (identify(roster, with_id, "Wei Wang") for roster in ("physics", "law"))
    assert first[0] == second[0] and first[1] != second[1]


def test_a_roster_that_was_moved_keeps_its_people_from_then_on(identify):
    before = identify("2026/staff.csv", *STAFF)
    assert identify("2027/staff.csv", *reversed(STAFF)) == before[::-1]
    assert identify("2027/staff.csv", STAFF[0]) == before[:1]


def test_a_similar_roster_takes_over_only_those_with_more_than_a_name(identify):
    rows = [Member(STAFF[0], "17"), Member(STAFF[1], "40"), *STAFF[2:]]
    before = identify("physics", *rows)
    after = identify("law", rows[0], Member(STAFF[1], "41"), *STAFF[2:], "Ines Jona")
    assert set(before) & set(after) == {before[0]} == {after[0]}


def test_someone_who_comes_back_two_versions_later_is_known_by_their_staff_id(identify):
    rows = [Member("Wei Wang", "17"), Member("Ada Bruni"), Member("Eva Fermo")]
    before = identify("staff", *rows)
    identify("staff", rows[2]), identify("staff", rows[2], "Gil Hall")
    after = identify("staff", *rows)
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False, True]


def test_an_identifier_pasted_in_another_roster_stays_its_owners(identify):
    ada, pasted = member("Ada Bruni", orcid="1"), member("Carlo Dalla", orcid="1")
    (owner,) = identify("physics", ada)
    assert identify("orcid:1", member("", orcid="1")) == [owner]
    assert identify("law", pasted) != [owner]
    assert identify("faculty", ada) == [owner]


def test_a_few_shared_names_do_not_make_two_rosters_one(identify):
    before = identify("physics", *STAFF)
    others = identify("law", *STAFF[:3], "Ines Jona", "Kurt Lang", "Mia Novi")
    assert not set(before) & set(others)


def test_the_same_names_in_another_unit_are_other_people(identify):
    first, second = (
        identify(unit, *(Member(name, affiliation=unit) for name in STAFF)) for unit in "AB"
    )
    assert not set(first) & set(second)


def test_a_staff_id_follows_a_change_of_name_or_unit(identify):
    before = identify("staff", *numbered(*STAFF[:2]))
    later = [Member("Maria Bruni Hall", staff_id="1"), Member(STAFF[1], "2", department="Law")]
    assert identify("staff", *later) == before


def test_row_numbers_that_shift_do_not_pass_one_persons_record_to_another(identify):
    before = identify("staff", *numbered(*STAFF))
    shifted = identify("staff", *numbered("Maria Alti", *STAFF))
    assert shifted[1:] == before and shifted[0] not in before


def test_namesakes_with_staff_ids_may_change_places(identify):
    one, other = Member("Wei Wang", staff_id="17"), Member("Wei Wang", staff_id="40")
    assert identify("staff", one, other) == identify("staff", other, one)[::-1]


def test_someone_found_by_name_gets_the_decisions_on_that_profile(bench):
    papers = (listing("Tidal heating of icy moons", 30), listing("Migration of barchan dunes", 10))
    bench.answers["openalex", "A1"] = papers
    bench.answers["openalex", "ada bruni"] = PublicationList(
        "openalex", papers, owner_ids=("openalex:A1",)
    )
    bench.evaluate(member("Ada Bruni", openalex="A1"))
    bench.decider("Bruni").reject("barchan")
    bench.evaluate(member("Ada Bruni"), roster="by name")
    assert bench.figure("Ada Bruni", "citations") == 30


def test_a_colleagues_profile_cannot_be_chosen(bench):
    bench.evaluate(member("Ada Bruni", openalex="A5000000001"), member("A. Bruni"))
    with pytest.raises(BylineError, match="is Ada Bruni's"):
        bench.decider("A. Bruni").choose("openalex:A5000000001")


def test_two_rows_with_one_name_and_affiliation_are_not_given_one_profile(bench):
    rows = [
        Member("Wei Wang", str(n), affiliation=at) for n, at in enumerate(("Pisa", "Pisa", "Oslo"))
    ]
    run = bench.submit(*rows)
    with bench.database.reading() as connection:
        enrolled = runs.enrolments(connection, run.id).values()
    first, _, elsewhere = (queries_of(each, run.method, [])[0].person for each in enrolled)

    def match(person):
        profile = Candidate("openalex", "A1", "Wei Wang", affiliations=(person.affiliation,))
        return clear_match("OpenAlex", person, NameSearch((profile,)))[0].id

    assert match(elsewhere) == "A1"
    with pytest.raises(Ambiguous, match="may be either's"):
        match(first)


def test_erasing_someone_takes_their_identifier_off_their_own_roster(bench):
    (person,) = bench.evaluate(member("Ada Bruni", openalex="A1"), roster="openalex:A1").values()
    personal_data.erase(bench.context, person.researcher_id)
    assert bench.reread(bench.run).roster.startswith("an erased person")
