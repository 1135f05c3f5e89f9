"""The docs' commands and programs run as they stand."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from interfaces.demo.office import demo_world
from interfaces.demo.server import Server
from interfaces.demo.web import SimulatedWeb
from tests.acceptance.docs.manual import ROOT, blocks, name_of, pages_with
from tests.integration.discovery.department import Department
from tests.support.commands import Office

QUICKSTART = ROOT / "docs" / "quickstart.md"
DISCOVER = ROOT / "docs" / "how-to" / "discover.md"
ON_THE_DEMO = [QUICKSTART, *(one for one in pages_with("sh", "docs/how-to/") if one != DISCOVER)]


@pytest.fixture(scope="module")
def web():
    with SimulatedWeb(demo_world()) as served:
        yield served


def evaluate(office, web):
    office.run("evaluate", web.write_roster(office.folder))


@pytest.fixture(scope="module")
def evaluated(web, tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("docs") / "office", **web.environment())
    evaluate(office, web)
    return office, shutil.copytree(office.folder, office.folder.with_name("as it was"))


@pytest.fixture
def office(evaluated):
    """In the same folder each time, since a roster is known by its path."""
    office, as_it_was = evaluated
    shutil.rmtree(office.folder)
    shutil.copytree(as_it_was, office.folder)
    return office


def follow(page, office):
    options = {"cwd": office.folder, "env": office.environment, "timeout": 300}
    for block in blocks(page):
        if block.title:
            (office.folder / block.title).write_text(block.text, encoding="utf-8")
        elif block.language == "sh":
            command = ["sh", "-e", "-c", block.text]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
            assert done.returncode == 0, f"{block.text}\n{done.stderr}\n{done.stdout[-2000:]}"


@pytest.mark.parametrize("page", ON_THE_DEMO, ids=name_of)
def test_a_page_can_be_followed_on_the_simulated_department(page, office):
    follow(page, office)


def test_the_page_on_discovery_can_be_followed_on_a_simulated_site(tmp_path):
    site = Department()
    with Server(site.site, site.outside):
        text = re.sub("https://earth.example.edu/(people)?", site.url, DISCOVER.read_text("utf-8"))
        page = tmp_path / "discover.md"
        page.write_text(text.replace("people.example.edu", site.outside.origin), "utf-8")
        follow(page, Office(tmp_path))


def test_the_quickstart_can_be_followed_on_a_cluster(web, postgres, redis, tmp_path):
    cluster = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
    with Office(tmp_path, **web.environment(), **cluster) as office:
        office.start("worker"), office.start("crawler")
        evaluate(office, web)
        follow(QUICKSTART, office)


@pytest.mark.parametrize("page", pages_with("python"), ids=name_of)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page):
        if block.title:
            Path(block.title).write_text(block.text, encoding="utf-8")
        elif block.language == "python":
            exec(compile(block.text, name_of(page), "exec"), names)
