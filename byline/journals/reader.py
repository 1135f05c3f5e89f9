"""Read a journal or publisher list as Norway, Poland or ANVUR publishes it, or an office's own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from byline.errors import BylineError
from byline.indices.values import column_key
from byline.journals.lists import (
    LAST_YEAR,
    LEVEL,
    POINTS,
    Entry,
    JournalList,
    ListOrigin,
    ListValue,
    class_a,
    scientific,
)
from byline.names.folding import word_set
from byline.sources.fields import issns_in, typed_ratio
from byline.sources.tables.reader import WORKBOOKS, NoHeaderError, Table, check_file, find_table
from byline.sources.text import decode_with_encoding

_ISSN = word_set(
    "issn issns eissn pissn issnl printissn onlineissn issnprint issnonline electronicissn "
    "issn1 issn2"
)
_PREFIX = word_set("isbnprefix isbnprefixes isbnprefiks isbn")
_POINTS = word_set("punkty punktacja")
_FIRST = word_set("from fromyear validfrom firstyear year")
_LAST = word_set("to until toyear validto validuntil lastyear year")
_NORWAY_TITLES = word_set("originaltitle originaltittel internationaltitle internasjonaltittel")

_YEAR = r"(?:19|20)\d\d"
_NORWAY_LEVEL = re.compile(rf"(?:level|niva)({_YEAR})")
_WITH_YEAR = re.compile(rf"(.+?)({_YEAR})")
_EDITION = re.compile(rf"(?<!\d)({_YEAR})(?:[01]\d[0-3]\d)?(?!\d)")
_ANVUR_COLUMN = re.compile(r"area(\d\d?)|(\d\d[a-z]\d)")
_ANVUR_MARK = re.compile(rf"[AS](?:\(({_YEAR})\))?|[AS]?‡\(({_YEAR})\)")
_EXPONENT = re.compile(r"\d(?:\.\d+)?[eE][-+]?\d\d?")
_TRUTH = {"yes": 1.0, "true": 1.0, "x": 1.0, "no": 0.0, "false": 0.0}

_Column = tuple[int, ListValue]
"""A column's position, and the name and years of the values in it."""


def read_journal_list(data: bytes, filename: str) -> JournalList:
    """Read a list, whose headings show which kind it is. Raises `BylineError`."""
    table = _table(data, filename)
    origin, columns = _columns(table)
    entries = []
    for row in table.rows:
        try:
            if row.fault:
                raise ValueError(f"{row.fault}. Correct it")
            entries.append(_entry(table, row.cells, origin, columns))
        except ValueError as error:
            raise BylineError(f"{filename}, row {row.number}: {error}.") from None
    kept = tuple(each for each in entries if each.issn or each.prefixes)
    if not any(each.values for each in kept):
        raise BylineError(
            f"{filename} gives no value to any ISSN or ISBN prefix. Add a column of numbers, "
            "such as 'points' or 'level'."
        )
    edition = _EDITION.search(filename.rpartition("/")[2]) if origin is ListOrigin.POLAND else None
    covers = _covered(kept, origin, columns)
    return JournalList(filename, origin, kept, covers, int(edition[1]) if edition else None)


def _table(data: bytes, filename: str) -> Table:
    check_file(data, filename)
    content: bytes | str = data
    if not data.startswith(WORKBOOKS):
        text = decode_with_encoding(data, filename)[1].replace("\r\n", "\n")
        # Titles copied from ANVUR's PDFs hold carriage returns that do not end a row.
        content = text.replace("\r", " ") if text.count("\n") > text.count("\r") else text
    try:
        known = _POINTS | _NORWAY_TITLES | {"titolo", "title", "journal", POINTS, LEVEL}
        return find_table(content, filename, known, _ISSN | _PREFIX)
    except NoHeaderError:
        raise BylineError(
            f"{filename} has no column headed 'ISSN' or 'ISBN prefix'. Add one."
        ) from None


def _columns(table: Table) -> tuple[ListOrigin, list[_Column]]:
    keys = list(enumerate(table.keys))
    levels = [(at, int(m[1])) for at, key in keys if (m := _NORWAY_LEVEL.fullmatch(key))]
    if levels and _NORWAY_TITLES.intersection(table.keys):
        return ListOrigin.NORWAY, [(at, ListValue(LEVEL, 0, year, year)) for at, year in levels]
    if points := [(at, ListValue(POINTS, 0)) for at, key in keys if key in _POINTS]:
        return ListOrigin.POLAND, points
    fields = [(at, m) for at, key in keys if (m := _ANVUR_COLUMN.fullmatch(key))]
    if fields:
        return ListOrigin.ANVUR, [
            (at, ListValue(scientific(int(m[1])) if m[1] else class_a(m[2]), 0)) for at, m in fields
        ]
    columns = []
    for at, key in keys:
        cells = [row.cells[at] for row in table.rows if row.cells[at]]
        numbers = sum(cell[0].isdigit() or cell.lower() in _TRUTH for cell in cells)
        if key and key not in _ISSN | _PREFIX | _FIRST | _LAST and 2 * numbers > len(cells):
            name = column_key(table.headings[at])
            dated = _WITH_YEAR.fullmatch(name)
            year = int(dated[2]) if dated else 0
            columns.append(
                (at, ListValue(dated[1], 0, year, year) if dated else ListValue(name, 0))
            )
    return ListOrigin.OWN, columns


def _entry(table: Table, cells: Sequence[str], origin: ListOrigin, columns: list[_Column]) -> Entry:
    issn: list[str] = []
    prefixes: list[str] = []
    first, last = 0, LAST_YEAR
    own = origin is ListOrigin.OWN
    for key, cell in zip(table.keys, cells, strict=True):
        if not cell:
            continue
        if key in _ISSN or key in _PREFIX:
            found = issns_in(cell) if key in _ISSN else _prefixes_in(cell)
            if own and not found and any(map(str.isdigit, cell)):
                raise ValueError(f"{cell!r:.40} is not an ISSN or an ISBN prefix. Correct it")
            (issn if key in _ISSN else prefixes).extend(found)
        elif own and (key in _FIRST or key in _LAST):
            if not re.fullmatch(_YEAR, cell.removesuffix(".0")):
                raise ValueError(f"{cell!r:.40} is not a year. Write one such as 2024")
            first = int(cell[:4]) if key in _FIRST else first
            last = int(cell[:4]) if key in _LAST else last
    if not issn and not prefixes:
        return Entry((), (), ())
    values: list[ListValue] = []
    for at, column in columns:
        if not (cell := cells[at]):
            continue
        if origin is ListOrigin.ANVUR:
            values += _anvur_values(column.name, cell)
        elif origin is ListOrigin.NORWAY and cell.upper() == "X":
            # The register marks a channel that is under discussion, which may get level 0 or 1.
            values += (ListValue(LEVEL, level, column.first, column.last) for level in (0, 1))
        else:
            years = max(first, column.first), min(last, column.last)
            values.append(ListValue(column.name, _number(cell, table.headings[at]), *years))
    return Entry(tuple(sorted(set(issn))), tuple(prefixes), tuple(_joined(values)))


def _number(cell: str, heading: str) -> float:
    cell = unicodedata.normalize("NFKC", cell)
    number = (
        float(cell) if _EXPONENT.fullmatch(cell) else _TRUTH.get(cell.lower(), typed_ratio(cell))
    )
    if number is None or re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(
            f"{heading!r:.40} is {cell!r:.40}. Write a plain number, such as 1250 or 1.25, or "
            "leave the cell empty"
        )
    return number


def _prefixes_in(cell: str) -> list[str]:
    parts = (re.sub(r"[-‐–\s]", "", part) for part in re.split(r"[,;|]|\s(?=97[89]-)", cell))
    return [part[:12] for part in parts if re.fullmatch(r"97[89]\d{2,10}", part)]


def _anvur_values(name: str, cell: str) -> list[ListValue]:
    """Read "A", "A(2019)" (from 2019) or "‡(2019)" (until 2019). Other marks may mean either."""
    if mark := _ANVUR_MARK.fullmatch(cell.upper().replace(" ", "")):
        return [ListValue(name, 1, int(mark[1] or 0), int(mark[2] or LAST_YEAR))]
    return [ListValue(name, 0), ListValue(name, 1)]


def _joined(values: list[ListValue]) -> Iterator[ListValue]:
    """Join equal values of consecutive years, which makes Norway's register far smaller."""
    held = None
    for value in sorted(values, key=lambda each: (each.name, each.number, each.first)):
        same = held and (held.name, held.number) == (value.name, value.number)
        if held and same and held.last + 1 == value.first:
            held = ListValue(held.name, held.number, held.first, value.last)
            continue
        if held:
            yield held
        held = value
    if held:
        yield held


def _covered(
    entries: Sequence[Entry], origin: ListOrigin, columns: list[_Column]
) -> tuple[tuple[str, int, int], ...]:
    """Return the name of each value, with the years for which the list has every journal."""
    if origin is ListOrigin.ANVUR:
        return tuple((column.name, 0, LAST_YEAR) for _, column in columns)
    spans = Counter((v.name, v.first, v.last) for e in entries if e.issn for v in e.values)
    if origin is ListOrigin.NORWAY and spans:
        # The register has a column for next year, with a few levels, before the rest are set.
        years = {column.first for _, column in columns}
        filled = {y: sum(n for (_, a, b), n in spans.items() if a <= y <= b) for y in years}
        last = max(year for year in years if 2 * filled[year] > max(filled.values()))
        return ((LEVEL, min(years), last),)
    # A list of publishers covers no year of journals, so its span is empty.
    names = {(v.name, LAST_YEAR, 0) for entry in entries for v in entry.values}
    return tuple(sorted({*spans, *names}))
