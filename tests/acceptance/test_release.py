"""What Byline 0.2.0 stored opens whole today. The data is in tests/data/release-0.2.0.

These tests use only commands and pages, so that they hold however the code is arranged.
"""

import json
import re
import shlex
import sqlite3
import tarfile
import time
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, func, inspect, select, table
from typer.testing import CliRunner

from interfaces.cli.main import app
from interfaces.web.app import create_app
from tests.web.browsing import Client, text
from workers.context import Context

ARCHIVE = Path(__file__).parents[1] / "data" / "release-0.2.0" / "installation.tar.xz"
WORDING = {"rules", "notices", "notes", "note", "reason", "label", "remarks", "question"}
"""Keys that hold sentences, which may be reworded."""
UPGRADED = pytest.mark.parametrize("opened", ["upgraded"], indirect=True)


def byline(line):
    done = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def differences(then, now, path=""):
    """Where `now` lacks or changes something of `then`. It may have more keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - WORDING:
            yield from differences(then[key], now.get(key, "(missing)"), f"{path}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{path}[{place}]")
    elif now != (pytest.approx(then) if isinstance(then, float) else then):
        yield f"{path}: {then!r} became {now!r}"


def essentials(report):
    """Decisions go by number. Indicators may be corrected for leave, so `explain` pins them."""
    for person in report.get("researchers", [report]):
        if "decisions" in person:
            person["decisions"] = [re.search(r"\d+", one)[0] for one in person["decisions"]]
        if person is not report and person.get("verdict"):
            person["verdict"] = {key: person["verdict"][key] for key in ("outcome", "rank")}
    return report


def indices(run):
    people = json.loads(byline(f"report {run} --json"))["researchers"]
    return {person["name"]: person["indices"] for person in people}


def engine_of(url):
    return create_engine(url.replace("postgresql:", "postgresql+psycopg:"))


def row_counts(url):
    engine = engine_of(url)
    with engine.connect() as connection:
        # SQLite's full-text index is not copied row by row. A search checks it.
        names = [one for one in inspect(connection).get_table_names() if "search_index" not in one]
        counts = {n: connection.scalar(select(func.count()).select_from(table(n))) for n in names}
    engine.dispose()
    return counts


def copy_to_postgres(path, url):
    """Make the database that the release would have had on Postgres, at revision 0003."""
    source, target = engine_of(f"sqlite:///{path}"), engine_of(url)
    with source.connect() as reader, target.begin() as writer:
        config = Config(attributes={"connection": writer})
        config.set_main_option("script_location", str(files("migrations")))
        command.upgrade(config, "0003")
        old, new = MetaData(), MetaData()
        old.reflect(reader), new.reflect(writer)
        for each in new.sorted_tables:
            if each.name == "alembic_version" or each.name not in old.tables:
                continue
            if rows := reader.execute(old.tables[each.name].select()).mappings().all():
                writer.execute(each.insert(), rows)
            if (column := each.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(each.name, column.name)
                writer.execute(select(func.setval(sequence, func.max(column))))
    source.dispose(), target.dispose()


@pytest.fixture
def record(tmp_path, monkeypatch, forked_children):
    """Unpacks the installation into the working folder, and gives what the release showed."""
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BYLINE_HOME", str(tmp_path / "home"))
    # The stored addresses are those of servers that no longer run.
    monkeypatch.setenv("BYLINE_ONLY_HOSTS", "nowhere.invalid")
    monkeypatch.setenv("BYLINE_SIMULATED", "true")
    record = json.loads(Path("record.json").read_text("utf-8"))
    for path in ("home/byline.db", "backup.db"):
        # Links and tokens get back the time that they had left.
        with closing(sqlite3.connect(path)) as database, database:
            for name in ("links", "credentials"):
                later = f"UPDATE {name} SET expires_at = expires_at + ?"
                database.execute(later, [time.time() - record["made_at"]])
    return record


@pytest.fixture(params=["upgraded", "restored"])
def opened(request, record, database_url, tmp_path, monkeypatch):
    """Today's code has opened the installation. Gives the address of its database."""
    if request.param == "restored":
        monkeypatch.setenv("BYLINE_HOME", str(tmp_path / "new home"))
    elif database_url.startswith("sqlite"):
        database_url = f"sqlite:///{tmp_path / 'home' / 'byline.db'}"
    else:
        database_url = request.getfixturevalue("postgres").new_database()
        copy_to_postgres("home/byline.db", database_url)
    monkeypatch.setenv("BYLINE_DATABASE_URL", database_url)
    byline("database restore backup.db" if request.param == "restored" else "database migrate")
    return database_url


@pytest.fixture
def site(opened):
    context = Context.open()
    yield create_app(context)
    context.database.close()


def changes_in(record, *beginnings, frozen=False):
    """Runs again each of the release's commands that begins so, and lists what differs."""
    lines = [one for one in record["shown"] if one.startswith(beginnings)]
    lines = [one for one in lines if (".byline" in one) == frozen]
    assert len(lines) >= len(beginnings)
    pairs = {one: (record["shown"][one], json.loads(byline(one))) for one in lines}
    return [d for one, pair in pairs.items() for d in differences(*map(essentials, pair), one)]


def test_a_frozen_file_of_the_release_has_units(record):
    result = json.loads(byline("report department.byline --json --works"))
    works = {each["key"] for person in result["researchers"] for each in person["works"]}
    roster = result["units"][0]
    assert {each["key"].partition(".")[0] for each in roster["works"]} == works
    assert roster["indicators"]["fwci"]["low"] > 0


def check_links(record, site):
    for name, link in record["links"].items():
        page = Client(site).page(link)
        assert name in text(page, "h1")
        assert ("Simulated grounds 4" in text(page)) == (name == record["appellant"])
    assert Client(site).get(record["revoked_link"]).status_code == 403


def test_everything_that_was_stored_is_shown_as_it_was(record, opened):
    then, now = row_counts("sqlite:///backup.db"), row_counts(opened)
    assert {name: count for name, count in then.items() if now.get(name, 0) < count} == {}

    assert changes_in(record, "report", "explain", "review", "status", "discovery") == []
    assert changes_in(record, "topics", "keyphrases") == []
    # Scores are on a new scale, and the network gains the joint papers that only one list has.
    assert [one for one in changes_in(record, "experts") if ".score: " not in one] == []
    network = next(one for one in record["shown"] if one.startswith("network"))
    joint = {(k["source"], k["target"]): k["papers"] for k in json.loads(byline(network))["links"]}
    for link in record["shown"][network]["links"]:
        assert joint[link["source"], link["target"]] >= link["papers"]
    search = next(one for one in record["shown"] if one.startswith("search"))
    assert json.loads(byline(search))["papers"][0]["paper"]["title"] in search

    compared = record["shown"]["compare 1 2 --json"]["changed"]
    moved = [{key: one[key] for key in ("name", "indices")} for one in compared]
    assert not list(differences(moved, json.loads(byline("compare 1 2 --json"))["changed"]))

    for line in (one for one in record["shown"] if one.startswith("person export")):
        then, now = record["shown"][line], json.loads(byline(line))
        assert not list(differences(then["decisions"], now["decisions"]))
        assert not list(differences(then["other"].get("appeals"), now["other"].get("appeals")))

    facts = r"“.+?”|Simulated (?:reason to \w+|grounds \d)|0 3 \* \* 1|Europe/Rome|library system"
    for line in ("decide log", "appeal list", "schedule", "token list"):
        assert re.findall(facts, byline(line)) == re.findall(facts, record["shown"][line]) != []


def test_links_passwords_and_tokens_still_work(record, site):
    check_links(record, site)

    staff = Client(site)
    staff.submit("/sign-in", name="officer", password=record["password"])
    assert "Simulated grounds 4" in text(staff.page("/appeals"))
    assert "Simulated ruling 2" in text(staff.page("/appeals", state="rejected"))

    token = {"Authorization": f"Bearer {record['token']}"}
    table = Client(site).get("/api/runs/2/researchers", headers=token).json()["items"]
    assert {row["name"]: row["indices"] for row in table} == indices(2)
    assert [row["name"] for row in table if row["contested"]] == [record["appellant"]]


@UPGRADED
def test_the_office_can_go_on_deciding_and_evaluating(record, site):
    first, name = indices(1), record["appellant"]
    papers = indices(2)[name]["papers"]["low"]

    assert "Decision 13" in byline("appeal accept 4 --why 'A new ruling'")
    assert indices(2)[name]["papers"] == {"low": papers - 1, "high": papers - 1}
    byline("decide undo 12 --run 2 --why 'A new reason'")
    decided = indices(2)
    assert decided[name]["papers"] == {"low": papers, "high": papers}

    byline("evaluate roster.csv --name Department --year 2027")
    assert json.loads(byline("status Department --json"))["runs"][0]["run"] == 6
    assert indices(6) == decided
    assert indices(1) == first
    check_links(record, site)


@UPGRADED
def test_a_stored_link_does_not_pass_to_a_namesake_in_the_next_version(record, site):
    roster = Path("roster.csv")
    roster.write_text(roster.read_text("utf-8").replace("SIM-00006,", "SIM-00099,"), "utf-8")
    byline("submit roster.csv --name Department --year 2027")

    staff = Client(site)
    staff.submit("/sign-in", name="officer", password=record["password"])
    (doubt,) = staff.page("/runs/6/identity").css(".doubt h3 a")
    assert doubt.css("::text").get() == record["appellant"]
    assert "Simulated grounds 4" not in text(staff.page(doubt.attrib["href"]))


@pytest.mark.parametrize("name", ["department.byline", "asn.byline"])
def test_a_frozen_file_gives_the_same_figures_anew(record, name):
    checksum = re.search(r"[0-9a-f]{64}", record["freeze"][name])[0]
    byline(f"recompute {name} --checksum {checksum}")
    assert changes_in(record, f"report {name}", frozen=True) == []


def test_a_frozen_file_keeps_its_correction_for_leave(record):
    line = "explain SIM-00002 verdict --run asn.byline --json"
    articles = json.loads(byline(line))["verdict"]["indicators"][0]
    assert articles["low"] == pytest.approx(3 * 1.17)
    assert changes_in(record, line, frozen=True) == []
