"""Semantic Scholar, INSPIRE, DBLP and arXiv, each chosen by its column in the roster."""

import pytest

from interfaces.demo.server import HttpReply
from tests.integration.sources.made_up import HOME, papers
from tests.integration.sources.services import Arxiv, Dblp, Inspire, SemanticScholar

WHOLE = {
    "Ada Bruni": ("semanticscholar", "1", 510),
    "Bea Conti": ("semanticscholar", "2", 260),
    "Carlo Dalla": ("semanticscholar", "3", 20),
    "Gil Hall": ("inspire", "Made.Up.1", 180),
    "Ida Jona": ("inspire", "2", 3),
    "Ivo Lenz": ("inspire", "3", 4),
    "Kim Monti": ("dblp", "00/1", 5),
    "Lea Nori": ("arxiv", "nori_l_1", 120),
}
OTHERS = {
    "Mia Orsi": ("semanticscholar", "4", 3),
    "Noa Pace": ("semanticscholar", "5", 0),
    "Oto Quaglia": ("inspire", "Made.Up.9", 0),
    "Pia Rossi": ("inspire", "6", 130),
    "Rea Sarti": ("dblp", "00/2", 9),
    "Tom Ugolini": ("dblp", "00/4", 0),
    "Ugo Verdi": ("arxiv", "verdi_u_1", 1),
    "Zoe Zanetti": ("arxiv", "zanetti_z_1", 0),
}


def lists(source):
    return {
        key.removeprefix("00/").removeprefix("Made.Up."): papers(name, count)
        for name, (scheme, key, count) in (WHOLE | OTHERS).items()
        if scheme == source and count
    }


@pytest.fixture(scope="module")
def run(evaluate_once):
    too_large = HttpReply.json({"error": "The response would be too large"}, 400)
    semanticscholar = {
        "author/2/papers": [too_large],
        "author/3?": [HttpReply.json({"authorId": "3", "name": "Carlo Dalla", "paperCount": 21})],
        "author/4?": [HttpReply.json({"authorId": "4", "name": "Mia Orsi", "paperCount": 5})],
    }
    broken = HttpReply.text("", 500)
    inspire = {
        "Made.Up.1": [None, broken, None, broken],
        "recid:6": [None, HttpReply.text("", 403)],
    }
    pool = {"": [(2, "Rea Sarti", None), (3, "Rea Sarti", HOME)]}
    busy = HttpReply.text("", 429).with_headers({"Retry-After": 1})
    arxiv = {
        Arxiv.number(papers("Lea Nori", 120)[-1]): [Arxiv.feed([], 0, 20), Arxiv.feed([], 0, 0)],
        Arxiv.number(papers("Ugo Verdi", 1)[0]): [Arxiv.feed([], 0, 0)] * 10,
    }
    return evaluate_once(
        [{"name": name, source: key} for name, (source, key, _) in (WHOLE | OTHERS).items()],
        semanticscholar=SemanticScholar(lists("semanticscholar"), instead=semanticscholar),
        inspire=Inspire(lists("inspire"), instead=inspire),
        dblp=Dblp(lists("dblp"), pool, {"00/1": [busy]}),
        arxiv=Arxiv(lists("arxiv"), instead=arxiv),
    )


@pytest.mark.parametrize("name", WHOLE)
def test_every_paper_arrives_once(run, name):
    source, _, count = WHOLE[name]
    assert (run[name]["status"], run[name]["source"]) == ("ok", source)
    titles = sorted(work["title"] for work in run[name]["works"])
    assert titles == sorted(paper.title for paper in papers(name, count))


def test_a_source_without_counts_gives_unknown_citations_not_zero(run):
    assert run.figure("Gil Hall", "h") == (90, 90)
    assert run.figure("Kim Monti", "h") is None and run.figure("Lea Nori", "h") is None


def test_numbered_pages_meet_end_to_end_as_they_shrink(run):
    pages = [(r.query["size"], r.query["page"]) for r in run.asked("inspire", "Made.Up.1")]
    assert pages == [("100", "1"), ("100", "2"), ("50", "3"), ("50", "4"), ("25", "7"), ("25", "8")]


def test_papers_well_short_of_the_profiles_count_are_partial(run):
    assert run["Mia Orsi"]["status"] == "partial" and "3 of 5" in run.notes("Mia Orsi")


def test_dblps_retry_after_is_kept(run):
    assert run.gaps("dblp", "00/1")[0] >= 1


def test_arxivs_wrongly_empty_pages_are_asked_again(run):
    assert {work["year"] for work in run["Lea Nori"]["works"]} == {2020}
    assert len(run.asked("arxiv", Arxiv.number(papers("Lea Nori", 120)[-1]))) == 3


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Noa Pace", "Semantic Scholar has nothing"),
        ("Oto Quaglia", "INSPIRE lists no papers"),
        ("Pia Rossi", "HTTP status 403"),
        ("Rea Sarti", f"00/3 ({HOME})"),
        ("Tom Ugolini", "DBLP has nothing"),
        ("Ugo Verdi", "keeps sending no records"),
        ("Zoe Zanetti", "arXiv has nothing"),
    ],
)
def test_a_failure_is_named_and_is_never_a_figure(run, name, cause):
    assert run.gives_no_figure(name)
    assert cause in run.notes(name)
