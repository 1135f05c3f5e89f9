"""Each service's own pace, and its ways of saying "not now"."""

import pytest

from interfaces.demo.server import HttpReply
from tests.integration.sources import made_up
from tests.integration.sources.made_up import orcid, papers
from tests.integration.sources.office import open_office
from tests.integration.sources.services import (
    Arxiv,
    Crossref,
    Dblp,
    EuropePmc,
    Inspire,
    SemanticScholar,
)

NAMES = ["Ada Bruni", "Carlo Dalla", "Gil Hall"]
ROWS = [
    {"name": name, "orcid": orcid(n), "semanticscholar": n, "dblp": f"00/{n}"}
    | {"scholar": f"user00{n}AAAAJ"}
    for n, name in enumerate(NAMES, 1)
]
BY_ORCID = {orcid(n): papers(name, 2) for n, name in enumerate(NAMES, 1)}
BY_NUMBER = {str(n): papers(name, 2) for n, name in enumerate(NAMES, 1)}
# Written for this test, with more words than a bare challenge has.
ANUBIS = HttpReply.html(
    "<!doctype html><html><head><title>Making sure you&#39;re not a bot!</title>"
    '<script src="/.within.website/x/cmd/anubis/static/js/main.mjs"></script></head>'
    f"<body><p>{'An explanation of the check. ' * 40}</p></body></html>"
)


@pytest.fixture(scope="module")
def paced(evaluate_once):
    return evaluate_once(
        ROWS[:2],
        *("--sources", "crossref,europepmc,semanticscholar,inspire,dblp,arxiv"),
        settings={"host_delays": "", "contact": ""},
        crossref=Crossref(BY_ORCID),
        europepmc=EuropePmc(BY_ORCID),
        semanticscholar=SemanticScholar(BY_NUMBER),
        inspire=Inspire(BY_ORCID, instead={"/api/orcid": [HttpReply.text("", 429)]}),
        dblp=Dblp(BY_NUMBER),
        arxiv=Arxiv({}),
    )


@pytest.mark.parametrize(
    ("source", "published_gap"),
    [("crossref", 1), ("semanticscholar", 1), ("inspire", 1 / 3), ("dblp", 2), ("arxiv", 3)],
)
def test_requests_keep_the_published_rate(paced, source, published_gap):
    assert min(paced.gaps(source)) >= published_gap


def test_inspire_hears_nothing_for_five_seconds_after_a_429(paced):
    assert paced.gaps("inspire")[0] >= 5
    assert all("inspire" in paced[name]["source"] for name in NAMES[:2])


@pytest.fixture(scope="module")
def refused(evaluate_once):
    quota = HttpReply.text("Too Many Requests. The daily quota for anonymous use is exceeded.", 429)
    crowded = HttpReply.json({"message": "Too Many Requests"}, 429).with_headers({"Retry-After": 0})
    return evaluate_once(
        ROWS,
        *("--sources", "orcid,semanticscholar,dblp,arxiv,scholar,crossref,europepmc"),
        settings={"host_delays": "127.0.0.1=0.1", "contact": "office@example.org"},
        orcid=lambda _: quota,
        semanticscholar=lambda _: crowded,
        dblp=lambda _: ANUBIS,
        arxiv=lambda _: HttpReply.text("", 403),
        scholar=lambda _: HttpReply.text("", 503),
        crossref=lambda _: made_up.crossref_page([]),
        europepmc=EuropePmc({key: [] for key in BY_ORCID}),
    )


@pytest.mark.parametrize(
    "cause",
    [
        "ORCID gave no answer: the daily budget is spent. It can be asked again at",
        "set BYLINE_SEMANTICSCHOLAR_KEY",
        "DBLP gave no answer: the host asked for proof of a human",
        "save the person's XML",
        "arXiv gave no answer: it refuses requests",
        "Google Scholar gave no answer: it refuses requests",
        "Crossref lists no papers",
        "Europe PMC lists no papers",
    ],
)
def test_a_refusal_is_explained_and_gives_no_figure(refused, cause):
    for name in NAMES:
        assert refused.gives_no_figure(name)
        assert cause in refused.notes(name)


def test_a_block_ends_the_requests(refused):
    assert len(refused.asked("dblp", "/pid")) == len(refused.asked("arxiv")) == 1
    assert len(refused.asked("scholar", "/citations")) == 1


def test_a_spent_quota_parks_the_run(refused):
    assert "results so far" in refused.out
    assert len(refused.asked("orcid")) <= len(NAMES)


def test_crossref_is_told_the_contact_address(refused):
    assert "mailto:office@example.org" in refused.asked("crossref")[0].headers["user-agent"]


def test_dblps_robots_txt_is_obeyed_and_openalex_may_ask_for_a_key(tmp_path):
    with open_office(
        tmp_path, openalex=lambda _: HttpReply.json({"error": "No key"}, 401)
    ) as office:
        office.hosts["dblp"].robots = "User-agent: *\nAllow: /pid\nDisallow: /*.xml\n"
        run = office.evaluate(ROWS[:1], "--sources", "dblp,openalex")
    assert [request.path for request in run.asked("dblp")] == ["/robots.txt"]
    for cause in ("robots.txt forbids", "save the person's XML", "set BYLINE_OPENALEX_KEY"):
        assert cause in run.notes(ROWS[0]["name"])
