"""A fault that passes costs nobody their figures. The services here are simulated."""

import json

import pytest

from interfaces.demo.server import HttpReply
from tests.integration.sources import made_up
from tests.integration.sources.office import open_office
from tests.integration.sources.services import Arxiv, EuropePmc

ADA, CARLO, IDA = NAMES = "Ada Bruni", "Carlo Dalla", "Ida Jona"
ORCIDS = {name: made_up.orcid(number) for number, name in enumerate(NAMES)}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    lists = {ORCIDS[name]: made_up.papers(name, 40) for name in NAMES}
    arxiv = Arxiv(lists, instead={f"{ORCIDS[ADA]}.atom": [HttpReply(status=406)]})
    whole = EuropePmc(lists, instead={ORCIDS[ADA]: [HttpReply.json({"version": "6.9"})]})
    damaged = {CARLO}

    def europepmc(request):
        page = json.loads(whole(request).body)
        if any(ORCIDS[name] in request.target for name in damaged):
            page["resultList"]["result"][5:] = [{}] * 35
        return HttpReply.json(page)

    rows = [{"name": name, "orcid": orcid} for name, orcid in ORCIDS.items()]
    with open_office(tmp_path_factory.mktemp("faults"), arxiv=arxiv, europepmc=europepmc) as office:
        first = office.evaluate(rows, "--sources", "europepmc,arxiv")
        damaged = {IDA}
        return first, office.evaluate(rows, "--sources", "europepmc", "--refresh")


def test_a_busy_arxiv_and_an_empty_reply_from_europe_pmc_are_asked_again(runs):
    assert (runs[0][ADA]["status"], runs[0].figure(ADA, "h")) == ("ok", (20, 20))


def test_the_return_of_records_that_could_not_be_read_is_not_held(runs):
    assert [run[CARLO]["status"] for run in runs] == ["partial", "ok"]
    assert runs[1].figure(CARLO, "h") == (20, 20)


def test_a_partial_reply_leaves_the_earlier_list_in_use_and_needs_no_review(runs):
    assert (runs[1][IDA]["status"], runs[1].figure(IDA, "papers")) == ("stale", (40, 40))
    assert "held" not in runs[1].notes(IDA)
