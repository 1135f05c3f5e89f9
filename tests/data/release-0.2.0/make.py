"""Make the simulated installation in this folder, through the documented commands of Byline 0.2.0.

Run it from the root of a checkout of that release: `PYTHONPATH=. python PATH/TO/make.py`.
"""

import csv
import io
import json
import os
import shutil
import sqlite3
import tarfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from interfaces.demo.world import Route, World
from typer.testing import CliRunner

from byline import __version__
from interfaces.cli.main import app
from interfaces.demo.server import Server
from interfaces.demo.web import SimulatedWeb
from interfaces.web.app import create_app
from tests.integration.discovery.department import Department
from tests.web.browsing import ORIGIN, Client
from workers.context import Context

ARCHIVE = Path(__file__).resolve().with_name("installation.tar.xz")
# A roster's path is stored, so the folder has a name that says nothing of who made it.
FOLDER = Path("/tmp/simulated-office")
PASSWORD = "a simulated password"
THRESHOLDS = "sector,rank,articles,citations,h\nall,associate,4,60,4\nall,full,6,150,6\n"
THRESHOLDS += "all,commissioner,9,400,9\n"
EVALUATE = ("evaluate", "roster.csv", "--name", "Department", "--year", "2027")


def byline(*arguments, typed=None):
    done = CliRunner().invoke(app, list(map(str, arguments)), typed, catch_exceptions=False)
    print(f"$ byline {' '.join(map(str, arguments))}\n{done.stdout[:300]}")
    return done.stdout


def papers_of(person):
    people = json.loads(byline("report", "Department", "--json", "--works"))["researchers"]
    return next(one["works"] for one in people if person.name == one["name"])


def decide(*arguments):
    byline("decide", *arguments, "--why", f"Simulated reason to {arguments[0]}")


def without_half_the_papers(world, *people):
    staff = [
        replace(one, papers=one.papers[::2]) if one in people else one for one in world.researchers
    ]
    return replace(world, researchers=tuple(staff))


def make_decisions(world):
    by_id, by_file, by_scholar, by_orcid, by_name, _ = world.researchers
    profile = f"openalex:{by_name.openalex}"
    decide("choose", by_name.staff_id, profile)
    keys = [paper["key"] for paper in papers_of(by_file)]
    decide("confirm", by_file.staff_id, keys[0])
    decide("reject", by_file.staff_id, keys[1])
    decide("authors", by_file.staff_id, keys[2], 17)
    decide("year", by_file.staff_id, keys[3], 2019)
    decide("type", by_file.staff_id, keys[4], "chapter")
    decide("merge", by_file.staff_id, *keys[5:7])
    facts = ("--authors", f"{by_id.name}; Ada Bruni", "--year", 2024, "--citations", 40)
    decide("add", by_id.staff_id, "A simulated paper that no source lists", *facts)
    twice = next(paper["key"] for paper in papers_of(by_scholar) if paper["doi"])
    # A work's key is also the key of one of its listings.
    decide("split", by_scholar.staff_id, twice, twice)
    decide("reject", by_orcid.staff_id, papers_of(by_orcid)[0]["key"])
    decide("undo", 10)


def make_appeals(world):
    """Appeal 1 is accepted, 2 rejected, 3 withdrawn and 4 open. Gives each person's link."""
    table = byline("appeal", "link", "--everyone", "--url", ORIGIN).lstrip("\ufeff")
    links = {row["name"]: row["link"] for row in csv.DictReader(io.StringIO(table))}
    person = world.researchers[5]
    client = Client(create_app(Context.open()))
    client.page(links[person.name])
    for number, paper in enumerate(papers_of(person)[:4], 1):
        asked = {"kind": "reject", "paper": paper["key"], "why": f"Simulated grounds {number}"}
        client.submit("/my/corrections", **asked).raise_for_status()
    byline("appeal", "accept", 1, "--why", "Simulated ruling 1")
    byline("appeal", "reject", 2, "--why", "Simulated ruling 2")
    client.submit("/my/appeals/3/withdraw").raise_for_status()
    revoked = world.researchers[2].name
    byline("appeal", "revoke", revoked)
    return {"revoked_link": links.pop(revoked), "links": links, "appellant": person.name}


def evaluate_for_asn():
    """A second roster, known by its path, in which the second person has a leave correction."""
    header, *rows = Path("roster.csv").read_text("utf-8-sig").splitlines()
    lines = [f"{header},leave correction", f"{rows[0]},", f"{rows[1]},17", f"{rows[5]},"]
    Path("candidates.csv").write_text("\n".join(lines) + "\n", "utf-8")
    Path("thresholds.csv").write_text(THRESHOLDS, "utf-8")
    exercise = ("--exercise", "asn", "--thresholds", "thresholds.csv", "--deadline", "2027-03-10")
    byline("evaluate", "candidates.csv", "--year", 2027, *exercise)


def what_it_shows(world):
    runs = ("1", "2", "4", "department.byline", "asn.byline")
    as_json = [f"report {run} --works" for run in runs]
    as_json += [f"explain SIM-00002 verdict --run {run}" for run in ("4", "asn.byline")]
    as_json += ["review 2", "compare 1 2", "status --all", "discovery show --run 5"]
    as_json += [f"{name} --run 2" for name in ("topics", "keyphrases", "network")]
    as_json += [f"{name} {world.papers[0].title} --run 2" for name in ("experts", "search")]
    shown = {f"{one} --json": json.loads(byline(*one.split(), "--json")) for one in as_json}
    for person in world.researchers:
        command = f"person export {person.staff_id} --run 2"
        shown[command] = json.loads(byline(*command.split()))
    as_text = ("decide log", "appeal list", "schedule", "staff list", "token list")
    return shown | {command: byline(*command.split()) for command in as_text}


def fill(web):
    """Runs 1 and 2 are of the department, 3 is its analysis, 4 the exercise and 5 the discovery."""
    world = web.world
    web.write_roster(FOLDER)
    byline(*EVALUATE)
    make_decisions(world)
    # Two lists fall suddenly. One is accepted, and the other stays held.
    web.world = without_half_the_papers(world, world.researchers[0], world.researchers[3])
    byline("recrawl", "Department")
    decide("accept", world.researchers[0].staff_id)
    access = make_appeals(world)
    byline("staff", "add", "officer", typed=f"{PASSWORD}\n")
    access |= {"password": PASSWORD, "token": byline("token", "add", "library system").strip()}
    byline("schedule", "Department", "0 3 * * 1", "--timezone", "Europe/Rome")
    byline("analyse", "Department", "--topics", 3)
    evaluate_for_asn()
    site = Department()
    with Server(site.site, site.outside):
        byline("discover", site.url)
    byline("discovery", "reject", "Eva Fodor")
    byline("discovery", "accept", "Ada Bruni")
    printed = {
        name: byline("freeze", name, "--run", run)
        for name, run in (("department.byline", 2), ("asn.byline", 4))
    }
    byline("database", "backup", "backup.db")
    return access | {"made_at": time.time(), "freeze": printed, "shown": what_it_shows(world)}


def without_owner(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    assert __version__ == "0.2.0", "Run this in a checkout of the release"
    FOLDER.mkdir()
    os.chdir(FOLDER)
    routes = [Route(one) for one in ("openalex", "file", "scholar+orcid", "orcid", "name", "file")]
    small = {"papers_each": 12, "page_bytes": 3000, "big_collaboration": False}
    world = World.generate(researchers=6, long_profile=False, namesakes=1, routes=routes, **small)
    with SimulatedWeb(world) as web:
        own = {"BYLINE_HOME": "home", "BYLINE_HOST_DELAYS": "127.0.0.1=0", "LOGNAME": "officer"}
        os.environ.update(web.environment() | own, BYLINE_SIMULATED="true")
        record = fill(web)
    Path("record.json").write_text(json.dumps(record, indent=1, ensure_ascii=False), "utf-8")
    with closing(sqlite3.connect("home/byline.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    kept = ["home/byline.db", "backup.db", "record.json", "home/indexes/*", "*.byline", "**/*.csv"]
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for path in (path for pattern in kept for path in sorted(Path().glob(pattern))):
            archive.add(path, filter=without_owner)
    shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main()
