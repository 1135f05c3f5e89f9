import gzip
import json
from http.client import HTTPConnection
from itertools import combinations
from urllib.parse import quote

import pytest
from protego import Protego
from rapidfuzz import fuzz

from byline.sources.apis import crossref, openalex, openalex_profiles
from byline.sources.files import read_files
from byline.sources.roster import read_roster
from interfaces.demo.generate import Route, World
from tests.support.faults import Fault, FaultyWeb
from tests.support.later_world import changed_world
from tests.support.web_process import WebProcess

WORLD = World.generate()
BIG = next(paper for paper in WORLD.papers if paper.author_count == 3000)


@pytest.fixture
def web():
    with FaultyWeb(WORLD) as web:
        yield web


def get(web, host, path, headers=None, timeout=5):
    connection = HTTPConnection(web.origins[host].removeprefix("http://"), timeout=timeout)
    try:
        connection.request("GET", path, headers=headers or {})
        reply = connection.getresponse()
        reply.body = reply.read()
        return reply
    finally:
        connection.close()


def works(web, clause):
    cursor, found = "*", []
    while cursor:
        path = f"/works?filter={clause}&cursor={cursor}&select={openalex.WORK_FIELDS}"
        reply = openalex.read_works(get(web, "openalex", path).body)
        cursor, found = reply.next, [*found, *reply.listings]
    return found


def test_a_seed_gives_one_world_of_distinct_titles():
    assert World.generate().papers == WORLD.papers != World.generate(seed=2).papers
    titles = [paper.title for paper in WORLD.papers]
    assert max(fuzz.ratio(a, b) for a, b in combinations(titles, 2)) < 85


def test_a_change_touches_only_its_share():
    later = changed_world(WORLD, 0.25, seed=3)
    assert sum(later.truth(one) != WORLD.truth(one) for one in WORLD.researchers) == 3


def test_openalex_lists_the_truth_and_cuts_long_lists(web):
    one = WORLD.researchers[BIG.members[0]]
    listed = works(web, f"authorships.author.id:{one.openalex}")
    expected = [(cited, min(100, count)) for cited, count in WORLD.truth(one, "openalex")]
    assert [(work.citations, len(work.authors.people)) for work in listed] == expected
    whole = openalex.read_work(get(web, "openalex", f"/works/{BIG.openalex}").body)
    assert (whole.authors.count.low, whole.authors.count.high) == (3000, 3000)


def test_citing_works_agree_with_the_counts(web):
    for work in works(web, f"authorships.author.id:{WORLD.researchers[0].openalex}")[:8]:
        citing = works(web, f"cites:{work.native_id}")
        assert len(citing) == work.citations == sum(n for _, n in work.citations_by_year)
        assert all(f"openalex:{work.native_id}" in each.references for each in citing)


def test_each_way_of_asking_finds_one_profile(web):
    for one in WORLD.researchers:
        for path in (f"/orcid:{one.orcid}", f"/{one.openalex}", f"?search={quote(one.name)}"):
            found = openalex_profiles.read_authors(get(web, "openalex", f"/authors{path}").body)
            assert [(each.id, each.orcid) for each in found] == [(one.openalex, one.orcid)]


def test_openalex_budget_and_key(web):
    web.openalex.budget, web.openalex.key = 10, "right"
    assert get(web, "openalex", "/authors?search=x&api_key=wrong").status == 401
    assert [get(web, "openalex", "/authors?search=x").status for _ in range(2)] == [200, 429]


def test_scholar_rows_give_the_stated_totals(web):
    robots = Protego.parse(get(web, "scholar", "/robots.txt").body.decode())
    for one in WORLD.researchers:
        path = f"/citations?user={one.scholar}&hl=en&pagesize=100"
        assert robots.can_fetch(path, "x") and not robots.can_fetch(f"{path}&cstart=100", "x")
        [found] = read_files([("profile.html", get(web, "scholar", path).body)])
        assert found.whole == (len(one.papers) < 100)
        assert (sum(row.citations for row in found.listings) == found.stated.citations) or (
            not found.whole
        )


def test_crossref_ranks_the_paper_above_near_misses(web):
    for paper in [paper for paper in WORLD.papers if paper.doi][:30]:
        path = f"/works?query.bibliographic={quote(paper.title)}&rows=3"
        best, *others = crossref.read_works(get(web, "crossref", path).body).listings
        assert (best.doi, len(others)) == (paper.doi, 2)
        assert len(best.authors.people) == paper.author_count * paper.in_batch_api
    assert json.loads(get(web, "crossref", "/works?filter=x:y").body)["status"] == "failed"


def test_the_roster_and_its_exports_are_readable(web, tmp_path):
    members = read_roster(web.write_roster(tmp_path, Route.FILE).read_bytes(), "roster.csv").members
    for member, one in zip(members, WORLD.researchers, strict=True):
        [found] = read_files([("export.csv", (tmp_path / member.files[0]).read_bytes())])
        assert (found.source, len(found.listings)) == ("scholar", len(one.papers))


def test_a_doi_leads_through_a_cookie_to_a_page_with_validators(web):
    paper = next(paper for paper in WORLD.papers if paper.publisher.host == "linked")
    landing = get(web, "doi", f"/{paper.doi}").getheader("Location")
    assert landing == web.origins["linked"] + paper.path
    cookie = {"Cookie": get(web, "linked", paper.path).getheader("Set-Cookie")}
    page = get(web, "linked", paper.path, cookie)
    assert str(paper.authors[-1]) in page.body.decode()
    again = get(web, "linked", paper.path, {**cookie, "If-None-Match": page.getheader("ETag")})
    assert again.status == 304


def test_faults_strike_in_turn_and_are_logged(web):
    web.hosts["doi"].fail(Fault.RESET, first=1)
    web.hosts["doi"].fail(Fault.TOO_MANY, first=1, retry_after=7)
    with pytest.raises(ConnectionError):
        get(web, "doi", "/x")
    assert get(web, "doi", "/x").getheader("Retry-After") == "7"
    get(web, "doi", "/x")
    assert [visit.status for visit in web.log] == [0, 429, 404]


def test_the_web_runs_in_its_own_process(tmp_path):
    with WebProcess(researchers=2) as web:
        web.change(0.5)
        assert web.write_roster(tmp_path).exists()
        assert web.environment()["BYLINE_DOI_URL"].startswith("http://127.0.0.1:")
        assert web.log == []


def test_a_hang_outlasts_the_client_and_a_captcha_has_status_200(web):
    web.hosts["scholar"].fail(Fault.HANG, first=1)
    web.hosts["scholar"].fail(Fault.CAPTCHA)
    with pytest.raises(TimeoutError):
        get(web, "scholar", "/citations", timeout=0.2)
    reply = get(web, "scholar", "/citations")
    assert reply.status == 200 and b"captcha-form" in reply.body


def test_a_linking_page_refreshes_to_a_gzipped_article(web):
    paper = next(paper for paper in WORLD.papers if paper.publisher.host == "dublin-core")
    landing = get(web, "doi", f"/{paper.doi}").getheader("Location")
    hop = get(web, "dublin-core", landing.removeprefix(web.origins["dublin-core"]))
    assert f"url={paper.path}" in hop.body.decode()
    page = gzip.decompress(get(web, "dublin-core", paper.path, {"Accept-Encoding": "gzip"}).body)
    assert page.count(b"DC.creator") == paper.author_count


def test_a_namesake_makes_a_search_ambiguous(web):
    web.world = World.generate(namesakes=1)
    one = next(one for one in web.world.researchers if one.has_namesake)
    found = openalex_profiles.read_authors(
        get(web, "openalex", f"/authors?search={quote(one.name)}").body
    )
    assert [each.name for each in found] == [one.name] * 2 and found[0].id != found[1].id


def test_openalex_can_refuse_a_fast_client_and_time_out(web):
    one = WORLD.researchers[0]
    path = f"/works?filter=authorships.author.id:{one.openalex}&per_page=200&cursor=*"
    web.openalex.too_fast = web.openalex.timeouts = 1
    assert get(web, "openalex", path).status == 429
    part, whole = (openalex.read_works(get(web, "openalex", path).body) for _ in range(2))
    assert part.total == len(part.listings) == len(whole.listings[::3]) < whole.total
