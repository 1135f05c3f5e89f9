"""A department's verdicts are frozen, corrected, recomputed elsewhere and compared."""

import csv
import gzip
import json
import subprocess
import sys

import pytest

from interfaces.demo.generate import Route, World
from interfaces.demo.web import SimulatedWeb
from tests.support.commands import Office

THRESHOLDS = """sector,associate articles,associate citations,associate h
all,1,{citations},999
"""
EXERCISE = (
    *("--exercise", "asn", "--thresholds", "thresholds.csv", "--deadline", "2026-12-31"),
    *("--set", "rank=associate"),
)


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    """The web is gone before any test runs. The first person just reaches their thresholds."""
    world = World.generate(researchers=3, routes=[Route.OPENALEX], dead_ends=0, long_profile=False)
    with SimulatedWeb(world) as web:
        office = Office(tmp_path_factory.mktemp("results"), **web.environment())
        window = ("--year", 2026, "--from-year", 2016, "--to-year", 2026)
        people = office.people("evaluate", web.write_roster(office.folder), *window, "--works")
    first = next(iter(people.values()))
    table = THRESHOLDS.format(citations=first["indices"]["citations"]["low"])
    (office.folder / "thresholds.csv").write_text(table)
    checksum = office.run("freeze", "before.byline", *EXERCISE).stdout.split()[-1]
    return office, people, first, checksum


def test_a_frozen_result_recomputes_where_there_is_no_database(frozen, tmp_path):
    office, people, first, checksum = frozen
    elsewhere = Office(tmp_path)
    file = office.folder / "before.byline"
    again = elsewhere.people("recompute", file, "--checksum", checksum, "--works", "--out", "out")
    for name, person in people.items():
        assert (again[name]["indices"], again[name]["works"]) == (
            person["indices"],
            person["works"],
        )
    assert again[first["name"]]["verdict"]["outcome"] == "pass"
    assert (tmp_path / "out" / "report.html").is_file()
    assert not (tmp_path / "home").exists()

    content = gzip.decompress(file.read_bytes()).replace(b'"year":2026', b'"year":2027', 1)
    (tmp_path / "edited.byline").write_bytes(gzip.compress(content))
    assert "checksum DIFFERS" in elsewhere.run("recompute", "edited.byline", status=1).stdout


def test_a_correction_is_named_as_what_moved_the_figures_and_the_verdict(frozen):
    office, _, first, _ = frozen
    paper = next(work for work in first["works"] if work["year"] >= 2016)
    office.run("decide", "reject", first["id"], paper["key"], "--why", "A namesake wrote it")
    office.run("freeze", "after.byline", *EXERCISE)
    [change] = office.json("compare", "before.byline", "after.byline")["changed"]
    lost = -paper["citations"]
    moves = change["indices"]["citations"]["moves"]
    assert moves == [{"cause": "decisions", "low": lost, "high": lost}]
    assert [change["verdict"][side]["outcome"] for side in ("old", "new")] == ["pass", "fail"]
    assert paper["title"][:20] in office.run("compare", "before.byline", "roster.csv").stdout


def test_a_stored_run_is_explained_tabled_and_exported(frozen):
    office, people, _, _ = frozen
    *_, person = people.values()
    [h] = office.json("explain", person["name"], "h")["explained"]
    assert (
        sum(paper["counts"] == "surely" for paper in h["papers"]) == person["indices"]["h"]["low"]
    )

    office.run("report", "1", "--index", "all", "--csv", "table.csv")
    with (office.folder / "table.csv").open(encoding="utf-8-sig") as file:
        *_, row = csv.DictReader(file)
    assert float(row["hm_low"]) == person["indices"]["hm"]["low"]

    office.run("dossier", person["id"], "dossier.html")
    assert person["works"][0]["title"] in (office.folder / "dossier.html").read_text("utf-8")

    office.run("export", person["id"], "--format", "csl-json", "works.txt")
    exported = json.loads((office.folder / "works.txt").read_bytes())
    assert [len(w["author"]) for w in exported] == [
        len(w["authors"]) + len(w["groups"]) for w in person["works"]
    ]


def test_a_roster_given_as_the_file_to_write_is_kept(frozen):
    office, *_ = frozen
    before = (office.folder / "roster.csv").read_bytes()
    assert "would be lost" in office.run("freeze", "roster.csv", status=1).stderr
    assert (office.folder / "roster.csv").read_bytes() == before


def test_the_commands_load_nothing_heavy_until_they_run():
    heavy = "{'jinja2', 'openpyxl', 'sqlalchemy', 'msgspec', 'byline.results'}"
    code = f"import sys, interfaces.cli.results; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
