"""Rows completed from other sources, and citing works, from stand-ins."""

import pytest

from interfaces.demo.server import HttpReply
from tests.integration.sources import made_up
from tests.integration.sources.made_up import Paper, openalex_author, openalex_work, orcid

TEAM = ("Ada Bruni", "Carlo Dalla", "Eva Fermo", "Gil Hall", "Ida Jona", "Kim Lenz")
SHOWN = ("A Bruni", "C Dalla", "E Fermo", "...")
IN_OPENALEX = [Paper(n, 20 + n, TEAM) for n in (1, 2, 3)]
IN_CROSSREF = Paper(4, 9, TEAM[:5])
NOWHERE = Paper(5, 8, TEAM)
UNSIGNED = [Paper(n, 1, ("Mia Nori", "Oto Pace")) for n in range(10, 18)]
ODD_DOI = UNSIGNED[3].doi
CITED = [Paper(n, 3, ("Ugo Verdi", "Zoe Conti")) for n in (21, 22, 23)]

FAMOUS = Paper(77, 300_000, ("Pia Quaglia",))
OWNERS = {"1002": "Mia Nori", "1003": "Ugo Verdi", "1004": "Pia Quaglia"}


def citing_works():
    """Each paper's three citations: one by its author, one by a co-author, one by a stranger."""
    names = ("Ugo Verdi", "Zoe Conti", "Rea Sarti")
    references = [f"https://openalex.org/W{paper.number}" for paper in CITED]
    return [
        openalex_work(Paper(31 + n, 0, (name,)), referenced_works=references)
        for n, name in enumerate(names)
    ]


def openalex(request):
    condition = request.query.get("filter", "")
    if request.path.startswith("/authors/"):
        number = request.path[-4:]
        return HttpReply.json(openalex_author(number, OWNERS[number]))
    found = {
        f"orcid:{orcid(1)}": [openalex_author(1001, "Ada Bruni")],
        "authorships.author.id:A1001": [
            openalex_work(Paper(p.number, 1, TEAM)) for p in IN_OPENALEX
        ],
        "authorships.author.id:A1002": [openalex_work(paper, 0) for paper in UNSIGNED],
        "authorships.author.id:A1003": [openalex_work(paper) for paper in CITED],
        "authorships.author.id:A1004": [openalex_work(FAMOUS)],
    }.get(condition, [])
    if condition.startswith("cites:") and f"W{FAMOUS.number}" in condition:
        return made_up.openalex_page(citing_works(), request.query, FAMOUS.citations)
    if condition.startswith("cites:") and "W2" in condition:
        found = citing_works()
    return made_up.openalex_page(found, request.query)


def crossref(request):
    if condition := request.query.get("filter"):
        if ODD_DOI in condition:
            return HttpReply.json({"status": "failed", "message": [{"message": "Not a DOI"}]}, 400)
        found = [paper for paper in UNSIGNED if f"doi:{paper.doi}" in condition]
    else:
        found = [Paper(99, 0, TEAM[:4]), IN_CROSSREF]
    return made_up.crossref_page(list(map(made_up.crossref_work, found)))


def scholar(_):
    rows = [Paper(p.number, p.citations, SHOWN) for p in (*IN_OPENALEX, IN_CROSSREF, NOWHERE)]
    return made_up.scholar_profile("Ada Bruni", rows)


@pytest.fixture(scope="module")
def run(evaluate_once):
    rows = [
        {"name": "Ada Bruni", "scholar": "user000AAAAJ", "orcid": orcid(1)},
        *({"name": name, "openalex": f"A{number}"} for number, name in OWNERS.items()),
    ]
    handlers = {"openalex": openalex, "crossref": crossref, "scholar": scholar}
    return evaluate_once(rows, "--index", "h,hm,h_no_own", "--citing-works", **handlers)


def work(run, name, paper):
    (found,) = (each for each in run[name]["works"] if each["title"] == paper.title)
    return found


def test_scholar_rows_take_authors_but_not_counts_from_the_persons_openalex_works(run):
    for paper in IN_OPENALEX:
        found = work(run, "Ada Bruni", paper)
        assert (found["authors"], found["complete"]) == (list(TEAM), True)
        assert found["citations"] == paper.citations
        assert not run.asked("crossref", paper.title)
    assert run["Ada Bruni"]["source"] == "scholar"


def test_a_row_that_openalex_lacks_is_found_by_title_at_crossref(run):
    found = work(run, "Ada Bruni", IN_CROSSREF)
    assert (found["authors"], found["doi"]) == (list(IN_CROSSREF.authors), IN_CROSSREF.doi)


def test_a_search_result_that_is_another_paper_completes_nothing(run):
    assert len(run.asked("crossref", NOWHERE.title)) == 1
    found = work(run, "Ada Bruni", NOWHERE)
    assert (found["complete"], found["author_count"]) == (False, {"low": 4, "high": None})


def test_one_rejected_doi_does_not_fail_its_batch(run):
    complete = [work(run, "Mia Nori", paper)["complete"] for paper in UNSIGNED]
    assert complete == [paper.doi != ODD_DOI for paper in UNSIGNED]


def test_citing_works_take_out_the_persons_own_citations(run):
    assert run.figure("Ugo Verdi", "h") == (3, 3)
    assert run.figure("Ugo Verdi", "h_no_own") == (2, 2)


def test_too_many_citing_works_are_left_unread_and_fail_no_other_paper(run):
    assert run.figure("Pia Quaglia", "h_no_own") == (1, 1)
    assert {r.query["cursor"] for r in run.asked("openalex", "W77")} == {"*"}


def test_citing_works_that_are_missing_leave_a_range(run):
    assert run.figure("Mia Nori", "h_no_own") == (0, 1)
