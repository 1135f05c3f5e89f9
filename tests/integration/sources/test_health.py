"""`byline health --sources`, against recorded replies and simulated faults on loopback."""

import json

import pytest

from interfaces.demo.server import HttpReply
from tests.integration.sources.licensed import KEY, TOKEN, Scopus
from tests.integration.sources.office import open_office

BOT_CHECK = (
    "<!doctype html><title>Making sure you're not a bot!</title><a href='/.within.website/'>"
)
RECORDINGS = {
    "scholar": "google-scholar/profile-complete-pt-PT-AoKJ_g4AAAAJ-2025.html",
    "orcid": "orcid/denner-works-2025.json",
    "dblp": "dblp/person-minimal-2025.xml",
    "arxiv": "arxiv/by-old-style-id-2026.xml",
    "wos": "../institution-exports/apis/wos/expanded-by-id.json",
}


def states(outcome):
    return dict(line.split(": ") for line in outcome.out.splitlines() if line[0] != " ")


def always(reply):
    return lambda _: reply


def test_each_recorded_reply_passes_at_the_cost_of_one_request(recorded, tmp_path):
    def read(name):
        return json.loads(recorded(name))

    def scopus(request):
        if "/abstract/" in request.path:
            return HttpReply(
                recorded("../institution-exports/apis/scopus/abstract-retrieval-1.json")
            )
        page = read("../institution-exports/apis/scopus/search-complete-author-p1.json")
        page["search-results"]["opensearch:totalResults"] = "25"
        return HttpReply.json(page)

    record = {"metadata": read("inspire/literature-record-metadata.json")}
    pages = {
        "openalex": {
            "meta": {"count": 1},
            "results": [read("openalex/work-W2741809807-2025-06.json")],
        },
        "crossref": read("crossref/work-by-doi-2026.json"),
        "semanticscholar": {
            "offset": 0,
            "data": read("semantic-scholar/author-with-papers-2023.json")["papers"],
        },
        "inspire": {"hits": {"total": 1, "hits": [record]}},
        "europepmc": read("europepmc/search-core-2026.json") | {"hitCount": 3},
    }
    handlers = {name: always(HttpReply.json(page)) for name, page in pages.items()}
    handlers |= {name: always(HttpReply(recorded(file))) for name, file in RECORDINGS.items()}
    with open_office(tmp_path, scopus=scopus, **handlers) as office:
        done = office.run("health", "--sources", scopus_key=KEY, wos_key=KEY)
    assert list(states(done).values()) == ["ok", *["works"] * 12], done.out
    assert done.code == 0
    asked = [
        each for visits in done.visits.values() for each in visits if "robots" not in each.path
    ]
    assert len(asked) == 12


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    paper = {"id": "41792208", "source": "MED", "pubYear": "2026", "doi": "10.5555/1"}
    paper["title"] = "Object tracking algorithm based on deformable attention mechanism"
    spent = HttpReply.json({"message": "Insufficient budget"}, 429)
    handlers = {
        "openalex": always(spent),
        "crossref": always(HttpReply.json({"results": []})),
        "semanticscholar": always(HttpReply(status=429).with_headers({"Retry-After": 0})),
        "inspire": always(HttpReply(status=500)),
        "dblp": always(HttpReply.html(BOT_CHECK)),
        "europepmc": always(HttpReply.json({"hitCount": 1, "resultList": {"result": [paper]}})),
        "scopus": Scopus([]),
    }
    with open_office(tmp_path_factory.mktemp("health"), **handlers) as office:
        office.hosts["scholar"].robots = "User-agent: *\nDisallow: /\n"
        keys = {"scopus_key": KEY, "scopus_token": TOKEN[::-1]}
        # Only a new interpreter waits for its threads before it ends.
        everything = office.run("health", "--sources", cold=True, **keys)
        return everything, office.run("health", "--sources", "dblp,wos")


def test_each_fault_is_told_apart(faults):
    assert states(faults[0]) == {
        "database": "ok",
        "OpenAlex": "has no budget left",
        "Google Scholar": "refuses programs",
        "Crossref": "has changed",
        "ORCID": "has changed",
        "Semantic Scholar": "needs a key",
        "INSPIRE": "does not answer",
        "DBLP": "refuses programs",
        "Europe PMC": "has changed",
        "arXiv": "has changed",
        "Scopus": "refuses the key",
        "Web of Science": "needs a key",
    }
    assert "citation count" in faults[0].out and "BYLINE_SCOPUS_TOKEN" in faults[0].out
    assert faults[0].code == 1


def test_named_sources_must_work_and_a_bot_check_ends_the_requests(faults):
    assert list(states(faults[1]).values()) == ["ok", "refuses programs", "needs a key"]
    assert faults[1].code == 1
    assert not any(faults[1].visits.values())
