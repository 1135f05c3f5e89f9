"""A roster goes in and defensible indices come out."""

import json
import os
import re
import signal
import subprocess
from collections import Counter
from urllib.parse import urlsplit

import pytest
from typer.main import get_command

from byline.errors import Extra
from interfaces.cli.main import SECTIONS, app
from interfaces.demo.generate import Route, World
from interfaces.demo.office import demo_world
from interfaces.demo.records import UNIVERSITY
from interfaces.demo.web import SOURCES
from tests.support.commands import Office, program
from tests.support.expected import figures, judge
from tests.support.faults import FaultyWeb
from tests.support.services import wait_until


def page_visits(web):
    return [v for v in web.log if v.host not in SOURCES and v.path != "/robots.txt"]


@pytest.fixture(scope="module")
def department(tmp_path_factory):
    with FaultyWeb(World.generate()) as web:
        office = Office(tmp_path_factory.mktemp("department"), cold=True, **web.environment())
        # Another project's files, which must not be imported or read.
        (office.folder / "models.py").write_text("raise SystemExit('the wrong models')")
        (office.folder / "scrapy.cfg").write_text("[settings]\ndefault = elsewhere.settings\n")
        roster = web.write_roster(office.folder)
        people = office.people("evaluate", roster, "--year", 2026, "--works")
        yield web, Office(office.folder, **web.environment()), roster, people


def test_every_range_holds_and_only_dead_ends_stay_open(department):
    web, _, _, people = department
    assert len(judge(people, web.world)) <= 3
    assert Counter(person["status"] for person in people.values()) == {"ok": 11, "partial": 1}


def test_a_list_from_a_page_comes_with_the_pattern_that_found_it(department):
    *_, people = department
    best = [w["evidence"][0] for p in people.values() for w in p["works"] if w["complete"]]
    from_pages = [claim for claim in best if claim["method"] != "listed"]
    assert len({urlsplit(claim["origin"]).port for claim in from_pages}) >= 6
    assert all(claim["evidence"]["xpath"] and claim["evidence"]["text"] for claim in from_pages)
    assert all(claim["evidence"]["greg"] for claim in from_pages if claim["method"] == "tnr")


def test_the_paper_of_3000_authors_is_whole_for_each_colleague(department):
    *_, people = department
    large = [w for p in people.values() for w in p["works"] if len(w["authors"]) > 1000]
    assert len(large) > 1
    assert {(len(work["authors"]), work["complete"]) for work in large} == {(3000, True)}


def test_no_page_is_fetched_twice(department):
    web = department[0]
    served = Counter((v.host, v.path) for v in page_visits(web) if v.status == 200)
    assert served and max(served.values()) == 1


def test_running_again_asks_nobody_and_gives_the_same(department):
    web, office, roster, people = department
    asked = len(web.log)
    again = office.people("evaluate", roster, "--year", 2026)
    assert figures(again) == figures(people)
    assert len(web.log) == asked


def test_one_person_by_identifier(department):
    web, office, _, people = department
    researcher = next(one for one in web.world.researchers if one.route is Route.ORCID)
    (person,) = office.json("evaluate", researcher.orcid, "--year", 2026)["researchers"]
    assert (person["name"], person["indices"]) == (
        researcher.name,
        people[researcher.name]["indices"],
    )


def test_the_table_names_its_rules_and_sources(department):
    _, office, roster, _ = department
    table = office.run("evaluate", roster, "--year", 2026).stdout
    assert "reference year is 2026" in table and "mixes sources" in table


def test_postgres_with_two_rq_workers_gives_the_same(department, postgres, redis, tmp_path):
    web, _, roster, people = department
    cluster = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
    with Office(tmp_path, **web.environment(), **cluster) as office:
        office.start("worker"), office.start("worker")
        assert figures(office.people("evaluate", roster, "--year", 2026)) == figures(people)


def test_ctrl_c_and_then_the_same_command_carries_on(tmp_path):
    world = World.generate(researchers=4, routes=[Route.FILE], dead_ends=0, long_profile=False)
    with FaultyWeb(world) as web, Office(tmp_path, **web.environment()) as office:
        command = ("evaluate", web.write_roster(tmp_path), "--sources", "files")
        office.environment["BYLINE_HOST_DELAYS"] = "127.0.0.1=0.5"
        first = office.start(*command, stderr=subprocess.PIPE)
        wait_until(lambda: len(page_visits(web)) >= 12)
        first.send_signal(signal.SIGINT)
        assert first.wait(30) == 130
        assert b"the same command carries on" in first.stderr.read()
        assert office.json("status")["runs"][0]["state"] == "paused"
        office.environment["BYLINE_HOST_DELAYS"] = "127.0.0.1=0"
        judge(office.people(*command), world)
        assert len(office.json("status", "--all")["runs"]) == 1
        # A link that was stopped between two hops starts again at its forwarding page.
        pages = [v for v in page_visits(web) if not v.path.startswith("/linking/")]
        served = Counter((v.host, v.path) for v in pages if v.status == 200)
        assert max(served.values()) == 1
        assert not any(visit.host in {"openalex", "crossref"} for visit in web.log)


def test_a_bad_row_is_named_and_the_rest_go_on(tmp_path):
    (tmp_path / "ada.csv").write_text("Title,Authors,Citations\nOn tides,Ada Bruni,4\n")
    rows = (
        "name,publications,orcid\nAda Bruni,ada.csv,\nCarlo Dalla,lost.csv,\nEva Fermo,,0000-12\n"
    )
    (tmp_path / "roster.csv").write_text(rows)
    people = Office(tmp_path).people("evaluate", "roster.csv", status=1)
    assert [person["status"] for person in people.values()] == ["ok", "failed", "failed"]
    assert people["Ada Bruni"]["indices"]["citations"] == {"low": 4, "high": 4}
    assert set(people["Carlo Dalla"]["indices"].values()) == {None}
    assert "lost.csv" in people["Carlo Dalla"]["notes"][0]
    assert "row 4" in people["Eva Fermo"]["notes"][0]


@pytest.mark.parametrize(
    ("arguments", "variables", "said"),
    [
        (["evaluate", "absent.csv"], {}, "neither a file nor"),
        (["evaluate", "0000-0002-1825-0097", "--sources", "scopos"], {}, "no source called"),
        (["evaluate", "0000-0002-1825-0097", "--index", "hh"], {}, "Did you mean"),
        (["indices", "absent.html"], {}, "cannot be read"),
        (["status"], {"BYLINE_DATABASE_URL": "mysql://x"}, "must look like postgresql://"),
        (["status"], {"BYLINE_TIMEOUT": "soon"}, "BYLINE_TIMEOUT"),
        (["review"], {}, "Nothing has been evaluated"),
    ],
)
def test_errors_are_one_plain_line(tmp_path, arguments, variables, said):
    done = Office(tmp_path, **variables).run(*arguments, status=1)
    assert said in done.stderr and done.stderr.count("\n") == 1 and not done.stdout


def test_the_demo_needs_no_extra_and_leaves_the_users_database_alone(tmp_path, tmp_path_factory):
    hook = tmp_path_factory.mktemp("without-extras") / "sitecustomize.py"
    absent = [library for extra in Extra for library in extra.value]
    hook.write_text(f"import sys; sys.modules.update(dict.fromkeys({absent}))")
    path = os.pathsep.join(filter(None, [str(hook.parent), os.getenv("PYTHONPATH")]))
    office = Office(tmp_path, BYLINE_DATABASE_URL=f"sqlite:///{tmp_path}/own.db", PYTHONPATH=path)
    done = office.run("demo", "--json")
    result = json.loads(done.stdout)
    assert "'submissions' extra" in done.stderr
    assert result["simulated"] is True
    people = {person["name"]: person for person in result["researchers"]}
    assert judge(people, demo_world()) == {"Xavier Kessoni", "Oliver Alderaine"}
    (standing,) = {(one["status"], one["source"], *one["notes"]) for one in people.values()}
    assert standing[0] == "ok" and len(standing) == 2
    assert not list(tmp_path.iterdir())


def test_the_served_demo_lets_a_shell_reach_its_department_and_no_other(tmp_path):
    with Office(tmp_path, BYLINE_DATABASE_URL=f"sqlite:///{tmp_path}/own.db") as office:
        office.start("demo", "--serve")
        log = tmp_path / "services.log"
        wait_until(lambda: "/sign-in/" in log.read_text(), 120)
        script = re.search(r"terminal: (.*)", log.read_text())[1]
        command = ["sh", "-c", f"{script} && byline report roster.csv"]
        shown = subprocess.check_output(command, env=office.environment, text=True)
    assert shown.startswith(UNIVERSITY) and not (tmp_path / "own.db").exists()
    assert "45 of 45 places" in log.read_text()


def test_a_killed_command_keeps_the_replies_that_were_on_their_way(tmp_path):
    world = World.generate(researchers=4, routes=[Route.FILE], dead_ends=0, long_profile=False)
    with FaultyWeb(world) as web, Office(tmp_path, **web.environment()) as office:
        command = ("evaluate", web.write_roster(tmp_path), "--sources", "files")
        for host in web.hosts.values():
            host.latency = 0.05
        first = office.start(*command)
        wait_until(lambda: len(page_visits(web)) >= 20)
        first.kill()
        judge(office.people(*command), world)
        served = Counter((v.host, v.path) for v in page_visits(web) if v.status == 200)
    assert max(served.values()) == 1


def test_help_lists_every_command_in_a_section():
    assert sorted(" ".join(SECTIONS.values()).split()) == sorted(get_command(app).commands)


def test_scrapy_lists_and_crawls_from_the_root(tmp_path, request):
    world = World.generate(researchers=2, routes=[Route.OPENALEX], big_collaboration=False)
    with FaultyWeb(world) as web:
        office = Office(tmp_path, **web.environment())
        options = {"cwd": request.config.rootpath, "env": office.environment, "check": True}

        def scrapy(*arguments):
            command = [program("scrapy"), *arguments]
            return subprocess.run(command, capture_output=True, text=True, timeout=60, **options)

        assert {"openalex", "scholar", "pages"} <= set(scrapy("list").stdout.split())
        office.run("submit", web.write_roster(tmp_path))
        log = scrapy("crawl", "openalex").stderr
        assert "listening on" not in log.lower() and "Traceback" not in log
        (run,) = json.loads(office.run("status", "--json").stdout)["runs"]
        assert run["stages"][0] == {
            "stage": "list",
            "pending": 0,
            "done": 2,
            "failed": 0,
            "parked": 0,
        }


SLOW_TO_LOAD = {
    *("scrapy", "twisted", "lxml", "redis", "rq", "psycopg", "alembic", "jinja2", "fastapi"),
    *("xlsxwriter", "highspy", "scipy", "numpy", "pydantic", "sqlalchemy", "workers.pipeline"),
    *("byline.documents", "byline.attribution", "byline.sources.files", "byline.results.report"),
    *("byline.submissions.solver", "sqlalchemy.dialects.postgresql", "rapidfuzz"),
}


@pytest.mark.parametrize(
    ("command", "needed"),
    [
        ("--help", ""),
        ("status", "pydantic sqlalchemy"),
        ("explain Kessoni", "pydantic sqlalchemy rapidfuzz byline.results.report"),
        ("report", "pydantic sqlalchemy rapidfuzz byline.results.report numpy"),
        (
            "indices publications/SIM-00002.csv",
            "pydantic rapidfuzz byline.results.report byline.sources.files",
        ),
    ],
)
def test_a_light_command_loads_only_the_slow_modules_that_it_needs(department, command, needed):
    office = Office(department[1].folder, PYTHONPROFILEIMPORTTIME="1")
    loaded = set(re.findall(r"\| +([\w.]+)$", office.run(*command.split()).stderr, re.MULTILINE))
    assert "typer" in loaded and loaded & SLOW_TO_LOAD <= set(needed.split())
