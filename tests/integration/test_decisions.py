"""Decisions outrank every stage, outlive recrawls, and can be undone."""

import pytest

from application.decisions.decide import undo
from application.decisions.papers import listings_of
from byline.errors import BylineError
from byline.records import Kind
from byline.results.assessment import Flag
from byline.results.comparison import compare_person
from byline.results.differences import Cause
from byline.results.keys import key_of
from byline.results.review import QuestionKind
from models.results import review
from models.rosters import decisions
from models.rosters.decisions import Signature
from tests.support.decider import Decider
from tests.support.pipeline import SIGNED, listing, member

ADA, CARLO = member("Ada Bruni", openalex="A1"), member("Carlo Dalla", openalex="A2")
TIDES = listing("Tidal heating of icy moons", 30, doi="10.5555/tides")
REEFS = listing("Coral reefs under warming seas", 20)
DUNES = listing("Migration of barchan dunes", 10)
ICE = listing("Sea ice algae in the polar night", 8)
CUT = listing("Glacier surges in Svalbard", 12, "Ada Bruni; Carlo Dalla; ...")


@pytest.fixture
def office(bench):
    bench.answers["openalex", "A1"] = [TIDES, REEFS, DUNES, ICE, CUT]
    bench.answers["openalex", "A2"] = [TIDES, CUT]
    bench.evaluate(ADA, CARLO)
    return bench


def queue(bench):
    with bench.database.reading() as connection:
        return [question for _, question in review.queue(connection, bench.run.id, limit=50)]


def test_a_rejection_is_one_persons_and_outlives_a_recrawl(office):
    effect = office.decider("Bruni").reject("10.5555/TIDES")
    (change,) = effect.changes
    assert (change.before.indices["citations"].low, change.after.indices["citations"].low) == (
        80,
        50,
    )
    office.answers["openalex", "A1"][0] = listing(TIDES.title, 35, doi=TIDES.doi)
    people = office.evaluate(ADA, CARLO, refresh=True)
    assert (office.figure("Ada Bruni", "papers"), office.figure("Carlo Dalla", "papers")) == (4, 2)
    assert "the officer" in people["Ada Bruni"].assessment.decisions[0]
    undo(office.context, effect.decision.id, SIGNED)
    assert office.figure("Ada Bruni", "citations") == 85


def test_the_later_of_reject_and_confirm_stands(office):
    office.decider("Bruni").reject("coral reefs")
    office.decider("Bruni").confirm("coral reefs")
    assert office.figure("Ada Bruni", "papers") == 5


def test_an_author_count_closes_the_range_for_everyone_who_has_the_paper(office):
    assert office.figure("Carlo Dalla", "hm") != pytest.approx(0.75)
    assert [question.topic for question in queue(office)] == [QuestionKind.AUTHORS] * 2
    effect = office.decider("Bruni").set_authors("glacier surges", 4)
    assert len(effect.changes) == 2 and office.figure("Carlo Dalla", "hm") == 0.75
    assert not queue(office)
    undo(office.context, effect.decision.id, SIGNED)
    assert not office.people()["Carlo Dalla"].indices["hm"].exact


def test_a_year_and_a_type_are_set_for_everyone_and_outlive_a_recrawl(office):
    def tides(name):
        paper, item = next(office.people()[name].papers)
        return paper.year, paper.kind, [mark.flag for mark in item.marks]

    listed, before = tides("Carlo Dalla"), office.people()["Carlo Dalla"]
    office.decider("Bruni").set_year("tidal", 1998)
    later = office.decider("Bruni").set_year("tidal", 1999)
    typed = office.decider("Bruni").set_type("tidal", Kind.CHAPTER)
    office.evaluate(ADA, CARLO, refresh=True)
    assert tides("Ada Bruni") == tides("Carlo Dalla") == (1999, Kind.CHAPTER, [Flag.AMENDED] * 2)
    (edit,) = compare_person(before, office.people()["Carlo Dalla"], ["h"]).edits
    assert (edit.cause, edit.fields) == (Cause.DECISIONS, ("kind", "year"))
    undo(office.context, later.decision.id, SIGNED), undo(office.context, typed.decision.id, SIGNED)
    assert tides("Carlo Dalla") == (1998, listed[1], [Flag.AMENDED])


def test_a_paper_is_added_and_taken_away_again(office):
    effect = office.decider("Dalla").add(listing("A monograph on salt marshes", 5, native_id=None))
    assert office.figure("Carlo Dalla", "citations") == 47
    assert office.people()["Carlo Dalla"].items[-1].marks[0].flag is Flag.ADDED
    undo(office.context, effect.decision.id, SIGNED)
    assert office.figure("Carlo Dalla", "citations") == 42


def test_merged_rows_have_citations_from_their_maximum_to_their_sum(office):
    former = office.people()["Ada Bruni"].items[1].work_key
    effect = office.decider("Bruni").merge(["coral reefs", "barchan"])
    assert (office.figure("Ada Bruni", "papers"), office.figure("Ada Bruni", "citations")) == (
        4,
        (70, 80),
    )
    office.decider("Bruni").confirm(former)
    undo(office.context, effect.decision.id, SIGNED)
    assert (office.figure("Ada Bruni", "papers"), office.figure("Ada Bruni", "citations")) == (
        5,
        80,
    )


def test_a_year_that_the_release_set_on_a_merged_work_stays_with_one_paper(office):
    merge = office.decider("Bruni").merge(["coral reefs", "barchan"]).decision
    title = office.people()["Ada Bruni"].items[1].title
    year = office.decider("Bruni").set_year(title, 1999).decision
    with office.database.writing() as connection:
        decisions.attach(connection, {(year.id, number): 0 for number in merge.sides[0]})
    undo(office.context, merge.id, SIGNED)
    assert [i.title for i in office.people()["Ada Bruni"].items if i.work.year == 1999] == [title]


def test_one_sources_duplicates_count_as_it_counts_them_until_merged(bench):
    again = listing(REEFS.title.upper(), 3, native_id="again")
    bench.answers["openalex", "A1"] = [REEFS, again]
    people = bench.evaluate(ADA)
    assert (bench.figure("Ada Bruni", "papers"), bench.figure("Ada Bruni", "citations")) == (2, 23)
    assert [item.marks[0].flag for item in people["Ada Bruni"].items] == [Flag.DUPLICATE] * 2
    assert [question.topic for question in queue(bench)] == [QuestionKind.DUPLICATE]
    bench.decider("Bruni").merge(["coral"])
    assert (bench.figure("Ada Bruni", "papers"), bench.figure("Ada Bruni", "citations")) == (
        1,
        (20, 23),
    )


def test_a_split_makes_two_works_of_one(bench):
    both = member("Ada Bruni", openalex="A1", scholar="abcdefghAAAA")
    bench.answers["openalex", "A1"] = [REEFS]
    bench.answers["scholar", "abcdefghAAAA"] = [listing(REEFS.title, 26, source="scholar")]
    (item,) = bench.evaluate(both)["Ada Bruni"].items
    assert bench.people()["Ada Bruni"].assessment.source == "highest of openalex, scholar"
    assert bench.figure("Ada Bruni", "citations") == 26
    with pytest.raises(BylineError, match=item.listings[0]):
        bench.decider("Bruni").split("coral", [])
    effect = bench.decider("Bruni").split("coral", item.listings[:1])
    assert bench.figure("Ada Bruni", "papers") == 2
    undo(bench.context, effect.decision.id, SIGNED)
    with bench.database.reading() as connection:
        assert len(listings_of(connection, item)) == 2


def test_a_sudden_drop_is_held_and_confirmed_papers_stay_when_it_is_accepted(office):
    first = office.run
    office.decider("Bruni").confirm("coral reefs"), office.decider("Bruni").confirm("barchan")
    office.answers["openalex", "A1"] = [TIDES]
    (note,) = office.evaluate(ADA, CARLO, refresh=True)["Ada Bruni"].assessment.held
    assert "papers went from 5 to 1" in note and ICE.title in note
    assert (
        office.figure("Ada Bruni", "papers") == 5 and queue(office)[0].topic is QuestionKind.CHANGE
    )
    effect = office.decider("Bruni").accept()
    assert office.figure("Ada Bruni", "citations") == 60
    assert office.figure("Ada Bruni", "citations", first) == 80
    undo(office.context, effect.decision.id, SIGNED)
    assert (
        office.figure("Ada Bruni", "citations") == 80
        and queue(office)[0].topic is QuestionKind.CHANGE
    )


def test_a_chosen_profile_is_gathered_in_place_of_a_search_by_name(bench):
    bench.answers["openalex", "A5000000001"] = [TIDES]
    bench.evaluate(member("Ada Bruni"))
    bench.decider("Bruni").choose("openalex:A5000000001")
    bench.evaluate(member("Ada Bruni"))
    assert bench.figure("Ada Bruni", "citations") == 30


@pytest.mark.parametrize(
    ("decide", "said"),
    [
        (lambda decider: decider.reject("volcanoes"), "None of this person's papers"),
        (lambda decider: decider.reject(key_of(7)), "None of this person's papers"),
        (lambda decider: decider.reject("sea"), "fits 2 papers"),
        (lambda decider: decider.set_authors("coral", 0), "from 1 to"),
        (lambda decider: decider.set_year("coral", 19), "four digits"),
        (lambda decider: decider.set_year("coral", 2105), "no later than"),
        (lambda decider: decider.set_type("coral", Kind.UNKNOWN), "Choose from article"),
        (lambda decider: decider.merge(["coral"]), "listed only once"),
        (Decider.accept, "No list"),
        (lambda decider: undo(decider.context, 99, SIGNED), "does not exist"),
        (
            lambda decider: undo(decider.context, 1, Signature("someone", " ")),
            "who made it and why",
        ),
    ],
)
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_decision_that_cannot_be_made_says_why(office, decide, said):
    with pytest.raises(BylineError, match=said):
        decide(office.decider("Bruni"))
