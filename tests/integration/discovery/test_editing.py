"""Staff correct proposals, and the corrections reach the roster."""

import io
import zipfile

import msgspec
import pytest

from application import personal_data
from application.discovery import discoveries, proposal_edits
from application.runs import find_run
from byline.errors import BylineError
from byline.records import Member
from byline.sources.roster import read_roster
from interfaces.demo.server import NOT_FOUND
from interfaces.web.app import create_app
from models.rosters.runs import RunState
from tests.integration.discovery.department import DUNES, MARSH, ORCID, TIDES
from tests.integration.discovery.test_erasing import number_of, tables_with
from tests.web.browsing import Client, text, texts


@pytest.fixture
def staff(crawling):
    return Client(create_app(crawling.context)).sign_in()


def one(crawling, name):
    return discoveries.find_proposal(crawling.context, crawling.run, name)


def edit(crawling, person, untick=(), **typed):
    proposal = one(crawling, person).proposal
    ticks = {each.key: each.listing.title not in untick for each in proposal.papers}
    proposal_edits.edit_proposal(crawling.context, crawling.run, proposal, typed, ticks)


def merge(crawling, main, other):
    both = one(crawling, main), one(crawling, other)
    proposal_edits.merge_proposals(crawling.context, crawling.run, *both, "officer")


def ticked(proposal):
    return [each.listing.title for each in proposal.ticked_papers]


def test_edits_outlive_a_longer_crawl_and_a_new_one(crawling, staff):
    crawling.discover(budget=12)
    assert crawling.survey().unvisited
    edit(crawling, "bruni", [DUNES], name="Ada Rossi", orcid="", openalex="openalex.org/A50001")
    merge(crawling, "rossi", "dalla")
    assert staff.submit("/discoveries/1/continue", more=0).status_code == 400
    staff.submit("/discoveries/1/continue", more=88)
    longer = crawling.see_through(crawling.run)
    assert (crawling.run.id, crawling.survey().options.budget) == (1, 100)
    for people in (longer, crawling.discover(refresh=True)):
        ada = people["Ada Rossi"]
        assert list(people) == ["Ada Rossi", "Eva Fodor"]
        assert (ada.details["orcid"], ada.details["openalex"]) == ("", "A50001")
        assert ticked(ada)[:2] == [TIDES, MARSH] and len(ada.papers) == 4
    assert staff.submit("/discoveries/1/continue", more=5).status_code == 400

    proposal_edits.separate_proposal(crawling.context, crawling.run, ada)
    assert [each.proposal.name for each in crawling.proposed()][:2] == ["Ada Rossi", "Carlo Dalla"]
    assert ticked(one(crawling, "rossi").proposal) == [TIDES]
    edit(crawling, "rossi")
    assert ticked(one(crawling, "rossi").proposal) == [TIDES, DUNES]


def test_undoing_a_merge_gives_each_person_their_own_details_back(crawling):
    crawling.discover()
    edit(crawling, "dalla", openalex="A50002", department="Geology")
    edit(crawling, "fodor", scopus="57000000003")
    merge(crawling, "dalla", "fodor")
    merge(crawling, "bruni", "dalla")
    edit(crawling, "bruni", department="Physics")
    merged = one(crawling, "bruni").proposal
    assert (merged.details["openalex"], merged.details["scopus"]) == ("A50002", "57000000003")
    proposal_edits.separate_proposal(crawling.context, crawling.run, merged)
    assert [one(crawling, name).proposal.typed for name in ("bruni", "dalla", "fodor")] == [
        {"department": "Physics"},
        {"openalex": "A50002", "department": "Geology"},
        {"scopus": "57000000003"},
    ]


def test_bad_details_and_contradicting_merges_are_refused(crawling):
    before = crawling.discover()
    bad = {"name": " ", "orcid": ORCID[:-1] + "8", "homepage": "ftp://x", "department": "x" * 301}
    for field, value in bad.items():
        with pytest.raises(BylineError) as refused:
            edit(crawling, "bruni", [TIDES], **{field: value})
        assert refused.value.field == field
    assert one(crawling, "bruni").proposal == before["Ada Bruni"]
    edit(crawling, "dalla", orcid="0000-0001-5109-3700")
    for other in ("dalla", "bruni"):
        with pytest.raises(BylineError):
            merge(crawling, "bruni", other)


def test_a_change_is_evaluated_again_and_downloaded(crawling, staff):
    ada = crawling.discover()["Ada Bruni"]
    page = f"/discoveries/1/people/{ada.key}"
    staff.submit(page, review="accepted")
    staff.submit("/discoveries/1/queue", name="Earth", sources="files")
    crawling.finish(first := find_run(crawling.context, "Earth"))
    assert crawling.figure("Ada Bruni", "papers") == (2, None)

    staff.fill(page, f"{page}/edit", department="Coasts", ticked=ada.papers[0].key)
    assert staff.page("/discoveries/1").css("[name=sources][checked]::attr(value)").get() == "files"
    staff.submit("/discoveries/1/queue", name="Earth", sources="files")
    crawling.finish(second := find_run(crawling.context, "Earth"))
    assert second.roster_id == first.roster_id and second.id > first.id
    assert crawling.figure("Ada Bruni", "papers") == (1, None)

    archive = zipfile.ZipFile(io.BytesIO(staff.get("/discoveries/1/roster.zip").content))
    (row,) = read_roster(archive.read("roster.csv"), "roster.csv").members
    assert row.department == "Coasts" and DUNES not in archive.read(row.files[0]).decode()

    crawling.evaluate(Member("Kim Lund"))
    assert staff.submit("/discoveries/1/queue", name=crawling.run.roster).status_code == 400


def test_a_person_is_exported_and_erased_under_their_edited_name(crawling):
    crawling.discover()
    edit(crawling, "dalla", [MARSH], name="Carlo Zanetti", department="Peatland Unit")
    merge(crawling, "zanetti", "fodor")
    discovery = crawling.run
    crawling.evaluate(Member("Carlo Zanetti"))
    number = number_of(crawling, "Carlo Zanetti")
    assert b"Peatland" in msgspec.json.encode(personal_data.export(crawling.context, number))
    assert tables_with(crawling, "peatland") == {"proposal_edits"}
    personal_data.erase(crawling.context, number)
    assert tables_with(crawling, "zanetti", "peatland", "salt marsh", "eva-fodor") == set()
    crawling.run = discovery
    edit(crawling, "bruni", department="Peatland Unit")
    discoveries.delete_discoveries(crawling.context, discovery)
    assert tables_with(crawling, "peatland") == set()


def test_a_dead_start_page_fails_the_crawl_until_it_answers(crawling, staff):
    crawling.replies["/"] = NOT_FOUND
    crawling.discover()
    assert crawling.run.state is RunState.FAILED
    assert "404" in text(staff.page("/discoveries/1"), ".notice.wrong")
    assert texts(staff.page("/discoveries"), "tbody .tag") == ["failed"]
    del crawling.replies["/"]
    assert len(crawling.discover()) == 3 and crawling.run.state is RunState.DONE
