"""Select a submission from an export, by command and by page, with locks, bars and freezing."""

import io
import json

import pytest
from openpyxl import load_workbook

from application import personal_data
from application.rosters.exports import ExportFile
from application.rosters.start import RosterSubmission, start_run
from application.runs import find_member
from byline.errors import BylineError
from byline.indices.rules import Rules
from byline.records import Member
from byline.results.method import Method
from models.db.tables import selections
from tests.web.browsing import Client, parsed, text, texts

ADA, CARLO = "Bruni, Ada (57000000001)", "Dalla, Carlo (57000000002)"
ROWS = {
    "a": ("Tidal heating of icy moons", 2022, "Article", "All Open Access", [ADA, CARLO]),
    "b": ("Migration of barchan dunes", 2023, "Article", "", [ADA, "Zeno, Ugo (57000000007)"]),
    "c": ("Coral reefs under warming seas", 2023, "Article", "", [ADA]),
    "d": ("Glacier surges in Svalbard", 2019, "Article", "", [ADA]),
    "e": ("Syntax of medieval charters", 2022, "Article", "", ["Bruni, A. (57000000009)"]),
    "f": ("Salt marsh sediments", 2022, "Editorial", "", [CARLO]),
    "g": ("Peat fires in Borneo", 2024, "Article", "All Open Access", [CARLO]),
}
SCORES = "doi,score\n" + "".join(
    f"10.5555/{key},{score}\n" for key, score in zip(ROWS, [4, 3, 2, 9, 9, 9, 1], strict=True)
)


@pytest.fixture
def run(bench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mock.csv").write_text(SCORES)
    lines = ["Author full names,Title,Year,Document Type,Open Access,Cited by,DOI,ISSN,EID"]
    for n, (key, (title, year, kind, access, authors)) in enumerate(ROWS.items()):
        issn = "00280836" if key == "a" else "03178471"
        cells = f'"{"; ".join(authors)}",{title},{year},{kind},{access},{n},10.5555/{key},{issn}'
        lines.append(f"{cells},2-s2.0-{n + 1}")
    people = [
        (Member(name, ids=(f"scopus:5700000000{n}",), department="Physics"), None)
        for n, name in enumerate(["Ada Bruni", "Carlo Dalla"], 1)
    ]
    papers = [ExportFile("export.csv", "\n".join(lines).encode)]
    asked = RosterSubmission("staff", people, bench.files.get, Method(Rules(2026)), papers=papers)
    bench.finish(start_run(bench.context, asked))
    return bench.run


def selected(byline, *options):
    found = json.loads(byline("select", *options, "--json"))
    return found, "".join(sorted(each["doi"][-1] for each in found["selected"]))


VQR = "--exercise", "vqr-2020", "--scores", "mock.csv"


def test_only_certain_and_eligible_papers_are_selected(run, byline):
    found, papers = selected(byline, *VQR, "--out", "out")
    assert (papers, found["score"], found["gap"]) == ("abcg", 10, 0)
    assert [each["doi"] for each in found["in_doubt"]] == ["10.5555/e"]
    assert load_workbook("out/submission.xlsx")["Selected"].max_row == 5
    byline("decide", "confirm", "Ada Bruni", "10.5555/e", "--why", "Hers")
    assert selected(byline)[1] == "abceg"


def test_ref_allows_one_paper_without_open_access(run, byline):
    assert selected(byline, "--exercise", "ref-2029", "--scores", "mock.csv")[1] == "abg"


def test_ref_says_when_the_export_is_silent_on_open_access(run, bench, byline):
    assert "no source says" not in byline("select", "--exercise", "ref-2029")
    rows = (f'"{ADA}",{ROWS[key][0]},2023,Article,1,2-s2.0-{n}' for n, key in enumerate("abc", 1))
    table = "\n".join(["Author full names,Title,Year,Document Type,Cited by,EID", *rows])
    people = [(Member("Ada Bruni", ids=("scopus:57000000001",), department="Physics"), None)]
    papers = [ExportFile("export.csv", table.encode)]
    asked = RosterSubmission("other", people, bench.files.get, Method(Rules(2026)), papers=papers)
    bench.finish(start_run(bench.context, asked))
    assert "no source says: 3." in byline("select", "--exercise", "ref-2029")


def test_poland_takes_points_and_slots_from_the_list(run, byline, tmp_path):
    with pytest.raises(BylineError):
        byline("select", "--exercise", "poland-2022")
    (tmp_path / "list.csv").write_text("issn,points\n0028-0836,200\n0317-8471,70\n")
    found, _ = selected(byline, "--exercise", "poland-2022", "--journals", "list.csv")
    shares = sorted((each["score"], each["places"]) for each in found["selected"])
    assert shares == [(49.4975, 0.7071), (70, 1), (70, 1), (100, 0.5), (100, 0.5)]


def test_a_bar_has_a_cost_is_frozen_and_can_be_undone(run, byline):
    selected(byline, *VQR)
    byline("decide", "bar", "Ada Bruni", "10.5555/b", "--why", "Disputed")
    barred, papers = selected(byline)
    assert (papers, barred["decisions"][0]["cost"]) == ("acg", 3)
    byline("freeze", "kept.byline")
    assert selected(byline, "--exercise", "ref-2029", "--scores", "mock.csv")[1] == "abg"
    byline("decide", "undo", "1", "--why", "Settled")
    assert selected(byline, *VQR)[1] == "abcg"
    assert selected(byline, "kept.byline")[0] == barred


def test_staff_select_and_lock_by_page_and_a_researcher_sees_only_their_own(run, bench, app, staff):
    address = f"/runs/{run.id}/submission"
    files = {"scores": ("mock.csv", SCORES.encode())}
    parsed(staff.fill(address, "/submission", files, exercise="ref-2029"))
    person = f"/runs/{run.id}/people/{find_member(bench.context, run, 'Ada Bruni')}"
    decided = {"kind": "lock", "paper": "10.5555/c", "why": "Her choice"}
    page = parsed(staff.fill(f"{person}/submission", "/corrections", **decided))
    assert texts(page, "[data-label=Cost]") == ["1"]
    book = load_workbook(io.BytesIO(staff.get(f"{address}.xlsx").content))
    assert book["Selected"].max_row == 4
    ada = Client(app)
    ada.page(text(parsed(staff.submit(f"{person}/links", days=30)), ".secret"))
    own = ada.page("/my/submission")
    assert ROWS["c"][0] in texts(own, "tr:has(strong) th") and not own.css("[data-label=Score]")
    assert "Dalla" not in text(own) and ROWS["g"][0] not in text(own)
    parsed(
        ada.fill(
            "/my/submission",
            "/corrections",
            kind="bar",
            paper=own.css("option::attr(value)").get(),
            why="Weak",
        )
    )
    parsed(staff.submit(address, exercise="../mock.toml"), 400)


def test_without_scores_the_most_cited_paper_of_a_year_is_predicted_best(run, byline):
    found, _ = selected(byline, "--exercise", "vqr-2020")
    scores = {each["doi"][-1]: each["score"] for each in found["selected"]}
    assert (scores["b"], scores["c"]) == (0.25, 0.75)


def test_erasing_a_person_drops_them_from_the_stored_selection(run, bench, byline):
    selected(byline, *VQR)
    personal_data.erase(bench.context, find_member(bench.context, run, "Carlo Dalla"))
    with bench.database.reading() as connection:
        assert connection.execute(selections.select()).one().data is None
    assert selected(byline)[1] == "ab"
