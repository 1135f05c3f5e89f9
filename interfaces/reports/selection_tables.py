"""A selection as sentences and tables, which the terminal, the page and the workbook all show."""

from collections.abc import Iterator
from decimal import Decimal

from byline.names.parsing import family_first
from byline.submissions.values import (
    ChosenOutput,
    OutputSelection,
    PersonSelection,
    SelectionOutcome,
)
from interfaces.reports.export_tables import ExportTable
from interfaces.reports.terminal.text import counted

_OUTPUT = ("Unit", "Researcher", "Staff id", "Title", "Year", "Type", "DOI", "Score")


def plain(number: Decimal) -> int | float:
    """Return a number as it is shown: whole if it is whole, and with at most six decimals."""
    return int(number) if number == int(number) else float(round(number, 6))


def by_name(selection: OutputSelection) -> list[PersonSelection]:
    """Return each unit's people in the order in which a reader looks for them."""
    return sorted(selection.people, key=lambda each: (each.unit, family_first(each.name)))


def choices(
    selection: OutputSelection, *outcomes: SelectionOutcome
) -> list[tuple[PersonSelection, ChosenOutput]]:
    return [(p, one) for p in by_name(selection) for one in p.choices if one.outcome in outcomes]


def remarks(choice: ChosenOutput) -> str:
    """Return what a reader must know of a selected output."""
    candidate = choice.candidate
    twice = "Counts twice." if choice.weight > 1 else None
    locked = f"Locked by decision {candidate.ruling.number}." if candidate.ruling else None
    return " ".join(filter(None, [twice, locked, candidate.caveat]))


def summary(selection: OutputSelection) -> Iterator[str]:
    selected = choices(selection, SelectionOutcome.SELECTED)
    quota, places = (sum(getattr(u, key) for u in selection.units) for key in ("quota", "places"))
    best = "It is proved to be the best."
    if selection.gap:
        best = f"The best can score at most {max(selection.gap, 0.0001):.4f}% more."
    yield (
        f"{selection.title}: {counted(len(selected), 'output')} selected, filling "
        f"{plain(Decimal(places)):,} of {plain(Decimal(quota)):,} places, with a score of "
        f"{plain(selection.score):,}. {best}"
    )
    if marked := sum(bool(one.candidate.caveat) for _, one in selected):
        yield f"Selected outputs with a remark to check before you submit: {marked:,}."
    if doubts := len(choices(selection, SelectionOutcome.IN_DOUBT)):
        yield f"Outputs that are in doubt, and so not selected: {doubts:,}."
    if selection.rulings:
        yield f"Locks and bars together cost {plain(selection.cost_of_rulings):,}."
    yield from selection.notes


def selection_tables(selection: OutputSelection) -> list[ExportTable]:
    return [*_overview(selection), *_outputs(selection)]


def _overview(selection: OutputSelection) -> Iterator[ExportTable]:
    yield ExportTable(
        "units",
        "Units",
        "",
        ("Unit", "Staff", "Quota", "Filled", "Score", "Why it is not full"),
        [
            (
                *(u.name, plain(round(u.staff, 2)), plain(u.quota), plain(u.places)),
                *(plain(u.score), " ".join(u.binding)),
            )
            for u in selection.units
        ],
    )
    yield ExportTable(
        "short",
        "People who fall short",
        "They have fewer outputs than the exercise asks of each person.",
        ("Unit", "Researcher", "Short by", "Why"),
        [
            (p.unit, p.name, plain(p.short_by), why_short(p))
            for p in by_name(selection)
            if p.short_by
        ],
    )
    yield ExportTable(
        "rulings",
        "Locks and bars",
        "The cost is the score that undoing that one decision would gain.",
        ("Decision", "Researcher", "Title", "Effect", "Cost"),
        [
            (
                *(each.ruling.number, each.name, each.title),
                ("locked" if each.kept else "locked, but the rules keep it out")
                if each.ruling.locks
                else "barred",
                "not computed" if each.cost is None else plain(each.cost),
            )
            for each in selection.rulings
        ],
    )
    yield ExportTable(
        "settings",
        "Unverified rules that matter",
        "Another reading of each would change this selection. Check it in the official rules.",
        ("Rule", "Setting", "Assumed", "Other reading", "Score then"),
        [(e.question, e.key, e.value, e.alternative, plain(e.score)) for e in selection.settings],
    )


def why_short(person: PersonSelection) -> str:
    left = (
        c
        for c in person.choices
        if c.outcome not in (SelectionOutcome.SELECTED, SelectionOutcome.INELIGIBLE)
    )
    first = next(left, None)
    reason = (
        f"Their best output is left out. {first.reason}" if first else "No eligible output is left."
    )
    return " ".join(filter(None, [reason, person.caveat]))


def _outputs(selection: OutputSelection) -> Iterator[ExportTable]:
    def cells(person: PersonSelection, one: ChosenOutput) -> tuple[str | float | None, ...]:
        output = one.candidate.output
        paper = output.title, output.year, str(output.kind), output.doi
        return person.unit, person.name, person.staff_id, *paper, plain(one.score)

    selected = choices(selection, SelectionOutcome.SELECTED)
    rows = [(*cells(p, one), plain(one.places), remarks(one)) for p, one in selected]
    yield ExportTable("selected", "Selected", "", (*_OUTPUT, "Places", "Remarks"), rows)
    for name, advice, outcomes in (
        ("Reserves", "Each person's best output that is still free.", [SelectionOutcome.RESERVE]),
        (
            "In doubt",
            "These can be selected once their doubt is settled.",
            [SelectionOutcome.IN_DOUBT],
        ),
        ("Not chosen", "", [SelectionOutcome.NOT_CHOSEN, SelectionOutcome.INELIGIBLE]),
    ):
        rows = [(*cells(p, one), one.reason) for p, one in choices(selection, *outcomes)]
        yield ExportTable(name.lower().replace(" ", "-"), name, advice, (*_OUTPUT, "Why"), rows)
