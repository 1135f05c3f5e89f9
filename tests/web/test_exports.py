"""A staff list and the institution's export, from the command line, the pages and the API."""

import csv
import gzip
import io
import json
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from hashlib import sha256

import pytest
from openpyxl import load_workbook

from application import appeals, maintenance, personal_data
from application.decisions.decide import decide, undo
from application.result_tables import TableQuery, table_page
from application.results import open_report, report_of
from application.rosters import exports
from application.rosters.deletion import delete_roster
from application.rosters.exports import ExportFile
from application.rosters.start import RosterSubmission, start_run
from application.run_control import refresh
from application.runs import find_member, find_run
from byline.errors import BylineError
from byline.indices.rules import Rules
from byline.records import Member
from byline.results.exports import ONLY_THE_INSTITUTION
from byline.results.method import ExerciseChoice, Method
from byline.sources.roster import read_roster
from models.results.results_table import ResultFilter
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind
from tests.support.pipeline import SIGNED, Bench, listing
from tests.unit.reports.making import PROMOTION
from tests.web.browsing import ORIGIN, Client, parsed, text, texts

ADA = Member("Ada Bruni", ids=("scopus:57000000001",))
CARLO = Member("Carlo Dalla", ids=("scopus:57000000002",))
EVA = Member("Eva Fermo", ids=("scopus:57000000003",))
ROSTER = b"name,Scopus Author ID\nAda Bruni,57000000001\nCarlo Dalla,57000000002\nEva Fermo,\n"
SECOND_ID = "scopus:57000000009"

BRUNI, MISSPELT, DALLA = "Bruni, Ada (1)", "Bruini, A. (1)", "Dalla, Carlo (2)"
SECOND, OUTSIDER = "Bruni, A. (9)", "Zeno, Ugo (7)"
ROWS = [
    (1, "Tidal heating of icy moons", 30, [BRUNI, DALLA]),
    (2, "Migration of barchan dunes", 9, ["Bruni, Aldo (8)", DALLA, MISSPELT]),
    (3, "Syntax of medieval charters", 20, [SECOND]),
    (4, "Seals of Lombard notaries", 12, [SECOND]),
    *((n, f"Volcanic {word} in winter", n, [OUTSIDER]) for n, word in enumerate(
        ["ash", "lakes", "tremors", "gases", "soils"], 5
    )),
]  # fmt: skip
LATER = (20, "Parchment prices in Pavia", 5, [SECOND])


def export(rows=ROWS):
    table = csv.writer(out := io.StringIO())
    table.writerow(["Authors", "Author full names", "Title", "Year", "Cited by", "EID"])
    for number, title, citations, authors in rows:
        short = "; ".join(each.partition(" (")[0] for each in authors)
        full = "; ".join(each.replace("(", "(5700000000") for each in authors)
        table.writerow([short, full, title, 2020, citations, f"2-s2.0-{number}"])
    return out.getvalue().encode()


def evaluate(bench, data, members=(ADA, CARLO, EVA), name="export.csv", **method):
    papers = data and [ExportFile(name, lambda: data)]
    people, method = [(each, None) for each in members], Method(Rules(2026), **method)
    submission = RosterSubmission("staff", people, bench.files.get, method, papers=papers)
    return bench.finish(start_run(bench.context, submission))


def stored(bench, table):
    with closing(sqlite3.connect(str(bench.database))) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def cluster_of(byline):
    (question,) = json.loads(byline("review", "--json"))["questions"]
    assert len(question["rows"]) == 2
    return question["cluster"]


@pytest.mark.parametrize(("own", "figures"), [(0, [(0, None), (2, None)]), (20, [1, 22])])
def test_another_institutions_export_proves_no_figure(bench, own, figures):
    """With twenty more papers by the staff, it is a large department's export."""
    signed = [[DALLA]] * (2 + own) + [["Quaglia, Rosalba (6)"]] + [[OUTSIDER]] * 100
    rows = [
        (n, f"Survey {sha256(bytes([n])).hexdigest()}", 1, authors)
        for n, authors in enumerate(signed, 1)
    ]
    others = [Member(f"Ida Ler{letter}ni") for letter in "aeiouybc"]
    evaluate(bench, export(rows), (Member("Rosalba Quaglia"), CARLO, *others))
    assert [bench.figure(name, "papers") for name in ("Rosalba Quaglia", CARLO.name)] == figures
    assert len(
        table_page(bench.context, TableQuery(bench.run, ResultFilter(), "name", False), 1).reasons
    ) == (0 if own else 10)


def test_a_list_of_papers_given_as_the_roster_is_named_as_one():
    with pytest.raises(BylineError, match="lists papers"):
        read_roster(export(), "export.csv")


def test_each_person_gets_their_papers_and_nobody_is_looked_up(bench):
    people = evaluate(bench, export())
    assert not bench.asked
    assert {each.assessment.status for each in people.values()} == {"ok"}
    assert [bench.figure(name, "papers") for name in people] == [(2, 4), 2, 0]
    assert [bench.figure(name, "citations") for name in people] == [(39, 71), 39, 0]
    assert {each.assessment.source for each in people.values()} == {"scopus"}
    places = {item.ids: paper.position for paper, item in people["Ada Bruni"].papers}
    assert places["2-s2.0-2",] == 3


def test_an_export_is_read_and_stored_once_for_recrawls_and_later_versions(bench, monkeypatch):
    evaluate(bench, export())
    monkeypatch.delattr(exports, "read_given")
    bench.finish(refresh(bench.context, bench.run))
    evaluate(bench, export(), keys=("h", "papers"))
    evaluate(bench, None, [ADA, Member("Ugo Zeno", ids=("scopus:57000000007",))])
    assert (bench.figure("Ada Bruni", "papers"), bench.figure("Ugo Zeno", "papers")) == ((2, 4), 5)
    assert [stored(bench, table) for table in ("exports", "file_contents", "lists")] == [1, 1, 2]
    assert not bench.asked
    delete_roster(bench.context, bench.run.roster_id)
    assert not any(stored(bench, table) for table in ("export_parts", "attributions", "listings"))


def test_a_named_source_is_asked_too_and_settles_the_papers_that_it_has(bench):
    found = listing("Syntax of medieval charters", 25, "A. Bruni")
    bench.answers["openalex", "A1"] = [found]
    ada = replace(ADA, ids=(*ADA.ids, "openalex:A1"))
    people = evaluate(bench, export(), [ada], sources=("openalex",))
    assert bench.figure("Ada Bruni", "papers") == (3, 4)
    assert not people["Ada Bruni"].assessment.only_export


def test_one_decision_settles_a_cluster_outlives_the_next_export_and_is_undone(bench, byline):
    evaluate(bench, export())
    byline("decide", "confirm", "Ada", cluster_of(byline), "--why", "She says so")
    assert bench.figure("Ada Bruni", "papers") == 4
    assert "decisions" not in byline("review")
    assert [
        one.certain for _, one in report_of(bench.context, bench.run).export.proposed_ids()
    ] == [1]
    evaluate(bench, export([LATER, *reversed(ROWS)]))
    assert bench.figure("Ada Bruni", "papers") == 5
    byline("decide", "undo", "1", "--why", "A mistake")
    assert bench.figure("Ada Bruni", "papers") == (2, 5)
    with pytest.raises(BylineError):
        bench.decider("Ada").confirm("cluster-00000000")


def test_a_rejected_cluster_stays_out_but_for_a_paper_that_was_confirmed(bench, staff):
    evaluate(bench, export([LATER, *ROWS]))
    bench.decider("Ada").confirm("Parchment")
    assert len(texts(staff.page("/runs/1/review"), "[data-topic=cluster] li")) == 2
    parsed(staff.fill("/runs/1/review", "/corrections", kind="reject", why="A historian"))
    assert bench.figure("Ada Bruni", "papers") == 3
    evaluate(bench, export([LATER, *ROWS, (21, "Tolls on the river Po", 1, [SECOND])]))
    assert bench.figure("Ada Bruni", "papers") == 3


def test_a_question_gives_no_count_if_the_export_has_none(bench, byline):
    evaluate(bench, export().replace(b"Cited by", b"Notes"))
    said = byline("review")
    assert "cluster-" in said and ", cited" not in said


def test_the_cluster_that_moves_most_is_asked_first(bench, byline):
    evaluate(bench, export([*ROWS, (22, "Notes on beekeeping", 0, ["Bruni, A. (6)"])]))
    questions = json.loads(byline("review", "--json"))["questions"]
    assert [len(each["rows"]) for each in questions] == [2, 1]


def test_every_output_marks_possible_papers_and_shows_what_is_left_over(bench, byline, tmp_path):
    (folder := tmp_path / "given").mkdir()
    (folder / "staff.csv").write_bytes(ROSTER)
    (folder / ".DS_Store").write_bytes(b"\0")
    (folder / "part 1.csv").write_bytes(export(ROWS[:3]))
    (folder / "part 2.csv").write_bytes(export(ROWS[2:]))
    given = str(folder / "staff.csv"), "--papers", str(folder)
    out = tmp_path / "out"
    result = json.loads(byline("evaluate", *given, "--json", "--works", "--out", str(out)))
    works = {each["ids"][0][-1]: each["attribution"] for each in result["researchers"][0]["works"]}
    assert works == {"1": "certain", "2": "certain", "3": "possible", "4": "possible"}
    left = result["export"]
    assert left["papers"] == {"scopus": 9}
    assert [(each["id"], each["papers"]) for each in left["proposed_ids"]] == [(SECOND_ID, 2)]
    assert [each["citations"] for each in left["unmatched_papers"]] == [9, 8, 7, 6, 5]
    assert [each["papers"] for each in left["unlisted_authors"]] == [5]

    def rows(name):
        return list(csv.DictReader((out / name).read_text("utf-8-sig").splitlines()))

    assert [each["attribution"] for each in rows("papers.csv")].count("possible") == 2
    assert len(rows("unmatched-papers.csv")) == 5
    assert load_workbook(out / "report.xlsx")["Proposed ids"]["C2"].value == SECOND_ID
    html = (out / "report.html").read_text().replace("&#39;", "'")
    for shown in (html, byline("report"), rows("indices.csv")[0]["caveats"], result["notices"]):
        assert ONLY_THE_INSTITUTION in shown
    assert SECOND_ID in html
    byline("export", str(out / "works.bib"))
    assert (out / "works.bib").read_text().count("note = ") == 2


def test_a_researcher_claims_a_possible_paper_by_appeal_and_sees_nothing_of_others(bench, app):
    key = evaluate(bench, export())["Ada Bruni"].items[1].key
    (invitation,) = appeals.make_links(bench.context, bench.run, 1, ORIGIN, "officer", 1)
    own = text((ada := Client(app)).page(invitation.link))
    assert ONLY_THE_INSTITUTION in own
    assert "Zeno" not in own
    parsed(ada.submit("/my/corrections", kind="confirm", paper=key, why="I wrote it"))
    appeals.accept_appeal(bench.context, 1, SIGNED)
    assert bench.figure("Ada Bruni", "papers") == (3, 4)


def test_a_comparison_puts_a_change_down_to_papers_that_became_certain(bench, byline):
    evaluate(bench, export())
    evaluate(bench, None, [replace(ADA, ids=(*ADA.ids, SECOND_ID)), CARLO, EVA])
    (ada,) = json.loads(byline("compare", "1", "2", "--json"))["changed"]
    assert ada["indices"]["papers"]["moves"] == [{"cause": "attribution", "low": 2, "high": 0}]


def test_a_persons_own_file_replaces_their_part_of_the_export(bench):
    bench.files["ada.csv"] = export([*ROWS[:2], (30, "Craters of Mercury", 4, [BRUNI])])
    people = evaluate(bench, export(), [replace(ADA, files=("ada.csv",)), CARLO])
    assert [bench.figure(name, "citations") for name in people] == [43, 39]
    assert [each.assessment.only_export for each in people.values()] == [False, True]


def test_a_frozen_file_and_a_backup_hold_the_whole_export(bench, byline, tmp_path):
    evaluate(bench, export())
    byline("freeze", frozen := str(tmp_path / "result.byline"))
    assert json.loads(byline("report", frozen, "--json", "--works")) == json.loads(
        byline("report", "--json", "--works")
    )
    maintenance.back_up(bench.context, tmp_path / "backup.db")
    restored = Bench(f"sqlite:///{tmp_path}/restored.db", tmp_path)
    maintenance.restore(restored.context, tmp_path / "backup.db")
    (whole,) = report_of(restored.context, bench.run).export.lists()
    assert len(whole.listings) == len(ROWS)
    assert open_report(frozen).export.lists() == [whole]
    assert open_report(frozen, person="Ada").export is None
    restored.database.close()


def test_an_erased_person_leaves_no_proposed_id_and_the_others_keep_their_figures(bench):
    evaluate(bench, export())
    personal_data.erase(bench.context, find_member(bench.context, bench.run, "Ada"))
    assert not report_of(bench.context, bench.run).export.proposed_ids()
    assert stored(bench, "listings") == 2
    assert list(bench.finish(refresh(bench.context, bench.run))) == ["Carlo Dalla", "Eva Fermo"]
    assert bench.figure("Carlo Dalla", "citations") == 39


@pytest.mark.parametrize(
    ("papers", "outcomes"), [("career", ["pass", "undecided"]), ("institution", ["pass", "fail"])]
)
def test_an_exercise_on_whole_careers_fails_nobody_on_an_export(bench, byline, papers, outcomes):
    definition = f'papers = "{papers}"\n{PROMOTION}threshold = 0.5\n'
    choice = ExerciseChoice(definition, date(2040, 1, 1))
    people = evaluate(bench, export(), [CARLO, EVA], exercise=choice)
    assert [each.verdict.outcome for each in people.values()] == outcomes
    assert byline("explain", "Eva", "verdict")


def test_a_cut_author_list_may_hide_anyone_who_is_not_seen_in_it(bench):
    table = "Title,Authors,Citations\nTidal heating,Ada Bruni; Ugo Zeno; et al.,7\n"
    table += "Barchan dunes,Ada Bruni; Carlo Dalla,3\nIcy moons,Ada Bruni; Carlo Dalla,2\n"
    people = evaluate(bench, table.encode(), [Member("Ada Bruni"), Member("Eva Fermo")])
    assert [each.assessment.status for each in people.values()] == ["ok", "partial"]
    assert [bench.figure("Eva Fermo", key) for key in ("papers", "citations")] == [(0, 1), (0, 7)]


def test_an_export_that_lacks_records_gives_lower_bounds(bench):
    records = "".join(
        f"PT J\nAU Bruni, A\nAF Bruni, Ada\nTI {title}\nTC 5\nOI Bruni, Ada/0000-0002-1825-0097\n"
        f"UT WOS:00{number}\nER\n\n"
        for number, title, *_ in ROWS[:2]
    )
    cut = f"FN Clarivate Analytics Web of Science\nVR 1.0\n{records}PT J\nAU Bru".encode()
    evaluate(bench, cut, [Member("Ada Bruni", ids=("orcid:0000-0002-1825-0097",)), EVA], "a.txt")
    assert [bench.figure(name, "papers") for name in bench.people()] == [(2, None), (0, None)]
    assert len(report_of(bench.context, bench.run).notices) == 2


def test_a_sudden_fall_of_the_export_is_noticed_until_another_replaces_it(bench):
    def notices(data, **method):
        evaluate(bench, data, **method)
        return report_of(bench.context, bench.run).notices

    assert notices(export()) == notices(export(ROWS[:8])) == (ONLY_THE_INSTITUTION,)
    fall, _ = notices(export(ROWS[:3]))
    assert [word for word in fall.replace(".", "").split() if word.isdigit()] == ["8", "3"]
    bench.finish(refresh(bench.context, bench.run))
    assert fall in report_of(bench.context, bench.run).notices
    assert fall in notices(None, members=[ADA]) and fall in notices(export(ROWS[:3]))
    assert notices(export()) == (ONLY_THE_INSTITUTION,)


def test_an_export_is_uploaded_with_the_roster(bench, staff):
    files = [("roster", ("staff.csv", ROSTER)), ("papers", ("export.csv", export()))]
    preview = staff.submit("/queue", files=files)
    assert "export.csv" in text(parsed(preview))
    parsed(staff.submit(preview.url.path, name="Staff", year=2026, index="papers"))
    bench.finish(find_run(bench.context))
    assert bench.figure("Ada Bruni", "papers") == (2, 4)
    assert ONLY_THE_INSTITUTION in text(staff.page("/runs/1"), "body")
    assert ONLY_THE_INSTITUTION in text(staff.page("/runs/1/people/1"))
    assert SECOND_ID in text(staff.page("/runs/1/export"))
    assert len(staff.get("/runs/1/export/unmatched-papers.csv").text.splitlines()) == 6


@pytest.mark.parametrize(
    ("name", "encoding", "legacy"),
    [
        ("Wałęsa, Łukasz", "windows-1250", "roster"),
        ("Петров, Иван", "windows-1251", "papers"),
        ("Yılmaz, Ayşe", "windows-1254", "papers"),
    ],
)
def test_no_paper_is_shared_out_by_a_guessed_encoding(bench, staff, name, encoding, legacy):
    texts = {"roster": f'name\n"{name}"\n'}
    texts["papers"] = export([(1, "Tidal heating of icy moons", 30, [f"{name} (1)"])]).decode()
    data = {key: one.encode(encoding if key == legacy else "utf-8") for key, one in texts.items()}
    files = [("roster", ("roster.csv", data["roster"]))]
    files += [("papers", ("papers.csv.gz", gzip.compress(data["papers"])))]
    preview = staff.submit("/queue", files=files)
    assert re.search(f"{legacy}.csv.* is not in UTF-8", text(parsed(preview), "#no-export"))
    assert parsed(preview).css("[name=encoding]") and "--encoding" not in preview.text
    assert "start all the same" not in preview.text
    form = {"name": "Staff", "year": 2026, "index": "papers"}
    assert staff.submit(preview.url.path, **form).status_code == 400
    parsed(staff.submit(f"{preview.url.path}?encoding={encoding}", **form))
    bench.finish(find_run(bench.context))
    assert bench.figure(name, "papers") == 1


RENAMED = export(
    [
        (1, "Tidal heating of icy moons", 30, ["Brunelleschi, Adalgisa (1)", DALLA]),
        (2, "Seals of Lombard notaries", 9, ["Hallworth, Adalgisa (3)", DALLA]),
    ]
)


def test_a_former_name_counts_from_the_next_run_until_the_decision_is_undone(bench):
    name = "Adalgisa Hallworth"
    evaluate(bench, RENAMED, [Member("Adalgisa Brunelleschi"), CARLO])
    number = evaluate(bench, RENAMED, [Member(name), CARLO])[name].researcher_id
    assert bench.figure(name, "papers") == (1, 2)
    same = DecisionRequest(DecisionKind.SAME, former="Brunelleschi")
    effect = decide(bench.context, bench.run, number, same, SIGNED)
    assert "former name" in effect.notes[0]
    evaluate(bench, RENAMED, [Member(name), CARLO])
    assert bench.figure(name, "papers") == 2
    undo(bench.context, effect.decision.id, SIGNED)
    bench.finish(refresh(bench.context, bench.run))
    assert bench.figure(name, "papers") == (1, 2)


def test_a_former_name_that_is_confirmed_on_upload_counts_at_once(bench, staff):
    evaluate(bench, RENAMED, [Member("Adalgisa Brunelleschi", "17"), CARLO])
    roster = b"id,name\n17,Adalgisa Hallworth\n,Carlo Dalla\n"
    preview = staff.submit("/rosters/1/queue", files=[("roster", ("staff.csv", roster))])
    asked = {
        one.attrib["name"]: one.attrib["value"]
        for one in parsed(preview).css("[name^=person_]:not([value='0'])")
    }
    assert "person_0" in asked
    parsed(staff.submit(preview.url.path, year=2026, index="papers", **asked))
    bench.finish(find_run(bench.context))
    assert bench.figure("Adalgisa Hallworth", "papers") == 2


def test_an_export_is_sent_to_the_api(scene, stranger):
    stranger.headers.update(scene.token(can_queue=True))
    files = [("roster", ("staff.csv", ROSTER)), ("papers", ("export.csv", export()))]
    assert stranger.post("/api/runs", data={"name": "Staff"}, files=files).status_code == 202
    scene.bench.finish(find_run(scene.bench.context))
    assert len(stranger.get("/api/runs/2/export").json()["unmatched_papers"]) == 5
    assert stranger.get("/api/runs/2/researchers").json()["notices"] == [ONLY_THE_INSTITUTION]
    assert stranger.get("/api/runs/2/review").json()["items"][0]["cluster"]
    assert stranger.get("/api/runs/1/export").status_code == 404
    files[1] = "papers", ("export.csv", b"nothing here")
    assert stranger.post("/api/runs", data={"name": "Other"}, files=files).status_code == 400
