"""The commands, with real crawlers and workers, against a department served on loopback."""

import json
import signal

import pytest

from interfaces.demo.server import HttpReply
from tests.integration.discovery.department import TIDES, article, pdf
from tests.support.commands import Office
from tests.support.services import wait_until

EVERYONE = ["Ada Bruni", "Carlo Dalla", "Eva Fodor"]


@pytest.fixture
def office(tmp_path):
    with Office(tmp_path) as office:
        yield office


def names(found):
    return [person["name"] for person in found["people"]]


def test_from_an_address_to_figures_with_an_interruption(office, department):
    department.changed["/~bruni/tides.pdf"] = pdf(article(), "application/octet-stream")
    department.changed["/~bruni/broken.pdf"] = pdf(b"%PDF-1.4" + bytes(21 * 2**20))
    department.site.latency = 0.2
    first = office.start("discover", department.url)
    wait_until(lambda: len(department.fetched) > 2, what="the crawl to start")
    first.send_signal(signal.SIGINT)
    assert first.wait(30) == 130
    department.site.heal()
    (status,) = office.json("status")["runs"]
    assert (status["state"], status["phase"]) == ("paused", "discover")

    found = office.json("discover", department.url, "--out", "out")
    assert names(found) == EVERYONE and found["run"] == status["run"]
    assert department.fetched.count("/") == 1 and "/private/kim-lund" not in department.fetched
    assert department.outside.log == []
    assert "size limit" in found["people"][0]["pdfs"][1]["problem"]
    assert json.loads((office.folder / "out/evidence.json").read_bytes()) == found

    office.run("discovery", "reject", "fodor")
    office.run("discovery", "show", "--out", "out")
    people = office.people("evaluate", "out/roster.csv", "--sources", "files", "--works")
    ada = people["Ada Bruni"]
    assert list(people) == EVERYONE[:2] and ada["status"] == "partial"
    assert ada["indices"]["papers"] == {"low": 2, "high": None} and ada["indices"]["h"] is None
    (tides,) = (work for work in ada["works"] if work["title"] == TIDES)
    assert tides["citations"] is None and tides["complete"] and len(tides["authors"]) == 3


def test_a_cluster_crawls_the_sites_that_are_allowed(tmp_path, department, postgres, redis):
    cluster = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
    with Office(tmp_path, **cluster) as office:
        office.context()
        office.start("worker", "--processes", 1)
        found = office.json("discover", department.url, "--allow", department.outside.origin)
    assert names(found) == [*EVERYONE, "Ivo Jensen"]


def test_a_start_that_leads_elsewhere_says_where(office, department):
    department.changed["/"] = HttpReply.redirect(department.outside.origin)
    said = office.run("discover", department.url, "--out", "out", status=1).stderr
    assert f"outside the allowed sites, to {department.outside.origin[7:]}. Allow" in said
    assert department.outside.log == [] and not (office.folder / "out").exists()


def test_a_rosters_homepages_are_a_source(office, department):
    rows = [f"Ada Bruni,{department.url}~bruni/", f"Eva Fodor,{department.url}people/eva-fodor"]
    (office.folder / "staff.csv").write_text("\n".join(["name,homepage", *rows]))
    people = office.people("evaluate", "staff.csv", "--sources", "homepages", "--works", status=1)
    ada, eva = people.values()
    assert ada["status"] == "partial" and ada["indices"]["papers"] == {"low": 2, "high": None}
    assert sorted(len(work["authors"]) for work in ada["works"]) == [2, 3]
    assert eva["status"] == "failed" and eva["indices"]["papers"] is None
