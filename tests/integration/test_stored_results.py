"""A stored result stays as it was scored, and every decision that bears on it reaches it."""

import io
from dataclasses import replace

import pytest

from application import personal_data
from application.decisions.decide import undo
from application.results import report_of
from byline.errors import BylineError
from byline.indices.catalogue import ALL_KEYS
from byline.indices.rules import Rules
from byline.records import Member
from byline.results.frozen import FrozenFile, freeze
from tests.support.pipeline import SIGNED, listing, member

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

ADA, CARLO = member("Ada Bruni", openalex="A1"), member("Carlo Dalla", openalex="A2")
TIDES = listing("Tidal heating of icy moons", 30)
CUT = listing("Glacier surges in Svalbard", 12, "Ada Bruni; Carlo Dalla; ...")


def test_an_old_run_is_frozen_with_the_names_that_it_counted(bench):
    bench.answers["openalex", "A1"] = [CUT]
    bench.evaluate(ADA)
    first = bench.run
    bench.answers["openalex", "A1"] = [listing(CUT.title, 12, "Ada Bruni; Carlo Dalla; Gil Hall")]
    bench.evaluate(ADA, refresh=True)
    for run, expected in ((first, (2, False)), (bench.run, (3, True))):
        file = io.BytesIO()
        freeze(report_of(bench.context, run), file)
        report = FrozenFile("a.byline", lambda file=file: io.BytesIO(file.getvalue())).report()
        (person,) = report.people()
        byline = report.held_bylines(person)(person.items[0].work_key)
        assert (len(byline.people), byline.complete) == expected


def test_stored_figures_are_the_computed_ones_and_serve_only_their_own_method(bench):
    bench.answers["openalex", "A1"] = [TIDES, CUT]
    (person,) = bench.evaluate(ADA, keys=ALL_KEYS).values()
    anew = replace(person, stored=None)
    assert (person.indices, person.remarks) == (anew.indices, anew.remarks)
    assert "computation" not in vars(person)
    later = replace(person.method, rules=Rules(2026, first_year=2025))
    assert next(report_of(bench.context, bench.run, later).people()).indices["papers"].high == 0


def test_a_colleagues_decision_reaches_a_paper_whose_rejection_was_undone(bench):
    bench.answers["openalex", "A1"] = bench.answers["openalex", "A2"] = [CUT]
    bench.evaluate(ADA, CARLO)
    undo(bench.context, bench.decider("Dalla").reject("glacier").decision.id, SIGNED)
    bench.decider("Bruni").set_authors("glacier", 4)
    assert bench.figure("Carlo Dalla", "hm") == 0.25


def test_a_confirmed_paper_does_not_bring_its_count_into_another_sources_figures(bench):
    both = member("Ada Bruni", openalex="A1", scholar="abcdefghAAAA")
    bench.answers["openalex", "A1"] = [TIDES]
    bench.answers["scholar", "abcdefghAAAA"] = [replace(CUT, source="scholar")]
    bench.evaluate(both)
    bench.decider("Bruni").confirm("glacier")
    bench.evaluate(both, citations_from="openalex")
    assert bench.figure("Ada Bruni", "citations") == 30
    bench.evaluate(ADA)
    assert bench.figure("Ada Bruni", "citations") == (30, None)


def test_an_added_paper_still_counts_once_it_is_confirmed(bench):
    bench.answers["openalex", "A1"] = [TIDES]
    bench.evaluate(ADA, citations_from="openalex")
    bench.decider("Bruni").add(listing("A monograph on salt marshes", 5, native_id=None))
    bench.decider("Bruni").confirm("monograph")
    assert bench.figure("Ada Bruni", "citations") == 35


def test_a_merge_holds_when_the_source_gives_its_rows_new_ids(bench):
    bench.answers["openalex", "A1"] = rows = [TIDES, replace(TIDES, citations=4, native_id="W2")]
    bench.evaluate(ADA)
    bench.decider("Bruni").merge(["tidal"])
    rows[:] = [replace(row, native_id=f"new {row.native_id}") for row in rows]
    (person,) = bench.evaluate(ADA, refresh=True).values()
    assert bench.figure("Ada Bruni", "citations") == (30, 34) and person.assessment.decisions


def test_a_decision_does_not_wipe_the_result_of_someone_who_left_with_their_files(bench):
    bench.answers["openalex", "A1"] = [CUT]
    rows = f"Title,Authors,Year,Citations\n{CUT.title},Ada Bruni; Carlo Dalla; ...,2020,12"
    bench.files["carlo.csv"] = rows.encode()
    bench.evaluate(ADA, Member("Carlo Dalla", files=("carlo.csv",)))
    first, departed = bench.run, bench.decider("Dalla")
    bench.evaluate(ADA)
    bench.decider("Bruni").set_authors("glacier", 4)
    assert bench.figure("Carlo Dalla", "citations", first) == 12
    departed.reject("glacier")
    assert bench.figure("Carlo Dalla", "citations", first) == 0


def test_erasing_someone_who_once_chose_a_colleagues_profile_leaves_the_colleagues_list(bench):
    carlo = member("Carlo Dalla", openalex="A5000000002")
    bench.answers = {("openalex", "A1"): [TIDES], ("openalex", "A5000000002"): [TIDES, CUT]}
    bench.evaluate(ADA)
    ada = bench.decider("Bruni")
    undo(bench.context, ada.choose("openalex:A5000000002").decision.id, SIGNED)
    bench.evaluate(ADA, carlo)
    personal_data.erase(bench.context, ada.researcher_id)
    bench.decider("Dalla").reject("tidal")
    assert bench.figure("Carlo Dalla", "citations") == 12


def test_an_acceptance_is_not_undone_from_under_a_later_one(bench):
    accepted = []
    for citations in (900, 500, 100):
        bench.answers["openalex", "A1"] = [replace(TIDES, citations=citations)]
        if bench.evaluate(ADA, refresh=True)["Ada Bruni"].assessment.held:
            accepted.append(bench.decider("Bruni").accept().decision.id)
    with pytest.raises(BylineError, match=f"Undo decision {accepted[1]} first"):
        undo(bench.context, accepted[0], SIGNED)
    for number, citations in zip(reversed(accepted), (500, 900), strict=True):
        undo(bench.context, number, SIGNED)
        assert bench.figure("Ada Bruni", "citations") == citations


@pytest.mark.parametrize("step", [1, -1])
def test_two_exports_that_disagree_on_one_records_authors_give_a_range_in_any_order(bench, step):
    head = "Authors,Author(s) ID,Title,Year,Source title,Cited by,Document Type,Source,EID\n"
    rest = f",{TIDES.title},1998,Icarus,30,Article,Scopus,2-s2.0-1"
    bylines = {"a.csv": "Bruni A.; Dalla C.,1;2", "c.csv": "Bruni A.; Dalla C.; Fermo E.,1;2;3"}
    bench.files = {name: (head + byline + rest).encode() for name, byline in bylines.items()}
    people = Member("Ada Bruni", files=("a.csv",)), Member("Carlo Dalla", files=("c.csv",))
    bench.evaluate(*people[::step])
    assert bench.figure("Ada Bruni", "hm") == pytest.approx((1 / 3, 1 / 2))
