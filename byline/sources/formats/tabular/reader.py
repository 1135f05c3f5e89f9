"""Turn the rows of any table of papers into publication lists, as the table's layout describes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import StatisticsError, correlation

from byline.errors import BylineError
from byline.names.folding import words
from byline.records import Author, AuthorList, PublicationList
from byline.sources.author_lists import has_firm_breaks
from byline.sources.fields import BLANKS, typed_number, typed_ratio
from byline.sources.formats.cell_authors import authors_of
from byline.sources.formats.cell_details import details_of, truth
from byline.sources.formats.record_ids import record_id, service_of
from byline.sources.formats.records import FileRecord, ListBuilder, export_date_in
from byline.sources.formats.tabular import publish_or_perish
from byline.sources.formats.tabular.layouts import (
    JOINED_FIELDS,
    LayoutColumns,
    layout_of,
    layouts,
    match_columns,
)
from byline.sources.formats.tabular.rows import full_headings, paper_rows
from byline.sources.tables.reader import Table

_LONGEST_KEPT_CELL = 80
_DISTINCTIVE_TITLE_WORDS = 4
_CITED_DOI = re.compile(r"doi \[?(10\.\d{4,9}/[^\s,\]]*[^\s,;.\]])")
_MARKS_OF_NO_VALUE = frozenset({"", "-", "n/a", "N/A", "NA", "None", "NULL"})

Row = tuple[str, Sequence[str]]
"""A row's place, such as "row 3", and its cells."""


def columns_of(table: Table, filename: str) -> LayoutColumns:
    """Work out what the table's columns hold. A table that is no list of papers is refused."""
    headings = full_headings(table)
    layout = layout_of(headings, table.preamble)
    if layout.refusal:
        raise BylineError(f"{filename} is {layout.refusal}.")
    return match_columns(headings, layout)


def read_table(table: Table, filename: str) -> list[PublicationList]:
    """Return a list for each source whose counts the table has, or one list without counts."""
    columns = columns_of(table, filename)
    fields = columns.fields.keys()
    described = fields & {"authors", "full_names", "year", "date", "doi", "venue", "id"}
    if "title" not in fields or not (columns.counts or columns.numbered_authors or described):
        raise BylineError(
            f"{filename} is not a list of papers. That needs a column of titles, and one of "
            "authors, years or citations."
        )
    builder = ListBuilder(filename, columns.layout.source, export_date_in(table.preamble))
    rows = list(paper_rows(table, columns.layout, builder))
    if columns.layout.name == "scopus" and "author_addresses" not in fields:
        builder.note("it was exported without the authors' affiliations. No index needs them.")
    return _lists(rows, columns, builder)


def read_records(
    records: Sequence[tuple[str, Mapping[str, str]]], layout: str, builder: ListBuilder
) -> list[PublicationList]:
    """Read records that are not in a table, but whose keys are the headings of a layout."""
    headings = list(dict.fromkeys(key for _, record in records for key in record))
    rows = [(place, [record.get(key, "") for key in headings]) for place, record in records]
    return _lists(rows, match_columns(headings, layouts()[layout]), builder)


def _lists(
    rows: Sequence[Row], columns: LayoutColumns, builder: ListBuilder
) -> list[PublicationList]:
    layout = columns.layout
    counts: Mapping[str, int | None] = columns.counts or {layout.source: None}
    if layout.name == "publish_or_perish":
        cells = _cells_by_field(rows, columns, next(iter(counts.values())))
        places = (place for place, _ in rows)
        return publish_or_perish.lists_of(list(zip(places, cells, strict=True)), builder)
    hidden_authors = _name_unread_columns(rows, columns, builder)
    builders: dict[str, ListBuilder] = {}
    for counter, count_column in counts.items():
        records = _records(rows, columns, count_column)
        if "id" not in columns.fields or "citations" not in layout.headings:
            records = _one_record_for_each_paper(list(records))
        for database, record in records:
            source = database or counter
            if source not in builders:
                builders[source] = builder.fork(source)
            if hidden_authors and record.authors.stated_count is None:
                record.authors = replace(record.authors, complete=False)
            builders[source].add(record)
    return [each.finish() for each in builders.values() or [builder]]


def _name_unread_columns(rows: Sequence[Row], columns: LayoutColumns, builder: ListBuilder) -> bool:
    """Name the columns of authors or counts that are not read. Return whether names may be lost."""
    filled = [at for at in columns.unread if any(cells[at] for _, cells in rows)]
    columns = replace(columns, unread=filled)
    # An export's further columns of these kinds are known, and repeat what is read.
    home_made = not columns.layout.id_scheme
    has_authors = not columns.fields.keys().isdisjoint(("authors", "full_names"))
    authors = columns.unread_authors() if home_made or not has_authors else []
    counts = columns.unread_counts() if not columns.counts else []
    for headings, what, heading in (
        (authors, "authors", "Authors"),
        (counts, "citation counts", "Citations"),
    ):
        if headings:
            named = ", ".join(f"'{each[:60]}'" for each in headings[:5])
            builder.note(
                f"{named} may hold {what}, but was not understood. "
                f"If it does, put them in one column that is headed '{heading}'."
            )
    return bool(authors)


def _cells_by_field(
    rows: Iterable[Row], columns: LayoutColumns, count_column: int | None
) -> Iterator[dict[str, str]]:
    """Yield each row's filled cells, by the fields that they hold."""
    missing = _MARKS_OF_NO_VALUE.union(columns.layout.missing)
    separator = columns.layout.separator
    pairs = [(name, at) for name, found in columns.fields.items() for at in found]
    # The preferred column of a field comes last, so that it replaces the others.
    single = [(name, at) for name, at in reversed(pairs) if name not in JOINED_FIELDS]
    joined = [(name, at) for name, at in pairs if name in JOINED_FIELDS]
    if count_column is not None:
        single.append(("citations", count_column))
    for _, row in rows:
        cells = {name: row[at] for name, at in single if row[at] not in missing}
        for name, at in joined:
            if row[at] not in missing:
                cells[name] = f"{cells[name]}{separator} {row[at]}" if name in cells else row[at]
        if numbered := [row[at] for at in columns.numbered_authors]:
            cells["authors"] = "".join(f"{name};" for name in numbered if name not in missing)
        yield cells


def _records(
    rows: Sequence[Row], columns: LayoutColumns, count_column: int | None
) -> Iterator[tuple[str | None, FileRecord]]:
    """Yield each row's record, with the database that the row says it is from."""
    layout = columns.layout

    def column(name: str) -> Iterator[str]:
        return (row[at] for at in columns.fields.get(name, ())[:1] for _, row in rows)

    firm = bool(columns.numbered_authors) or any(map(has_firm_breaks, column("authors")))
    defaults = {}
    counts = set() if count_column is None else {row[count_column] for _, row in rows}
    if layout.blank_is_zero and counts and "0" not in counts:
        defaults["citations"] = "0"
    if layout.blank_is_closed and any(column("open_access")):
        defaults["open_access"] = "closed"
    low_is_best = _low_is_best(rows, columns, count_column)
    others = sorted((columns.headings[at], at) for at in columns.unread)
    for (place, row), filled in zip(
        rows, _cells_by_field(rows, columns, count_column), strict=True
    ):
        cells = defaults | filled
        database = service_of(cells["database"]) if "database" in cells else None
        authors, unplaced = authors_of(cells, layout, firm_breaks=firm)
        if columns.numbered_authors and row[columns.numbered_authors[-1]]:
            authors = replace(authors, complete=False)  # There was no column for a further name.
        record = FileRecord.from_cells(place, authors, cells)
        record.year = (record.year.strip("0") and record.year) or cells.get("date", "")
        record.native_id = record_id(database or layout.id_scheme, cells.get("id", ""))
        record.retracted = bool(truth(cells.get("retracted", "")))
        record.fwci = typed_ratio(cells.get("fwci", ""))
        record.percentile = _percentile(cells.get("percentile", ""), layout.percentile, low_is_best)
        if "references" in cells:
            cited = dict.fromkeys(_CITED_DOI.findall(cells["references"].lower()))
            record.references = tuple([f"doi:{each}" for each in cited])
        if columns.years:
            record.citations_by_year = _yearly(row, columns.years, record.citations)
        record.details = details_of(
            cells,
            layout.separator,
            percentile=None if "top_10" in cells else record.percentile,
            unplaced=unplaced,
            columns=_other_cells(row, others),
        )
        yield database, record


def _other_cells(
    row: Sequence[str], others: Sequence[tuple[str, int]]
) -> tuple[tuple[str, str], ...]:
    kept = [_kept(h, row[at]) for h, at in others if 0 < len(row[at]) <= _LONGEST_KEPT_CELL]
    return tuple(filter(None, kept))


@lru_cache(maxsize=1 << 12)
def _kept(heading: str, cell: str) -> tuple[str, str] | None:
    """Return a cell with its heading, unless it is blank or holds an e-mail address."""
    return None if "@" in cell or cell.lower() in BLANKS else (heading, cell)


def _low_is_best(
    rows: Sequence[Row], columns: LayoutColumns, count_column: int | None
) -> bool | None:
    """Tell which way the percentiles run. InCites has used both, so its counts must show it."""
    if columns.layout.percentile != "either way":
        return columns.layout.percentile == "low is best"
    ranks = columns.fields.get("percentile")
    impact = columns.fields.get("fwci", [count_column])[0]
    if not ranks or impact is None:
        return None
    pairs = ((typed_ratio(row[ranks[0]]), typed_ratio(row[impact])) for _, row in rows)
    known = [(rank, value) for rank, value in pairs if rank is not None and value is not None]
    if uncited := {rank > 50 for rank, value in known if value == 0}:
        return uncited.pop() if len(uncited) == 1 else None
    try:
        trend = correlation([rank for rank, _ in known], [v / (v + 1) for _, v in known])
    except StatisticsError:
        return None
    return trend < 0 if abs(trend) > 0.5 else None


def _percentile(cell: str, scale: str, low_is_best: bool | None) -> float | None:
    """Return a percentile from 0 to 1, where 1 is the best."""
    value = typed_ratio(cell)
    if value is None or low_is_best is None:
        return None
    if scale != "share":
        value = round((100 - value if low_is_best else value) / 100, 8)
    return value if 0 <= value <= 1 else None


def _yearly(
    row: Sequence[str], years: Mapping[int, int], total: str
) -> tuple[tuple[int, int], ...]:
    """Return the citations of each year, if the table's years cover them all."""
    counts = [(year, n) for year, at in sorted(years.items()) if (n := typed_number(row[at]))]
    return tuple(counts) if sum(n for _, n in counts) == typed_number(total) else ()


def _one_record_for_each_paper(
    records: Sequence[tuple[str | None, FileRecord]],
) -> Iterator[tuple[str | None, FileRecord]]:
    """Join the rows of a register that has a row for each member of staff on a paper.

    Such a register names one person in every row, and leaves out the other authors.
    """
    if any(len(record.authors.people) > 1 for _, record in records):
        return iter(records)
    papers: dict[object, list[tuple[str | None, FileRecord]]] = defaultdict(list)
    key: object = None
    for at, (database, r) in enumerate(records):
        title = tuple(words(r.title))
        # A row that has only a name continues the paper above it.
        if title or r.doi or r.year or r.citations or not r.authors.people:
            said = title, r.year, r.venue, r.doi, r.volume, r.pages, r.citations, database
            key = r.native_id or (said if len(title) >= _DISTINCTIVE_TITLE_WORDS else at)
        papers[key].append((database, r))
    staff: list[tuple[Author, ...]] = [
        tuple(dict.fromkeys(person for _, record in rows for person in record.authors.people))
        for rows in papers.values()
    ]
    if all(len(people) < 2 for people in staff):
        return iter(records)
    return (
        (database, replace(first, authors=_staff_list(people, first.authors)))
        for ((database, first), *_), people in zip(papers.values(), staff, strict=True)
    )


def _staff_list(people: tuple[Author, ...], row: AuthorList) -> AuthorList:
    return replace(row, people=people, complete=False, from_start=False)
