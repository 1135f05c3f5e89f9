"""What a run is said to cost before it starts, and when it is expected to end."""

import io
from dataclasses import replace

import pytest

from application.methods import MethodChoices, build_method
from application.rosters.forecast import forecast, forecast_if_long
from application.rosters.start import RosterSubmission, start_run
from application.runs import run_status
from benchmarks.pipeline.simulated_nation import Nation, serve
from byline.records import Member
from byline.sources.costs import DAY_S
from interfaces.reports.terminal.forecast import cost_cells
from models.rosters.runs import RunState
from models.settings import Settings
from tests.support.commands import Office


def submission(members, open_file=io.BytesIO, **choices):
    people = [(member, None) for member in members]
    return RosterSubmission("staff", people, open_file, build_method(MethodChoices(**choices)))


def costs(members, open_file=None, settings=Settings(), **choices):
    found = forecast(settings, None, submission(members, open_file, **choices))
    return {cost.source: cost for cost in found.costs}


def named(count, affiliation=None):
    return [Member(f"Ada Bruni{'a' * n}", affiliation=affiliation) for n in range(count)]


def test_a_dry_run_sends_and_stores_nothing_and_is_near_what_the_run_asks(tmp_path):
    nation = Nation(40)
    server, host, stand_in = serve(nation)
    with server, Office(tmp_path, BYLINE_OPENALEX_URL=host.origin) as office:
        nation.write_roster(tmp_path / "roster.csv")
        expected = office.json("evaluate", "roster.csv", "--dry-run")["sources"]["openalex"]
        assert not host.log and not (tmp_path / "home").exists()
        office.run("evaluate", "roster.csv", status=None)
        assert 1 / 1.5 < expected["requests"] / stand_in.requests < 1.5
        assert office.json("evaluate", "roster.csv", "--dry-run")["sources"] == {}
        again = office.json("evaluate", "roster.csv", "--dry-run", "--refresh")
        assert again["sources"]["openalex"] == expected


def test_names_without_an_institution_cost_a_search_each():
    alone = costs(named(200))["openalex"]
    assert (alone.days, alone.dollars) == pytest.approx((2.102, 0.1102))
    assert costs(named(200, "University of Pavia"))["openalex"].dollars == 0
    assert costs(named(200), settings=Settings(openalex_key="key"))["openalex"].dollars == 0


def test_a_quota_that_is_not_for_sale_costs_days_only():
    members = [Member("Ada Bruni", ids=(f"scopus:{n}",)) for n in range(16_000)]
    cost = costs(members, sources=["scopus"])["scopus"]
    assert (cost.requests, cost.days, cost.dollars) == (40_000, 14, 0)


def test_cut_author_lists_in_files_cost_pages_at_the_pace_of_the_busiest_host():
    def open_file(name):
        rows = (
            f'"A Bruni, …",Moon {n},2020,https://{"ab"[n < 3]}.example/{name}/{n}' for n in range(4)
        )
        return "\n".join(["Authors,Title,Year,ArticleURL", *rows, '"A Bruni",Sun,2020,']).encode()

    members = [Member("Ada Bruni", files=(f"{n}.csv",)) for n in range(90)]
    [cost] = costs(members, open_file, sources=["files"]).values()
    assert (cost.source, cost.requests, cost.seconds) == ("publishers", 360, 270)


def test_a_long_run_says_so_and_has_an_expected_end(bench):
    short, long = submission(named(50)), replace(submission(named(350)), roster="nation")
    assert forecast_if_long(bench.context, short, start_run(bench.context, short)) is None
    run = start_run(bench.context, long)
    assert forecast_if_long(bench.context, long, run).days == pytest.approx(3.6785, abs=1e-3)
    status = run_status(bench.context, run)
    assert status.expected_end - status.read_at == 3 * DAY_S
    parked = replace(status.run, state=RunState.PARKED, resume_at=status.read_at + 600)
    assert replace(status, run=parked).expected_end - status.read_at == 3 * DAY_S + 600
    assert replace(status, run=replace(parked, state=RunState.DONE)).expected_end is None


def test_searches_that_may_not_be_needed_give_a_range(bench):
    asked = submission(named(2000, "University of Pavia"))
    before = forecast(Settings(), None, asked)
    [cost] = before.costs
    assert (cost.requests - cost.least.requests, cost.least.searches) == (200, 101)
    assert cost_cells(cost)[1:3] == ["1,322 to 1,522", "2 to 4 days"]
    assert forecast_if_long(bench.context, asked, start_run(bench.context, asked)) == before
