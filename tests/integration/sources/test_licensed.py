"""Scopus and Web of Science are asked with the office's keys, against simulated services."""

import asyncio
import re
import time
from datetime import datetime
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from application import personal_data
from byline.records import Member, PublicationList
from byline.results.lists import ListFailure
from crawler.spiders import wos as wos_spider
from crawler.spiders.service import Rejected
from interfaces.demo.server import HttpRequest
from models.db import tables
from models.settings import Settings
from tests.integration.sources import made_up
from tests.integration.sources.licensed import (
    KEY,
    TOKEN,
    Scopus,
    WebOfScience,
    researcher_id,
    scopus_id,
)
from tests.integration.sources.office import open_office
from tests.support.pipeline import listing, member

ADA, CARLO, IDA, KIM = "Ada Bruni", "Carlo Dalla", "Ida Jona", "Kim Lenz"
CROWD = [f"Eva {made_up.Paper(n, 0, ()).title.split()[0]}" for n in range(130)]
LARGE = made_up.Paper(7, 500, (*CROWD, IDA, CARLO))
PAPERS = [*made_up.papers(ADA, 104), *made_up.papers(CARLO, 4), LARGE]
ORCIDS = {made_up.orcid(1): IDA}
ROWS = [
    *({"name": n, "scopus": scopus_id(n), "researcherid": researcher_id(n)} for n in (ADA, CARLO)),
    {"name": IDA, "orcid": made_up.orcid(1)},
    {"name": KIM, "scopus": "57000000666", "researcherid": "SIM-0000-1999"},
]
KEYS = {"scopus_key": KEY, "scopus_token": TOKEN, "wos_key": KEY, "log_level": "debug"}
BOTH = "--sources", "scopus,wos"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    scopus = Scopus(PAPERS, ORCIDS, quota=0, reset=time.time() + 3 * 24 * 3600)
    wos = WebOfScience(PAPERS, ORCIDS, quota=0)
    folder = tmp_path_factory.mktemp("licensed")
    with open_office(folder, scopus=scopus, wos=wos) as office:
        refused = office.evaluate(ROWS, *BOTH, scopus_key=KEY)
        spent = office.evaluate(ROWS, *BOTH, as_json=False, **KEYS)
        scopus.quota = wos.quota = 100
        wos.api = "starter"
        starter = office.evaluate(ROWS, "--sources", "wos", wos_api="Starter", **KEYS)
        wos.api = "expanded"
        both = office.evaluate(ROWS, *BOTH, "--refresh", "--out", folder / "out", **KEYS)
    return SimpleNamespace(**locals())


def test_a_missing_key_is_named_and_nothing_is_sent(runs):
    assert runs.refused.gives_no_figure(ADA)
    assert "BYLINE_WOS_KEY" in runs.refused.notes(ADA)
    assert runs.refused.visits["wos"] == []


def test_a_key_without_entitlement_points_to_the_token(runs):
    assert all("BYLINE_SCOPUS_TOKEN" in runs.refused.notes(row["name"]) for row in ROWS)


def test_a_spent_quota_parks_the_run(runs):
    assert "weekly quota" in runs.spent.out and "yearly quota" in runs.spent.out
    resumes = datetime.fromisoformat(
        re.search(r"carries on after (.*) UTC", runs.spent.out)[1] + "Z"
    )
    assert time.time() + 23 * 3600 < resumes.timestamp() < runs.scopus.reset


@pytest.mark.parametrize("run", ["starter", "both"])
def test_lists_are_whole_by_own_id_and_by_orcid(runs, run):
    found = getattr(runs, run)
    figures = [found.figure(name, key) for name in (ADA, CARLO, IDA) for key in ("papers", "h")]
    assert figures == [(104, 104), (52, 52), (5, 5), (3, 3), (1, 1), (1, 1)]
    assert found.gives_no_figure(KIM)


def test_pages_are_as_large_as_each_service_allows(runs):
    assert len(runs.both.asked("scopus", scopus_id(ADA))) == 5
    assert len(runs.both.asked("wos", researcher_id(ADA))) == 2
    assert len(runs.starter.asked("wos", researcher_id(ADA))) == 3


def test_a_list_that_scopus_cuts_is_completed_once_for_all_its_authors(evaluate_once):
    run = evaluate_once(
        ROWS[1:3], "--sources", "scopus", settings=KEYS, scopus=Scopus(PAPERS, ORCIDS)
    )
    (paper,) = run[IDA]["works"]
    assert paper["author_count"] == {"low": 132, "high": 132}
    assert paper["authors"][130] == IDA
    assert len(run.asked("scopus", "/abstract/")) == 1


def test_no_key_or_token_reaches_an_address_a_file_or_another_service(runs):
    assert "Bad request" in runs.both.notes(KIM)
    texts = [path.read_bytes() for path in runs.folder.rglob("*") if path.is_file()]
    for run in (runs.refused, runs.spent, runs.starter, runs.both):
        sent = (
            visit.path if name in {"scopus", "wos"} else str(visit)
            for name, visits in run.visits.items()
            for visit in visits
        )
        texts += [text.encode() for text in (run.out, run.err, *sent)]
    assert not any(secret.encode() in text for secret in (KEY, TOKEN) for text in texts)
    assert not any(TOKEN in str(visit) for visit in runs.both.visits["wos"])


def test_an_institution_is_harvested_across_a_spent_quota_and_shared_out(tmp_path):
    scopus, wos = Scopus(PAPERS, quota=3), WebOfScience(PAPERS)
    rows = [{"name": ADA}, {"name": IDA, "scopus": scopus_id(IDA), "wos": researcher_id(IDA)}]
    options = "--institution", "scopus:60000001", "--institution", f"wos:{made_up.HOME}"
    with open_office(tmp_path, scopus=scopus, wos=wos) as office:
        parked = office.evaluate(rows, *options, **KEYS)
        scopus.quota = 100
        done = office.evaluate(rows, *options, **KEYS)
    assert parked.gives_no_figure(ADA)
    assert (done.figure(ADA, "papers"), done.figure(IDA, "citations")) == ((104, 104), (500, 500))
    assert done[IDA]["works"][0]["ids"] == ["2-s2.0-7", "WOS:000000000000007"]
    assert len(done.asked("scopus", "/search/")) == 3
    assert len(parked.visits["wos"] + done.visits["wos"]) == 2


@pytest.mark.parametrize("api", ["expanded", "starter"])
def test_a_large_institution_is_read_by_year_and_a_heavy_page_in_parts(api, monkeypatch):
    service = WebOfScience(PAPERS, api=api)
    spider = wos_spider.WosSpider()
    settings = Settings(wos_api=api)
    spider.feeder = SimpleNamespace(settings=settings, database=SimpleNamespace(now=time.time))

    async def fetch(path, parameters, *, may_shrink):
        request = HttpRequest(f"{path}?{urlencode(parameters)}", {"x-apikey": KEY})
        reply = service(request)
        if may_shrink and "PY=2020" in str(parameters):
            raise Rejected("too large")
        return reply

    async def harvest():
        first = page = await spider.institution_page(made_up.HOME, None, 0)
        found = set()
        while page.next:
            page = await spider.institution_page(made_up.HOME, page.next, 0)
            found |= {each.native_id for each in page.listings}
            monkeypatch.setattr(wos_spider, "_CEILING", 200)
        return first.total, len(found)

    monkeypatch.setattr(spider, "fetch", fetch)
    monkeypatch.setattr(wos_spider, "_CEILING", 100)
    assert asyncio.run(harvest()) == (109, 109)


def test_a_subscription_is_spent_only_by_a_method_that_names_it(bench):
    bench.evaluate(member(ADA, scopus="57000000001", researcherid="A-1000-2020"))
    assert {source for source, _ in bench.asked} == {"openalex"}


def profile(source, identifier, *papers):
    listings = tuple(listing(paper.title, paper.citations, source=source) for paper in papers)
    return PublicationList(source, listings, owner_ids=(f"{source}:{identifier}",))


@pytest.mark.parametrize(
    ("second", "papers"),
    [(profile("scopus", "2", *PAPERS[1:4]), 4), (ListFailure("No answer."), (2, None))],
)
def test_a_persons_profiles_at_one_service_are_one_list(bench, second, papers):
    bench.answers = {("scopus", "1"): profile("scopus", "1", *PAPERS[:2]), ("scopus", "2"): second}
    bench.evaluate(Member(ADA, ids=("scopus:1", "scopus:2")), sources=("scopus",))
    assert bench.figure(ADA, "papers") == papers


def test_every_id_of_a_person_is_gathered_and_erased(bench):
    ids = "scopus:57000000001", "scopus:57000000002", "researcherid:A-1000-2020"
    asked = [("scopus", "57000000001"), ("scopus", "57000000002"), ("wos", "A-1000-2020")]
    for paper, (source, value) in zip(PAPERS, asked, strict=False):
        bench.answers[source, value] = profile(source, value, paper)
    ada = bench.evaluate(Member(ADA, ids=ids), sources=("scopus", "wos"))[ADA]
    assert bench.figure(ADA, "papers") == 3
    personal_data.erase(bench.context, ada.researcher_id)
    with bench.database.reading() as connection:
        assert connection.execute(tables.lists.select()).all() == []
