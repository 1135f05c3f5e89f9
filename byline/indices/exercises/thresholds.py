"""Read a table of thresholds by field and rank."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from byline.errors import BylineError
from byline.indices.exercises.definition import (
    ANY_RANK,
    Choices,
    Exercise,
    Scheme,
)
from byline.names.folding import fold
from byline.sources.tables.delimited import TableRow
from byline.sources.tables.reader import Table, heading_key, read_table

_PARTS = re.compile(r"[a-z]+|\d+")
_CODE_THEN_NAME = re.compile(
    r"(\S*\d\S*?)(?:\s+[-–:]?\s*|\s*[-–:]\s+)(?![Gg][Rr](?:uppo|oup)?\b)[^\W\d]{4}"
)


def code_key(text: str) -> str:
    """Normalise a field's code: "01/B1", "1-b1" and "01/B1 - Informatica" all give "1 b 1"."""
    parts = _PARTS.findall(fold(bare_code(text)))
    return " ".join(
        "gr" if part in ("gruppo", "group") else part.lstrip("0") or "0" for part in parts
    )


def bare_code(text: str) -> str:
    match = _CODE_THEN_NAME.match(text.strip()[:200])
    return match[1] if match else text[:200]


def same_system(a: str, b: str) -> bool:
    """Whether two codes may be of one classification: "MAT/04" and "MATH-01/B" are not."""

    def shape(code: str) -> str:
        first = re.split(r"(?i)\s+gr", bare_code(code))[0]
        kinds = "".join("9" if c.isdigit() else "a" for c in first if c.isalnum())
        return re.sub(r"(.)\1+", r"\1", kinds)

    return shape(a) == shape(b)


def rank_named(scheme: Scheme, text: str) -> str | None:
    if len(scheme.ranks) == 1 and not text:
        return next(iter(scheme.ranks))
    return _best(text, {rank: (rank, *entry.names) for rank, entry in scheme.ranks.items()})


def next_rank(scheme: Scheme, title: str) -> str | None:
    """Return the rank that someone with this job title would apply for."""
    return _best(title, {rank: entry.sought_by for rank, entry in scheme.ranks.items()})


def _best(text: str, phrases: dict[str, tuple[str, ...]]) -> str | None:
    """Return the rank with the longest matching phrase: "research associate" beats "associate"."""
    padded = f" {fold(text)} "
    found = [
        (len(p), rank) for rank, each in phrases.items() for p in each if f" {fold(p)} " in padded
    ]
    return max(found)[1] if found else None


ALL_FIELDS = "all"

_ROLES = {
    "sector": "sector, field, settore concorsuale, SC, SC 2015, settore, GSD, discipline",
    "subsector": "subsector, subfield, SSD, SSD 2015, settore scientifico disciplinare",
    "name": "sector name, field name, denominazione, descrizione",
    "rank": "rank, fascia",
}
_ROLE_OF = {heading_key(name): role for role, names in _ROLES.items() for name in names.split(",")}
_WINDOW = re.compile(r"(.*?)(\d{1,3})(?:y|years|anni)")
_NUMBER = re.compile(r"\d{1,12}(?:[.,]\d{1,20})?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_BLANKS = ("", "-", "–", "—", "n/a", "na", "n.d.", "nd")


@dataclass(frozen=True, slots=True)
class ThresholdRow:
    """A sector's or sub-sector's thresholds, by rank and indicator. A blank has no entry."""

    sector: str
    subsector: str
    values: dict[tuple[str, str], Fraction]

    def __str__(self) -> str:
        return f"{self.sector} {self.subsector}".strip()


@dataclass(frozen=True, slots=True)
class Thresholds:
    filename: str
    sectors: dict[str, list[ThresholdRow]]
    """By the `code_key` of a sector's code, and of its name."""


def read_thresholds(
    data: bytes, filename: str, exercise: Exercise, settings: Choices = ()
) -> Thresholds:
    """Read a table with a column for each rank and indicator, or with a `rank` column."""
    scheme = exercise.scheme(settings)
    headings = _value_headings(scheme)
    needed = [key for key, role in _ROLE_OF.items() if role in ("sector", "rank")]
    table = read_table(data, filename, {*_ROLE_OF, *headings}, needed)
    roles = {_ROLE_OF[key]: at for at, key in reversed([*enumerate(table.keys)]) if key in _ROLE_OF}
    columns = list(_value_columns(table, filename, scheme, headings, by_row="rank" in roles))

    if "subsector" in roles and "sector" not in roles:
        raise BylineError(f"{filename} has sub-sectors but no sectors. Add a column 'sector'.")

    rows: dict[tuple[str, str], ThresholdRow] = {}
    names: dict[str, set[str]] = defaultdict(set)
    for row in table.rows:
        cells = {role: row.cells[at] for role, at in roles.items()}
        values = _values(row, table, filename, columns, rank_named(scheme, cells.get("rank", "")))
        sector, subsector = cells.get("sector", ALL_FIELDS), cells.get("subsector", "")
        if values and not sector:
            raise BylineError(f"{filename}, row {row.number}: the sector is blank. Fill it in.")
        if not values and not subsector:
            continue
        key = code_key(sector), code_key(subsector)
        known = rows.setdefault(key, ThresholdRow(sector, subsector, {})).values
        if any(known.setdefault(what, value) != value for what, value in values.items()):
            raise BylineError(
                f"{filename}, row {row.number}: {rows[key]} has other thresholds in an earlier "
                "row. Keep one of the two."
            )
        names[code_key(cells.get("name", ""))].add(key[0])
    return Thresholds(filename, _by_sector(rows, names, filename))


def _by_sector(
    rows: dict[tuple[str, str], ThresholdRow], names: dict[str, set[str]], filename: str
) -> dict[str, list[ThresholdRow]]:
    if not rows:
        raise BylineError(f"{filename} has no thresholds under its headings. Fill them in.")
    sectors: dict[str, list[ThresholdRow]] = defaultdict(list)
    for (sector, _), row in sorted(rows.items()):
        sectors[sector].append(row)
    named = {name: sectors[min(codes)] for name, codes in names.items() if name and len(codes) == 1}
    return named | sectors


def _value_headings(scheme: Scheme) -> dict[str, tuple[str | None, str]]:
    """Map each accepted heading to its rank (None if it names none) and its indicator."""
    found: dict[str, tuple[str | None, str]] = {}
    for indicator in scheme.indicators:
        spellings = [heading_key(name) for name in (indicator.name, *indicator.headings)]
        found |= dict.fromkeys(spellings, (None, indicator.name))
        for rank, entry in scheme.ranks.items():
            for a, b in product(spellings, map(heading_key, (rank, *entry.names))):
                found[a + b] = found[b + a] = rank, indicator.name
    return found


def _value_columns(
    table: Table,
    filename: str,
    scheme: Scheme,
    headings: dict[str, tuple[str | None, str]],
    *,
    by_row: bool,
) -> Iterator[tuple[int, str | None, str]]:
    indicators = {indicator.name: indicator for indicator in scheme.indicators}
    found = set()
    for at, key in enumerate(table.keys):
        window = None if key in headings else _WINDOW.fullmatch(key)
        rank, name = headings.get(window[1] if window else key, (None, ""))
        if not name:
            continue
        if rank is None and not by_row:
            if len(scheme.ranks) > 1:
                raise BylineError(
                    f"{filename}: the column {table.headings[at]!r} names no rank. Add a column "
                    f"'rank', or head it '{next(iter(scheme.ranks))} {name}'."
                )
            rank = next(iter(scheme.ranks))
        if window and rank and int(window[2]) != indicators[name].years_for(rank):
            raise BylineError(
                f"{filename}: the column {table.headings[at]!r} is for {window[2]} years, which is "
                f"not the window of {scheme.name}. Check that the table belongs to this exercise."
            )
        if (rank, name) in found:
            raise BylineError(f"{filename} has two columns for {table.headings[at]!r}. Keep one.")
        found.add((rank, name))
        yield at, rank, name
    if not found:
        rank, name = next(iter(scheme.ranks)), scheme.indicators[0].name
        example = name if rank == ANY_RANK else f"{rank} {name}"
        raise BylineError(f"{filename} has no column of thresholds. Add one, such as '{example}'.")


def _values(
    row: TableRow,
    table: Table,
    filename: str,
    columns: list[tuple[int, str | None, str]],
    row_rank: str | None,
) -> dict[tuple[str, str], Fraction]:
    place = f"{filename}, row {row.number}"
    if row.fault:
        raise BylineError(f"{place}: {row.fault}. Correct the row.")
    values = {}
    for at, column_rank, name in columns:
        cell, rank = "".join(row.cells[at].split()), column_rank or row_rank
        if cell.casefold() in _BLANKS:
            continue
        if rank is None:
            raise BylineError(f"{place}: the rank is not one of the exercise's. Correct it.")
        if _THOUSANDS.fullmatch(cell):
            raise BylineError(
                f"{place}: {cell} under {table.headings[at]!r} may be thousands or decimals. "
                "Write it without a thousands separator, or add a fourth decimal."
            )
        value = decimal_in(cell)
        if value is None:
            raise BylineError(
                f"{place}: {cell[:40]!r} under {table.headings[at]!r} is not a number. Correct it."
            )
        values[rank, name] = value
    return values


def decimal_in(text: str) -> Fraction | None:
    """Parse a number with a decimal point or comma, or return None."""
    return Fraction(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
