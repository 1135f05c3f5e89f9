"""A list that could not be refreshed is marked, with its date, wherever its figures are shown."""

import csv
import io
import json
from datetime import UTC, datetime

import pytest
from openpyxl import load_workbook
from parsel import Selector
from sqlalchemy import update

from byline.results.lists import ListFailure
from crawler.scheduling.task_store import Finished
from models.db import tables
from models.queue.tasks import SET_ASIDE
from tests.web.scene import ADA, CARLO

GATHERED = datetime(2025, 3, 4, 12, tzinfo=UTC)


@pytest.fixture
def aged(scene):
    """Ada and Carlo, evaluated in run 2 on lists that were gathered long ago."""
    with scene.bench.database.writing() as connection:
        connection.execute(update(tables.lists).values(fetched_at=GATHERED.timestamp()))
    scene.bench.evaluate(ADA, CARLO, roster="two")
    return scene


@pytest.fixture
def recrawled(aged):
    """Run 3 refreshed Carlo's list, and failed on Ada's."""
    aged.bench.answers["openalex", "A1"] = ListFailure("Down.")
    aged.bench.evaluate(ADA, CARLO, roster="two", refresh=True)
    return aged


def marks(rows):
    """Each row's tags, and whether it shows the old date."""
    return [
        (
            [tag.attrib["class"] for tag in row.css(".tag")],
            row.css("time").attrib["datetime"] == "2025-03-04",
        )
        for row in rows
    ]


def test_the_web_table(recrawled):
    staff, rows = recrawled.staff, "#results tbody tr"
    assert marks(staff.page(recrawled.run).css(rows)) == [(["tag stale"], True), ([], False)]
    assert len(staff.page(recrawled.run, status="stale").css(rows)) == 1


def test_the_api(recrawled, stranger):
    stranger.headers.update(recrawled.token(can_queue=False))
    ada, carlo = stranger.get("/api/runs/3/researchers").json()["items"]
    assert (ada["status"], ada["as_of"], carlo["status"]) == ("stale", GATHERED.isoformat(), "ok")


def test_the_terminal_and_every_file(recrawled, byline, tmp_path):
    out = tmp_path / "out"
    printed = byline("report", "3", "--out", str(out), "--rank")
    row = next(line for line in printed.splitlines() if line.startswith(ADA.name))
    assert row.split()[-4:] == ["days", "old", "stale", "[1][2][3]"]
    page = Selector((out / "report.html").read_text("utf-8"))
    assert marks(page.css("#researchers tbody tr")) == [(["tag stale"], True), ([], False)]
    book = load_workbook(out / "report.xlsx")
    first_rows = {
        sheet.title: dict(zip(*list(sheet.values)[:2], strict=True))
        for sheet in book
        if sheet.max_row > 1
    }
    assert "1 list not refreshed" in first_rows["Units"]["doubts"]
    assert "1 list not refreshed" in page.css("#units").get()
    for ada in (
        first_rows["Indices"],
        first_rows["Ranks"],
        next(csv.DictReader(io.StringIO((out / "indices.csv").read_text("utf-8-sig")))),
        json.loads(byline("report", "3", "--json"))["researchers"][0],
    ):
        assert (ada["status"], str(ada["as_of"])[:10]) == ("stale", "2025-03-04")


def test_a_comparison_gives_the_dates_of_the_lists(recrawled, byline):
    compared = json.loads(byline("compare", "2", "3", "--json"))
    assert [compared[side]["lists"]["stale"] for side in ("old", "new")] == [0, 1]
    assert datetime.fromisoformat(compared["new"]["lists"]["oldest"]) == GATHERED
    assert [each["status"] for each in compared["changed"]] == [{"old": "ok", "new": "stale"}]
    assert "2025-03-04" in recrawled.staff.get("/runs/3/compare?old=2").text


def test_a_request_that_ends_with_no_reply_at_all_leaves_the_list_stale(aged, monkeypatch):
    monkeypatch.setattr(aged.bench, "_answer", lambda task: Finished(task, None, SET_ASIDE))
    people = aged.bench.evaluate(ADA, CARLO, roster="two", refresh=True)
    assert [person.assessment.status for person in people.values()] == ["stale", "stale"]


def test_the_mark_goes_once_the_list_is_refreshed(aged):
    papers = aged.bench.answers["openalex", "A1"]
    for answer, status in ((ListFailure("Down."), "stale"), (papers, "ok")):
        aged.bench.answers["openalex", "A1"] = answer
        people = aged.bench.evaluate(ADA, CARLO, roster="two", refresh=True)
        assert people[ADA.name].assessment.status == status
