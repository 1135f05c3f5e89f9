"""The five services that can be asked by ORCID, all at once."""

import pytest

from interfaces.demo.server import HttpReply
from tests.integration.sources import made_up
from tests.integration.sources.made_up import orcid, papers
from tests.integration.sources.services import Arxiv, Crossref, EuropePmc, Inspire, Orcid

NAMES = ["Ada Bruni", "Carlo Dalla", "Gil Hall", "Ida Jona", "Kim Lenz", "Mia Nori", "Oto Pace"]
ORCIDS = {name: orcid(n) for n, name in enumerate(NAMES, 1)}
SOURCES = "crossref,europepmc,orcid,inspire,arxiv"


def lists(**counts):
    """Everyone has the same two papers at every service, but for `counts`, by given name."""
    return {key: papers(name, counts.get(name.split()[0], 2)) for name, key in ORCIDS.items()}


@pytest.fixture(scope="module")
def run(evaluate_once):
    short_page = made_up.crossref_page([made_up.crossref_work(papers("Gil Hall", 1)[0])], 7)
    locked = HttpReply.json({"response-code": 409, "user-message": "The record is locked."}, 409)
    rows = [{"name": name, "orcid": key} for name, key in ORCIDS.items()]
    rows[-1]["name"] = "Zoe Verdi"
    return evaluate_once(
        [*rows, {"name": "Ugo Senza", "dblp": "00/1"}],
        *("--sources", SOURCES),
        crossref=Crossref(lists(Ada=410), instead={ORCIDS["Gil Hall"]: [short_page] * 3}),
        europepmc=EuropePmc(
            lists(Carlo=205), instead={ORCIDS["Kim Lenz"]: [HttpReply.json({"maintenance": True})]}
        ),
        orcid=Orcid(
            lists(Ida=6),
            instead={ORCIDS["Ida Jona"]: [HttpReply.text("", 503)], ORCIDS["Mia Nori"]: [locked]},
        ),
        inspire=Inspire(lists()),
        arxiv=Arxiv(lists()),
    )


def test_crossref_is_paged_though_its_cursor_never_changes(run):
    assert run.figure("Ada Bruni", "papers") == (410, 410)
    cursors = [r.query["cursor"] for r in run.asked("crossref", ORCIDS["Ada Bruni"])]
    assert cursors == ["*", "Same+Cursor/==", "Same+Cursor/=="]


def test_crossrefs_short_page_ends_a_list_that_its_total_shows_to_be_partial(run):
    assert len(run.asked("crossref", ORCIDS["Gil Hall"])) == 3
    assert run["Gil Hall"]["status"] == "partial" and "1 of 7" in run.notes("Gil Hall")


def test_europe_pmc_is_paged_by_its_cursor_mark(run):
    assert run.figure("Carlo Dalla", "papers") == (205, 205)
    assert run.figure("Carlo Dalla", "h") == (103, 103)
    assert len(run.asked("europepmc", ORCIDS["Carlo Dalla"])) == 3


def test_orcids_503_is_asked_again(run):
    assert run.figure("Ida Jona", "papers") == (6, 6)


def test_a_paper_in_five_sources_counts_once(run):
    assert run["Ida Jona"]["status"] == "ok"
    assert run["Ida Jona"]["source"] == "highest of crossref, europepmc, inspire"
    assert sorted(filter(None, (work["citations"] for work in run["Ida Jona"]["works"]))) == [1, 2]


def test_lists_that_hold_only_linked_papers_say_so(run):
    notes = run.notes("Ida Jona")
    assert all(f"{label} lists only" in notes for label in ("Crossref", "Europe PMC", "arXiv"))


@pytest.mark.parametrize(
    ("name", "cause"), [("Kim Lenz", "expected from Europe PMC"), ("Mia Nori", "record is locked")]
)
def test_one_source_that_fails_leaves_the_list_open(run, name, cause):
    assert run[name]["status"] == "partial" and cause in run.notes(name)
    assert run.figure(name, "papers") == (2, None)


def test_someone_elses_orcid_is_pointed_out(run):
    assert "crossref is in the name of Oto Pace" in run.notes("Zoe Verdi")


def test_a_row_without_an_orcid_is_sought_only_where_names_can_be(run):
    assert run.gives_no_figure("Ugo Senza")
    assert "ORCID knows nobody" in run.notes("Ugo Senza")
    assert not any(run.asked(source, "senza") for source in ("crossref", "europepmc", "arxiv"))
