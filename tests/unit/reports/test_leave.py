"""A correction for leave shows in a person's own pages, and in nothing that covers a roster."""

import zipfile
from dataclasses import replace
from io import BytesIO

import pytest

from byline.results.frozen import FrozenFile, freeze
from interfaces.reports.files import json_result
from interfaces.reports.files.folder import write_folder
from interfaces.reports.html.pages import write_dossier
from interfaces.reports.terminal.explanation import explanation_view
from tests.unit.reports.making import judged, listing, report, someone


def roster(threshold, *extra, method=None):
    """Ada's hm is 2, and 17% more is 2.34."""
    person = someone(*(listing(n, 30) for n in range(4)), extra=extra)
    return report(person, method=method or judged(threshold))


def everything_shared(result, folder):
    write_folder(result, folder, rank=True)
    shown = {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".xlsx"}
    with zipfile.ZipFile(folder / "report.xlsx") as book:
        shown |= {name: book.read(name) for name in book.namelist() if name.startswith("xl/")}
    return shown | {"json": b"".join(json_result.result_json(result, with_works=True))}


def frozen(result):
    freeze(result, file := BytesIO())
    return FrozenFile("x.byline", lambda: BytesIO(file.getvalue()))


@pytest.mark.parametrize("threshold", [1, 9])
@pytest.mark.parametrize("through", [lambda result: result, lambda result: frozen(result).report()])
def test_reports_are_the_same_with_and_without_leave(tmp_path, threshold, through):
    with_leave = everything_shared(through(roster(threshold, ("Leave", "17"))), tmp_path / "a")
    assert with_leave == everything_shared(through(roster(threshold)), tmp_path / "b")


def test_a_correction_that_decides_the_verdict_does_not_show_its_size(tmp_path):
    small, large = (roster(2.2, ("leave", percent)) for percent in ("17", "60"))
    assert everything_shared(small, tmp_path / "a") == everything_shared(large, tmp_path / "b")
    [person] = small.people()
    [indicator] = person.verdict.indicators
    assert (person.verdict.outcome, indicator.low, indicator.outcome) == ("pass", 2, "fail")


@pytest.mark.parametrize("cell", ["maternity", "0.17"])
def test_a_cell_that_cannot_be_read_is_quoted_only_in_private(tmp_path, cell):
    result = roster(1, ("leave", cell))
    [person] = result.people()
    assert person.verdict.outcome == "undecided"
    assert not any(cell.encode() in each for each in everything_shared(result, tmp_path).values())
    assert cell in "".join(explanation_view(result, person, "verdict", None).lines)


def test_an_academic_age_from_the_roster_is_a_correction_too():
    method = judged(0.4)
    definition = method.exercise.definition + 'academic_age = "divide"\n'
    method = replace(method, exercise=replace(method.exercise, definition=definition))
    [person] = roster(None, ("academic age", "4"), method=method).people()
    assert (person.verdict.outcome, person.verdict.indicators[0].low) == ("pass", 2 / 7)
    assert person.with_corrections().verdict.indicators[0].low == 2 / 4


def test_the_dossier_and_the_explanation_show_the_correction(tmp_path):
    result = frozen(roster(2.2, ("leave", "17"))).report()
    [person] = result.people()
    write_dossier(result, person, tmp_path / "ada.html")
    account = explanation_view(result, person, "verdict", None)
    for text in ((tmp_path / "ada.html").read_text(encoding="utf-8"), "".join(account.lines)):
        assert "2.34" in text and "17%" in text
    assert account.data["verdict"]["leave_percent"] == 17
