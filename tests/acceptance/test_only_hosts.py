"""With BYLINE_ONLY_HOSTS set to loopback, no process looks up or contacts any other host."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from interfaces.demo.server import Host, HttpReply, Server
from models.papers.pages import PageRequest, page_id
from models.queue import tasks
from models.queue.hosts import host_of
from tests.support.commands import Office, program
from tests.support.pipeline import page

HOOK = Path(__file__).with_name("loopback_only")


@pytest.fixture
def office(tmp_path):
    variables = {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(HOOK), os.getenv("PYTHONPATH")])),
        "LOOPBACK_ONLY_LOG": str(tmp_path / "hook.jsonl"),
        "TLDEXTRACT_CACHE": str(tmp_path / "empty-cache"),
        # The hook removes this variable.
        "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": "",
    }
    with Office(tmp_path, **variables) as office:
        yield office


@pytest.fixture
def site():
    """A host that gives its page only to a client that returns its cookie."""

    def handler(request):
        if request.path == "/robots.txt":
            return HttpReply.text("")
        if request.headers.get("cookie") == "seen=1":
            return HttpReply.html(page("On tides and moons", "Ada Bruni", "Carlo Dalla"))
        return HttpReply.redirect(request.path).with_headers({"Set-Cookie": "seen=1"})

    host = Host("site", handler)
    with Server(host):
        yield host


def guarded_commands(office):
    """Check that every process had the hook and tried no outside host, and give their commands."""
    log = {"guarded": [], "started": [], "refused": []}
    for line in (office.folder / "hook.jsonl").read_text().splitlines():
        kind, value = json.loads(line)
        log[kind].append(value)
    assert log["refused"] == ["self-check.invalid"] * len(log["guarded"])
    children = [command for command in log["started"] if command[0] == sys.executable]
    assert sorted(log["guarded"][1:]) == sorted(children)
    return log["guarded"]


def test_the_demo_stays_on_loopback(office):
    assert len(office.people("demo")) == 18
    assert "crawler" in {command[-1] for command in guarded_commands(office)}


def test_a_single_fetch_stays_on_loopback(office, site):
    found = office.json("extract", f"{site.origin}/paper", "--seeds", "A Bruni, ...")
    assert len(found["authors"]) == 2
    assert "crawler" in {command[-1] for command in guarded_commands(office)}


def test_scrapy_crawl_stays_on_loopback(office, site):
    url = f"{site.origin}/paper"
    order = tasks.NewTask(page_id(url), tasks.Stage.FETCH, PageRequest(url), host_of(url), "pages")
    with office.context().database.writing() as connection:
        tasks.enqueue(connection, [order], run_id=0, priority=0, since=0)
    subprocess.run(
        [program("scrapy"), "crawl", "pages"],
        cwd=office.folder,
        env=office.environment | {"SCRAPY_SETTINGS_MODULE": "crawler.settings"},
        check=True,
        timeout=120,
    )
    assert [visit.status for visit in site.log if visit.path == "/paper"] == [302, 200]
    assert len(guarded_commands(office)) == 1
