"""Many people to a request, names found at their institution, and harvests, in this process."""

import asyncio
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from scrapy.http import Response

from application.results import report_of
from application.rosters.deletion import delete_roster, delete_run
from application.run_control import refresh_or_resume, retry
from byline.errors import BylineError
from byline.records import Member
from byline.sources.costs import DAY_S
from byline.sources.identifiers import institution_id
from crawler.errors import Blocked
from crawler.scheduling.task_store import store
from crawler.spiders.openalex import OpenAlexSpider
from interfaces.demo.generate import World
from interfaces.demo.openalex import OpenAlex
from interfaces.demo.openalex.records import ror_of
from interfaces.demo.records import UNIVERSITY
from interfaces.demo.server import HttpReply, HttpRequest
from interfaces.demo.shared_state import SharedState
from models.db import tables
from models.queue import tasks
from models.queue.hosts import host_of
from models.rosters.runs import RunState
from tests.support.pipeline import Bench

SMALL = {"papers_each": 7, "in_batch_api": 1, "long_profile": False, "dead_ends": 0}
WORLD = World.generate(researchers=12, big_collaboration=False, routes=["name"], **SMALL)
HARVEST = {"institutions": (institution_id(ror_of(UNIVERSITY)),)}


class Office(Bench):
    """The real spider, whose requests go straight to the simulated OpenAlex."""

    def serve(self, world):
        origins = {each.host: "http://127.0.0.1" for each in world.publishers}
        self.world, self.openalex = world, OpenAlex(SharedState(world, origins))

    async def _download(self, url, **_):
        request = HttpRequest("{0.path}?{0.query}".format(urlsplit(url)), {})
        self.asked.append(request)
        reply = self.openalex(request)
        response = Response(url, reply.status, dict(reply.headers), reply.body)
        if block := self.spider.block_for(response, self.database.now()):
            raise Blocked(block)
        return response

    async def _run_query(self, query, *, write=False):
        with self.database.writing() if write else self.database.reading() as connection:
            return query(connection)

    def crawl_once(self):
        settings, now = self.context.settings, self.database.now()
        with self.database.writing() as connection:
            wanted = tasks.most_urgent(host_of(settings.origin("openalex")), 100)
            claimed = tasks.claim(connection, wanted, now)
        feeder = SimpleNamespace(settings=settings, database=self.database)
        feeder.run_query = self._run_query
        feeder.throttle = SimpleNamespace(succeeded=lambda _host: None)
        self.spider = OpenAlexSpider(feeder=feeder, download=self._download)

        async def work():
            groups = self.spider.groups(claimed)
            return [item for group in groups for item in await self.spider.work(group)]

        finished = asyncio.run(work())
        with self.database.writing() as connection:
            store(connection, finished, now)
        return bool(claimed)

    def wrong(self):
        """Return the people whose papers and citations are not exactly the true ones."""
        people = self.people()

        def figures(one):
            found = (people[one.name].indices[key] for key in ("papers", "citations"))
            return [each and each.exact and each.low for each in found]

        def truth(one):
            counts = [count for count, _ in self.world.truth(one, "openalex")]
            return [len(counts), sum(counts)]

        return [one.name for one in self.world.researchers if figures(one) != truth(one)]

    def searches(self):
        """Return the searches for one name each."""
        asked = (r.query for r in self.asked if r.path == "/authors" and "filter" not in r.query)
        return [query["search"] for query in asked if "search" in query]

    def pages_of_works(self):
        return sum(r.path == "/works" for r in self.asked)


@pytest.fixture
def office(tmp_path):
    found = Office(None, tmp_path)
    found.serve(WORLD)
    yield found
    found.context.close()


def by_id(world=WORLD):
    return [Member(one.name, ids=(f"openalex:{one.openalex}",)) for one in world.researchers]


def by_name(world=WORLD, affiliation=UNIVERSITY):
    return [Member(one.name, affiliation=affiliation) for one in world.researchers]


def test_a_department_takes_one_page_of_profiles_and_one_of_works(office):
    orcids = [Member(one.name, ids=(f"orcid:{one.orcid}",)) for one in WORLD.researchers]
    office.evaluate(*by_id()[:6], *orcids[6:])
    assert (office.wrong(), office.openalex.spent) == ([], 3)


def test_authors_past_the_hundredth_get_their_paper_which_is_fetched_once(office):
    office.serve(world := World.generate(researchers=6, **SMALL))
    office.openalex.flags_cut_lists = False
    # A profile's count that lags must not hide the paper.
    office.openalex.count_errors = dict.fromkeys(range(6), -1)
    office.evaluate(*by_id(world))
    assert office.wrong() == []
    long = [f"/works/{paper.openalex}" for paper in world.papers if paper.author_count >= 100]
    assert sorted(r.path for r in office.asked if r.path.startswith("/works/")) == long
    counts = (item.work.authors for one in office.people().values() for item in one.items)
    assert {(count.low, count.high) for count in counts if count.low > 1000} == {(3000, 3000)}


@pytest.mark.parametrize("timeouts", [1, 3])
def test_a_slow_query_that_leaves_works_out_is_never_believed(office, timeouts):
    office.openalex.timeouts, office.openalex.count_errors = timeouts, {0: -2, 1: -2, 2: 1}
    office.evaluate(*by_id())
    assert office.wrong() == []


def test_erasing_leaves_no_author_list_that_was_fetched_early(office):
    office.serve(world := World.generate(researchers=2, **SMALL))
    office.evaluate(*by_id(world), keys=("h",), settle=True)
    assert any(r.path.startswith("/works/") for r in office.asked)
    delete_roster(office.context, office.run.roster_id)
    with office.database.reading() as connection:
        assert not connection.execute(tables.listings.select()).all()


def test_counts_that_are_a_little_high_cost_one_more_page(office):
    office.openalex.count_errors = {0: 1, 3: 2, 7: 1}
    office.evaluate(*by_id())
    assert (office.wrong(), office.pages_of_works()) == ([], 2)


def test_the_page_size_recovers_after_gateway_timeouts(office):
    office.openalex.gateway_timeouts = 3
    office.evaluate(*by_id())
    sizes = [r.query["per_page"] for r in office.asked if r.path == "/works"]
    assert (office.wrong(), sizes[:5]) == ([], ["100", "50", "25", "5", "100"])


def test_self_citations_come_from_the_references_in_hand(office):
    keys = ("citations_no_own", "citations_no_shared_author")
    exact = office.evaluate(*by_id()[:4], keys=keys, self_citations=True, citing=True)
    office.asked.clear()
    free = office.evaluate(*by_id()[:4], keys=keys, self_citations=True, refresh=True)
    assert office.pages_of_works() == 1
    own_citations = 0
    for one in WORLD.researchers[:4]:
        no_own, no_shared = (free[one.name].indices[key] for key in keys)
        assert no_own.exact and no_own == exact[one.name].indices[keys[0]]
        assert no_shared.low <= exact[one.name].indices[keys[1]].low <= no_shared.high == no_own.low
        own_citations += sum(count for count, _ in WORLD.truth(one, "openalex")) - no_own.low
    assert own_citations > 0


def test_a_harvest_cannot_show_self_citations_from_papers_written_elsewhere(office):
    people = office.evaluate(*by_id()[:1], keys=("h", "h_no_own"), self_citations=True, **HARVEST)
    ((h, no_own),) = (one.indices.values() for one in people.values())
    assert no_own.low == 0 < no_own.high <= h.high


def test_a_merged_id_gives_way_to_the_orcid_on_its_row(office):
    first, second, third, *_ = WORLD.researchers
    office.openalex.merged = {"A1": None, "A2": second.number, "A3": None}
    people = office.evaluate(
        Member(first.name, ids=("openalex:A1", f"orcid:{first.orcid}")),
        Member(second.name, ids=("openalex:A2", f"orcid:{second.orcid}")),
        Member("Ada Bruni", ids=("openalex:A3", f"orcid:{third.orcid}")),
    )
    for one in (first, second):
        assert office.figure(one.name, "papers") == len(one.papers)
    assert people["Ada Bruni"].assessment.record is None


def test_names_are_found_at_their_institution_and_only_the_rest_are_searched_for(office):
    office.serve(world := World.generate(researchers=12, namesakes=1, routes=["name"], **SMALL))
    office.openalex.profile_timeouts = 1
    stranger = Member("Nobody Known", affiliation=UNIVERSITY)
    people = office.evaluate(*by_name(world, f"Department of Physics, {UNIVERSITY}"), stranger)
    (twin,) = (one.name for one in world.researchers if one.has_namesake)
    assert (office.wrong(), len(people[twin].assessment.options)) == ([twin], 2)
    assert office.searches() == ["nobody known"]


@pytest.mark.parametrize(("fault", "searches"), [(None, 0), ("refused", 12), ("too many", 12)])
def test_a_rival_that_names_no_institution_is_found(office, monkeypatch, fault, searches):
    office.serve(world := World.generate(researchers=12, namesakes=1, routes=["name"], **SMALL))
    office.openalex.unplaced_namesakes = True
    listed = OpenAlex._list

    def faulty(self, kind, query):
        if not fault or "null" not in query.get("filter", ""):
            return listed(self, kind, query)
        if fault == "refused":
            raise ValueError("Invalid filter.")
        return HttpReply.json({"meta": {"count": 500}, "results": []})

    monkeypatch.setattr(OpenAlex, "_list", faulty)
    people = office.evaluate(*by_name(world))
    (twin,) = (one.name for one in world.researchers if one.has_namesake)
    assert (office.wrong(), len(people[twin].assessment.options)) == ([twin], 2)
    assert len(office.searches()) == searches


def test_a_list_of_profiles_that_stays_short_matches_nobody(office, monkeypatch):
    listed = OpenAlex._list

    def slow(self, kind, query):
        self.profile_timeouts = int(kind == "authors" and "cursor" in query)
        return listed(self, kind, query)

    monkeypatch.setattr(OpenAlex, "_list", slow)
    office.evaluate(*by_name())
    assert (office.wrong(), len(office.searches())) == ([], 12)


@pytest.mark.parametrize(("people", "budget", "cost"), [(4, 30, 41), (12, 11, 23)])
def test_paid_replies_outlive_a_spent_budget(office, people, budget, cost):
    members = by_name()[:people]
    office.openalex.budget = budget
    office.evaluate(*members)
    assert office.run.state is RunState.PARKED
    office.openalex.budget = 100
    office.evaluate(*members)
    assert (office.run.state, office.openalex.spent) == (RunState.DONE, cost)
    with office.database.reading() as connection:
        assert not connection.execute(tables.saved_replies.select()).all()


def test_an_institution_is_harvested_once_until_a_recrawl(office):
    office.openalex.timeouts = 1
    office.evaluate(*by_name(), **HARVEST)
    assert office.wrong() == []
    assert report_of(office.context, office.run).export.contents.size == len(WORLD.papers)
    spent = office.openalex.spent
    office.evaluate(*by_name()[:3], roster="a department", **HARVEST)
    assert office.openalex.spent == spent
    office.finish(refresh_or_resume(office.context, office.run))
    assert office.openalex.spent == 2 * spent


@pytest.mark.parametrize("budget_is_spent", [False, True])
def test_a_failed_harvest_keeps_the_earlier_one_with_its_date(office, monkeypatch, budget_is_spent):
    def rows(people):
        return {(one.assessment.status, one.as_of) for one in people.values()}

    ((_, first_date),) = rows(office.evaluate(*by_name(), **HARVEST))
    first = office.run
    monkeypatch.setitem(vars(office.database), "_clock_offset", 40 * DAY_S)
    with monkeypatch.context() as patch:
        if budget_is_spent:
            patch.setattr(office.openalex, "budget", 0)
        else:
            patch.setattr(OpenAlex, "__call__", lambda *_: HttpReply(b"{}", 404))
        people = office.finish(refresh_or_resume(office.context, first))
    failed = office.run
    assert (rows(people), office.wrong()) == ({("stale", first_date)}, [])
    delete_run(office.context, first)
    export = report_of(office.context, failed).export
    assert export.contents.size == len(export.lists()[0].listings) == len(WORLD.papers)
    ((status, date),) = rows(office.finish(retry(office.context, failed)))
    assert (status, date > first_date, office.wrong()) == ("ok", True, [])


def test_a_harvest_goes_on_where_the_budget_ended(office):
    office.serve(world := World.generate(researchers=20, big_collaboration=False, **SMALL))
    office.openalex.budget = 2
    people = office.evaluate(*by_name(world), **HARVEST)
    assert office.run.state is RunState.PARKED
    assert not any(one.assessment.record for one in people.values())
    office.openalex.budget = 1
    office.evaluate(*by_name(world), **HARVEST)
    assert (office.run.state, office.wrong()) == (RunState.DONE, [])


def test_an_unknown_institution_gives_no_figures(office):
    people = office.evaluate(*by_name()[:2], institutions=(institution_id("00s6t1f81"),))
    assert [one.assessment.record for one in people.values()] == [None, None]
    assert "00s6t1f81" in next(iter(people.values())).assessment.notes[0]


@pytest.mark.parametrize("typed", [" https://ror.org/00s6t1f81/", "ROR: 00S6T1F81", "00s6t1f81"])
def test_a_ror_id_is_read_as_it_is_copied(typed):
    assert institution_id(typed) == "openalex:00s6t1f81"


@pytest.mark.parametrize("typed", ["00s6t1f18", "University of Pavia", "scopus:Pavia", ""])
def test_a_mistyped_institution_is_refused(typed):
    with pytest.raises(BylineError):
        institution_id(typed)
