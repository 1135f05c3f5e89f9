"""A list from a homepage finds a person's OpenAlex profile, and adds what that lacks."""

import json
import re
from dataclasses import replace

import pytest

from application import personal_data
from application.rosters.forecast import forecast
from application.rosters.start import RosterSubmission
from byline.identity.candidates import choose_by_papers
from byline.indices.rules import Rules
from byline.records import Candidate, Member, Totals
from byline.results.assessment import Status
from byline.results.method import Method
from byline.sources.export import to_csl_json
from byline.sources.formats.csl import HOMEPAGE
from interfaces.demo.generate import World
from tests.integration.discovery.test_erasing import tables_with
from tests.integration.sources.test_openalex_in_bulk import SMALL, Office
from tests.support.pipeline import listing

WORLD = World.generate(
    researchers=3, big_collaboration=False, routes=["name"], namesakes=1, **SMALL
)
PERSON = next(each for each in WORLD.researchers if each.has_namesake)
PAPERS = [each for each in PERSON.papers if each.in_openalex]
COUNTS = [count for count, _ in WORLD.truth(PERSON, "openalex")]
H = sum(count >= place for place, count in enumerate(sorted(COUNTS, reverse=True), 1))
SELECTED = [
    listing(each.title, None, "; ".join(map(str, each.authors)), year=each.year, native_id=None)
    for each in PAPERS[:3]
]
UNINDEXED = listing("Notes on moss that grows on basalt", None, PERSON.name)


@pytest.fixture
def office(tmp_path):
    found = Office(None, tmp_path)
    found.serve(WORLD)
    yield found
    found.database.close()


def with_homepage(office, papers, **row):
    content = {HOMEPAGE: "https://example.edu/~own/", "items": json.loads(to_csl_json(papers))}
    office.files["own.json"] = json.dumps(content).encode()
    return Member(PERSON.name, files=("own.json",), **row)


def figures(office):
    return [office.figure(PERSON.name, key) for key in ("papers", "citations", "h")]


@pytest.mark.parametrize("ids", [(), ("dblp:12/3456",), (f"orcid:{PERSON.person.orcid}",)])
def test_selected_papers_give_the_whole_profile_among_namesakes(office, ids):
    person = office.evaluate(with_homepage(office, SELECTED, ids=ids))[PERSON.name]
    assert person.assessment.status is Status.OK and not person.assessment.undated
    assert figures(office) == [len(COUNTS), sum(COUNTS), H]


def test_an_orcid_that_openalex_lacks_is_no_obstacle_but_another_one_is(office):
    row = with_homepage(office, SELECTED, ids=("orcid:0000-0002-1825-0097",))
    assert office.evaluate(row)[PERSON.name].assessment.status is Status.AMBIGUOUS
    service = office.openalex

    def without_orcids(request):
        reply = service(request)
        return replace(reply, body=re.sub(rb'"https://orcid[^"]+"', b"null", reply.body))

    office.openalex = without_orcids
    office.evaluate(row)
    assert figures(office) == [len(COUNTS), sum(COUNTS), H]


def test_the_search_is_in_the_forecast(office):
    people = [(with_homepage(office, SELECTED), None)]
    submission = RosterSubmission("staff", people, office.files.get, Method(Rules(2026)))
    (cost,) = forecast(office.context.settings, office.context, submission).costs
    assert cost.source == "openalex" and cost.requests >= 3


def test_a_paper_that_the_profile_lacks_is_added_with_unknown_citations(office):
    person = office.evaluate(with_homepage(office, [*SELECTED, UNINDEXED]))[PERSON.name]
    papers, citations, h = figures(office)
    assert person.assessment.status is Status.OK
    assert (papers, citations) == (len(COUNTS) + 1, (sum(COUNTS), None)) and h in (H, (H, H + 1))
    assert not any(item.marks for item in person.items)
    personal_data.erase(office.context, person.researcher_id)
    assert tables_with(office, PERSON.person.family.lower(), "basalt") == set()


def test_a_reworded_title_does_not_raise_the_lower_bound(office):
    title = " ".join(reversed(PAPERS[3].title.split()))
    office.evaluate(with_homepage(office, [*SELECTED, listing(title, None, PERSON.name)]))
    assert figures(office)[0] == (len(COUNTS), len(COUNTS) + 1)


def test_a_profile_without_their_papers_is_left_to_staff(office):
    row = with_homepage(office, [UNINDEXED], affiliation=PERSON.person.affiliation)
    assert office.evaluate(row)[PERSON.name].assessment.status is Status.AMBIGUOUS
    assert figures(office) == [(1, None), None, None]


@pytest.mark.parametrize(
    ("profiles", "chosen"),
    [
        ([(25, 0, "Pavia"), (40, 3, "Oslo")], ["1"]),
        ([(25, 6, "Pavia"), (2, 2, None), (300, 1, "Oslo")], ["0", "1"]),
        ([(25, 3, "Oslo"), (40, 2, "Lund")], []),
        ([(4, 4, None), (40, 1, "Pavia")], []),
        ([(2, 2, None), (40, 0, "Pavia")], []),
        ([(300, 1, "Oslo")], []),
        ([(30, 1, "Pavia")], ["0"]),
    ],
)
def test_the_choice_among_profiles_that_hold_some_of_ten_papers(profiles, chosen):
    member = Member("Ada Bruni", affiliation="University of Pavia")
    candidates, held = [], {}
    for number, (papers, own, city) in enumerate(profiles):
        places = (f"University of {city}",) if city else ()
        found = {"affiliations": places, "stated": Totals(papers)}
        candidates.append(Candidate("openalex", str(number), "Ada Bruni", **found))
        held[str(number)] = own
    choice = choose_by_papers(member, candidates, held, 10)
    assert [each.id for each in (choice.chosen, *choice.fragments) if each] == chosen
