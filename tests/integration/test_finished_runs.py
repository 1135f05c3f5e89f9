"""A finished run changes only by a decision, whatever later runs do to its lists and files."""

import json
from dataclasses import replace

import pytest
from sqlalchemy import delete, func, select

from application import personal_data, run_control
from application.decisions.decide import decide, undo
from byline.errors import BylineError
from byline.records import Member
from byline.results.lists import ListFailure
from models.db import schema
from models.rosters import runs, uploads
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind
from tests.support.pipeline import SIGNED, listing, member
from workers.pipeline.run_lifecycle import advance_run

ADA, CARLO = member("Ada Bruni", openalex="A5000000001"), member("Carlo Dalla", openalex="A2")
EVA = Member("Eva Fermo", files=("eva.csv",))
TIDES, DUNES = "Tidal heating of icy moons", "Migration of barchan dunes"
TOPICS = ("basalt", "comets", "deltas", "eskers", "fjords", "geysers", "lagoons", "moraines")


@pytest.fixture
def bench(bench):
    cite(bench, 30, 9)
    bench.files["eva.csv"] = spreadsheet(8)
    return bench


def cite(bench, tides, dunes, authors="Ada Bruni; Carlo Dalla"):
    papers = [listing(TIDES, tides), listing(DUNES, dunes, authors)]
    bench.answers = {("openalex", "A5000000001"): papers, ("openalex", "A2"): papers}


def spreadsheet(papers, authors="Eva Fermo; Ugo Neri"):
    rows = [
        f"Origins of {topic},{authors},{2010 + place},10,10.5555/{topic}"
        for place, topic in enumerate(TOPICS[:papers])
    ]
    return "\n".join(["Title,Authors,Year,Citations,DOI", *rows]).encode()


def park(bench, due_in=3600):
    with bench.database.writing() as connection:
        runs.change(
            connection, bench.run.id, state="parked", resume_at=bench.database.now() + due_in
        )
    return bench.reread(bench.run)


def author_counts(bench, run=None):
    return {item.work.authors.low for item in bench.people(run)[EVA.name].items}


def forget_snapshots(bench):
    """Leaves the tables as an upgrade from 0.2 does."""
    with bench.database.writing() as connection:
        for name in {"snapshots", "list_copies", "file_versions"} & set(schema.METADATA.tables):
            connection.execute(delete(schema.METADATA.tables[name]))


def refresh_elsewhere(bench):
    """Another roster brings newer counts, and a longer author list for one paper."""
    first = bench.run
    cite(bench, 34, 12, "Ada Bruni; Carlo Dalla; Ugo Neri")
    bench.evaluate(ADA, CARLO, roster="other", refresh=True)
    bench.run = first


def test_retrying_a_finished_run_makes_a_new_one(bench):
    before, first = bench.evaluate(ADA, CARLO), bench.run
    refresh_elsewhere(bench)
    bench.finish(run_control.retry(bench.context, first))
    assert (bench.people(first), bench.reread(first)) == (before, first)
    assert bench.figure(ADA.name, "citations") == 46


def test_a_retry_asks_only_for_what_failed(bench):
    bench.answers["openalex", "A2"] = ListFailure("overloaded")
    bench.evaluate(ADA, CARLO)
    first, bench.asked = bench.run, []
    cite(bench, 30, 9)
    bench.finish(run_control.retry(bench.context, first))
    assert bench.asked == [("openalex", "A2")]
    assert [bench.figure(CARLO.name, "h", run) for run in (first, bench.run)] == [None, 2]


def test_retrying_a_cancelled_recrawl_still_asks_anew(bench):
    bench.evaluate(ADA)
    recrawl = run_control.refresh(bench.context, bench.run)
    run_control.cancel(bench.context, recrawl)
    cite(bench, 34, 12)
    bench.finish(run_control.retry(bench.context, recrawl))
    assert bench.figure(ADA.name, "citations") == 46


@pytest.mark.parametrize("change", ["people", "file", "recrawl"])
def test_a_newer_run_supersedes_a_parked_one_and_leaves_its_results(bench, change):
    before, parked = bench.evaluate(ADA, EVA), park(bench)
    if change == "recrawl":
        bench.finish(run_control.refresh(bench.context, parked))
    elif change == "file":
        bench.files["eva.csv"] = spreadsheet(7)
        bench.evaluate(ADA, EVA)
    else:
        bench.evaluate(CARLO, EVA)
    after = bench.reread(parked)
    assert (after.state, after.finished_at) == ("superseded", parked.finished_at)
    assert bench.people(parked) == before


def test_a_new_version_ends_a_paused_run_and_leaves_its_members(bench):
    run_control.pause(bench.context, first := bench.submit(ADA))
    assert list(bench.evaluate(CARLO)) == [CARLO.name]
    assert (bench.reread(first).state, list(bench.people(first))) == ("cancelled", [ADA.name])


def test_the_same_submission_carries_on_a_paused_or_parked_run(bench):
    run_control.pause(bench.context, first := bench.submit(ADA, EVA))
    bench.evaluate(ADA, EVA)
    assert bench.run.id == first.id
    park(bench)
    bench.evaluate(ADA, EVA)
    assert (bench.run.id, bench.run.state) == (first.id, "done")


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_decision_takes_in_nothing_that_another_roster_gathered(bench, upgraded):
    before = bench.evaluate(ADA, CARLO)
    if upgraded:
        forget_snapshots(bench)
    refresh_elsewhere(bench)
    decision = bench.decider("Bruni").set_authors("tidal", 4).decision
    for name, person in bench.people().items():
        assert (bench.figure(name, "citations"), bench.figure(name, "hm")) == (39, 0.75)
        assert person.as_of == before[name].as_of
    undo(bench.context, decision.id, SIGNED)
    assert bench.people() == before


def test_choosing_a_profile_never_scores_the_others_again(bench):
    before = bench.evaluate(ADA, CARLO)
    refresh_elsewhere(bench)
    bench.answers["openalex", "A5000000003"] = [listing(TIDES, 34)]
    choice = DecisionRequest(DecisionKind.CHOOSE, profile="openalex:A5000000003")
    decide(bench.context, bench.run, before[ADA.name].researcher_id, choice, SIGNED)
    bench.finish(bench.run)
    advance_run(bench.context, park(bench, due_in=-1))
    assert bench.finish(bench.run)[CARLO.name] == before[CARLO.name]
    assert bench.figure(ADA.name, "citations") == 34


@pytest.mark.parametrize("upgraded", [False, True])
@pytest.mark.parametrize("cancelled", [False, True])
@pytest.mark.parametrize("people", [(ADA,), (ADA, EVA)], ids=["left", "replaced"])
def test_a_run_keeps_its_files_when_a_new_version_is_queued(bench, people, cancelled, upgraded):
    bench.evaluate(ADA, EVA)
    if upgraded:
        forget_snapshots(bench)
    bench.files["eva.csv"] = spreadsheet(7, "Eva Fermo; Ugo Neri; Pia Oro")
    queued = bench.submit(*people)
    if cancelled:
        run_control.cancel(bench.context, queued)
    bench.decider("Fermo").reject("basalt")
    assert (bench.figure(EVA.name, "citations"), author_counts(bench)) == (70, {2})


def test_a_result_whose_files_were_dropped_before_the_upgrade_cannot_change(bench):
    before, departed = bench.evaluate(ADA, EVA), bench.decider("Fermo")
    bench.evaluate(ADA)
    forget_snapshots(bench)
    bench.evaluate(ADA)
    with pytest.raises(BylineError):
        departed.reject("basalt")
    assert bench.people(departed.run) == before


def test_only_the_version_in_use_describes_a_work(bench):
    ugo = Member("Ugo Neri", files=("ugo.csv",))
    bench.files["ugo.csv"] = spreadsheet(8)
    bench.evaluate(EVA)
    first = bench.run
    bench.files["eva.csv"] = spreadsheet(8, "Eva Fermo; Ugo Neri; Pia Oro")
    run_control.cancel(bench.context, cancelled := bench.submit(EVA))
    items = bench.evaluate(ugo, roster="other")[ugo.name].items
    assert {(item.work.authors.low, item.work.authors.high) for item in items} == {(2, 2)}
    bench.files["ugo.csv"] = bench.files["eva.csv"]
    bench.evaluate(ugo, roster="other")
    bench.finish(run_control.retry(bench.context, cancelled))
    assert (author_counts(bench, first), author_counts(bench)) == ({2}, {3})


def test_unchanged_files_and_lists_are_stored_once(bench):
    for people in ((ADA, EVA), (EVA, ADA), (ADA, EVA)):
        bench.evaluate(*people)
    with bench.database.reading() as connection:
        stored = [
            connection.scalar(select(func.count()).select_from(schema.METADATA.tables[name]))
            for name in ("file_versions", "list_copies")
        ]
    assert stored == [1, 2]


def test_a_file_that_falls_suddenly_is_held_until_it_is_accepted(bench):
    bench.evaluate(EVA)
    first, bench.files["eva.csv"] = bench.run, spreadsheet(2)
    assert bench.evaluate(EVA)[EVA.name].assessment.held
    run_control.cancel(bench.context, bench.submit(ADA))
    assert bench.figure(EVA.name, "papers") == 8
    decision = bench.decider("Fermo").accept().decision
    assert [bench.figure(EVA.name, "papers", run) for run in (first, bench.run)] == [8, 2]
    undo(bench.context, decision.id, SIGNED)
    assert bench.figure(EVA.name, "papers") == 8
    bench.decider("Fermo").accept()
    assert not bench.evaluate(EVA)[EVA.name].assessment.held
    assert bench.figure(EVA.name, "papers") == 2


def test_erasing_drops_only_the_uploads_that_hold_the_person(bench):
    number = bench.evaluate(ADA, CARLO)[ADA.name].researcher_id
    rosters = ("name\nCarlo Dalla", 'name\n"Bruni, A."', "name,openalex\nAda Rossi,A5000000001")
    now = bench.database.now()
    with bench.database.writing() as connection:
        drafts = [
            uploads.keep(connection, "officer", [("staff.csv", text.encode())], now)
            for text in rosters
        ]
    personal_data.erase(bench.context, number)
    with bench.database.reading() as connection:
        left = [uploads.names(connection, draft, "officer", now) for draft in drafts]
    assert left == [["staff.csv"], [], []]


def test_erasing_drops_an_upload_that_puts_the_family_name_first(bench):
    number = bench.evaluate(ADA)[ADA.name].researcher_id
    now, roster = bench.database.now(), b"Cognome e nome\nBruni Ada Maria"
    with bench.database.writing() as connection:
        draft = uploads.keep(connection, "officer", [("staff.csv", roster)], now)
    personal_data.erase(bench.context, number)
    with bench.database.reading() as connection:
        assert uploads.names(connection, draft, "officer", now) == []


def test_erasing_reaches_every_version_of_a_file(bench):
    number = bench.evaluate(EVA)[EVA.name].researcher_id
    bench.files["eva.csv"] = spreadsheet(7)
    bench.evaluate(EVA)
    exported = personal_data.export(bench.context, number).lists
    assert sorted(len(each.listings) for each in exported) == [7, 8]
    personal_data.erase(bench.context, number)
    with bench.database.reading() as connection:
        for name in ("listings", "works", "file_versions", "list_copies", "snapshots"):
            assert not connection.execute(select(schema.METADATA.tables[name])).all()


def test_erasing_takes_the_person_out_of_what_was_written_about_others(bench):
    gone = replace(ADA, name="Ada Brùni", staff_id="S-40417", extra=(("email", "ab@x.example"),))
    people = bench.evaluate(gone, CARLO)
    why = "Brùni (s-40417, ab@x.example) was ill, so Carlo wrote it at Brùni College"
    request = DecisionRequest(DecisionKind.CONFIRM, TIDES)
    decide(
        bench.context,
        bench.run,
        people[CARLO.name].researcher_id,
        request,
        replace(SIGNED, why=why),
    )
    log = bench.context.settings.home / "byline.log"
    log.parent.mkdir(exist_ok=True)
    log.write_text(json.dumps({"error": "Ada Brùni failed"}))
    before = bench.figure(CARLO.name, "citations")

    remains = personal_data.erase(bench.context, people[gone.name].researcher_id)

    with bench.database.reading() as connection:
        (kept,) = connection.scalars(select(schema.METADATA.tables["decisions"].c.why))
    expected = "{0} ({0}, {0}) was ill, so Carlo wrote it at Brùni College"
    assert kept == expected.format("[an erased person]")
    assert json.loads(log.read_text()) == {"error": "[an erased person] failed"}
    assert "because colleagues have them too: 2." in remains[1]
    assert bench.figure(CARLO.name, "citations") == before


def test_erasing_names_the_rosters_where_a_row_may_still_be_theirs(bench):
    bench.evaluate(Member("Quill, Zed"), roster="Hiring")
    bench.evaluate(Member("Ugo Zeno", ids=("openalex:A9",)), roster="Law")
    people = bench.evaluate(Member("Zed Quill", ids=("openalex:A9",)), roster="Physics")
    remains = " ".join(personal_data.erase(bench.context, people["Zed Quill"].researcher_id))
    assert "same name stays on Hiring." in remains and "row on Law has their identifier" in remains
    assert "Physics" not in remains
