"""Rosters, their versions and their runs, as an officer manages them through the pages."""

import json
import time
from datetime import date

import pytest
from sqlalchemy import func, select

from application.run_control import list_schedules
from application.runs import find_run, get_run
from byline.results.lists import ListFailure
from models.db.schema import METADATA
from models.rosters import runs
from tests.support.pipeline import member
from tests.web.browsing import Client, parsed, text, texts
from tests.web.scene import ADA, CARLO, GUS, STAFF, STRAY, THRESHOLDS, TIDES
from tests.web.test_queue import sent_as_it_stands
from workers.runtime.maintenance import start_due_recrawls

WORDS = "tides reefs dunes peat moss glaciers basalt lichen deltas fjords geysers karst".split()  # noqa: SIM905
ROSTER = "name,id,publications\nAda Bruni,17,ada.csv\nCarlo Dalla,23,carlo.csv\n"


def papers(count, author="Ada Bruni", heading="Citations"):
    rows = [
        f"{author} on {word} and their {WORDS[-n]},{author}; Ivo Jensen,{2010 + n},{30 - n}"
        for n, word in enumerate(WORDS[:count])
    ]
    return "\n".join([f"Title,Authors,Year,{heading}", *rows, ""]).encode()


class Office:
    """An officer with one roster of two people, each with a file."""

    def __init__(self, staff, bench):
        self.staff, self.bench = staff, bench

    def check(self, roster=ROSTER, at="/rosters/1/queue", **files):
        content = roster if isinstance(roster, bytes) else roster.encode()
        sent = [("files", (f"{name}.csv", data)) for name, data in files.items()]
        return self.staff.submit(at, files=[("roster", ("physics.csv", content)), *sent])

    def start(self, checked, files=None, **changed):
        return sent_as_it_stands(self.staff, str(checked.url), files, **changed)

    def finish(self):
        return self.bench.finish(find_run(self.bench.context))

    def add(self, roster=ROSTER, at="/rosters/1/queue", **files):
        parsed(self.start(self.check(roster, at, **files)))
        return self.finish()

    def figure(self, name="Ada Bruni", key="papers"):
        return self.bench.figure(name, key, find_run(self.bench.context))


@pytest.fixture
def empty_office(staff, bench):
    return Office(staff, bench)


@pytest.fixture
def office(empty_office):
    empty_office.add(at="/queue", ada=papers(10), carlo=papers(4, "Carlo Dalla"))
    return empty_office


def sizes(bench):
    with bench.database.reading() as connection:
        counted = {
            table.name: connection.scalar(select(func.count()).select_from(table))
            for table in METADATA.sorted_tables
        }
    return {name: rows for name, rows in counted.items() if name not in {"credentials", "staff"}}


def scheduled_run(bench, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(bench.database, "now", lambda: time.time() + 8 * 86400)
        return start_due_recrawls(bench.context)


def test_the_first_page_has_one_row_for_a_roster_with_its_result_and_what_waits(scene):
    scene.bench.evaluate(*STAFF, refresh=True)
    scene.researcher(ADA).submit(
        "/my/corrections", kind="reject", paper=scene.key(ADA, STRAY), why="Not mine"
    )
    scene.staff.submit("/rosters/1/schedule", usual_cron="0 3 * * 1")
    (row,) = scene.staff.page("/").css("tbody tr")
    links = set(row.css("a::attr(href)").getall())
    assert links == {"/rosters/1", "/runs/2", "/runs/2/review", "/appeals"}
    assert "3 of 4" in text(row, "td") and row.css("time")
    versions = scene.staff.page("/rosters/1").css(".version")
    assert [len(each.css(".entry")) for each in versions] == [2]


def test_a_cancelled_run_takes_over_neither_schedule_nor_links_nor_people(office, monkeypatch):
    staff, bench = office.staff, office.bench
    staff.submit("/rosters/1/schedule", usual_cron="0 3 * * 1")
    ada, ids = Client(staff.app), {n: p.researcher_id for n, p in bench.people().items()}
    ada.page(text(parsed(staff.submit("/runs/1/people/1/links", days=30)), ".secret"))
    wrong = "name,publications\nIvo Jensen,ada.csv\n"
    parsed(office.start(office.check(wrong, ada=papers(2, "Ivo Jensen")), person_0=0))
    staff.submit("/runs/2/control", action="cancel")
    assert text(ada.page("/my"), "[data-figure=papers]") == "10"
    assert texts(parsed(office.check()), "#changes .tiles dd") == ["0", "0", "0", "0", "2"]
    (run,) = scheduled_run(bench, monkeypatch)
    assert {name: p.researcher_id for name, p in bench.finish(run).items()} == ids
    assert office.figure() == 10


def test_a_cancelled_version_can_be_carried_on(office):
    office.start(office.check(ROSTER + "Eva Fodor,31,eva.csv\n", eva=papers(3, "Eva Fodor")))
    office.staff.submit("/runs/2/control", action="cancel")
    office.staff.submit("/runs/2/control", action="retry")
    assert len(office.finish()) == 3 and office.figure("Eva Fodor") == 3
    assert texts(parsed(office.check()), "#leaving li") == ["Eva Fodor (staff id 31)"]


def test_deleting_a_run_brings_back_the_version_before_and_frees_all_that_it_added(office):
    before = sizes(office.bench)
    office.add(ROSTER + "Eva Fodor,31,eva.csv\n", ada=papers(12), eva=papers(3, "Eva Fodor"))
    assert office.figure() == 12
    assert office.staff.page("/runs/2/delete").css("main form::attr(action)").get()
    assert office.staff.submit("/runs/2/delete").url.path == "/rosters/1"
    assert office.staff.get("/runs/2").status_code == 404
    assert sizes(office.bench) == before
    office.staff.submit("/runs/1/control", action="refresh")
    assert len(office.finish()) == 2 and office.figure() == 10


def test_a_decision_made_in_a_deleted_run_holds_in_the_one_before(scene):
    scene.bench.evaluate(*STAFF, refresh=True)
    reject = {"kind": "reject", "paper": scene.key(ADA, TIDES), "why": "A namesake's"}
    parsed(scene.staff.submit(f"{scene.person(ADA)}/corrections", **reject))
    decided = scene.bench.figure(ADA.name, "citations")
    first = get_run(scene.bench.context, 1)
    assert scene.bench.figure(ADA.name, "citations", first) != decided
    scene.staff.submit("/runs/2/delete")
    assert scene.bench.figure(ADA.name, "citations", first) == decided


def test_deleting_a_roster_leaves_only_what_another_roster_has(scene):
    bench, ada = scene.bench, scene.researcher(ADA)
    figures = bench.evaluate(CARLO, roster="other")[CARLO.name].indices
    scene.staff.submit("/rosters/1/delete")
    assert ada.get("/my").status_code != 200 and sizes(bench)["researchers"] == 1
    bench.asked.clear()
    assert bench.evaluate(CARLO, roster="other")[CARLO.name].indices == figures
    assert ("openalex", "A2") not in bench.asked
    scene.staff.submit("/rosters/2/delete")
    assert {name for name, rows in sizes(bench).items() if rows} <= {"hosts"}


def test_pruning_keeps_the_latest_result_and_contested_runs(scene, byline):
    scene.bench.evaluate(*STAFF, refresh=True)
    scene.researcher(ADA).submit(
        "/my/corrections", kind="reject", paper=scene.key(ADA, STRAY), why="Not mine"
    )
    scene.bench.evaluate(*STAFF, refresh=True)
    figures = scene.bench.evaluate(*STAFF, refresh=True)[ADA.name].indices
    assert not scene.staff.page("/rosters/1/prune", days=1).css(".entry")
    assert texts(scene.staff.page("/rosters/1/prune", days=0), ".entry a") == ["Run 3", "Run 1"]
    scene.staff.submit("/rosters/1/prune", days=0)
    assert json_roster(byline)["versions"][0]["runs"] == [4, 2]
    assert scene.bench.people()[ADA.name].indices == figures


def json_roster(byline):
    return json.loads(byline("roster", "list", "--json"))["rosters"][0]


def test_the_command_asks_before_it_deletes(scene, byline):
    scene.bench.evaluate(ADA)
    byline("delete", "2", typed="n\n")
    assert json_roster(byline)["people"] == 1
    byline("delete", "2", "--yes")
    assert json_roster(byline)["people"] == 4


def test_a_renamed_roster_is_still_updated_from_its_file(scene, tmp_path):
    scene.bench.evaluate(ADA, roster=str(tmp_path / "physics.csv"))
    parsed(scene.staff.submit("/rosters/2/rename", name="staff"), 400)
    scene.staff.submit("/rosters/2/rename", name="Physics 2027")
    run = scene.bench.submit(ADA, CARLO, roster=str(tmp_path / "physics.csv"))
    assert (run.roster_id, run.roster) == (2, "Physics 2027")


def test_an_archived_roster_is_not_listed_or_recrawled_until_it_is_restored(scene, monkeypatch):
    staff = scene.staff
    staff.submit("/rosters/1/schedule", usual_cron="0 3 * * 1")
    staff.submit("/rosters/1/archive", archived=True)
    assert not staff.page("/").css("tbody tr") and staff.page("/", archived=True).css("tbody tr")
    assert not scheduled_run(scene.bench, monkeypatch)
    parsed(staff.submit("/runs/1/control", action="refresh"), 400)
    assert scene.researcher(ADA).page("/my").css("[data-figure=h]")
    staff.submit("/rosters/1/archive", archived=False)
    assert len(scheduled_run(scene.bench, monkeypatch)) == 1


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"usual_cron": ""}, []),
        ({"usual_cron": "0 3 * * 1"}, ["0 3 * * 1"]),
        ({"cron": "5 4 * * 3"}, ["5 4 * * 3"]),
        ({"timezone": "Europe/Rome"}, ["30 2 * * 5"]),
    ],
)
def test_what_the_user_changes_in_a_typed_schedule_holds(scene, change, expected):
    scene.staff.submit("/rosters/1/schedule", cron="30 2 * * 5")
    parsed(sent_as_it_stands(scene.staff, "/rosters/1", within="#schedule", **change))
    assert [each.cron for each in list_schedules(scene.bench.context)] == expected


def test_a_new_version_keeps_the_method_and_the_files_that_are_not_replaced(empty_office):
    office = empty_office
    first = office.check(at="/queue", ada=papers(10), carlo=papers(4, "Carlo Dalla"))
    asn = {"exercise": "asn", "deadline": "2026-12-31", "settings": "rank=associate"}
    table = {"thresholds": ("t.csv", THRESHOLDS)}
    parsed(office.start(first, table, from_year=2012, sources=["files"], **asn))
    before, method = office.finish(), office.bench.run.method
    roster = ROSTER.replace("Carlo Dalla,23,carlo.csv", "Eva Fodor,31,eva.csv")
    checked = office.check(roster, eva=papers(3, "Eva Fodor"))
    assert texts(parsed(checked), "#joining li, #leaving li") == [
        "Eva Fodor (staff id 31)",
        "Carlo Dalla (staff id 23)",
    ]
    parsed(office.start(checked))
    ada = office.finish()["Ada Bruni"]
    assert office.bench.run.method == method
    assert (ada.indices, ada.as_of) == (before["Ada Bruni"].indices, before["Ada Bruni"].as_of)


def test_one_of_two_files_is_replaced_and_the_other_is_reused(empty_office):
    roster = "name,publications\nAda Bruni,old.csv; new.csv\n"
    newer = papers(3).replace(b" on ", b" revisiting the ancient ").replace(b",201", b",200")
    empty_office.add(roster, "/queue", old=papers(5), new=newer.rpartition(b"\nAda")[0])
    checked = empty_office.check(roster, new=newer)
    assert "new.csv" in text(parsed(checked), "#changing")
    parsed(empty_office.start(checked))
    assert empty_office.finish() and empty_office.figure() == 8


@pytest.mark.parametrize("answer", [1, 0])
def test_a_person_in_doubt_is_asked_about_before_the_start(office, answer):
    ada = Client(office.staff.app)
    ada.page(text(parsed(office.staff.submit("/runs/1/people/1/links", days=30)), ".secret"))
    checked = office.check(ROSTER.replace("Ada Bruni,17", "Ada Bruni,99"), ada=papers(11))
    assert parsed(checked).css("[name=person_0]::attr(value)").getall() == ["1", "0"]
    parsed(office.start(checked), 400)
    parsed(office.start(checked, person_0=answer))
    office.finish()
    assert text(ada.page("/my"), "[data-figure=papers]") == ("11" if answer else "10")
    assert not office.staff.page("/runs/2/identity").css(".doubt")


def test_a_new_roster_with_known_people_is_offered_as_a_new_version(scene, empty_office):
    names = "\n".join(["name", ADA.name, CARLO.name, GUS.name])
    offer = parsed(empty_office.check(names, "/queue")).css("#similar a::attr(href)").get()
    assert offer.startswith("/rosters/1/queue/") and scene.staff.page(offer).css("#changes")


def test_the_api_replaces_a_roster_only_when_told_to_and_keeps_its_method(office):
    token = text(parsed(office.staff.submit("/account/tokens", label="t", can_queue=1)), ".secret")
    api = Client(office.staff.app)
    api.headers["Authorization"] = f"Bearer {token}"
    sent = {"files": {"roster": ("r.csv", ROSTER.encode())}}
    assert api.post("/api/runs", data={"name": "physics"}, **sent).status_code == 409
    for options in ({"from_year": 2015}, {}):
        reply = api.post("/api/runs", data={"name": "physics", "update": True} | options, **sent)
        assert reply.json()["problems"] == [] and office.finish() and office.figure() == 5
    assert api.delete("/api/runs/3").status_code == 204
    roster = api.patch("/api/rosters/1", json={"name": "Physics"}).json()
    assert (roster["name"], roster["current_run"]) == ("Physics", 2)
    assert api.post("/api/rosters/1/prune?days=0").json() == {"deleted": [1]}
    assert api.delete("/api/rosters/1").status_code == 204
    assert api.get("/api/rosters").json()["total"] == 0


def test_the_check_page_counts_papers_and_names_each_bad_or_unused_file(empty_office):
    captcha = b'<html><body><div id="gs_captcha_ccl">Please show you\'re not a robot</div></body>'
    rows = "".join(
        f"Ada {name.title()},{name}.csv\n" for name in ("good", "empty", "robot", "lost")
    )
    files = {"good": papers(3), "empty": b"", "robot": captcha, "spare": papers(2)}
    page = parsed(empty_office.check(f"name,publications\n{rows}", "/queue", **files))
    found = dict(zip(texts(page, "#files tbody th"), texts(page, "#files td + td"), strict=True))
    assert found["good.csv"].startswith("3 papers") and len(page.css("#files .failed")) == 3
    assert "empty" in found["empty.csv"] and "captcha" in found["robot.csv"]
    assert texts(page, "#unnamed li") == ["spare.csv"]


def test_columns_encoding_and_date_are_chosen_and_the_next_version_is_read_alike(empty_office):
    office, name = empty_office, "Šťastná Dvořáková"
    roster = f"Kdo;Soubor\n{name};ada.csv\n".encode("cp1250")
    file = papers(4, name, "Ohlasy").decode().encode("cp1250")
    unread = office.check(roster, "/queue", ada=file)
    assert parsed(unread).css("[name=encoding]") and not parsed(unread).css("#start")
    how = {"encoding": "windows-1250"}
    offered = office.staff.page(unread.url.path, **how).css("[name=column] option::attr(value)")
    how |= {"column": ["Kdo=name", "Soubor=publications"], "exported_on": "2025-03-01"}
    assert set(how["column"]) < set(offered.getall())
    assert office.staff.page(unread.url.path, **how).css("[value='Ohlasy=Citations']")
    checked = office.staff.get(unread.url.path, params=how | {"file_column": "Ohlasy=Citations"})
    parsed(office.start(checked))
    assert office.finish()[name].as_of.date() == date(2025, 3, 1) and office.figure(name, "h") == 4
    office.add(roster, ada=papers(5, name, "Ohlasy").decode().encode("cp1250"))
    assert office.figure(name, "h") == 5


def test_the_command_takes_an_encoding(bench, byline, tmp_path):
    (tmp_path / "r.csv").write_bytes("name\nŁukasz Żółć\n".encode("cp1250"))
    byline("submit", str(tmp_path / "r.csv"), "--encoding", "windows-1250")
    assert list(bench.finish(find_run(bench.context))) == ["Łukasz Żółć"]


def accept(office):
    run = office.bench.run.id
    parsed(office.staff.submit(f"/runs/{run}/people/1/corrections", kind="accept", why="Checked"))


def test_a_fall_is_held_although_the_file_changes_source(office):
    ada = office.add(ada=papers(3, heading="Scopus citations"))["Ada Bruni"]
    assert office.figure() == 10 and "from 10 to 3" in ada.assessment.held[0]
    office.add()
    assert office.figure() == 10
    accept(office)
    assert office.figure() == 3
    assert office.bench.people()["Ada Bruni"].assessment.sources == ("scopus",)
    office.staff.submit("/decisions/1/undo", why="Too quick")
    assert office.figure() == 10


def test_a_file_from_another_source_counts_at_once_if_it_is_not_much_shorter(office):
    ada = office.add(ada=papers(9, heading="Scopus citations"))["Ada Bruni"]
    assert office.figure() == 9 and not ada.assessment.held


def test_a_fall_is_held_although_an_unreadable_version_came_between(office):
    assert office.add(ada=b"")["Ada Bruni"].assessment.status == "failed"
    assert office.add(ada=papers(3))["Ada Bruni"].assessment.held and office.figure() == 10
    accept(office)
    assert office.figure() == 3


def test_a_right_file_in_place_of_a_refused_one_is_not_held(empty_office):
    office, carlo = empty_office, papers(4, "Carlo Dalla")
    assert office.add(at="/queue", ada=papers(12, "Kim Lund"), carlo=carlo)[
        "Ada Bruni"
    ].assessment.held
    assert not office.add(ada=papers(4))["Ada Bruni"].assessment.held and office.figure() == 4


def test_results_say_why_a_row_has_no_data_and_that_a_newer_run_exists(scene):
    scene.bench.answers["openalex", "A9"] = ListFailure("The profile was removed.")
    scene.bench.evaluate(member("Kim Lund", openalex="A9"), citations_from="openalex")
    page = scene.staff.page("/runs/2")
    assert "The profile was removed." in text(page, "#results") and not page.css("#newer")
    assert "OpenAlex" in text(page, ".method")
    assert scene.staff.page("/runs/1").css("#newer a::attr(href)").get() == "/runs/2"
    stage = scene.staff.page("/runs/2/progress").css(".stages tbody tr")[0]
    assert text(stage, ".tag") == "failed" and stage.css("progress::attr(value)").get() == "0"


def test_the_dossier_of_a_superseded_run_does_not_promise_more(scene):
    with scene.bench.database.writing() as connection:
        runs.change(connection, 1, state="parked", resume_at=time.time() + 86400)
    assert "not over" in text(scene.staff.page(scene.person(ADA)), ".banner")
    scene.staff.submit("/runs/1/control", action="refresh")
    assert "replaced" in text(scene.staff.page(scene.person(ADA)), ".banner")
