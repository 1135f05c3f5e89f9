import csv
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook
from python_calamine import CalamineWorkbook

from byline.errors import BylineError
from byline.indices.rules import Rules
from byline.results.method import Method
from byline.units.compare import UnitBuilder
from interfaces.reports.files import xlsx
from interfaces.reports.files.csv_files import write_indices
from interfaces.reports.files.folder import FILES, write_folder
from interfaces.reports.terminal.results_table import results_table_lines
from tests.unit.reports.making import ada, failed, judged, listing, report, someone


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sheet(folder, name):
    headings, *body = load_workbook(folder / "report.xlsx")[name].values
    return [dict(zip(headings, row, strict=True)) for row in body]


def test_ranges_and_unknowns_are_never_plain_numbers(tmp_path):
    partial = someone(listing(1, 9), about={"whole": False})
    written = write_folder(report(ada(), partial, failed()), tmp_path)
    assert sorted(written) == sorted(tmp_path.iterdir())

    first, second, third = rows(tmp_path / "indices.csv")
    assert (first["h"], first["h_low"], first["h_high"]) == ("3", "3", "3")
    assert (first["hm"], first["hm_low"], first["hm_high"]) == ("0.75–1.00", "0.75", "1")
    assert (second["papers"][0], second["papers_high"]) == ("≥", "inf")
    assert [third[column] for column in ("h", "h_low", "h_high")] == ["unknown", "", ""]
    assert (first["source"], first["reference_year"]) == ("openalex", "2026")

    first, second, third = sheet(tmp_path, "Indices")
    assert (first["h"], first["hm"], third["h"]) == (3, "0.75–1.00", "unknown")
    assert (first["hm_low"], first["hm_high"], third["h_low"]) == (0.75, 1, None)
    assert [paper["authors"] for paper in sheet(tmp_path, "Papers")[:4]] == [2, "≥ 4", 4, 2]


def test_a_paper_without_a_count_is_unknown_and_one_outside_the_window_is_marked(tmp_path):
    person = someone(listing(1, None), listing(2, None, year=1999))
    write_folder(report(person, method=Method(Rules(2026, first_year=2010))), tmp_path)
    found = {(p["citations"], p["year"], p["counted"]) for p in rows(tmp_path / "papers.csv")}
    assert found == {("unknown", "2020", "yes"), ("unknown", "1999", "no")}


@pytest.mark.parametrize(
    "name", ["=1+1", "+SUM(A1)", "-2+3", "@cmd", " =1", "\t=1", "a;=1", "#N/A"]
)
def test_outside_text_is_no_formula(tmp_path, name):
    write_folder(report(someone(listing(1, 5, title=name), name=name), ada()), tmp_path)
    for cell in (
        rows(tmp_path / "indices.csv")[0]["name"],
        rows(tmp_path / "papers.csv")[0]["title"],
    ):
        assert not any(part.strip().startswith(tuple("=+-@")) for part in cell.split(";"))
    book = load_workbook(tmp_path / "report.xlsx")
    assert book["Indices"]["B2"].value == name
    assert {cell.data_type for each in book for row in each for cell in row} <= {
        "s",
        "n",
        "inlineStr",
    }


def test_text_that_looks_like_a_workbooks_own_markup_stays_text(tmp_path):
    venue = "<r><t>A</t></r></is><f>1+1</f><is><r><t>B</t></r>"
    write_folder(report(someone(listing(1, 5, venue=venue))), tmp_path)
    assert sheet(tmp_path, "Papers")[0]["venue"] == venue


def test_characters_that_xml_forbids_and_line_breaks_do_no_harm(tmp_path):
    person = someone(listing(1, 5, venue='A\x00\x0b\uffff\n"B", C'), staff_id="007")
    write_folder(report(person), tmp_path)
    assert sheet(tmp_path, "Papers")[0]["venue"] == 'A\n"B", C'
    assert sheet(tmp_path, "Indices")[0]["staff_id"] == "007"
    [paper] = rows(tmp_path / "papers.csv")
    assert paper["venue"].endswith(' "B", C')
    assert paper["reference_year"] == "2026"


def test_every_file_says_that_data_is_simulated_and_sources_are_mixed(tmp_path):
    other = someone(listing(1, 5, source="scopus"))
    write_folder(report(ada(), other, simulated=True, notices=("Not final.",)), tmp_path)
    for text in (
        rows(tmp_path / "indices.csv")[0]["caveats"],
        rows(tmp_path / "papers.csv")[0]["caveats"],
        str(sheet(tmp_path, "About")),
        (tmp_path / "report.html").read_text("utf-8"),
    ):
        assert all(words in text for words in ("are simulated", "mixes sources", "Not final."))
    write_folder(report(ada(), failed()), tmp_path)
    assert rows(tmp_path / "indices.csv")[0]["caveats"] == ""


def test_units_count_a_shared_paper_once_and_by_shares(tmp_path):
    shared = listing(1, 12, 4)
    people = [
        someone(shared, listing(2, 3, 1), department="Physics", affiliation="Pisa"),
        someone(shared, department=" physics", affiliation="Pisa"),
        someone(shared, department="Physics", affiliation="Bari"),
    ]
    write_folder(report(*people), tmp_path)
    shown = "level", "unit", "institution", "people", "papers", "citations", "papers_fractional"
    expected = [
        ("roster", "All researchers", None, 3, 2, 15, 1.75),
        ("institution", "Bari", None, 1, 1, 12, 0.25),
        ("institution", "Pisa", None, 2, 2, 15, 1.5),
        ("department", "Physics", "Bari", 1, 1, 12, 0.25),
        ("department", "Physics", "Pisa", 2, 2, 15, 1.5),
    ]
    assert list(map(itemgetter(*shown), sheet(tmp_path, "Units"))) == expected
    table = rows(tmp_path / "units.csv")
    assert [float(unit["papers_fractional_low"]) for unit in table] == [e[-1] for e in expected]
    assert all(unit["doubts"] for unit in table)
    assert {unit["year"] for unit in sheet(tmp_path, "Units by year")} == {2020}
    write_folder(report(ada()), tmp_path)
    assert not (tmp_path / "units.csv").exists()


def test_every_sheet_has_filters_and_two_readers_agree(tmp_path):
    write_folder(report(ada(), someone(listing(1, 5), name=" A_x0041_ & B")), tmp_path)
    book = load_workbook(tmp_path / "report.xlsx")
    assert all(each.auto_filter.ref == each.dimensions for each in book)
    other = CalamineWorkbook.from_path(tmp_path / "report.xlsx")
    assert other.sheet_names == book.sheetnames
    assert other.get_sheet_by_name("Indices", load_merged_cells=False).to_python()[2][:2] == [
        2,
        " A_x0041_ & B",
    ]
    assert "xpath" not in sheet(tmp_path, "Papers")[0]


def test_spreads_and_ranks_stay_within_a_field(tmp_path):
    people = [someone(listing(1, n), field="Law") for n in (1, 5, 9)]
    people.append(someone(listing(1, 900), field="Physics"))
    write_folder(report(*people), tmp_path)
    assert "Ranks" not in load_workbook(tmp_path / "report.xlsx")
    [spread] = [row for row in sheet(tmp_path, "Fields") if row["index"] == "citations"]
    assert (spread["field"], spread["median"], spread["greatest"]) == ("Law", 5, 9)
    write_folder(report(*people), tmp_path, rank=True)
    assert [row["citations"] for row in sheet(tmp_path, "Ranks")] == [3, 2, 1, 1]


def test_verdicts_carry_their_label_and_threshold(tmp_path):
    write_folder(report(ada(), failed(), method=judged(0.9)), tmp_path)
    first, second = sheet(tmp_path, "Verdicts")
    assert (first["figure"], first["threshold"]) == ("0.75–1.00", 0.9)
    assert first["verdict"] == second["verdict"] == "undecided (simulation)"
    assert "span = 30" in rows(tmp_path / "indices.csv")[0]["verdict_settings"]


def test_a_full_sheet_goes_on_in_another_and_too_many_papers_stay_in_the_csv(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 5)
    write_folder(report(ada()), tmp_path)
    assert [paper["citations"] for paper in sheet(tmp_path, "Papers")] == [30, 20, 10, 0]
    write_folder(report(*[ada()] * 5), tmp_path)
    people = sheet(tmp_path, "Indices"), sheet(tmp_path, "Indices 2")
    assert [[person["no"] for person in part] for part in people] == [[1, 2, 3, 4], [5]]
    assert len(rows(tmp_path / "papers.csv")) == 20
    assert "Papers" in [row["item"] for row in sheet(tmp_path, "About")]
    with pytest.raises(KeyError):
        sheet(tmp_path, "Papers")


def test_a_failure_midway_leaves_the_earlier_files(tmp_path):
    whole = report(ada(), ada())
    write_folder(whole, tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def breaking(with_items):
        yield next(whole.read(with_items))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_folder(replace(whole, read=breaking), tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("name", FILES)
def test_somebody_elses_file_is_not_replaced(tmp_path, name):
    own = tmp_path / name
    Workbook().save(own) if name.endswith("xlsx") else own.write_text("Title,Cites\nMine,3\n")
    before = own.read_bytes()
    for write in (lambda r: write_folder(r, tmp_path), lambda r: write_indices(r, own)):
        with pytest.raises(BylineError, match="would be lost"):
            write(report(ada()))
    assert own.read_bytes() == before


def test_the_table_alone_is_the_folders_table(tmp_path):
    result = report(ada(), failed())
    write_folder(result, tmp_path)
    assert write_indices(result, tmp_path / "alone.csv") == 1
    assert (tmp_path / "alone.csv").read_bytes() == (tmp_path / "indices.csv").read_bytes()


def test_a_figures_heading_stands_over_its_numbers(tmp_path):
    write_folder(report(ada()), tmp_path)
    headings, cells = load_workbook(tmp_path / "report.xlsx")["Indices"].rows
    sides = {cell.value: cell.alignment.horizontal for cell in headings}
    assert (sides["h"], sides["name"], cells[0].value) == ("right", None, 1)


def test_the_files_are_the_same_with_the_units_that_the_table_computed(tmp_path, monkeypatch):
    result, compared = report(ada(department="Law"), ada(department="Art")), []
    written = write_folder(result, tmp_path / "alone")
    list(results_table_lines(result, compared.append))
    monkeypatch.delattr(UnitBuilder, "comparison")
    write_folder(result, tmp_path / "shared", units=compared[0])
    for path in filter(Path.is_file, written):
        assert path.read_bytes() == (tmp_path / "shared" / path.name).read_bytes()
