"""Indices from plain rows, and a frozen result as rows, for notebooks and data frames."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any

from byline.errors import BylineError
from byline.indices.catalogue import CATALOGUE, DEFAULT_KEYS, resolve_keys
from byline.indices.compute import compute
from byline.indices.rules import Rules
from byline.indices.values import Paper, Range, Record, column_key
from byline.records import Count

Row = dict[str, Any]


def compute_indices(
    papers: Any, keys: str | Iterable[str] | None = None, *, year: int | None = None
) -> dict[str, Range]:
    """Compute one person's indices from mappings or a data frame.

    Each paper has `citations`, and optionally `authors`, `year` and `position`, all as numbers. A
    missing or NaN value is unknown, and gives a range. `year` is the year from which ages count.
    """
    rows = papers.to_dict("records") if hasattr(papers, "iloc") else papers
    rows = rows.to_dicts() if hasattr(rows, "to_dicts") else rows
    record = Record(tuple(_paper(place, row) for place, row in enumerate(rows, 1)))
    chosen = resolve_keys([keys] if isinstance(keys, str) else keys) if keys else DEFAULT_KEYS
    figures = compute(record, chosen, Rules(date.today().year if year is None else year))
    if any(paper.year is None for paper in record.papers):
        # A report leaves undated papers out of these, and says so. Here no remark could say it.
        figures |= {key: None for key in chosen if CATALOGUE[key].needs_years}
    return {key: value or Range(0, None) for key, value in figures.items()}


def _paper(place: int, row: Any) -> Paper:
    if not isinstance(row, Mapping):
        raise BylineError(f"Paper {place} is {row!r:.40}. Give it as {{'citations': 12}}.")
    cells: dict[str, Any] = {column_key(str(heading)): cell for heading, cell in row.items()}
    names = ("citations", "authors", "year", "position")
    numbers: dict[str, Any] = {name: cells.get(name) for name in names}
    return Paper(str(place), **numbers)


@dataclass(frozen=True, slots=True)
class ResultTables:
    """A result as lists of flat rows. A figure is two columns, such as `h_low` and `h_high`.

    Both are None for an unknown figure, and the second is infinite if there is no upper bound.
    """

    people: list[Row]
    papers: list[Row]
    """One row for each paper of each person. `no` is the person's row in `people`."""
    units: list[Row]


def read_result(path: str | PathLike[str]) -> ResultTables:
    """Read a file that `byline freeze` wrote."""
    from byline.results.assessment import certainty
    from byline.results.frozen import open_frozen
    from byline.units.compare import compare_units

    frozen = open_frozen(file := Path(path))
    frozen.check_intact(file.name)
    report, people, papers = frozen.report(), [], []
    for place, person in enumerate(report.people(with_items=True), 1):
        assessment, member = person.assessment, person.assessment.member
        who = {"no": place, "name": member.name, "staff_id": member.staff_id}
        who["department"] = "; ".join(member.departments) or None
        people.append(
            who
            | {"field": member.field, "status": str(assessment.status), "source": assessment.source}
            | _columns(person.indices)
            | {"verdict": person.verdict and person.verdict.label, "as_of": person.as_of}
        )
        papers += [
            who
            | {"work": item.work_key, "title": item.title, "year": paper.year}
            | {"type": str(paper.kind), "venue": item.work.venue, "doi": item.work.doi}
            | {"attribution": certainty(not item.is_possible)}
            | _columns({"citations": paper.citations, "authors": paper.authors})
            | {"position": paper.position, "fwci": paper.fwci, "percentile": paper.percentile}
            for paper, item in person.papers
        ]
    units = [
        {"name": unit.name, "level": str(unit.level), "people": unit.people}
        | _columns({key: one.value if one else None for key, one in unit.indicators.items()})
        for unit in compare_units(report).units
    ]
    return ResultTables(people, papers, units)


def _columns(figures: Mapping[str, Range | Count | None]) -> Row:
    columns: Row = {}
    for key, value in figures.items():
        ends = (value.low, inf if value.high is None else value.high) if value else (None, None)
        for name, end in zip(("low", "high"), ends, strict=True):
            columns[f"{key}_{name}"] = end if end is None or type(end) is int else float(end)
    return columns
