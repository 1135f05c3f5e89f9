"""A department's year on the command line: queue, decide, schedule, back up, export and erase."""

import json

import pytest

from tests.support.commands import Office

PAPERS = """Title,Authors,Year,Citations
Tidal heating of icy moons,Ada Bruni; Carlo Dalla,2018,30
Coral reefs under warming seas,Ada Bruni; Carlo Dalla; ...,2019,20
Migration of barchan dunes,Eva Fermo; Gil Hall,2020,10
"""
WHY = ("--why", "checked the paper", "--who", "the officer")


@pytest.fixture
def office(tmp_path):
    (tmp_path / "ada.csv").write_text(PAPERS)
    (tmp_path / "staff.csv").write_text("id,name,publications\n7,Ada Bruni,ada.csv\n")
    with Office(tmp_path) as office:
        office.run("evaluate", "staff.csv", "--sources", "files", "--year", 2026)
        yield office


def test_review_decide_and_undo(office):
    queue = office.json("review")["questions"]
    assert {question["topic"] for question in queue} == {"paper", "authors"}
    assert "h 2–3 → 2" in office.run("decide", "reject", "Bruni", "barchan", *WHY).stdout
    open_list = next(question for question in queue if question["topic"] == "authors")
    assert "→ 0.75" in office.run("decide", "authors", "7", open_list["work_key"], 4, *WHY).stdout
    assert "Nothing needs a decision" in office.run("review").stdout
    added = ("A monograph", "--authors", "Ada Bruni", "--year", 2021, "--citations", 5)
    assert "citations 50 → 55" in office.run("decide", "add", "Bruni", *added, *WHY).stdout
    assert "citations 55 → 55–65" in office.run("decide", "undo", 1, *WHY).stdout
    log = office.run("decide", "log").stdout.splitlines()
    assert len(log) == 3 and log[0].startswith("Ada Bruni. Decision 1") and "Undone by" in log[0]
    again = office.people("evaluate", "staff.csv", "--sources", "files", "--year", 2026)
    assert again["Ada Bruni"]["indices"]["citations"] == {"low": 55, "high": 65}


def test_submit_pause_resume_cancel_and_schedule(office):
    run = office.run("submit", "staff.csv", "--sources", "files").stdout.strip()
    assert "queued, for `byline wait`" in office.run("status").stdout
    for command, state in (("pause", "paused"), ("resume", "running"), ("cancel", "cancelled")):
        office.run(command, run)
        assert office.json("status", "staff.csv")["runs"][0]["state"] == state
    assert f"`byline wait {int(run) + 1}`" in office.run("retry").stderr
    assert ": done" in office.run("wait").stdout
    assert (
        "Europe/Rome"
        in office.run("schedule", "staff", "0 3 * * 1", "--timezone", "Europe/Rome").stdout
    )
    assert "No roster has" in office.run("schedule", "staff", "--off").stdout


def test_a_recrawl_keeps_the_exercise_and_an_evaluation_says_that_it_has_none(office):
    rules = 'name = "own"\ntitle = "Own"\ndated = "2026"\n[[tracks]]\nneeded = 1\n'
    indicator = '[[tracks.indicators]]\nname = "impact"\nindex = "h"\nthreshold = 2\n'
    (office.folder / "own.toml").write_text(rules + indicator)
    evaluate = ("evaluate", "staff.csv", "--sources", "files")
    assert "a folder is needed" in office.run(*evaluate, "--out", "ada.csv", status=1).stderr
    office.run(*evaluate, "--exercise", "own.toml", "--deadline", "2026-12-31")
    assert office.people("recrawl")["Ada Bruni"]["verdict"]["outcome"] == "pass"
    assert "Run 3 gave verdicts. This one gives none" in office.run(*evaluate).stderr


def test_move_to_postgres_then_export_and_erase(office, postgres):
    before = office.people("report")
    office.environment["BYLINE_DATABASE_URL"] = postgres.new_database()
    office.run("database", "restore", "home/byline.db")
    assert office.people("report") == before
    office.run("database", "backup", "backup.db")
    exported = json.loads(office.run("person", "export", "Bruni").stdout)
    assert len(exported["lists"][0]["listings"]) == 3
    office.run("person", "erase", "Bruni", status=1)
    office.run("person", "erase", "Bruni", "--yes")
    assert office.people("report") == {}


def test_extract_shows_a_saved_pages_list_and_evidence(tmp_path):
    names = "".join(f"<li>{name}</li>" for name in ("Ada Bruni", "Carlo Dalla", "Eva Fermo"))
    (tmp_path / "page.html").write_text(
        f"<h1>On tides and moons</h1><ul>{names}</ul><p>Abstract</p>"
    )
    office, title = Office(tmp_path), ("--title", "On tides and moons")
    shown = office.run("extract", "page.html", "--seeds", "A Bruni, C Dalla, ...", *title).stdout
    assert "3  Eva Fermo" in shown and "Complete: yes" in shown and "XPath:" in shown
    absent = office.json("extract", "page.html", "--seeds", "G Hall, I Jona, …", status=1)
    assert (absent["authors"], absent["complete"]) == ([], False)
