"""Write a selection as a workbook and as JSON."""

from pathlib import Path

import msgspec

from byline.submissions.values import (
    ChosenOutput,
    OutputSelection,
    PersonSelection,
    SelectionOutcome,
)
from interfaces.reports.files.xlsx import Column, Style, StyledCell, open_workbook
from interfaces.reports.selection_tables import (
    choices,
    plain,
    selection_tables,
    summary,
    why_short,
)

_WIDTHS = dict.fromkeys(["Title", "Why", "Why it is not full", "Remarks", "Rule"], 60)
_WIDTHS |= dict.fromkeys(["Unit", "Researcher", "DOI", "Setting", "Effect"], 30)


def write_selection_workbook(selection: OutputSelection, path: Path) -> None:
    with open_workbook(path) as book:
        about = book.sheet("About", [Column(selection.title, 120, False)])
        for sentence in summary(selection):
            about.add([StyledCell(sentence, Style.WRAPPED)])
        for table in selection_tables(selection):
            if table.rows or table.name == "selected":
                columns = [Column(each, _WIDTHS.get(each, 13), False) for each in table.headings]
                sheet = book.sheet(table.title, columns)
                for row in table.rows:
                    sheet.add(row)


def selection_json(selection: OutputSelection) -> bytes:
    def listed(*outcomes: SelectionOutcome) -> list[dict[str, object]]:
        return [_output(*each) for each in choices(selection, *outcomes)]

    found: dict[str, object] = {
        "exercise": selection.exercise,
        "score": selection.score,
        "gap": selection.gap,
        "selected": listed(SelectionOutcome.SELECTED),
        "reserves": listed(SelectionOutcome.RESERVE),
        "in_doubt": listed(SelectionOutcome.IN_DOUBT),
        "not_chosen": listed(SelectionOutcome.NOT_CHOSEN, SelectionOutcome.INELIGIBLE),
        "units": selection.units,
        "short": [
            {"researcher": p.name, "unit": p.unit, "short_by": p.short_by, "reason": why_short(p)}
            for p in selection.people
            if p.short_by
        ],
        "decisions": [
            {
                "number": each.ruling.number,
                "kind": "lock" if each.ruling.locks else "bar",
                "researcher": each.name,
                "title": each.title,
                "kept": each.kept,
                "cost": each.cost,
            }
            for each in selection.rulings
        ],
        "cost_of_decisions": selection.cost_of_rulings,
        "settings": selection.settings,
        "notes": selection.notes,
    }
    return msgspec.json.Encoder(decimal_format="number").encode(found) + b"\n"


def _output(person: PersonSelection, choice: ChosenOutput) -> dict[str, object]:
    output = choice.candidate.output
    return {
        "researcher": person.name,
        "staff_id": person.staff_id,
        "unit": person.unit,
        "doi": output.doi,
        "title": output.title,
        "year": output.year,
        "score": plain(choice.score),
        "places": plain(choice.places),
        "reason": choice.reason or None,
        "check": choice.candidate.caveat,
    }
