"""Points and the venues that match no list, as the tables and notes that every format shows."""

from collections.abc import Iterator, Sequence

import msgspec

from byline.indices.values import Range
from byline.journals.addresses import MOST_INSTITUTIONS
from byline.journals.lists import PointSystem, load_journals
from byline.records import Count
from byline.results.points import DISCIPLINE, Points
from byline.results.report import Report
from interfaces.reports.export_tables import ExportTable
from interfaces.reports.figures import compact_figure, figure, plain_number
from interfaces.reports.terminal.text import counted

_DECIMALS = 4
_RULES = {
    PointSystem.NORWAY: (
        "Only papers of people on the roster count. On those, the institution's points include "
        "its other authors' too. An author "
        f"whose addresses are not known is taken to have 1 to {MOST_INSTITUTIONS} institutions."
    ),
    PointSystem.POLAND: (
        "Everyone on the roster is taken to declare all their papers in their field, which is "
        "their discipline. These totals come before any limit on slots or on one book's chapters."
    ),
}


def points_notes(report: Report, points: Points) -> Iterator[str]:
    if points.unidentified:
        yield (
            f"Papers with neither an ISSN nor an ISBN: {points.unidentified:,}. No list can give "
            "their value. If your export lacks those columns, export it again with them."
        )
    if any(unit.level == DISCIPLINE and not unit.name for unit in points.units):
        yield "People with no field on the roster are counted as one discipline. Add their fields."
    for each in load_journals(report.method.journals).lists:
        since = f", in force from {each.since}" if each.since else ""
        size = counted(len(each.entries), "row")
        yield f"{each.name} is read as {each.origin}{since}: {size} with an ISSN or ISBN prefix."
    first, last = points.rules.first_year, points.rules.last_year
    if first or last:
        yield f"Papers count{f' from {first}' if first else ''}{f' up to {last}' if last else ''}."
    if points.system:
        yield _RULES[points.system]
    yield from report.notices


def points_tables(points: Points) -> list[ExportTable]:
    """Return the tables. Each has its most important rows first."""
    unlisted = ExportTable(
        "unlisted-venues",
        "Venues that match no list",
        "A journal with an ISSN counts as unlisted, and the value of any other venue is not known. "
        "To correct one, give its ISSN or ISBN prefix and its value in a table of your own. Papers "
        "with neither need an export that has them.",
        ("Venue", "ISSN", "ISBN", "Papers"),
        [
            (v.name or "Not given", " ".join(v.issn), " ".join(v.isbn), v.papers)
            for v in points.unlisted
        ],
    )
    if not points.system:
        return [unlisted]
    alone = sum(unit.level == "institution" for unit in points.units) == 1
    units = ExportTable(
        "points-by-unit",
        "Units",
        "A range holds every value that the known facts allow.",
        ("Unit", "Level", "Institution", "Papers", "Points"),
        [
            (
                u.name or ("Whole roster" if u.level == "institution" and alone else "Not given"),
                str(u.level),
                u.institution,
                _count(u.papers),
                _points(u.points),
            )
            for u in points.units
        ],
    )
    people = ExportTable(
        "points-by-person",
        "People",
        "They are in the roster's order.",
        ("Name", "Staff id", "Papers", "Points"),
        [(p.name, p.staff_id, _count(p.papers), _points(p.points)) for p in points.people],
    )
    whole = "Discipline's points" if points.system is PointSystem.POLAND else "Institution's points"
    papers = ExportTable(
        "points-by-paper",
        "Papers",
        "Each has a row for each person. The widest ranges come first.",
        (
            "Name",
            "Staff id",
            "Title",
            "Year",
            "Venue",
            "Authors",
            "Value",
            whole,
            "Person's points",
            "Slots",
            "Not known",
        ),
        [
            (
                *(p.person, p.staff_id, p.title, p.year, p.venue, _count(p.authors)),
                *(compact_figure(p.value), _points(p.total), _points(p.points)),
                *(_points(p.slots) if p.slots else None, "; ".join(p.doubts)),
            )
            for p in points.papers
        ],
    )
    return [units, people, papers, unlisted]


def points_json(report: Report, points: Points) -> dict[str, object]:
    """Return the result for JSON, in which each range has a `low` and a `high`."""
    parts: dict[str, Sequence[object]] = {
        "units": points.units,
        "people": points.people,
        "papers": points.papers,
        "unlisted_venues": points.unlisted,
    }
    plain = {name: msgspec.to_builtins(rows, enc_hook=plain_number) for name, rows in parts.items()}
    return {"system": points.system, "notes": list(points_notes(report, points)), **plain}


def _points(value: Range) -> str:
    return figure(value, _DECIMALS, grouped=False)


def _count(value: Count) -> str:
    return figure(value, grouped=False)
