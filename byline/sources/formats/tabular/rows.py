"""Find the rows of a table that are papers, and report the ones that are damaged or missing."""

import re
from collections.abc import Iterator, Sequence

from byline.sources.formats.record_ids import scopus_id
from byline.sources.formats.records import ListBuilder
from byline.sources.formats.tabular.layouts import Layout
from byline.sources.tables.delimited import TableRow
from byline.sources.tables.reader import Table, is_paper_heading, is_total
from byline.sources.tables.sheets import UNSAVED

_TOTAL = r"(\d{1,3}(?:[,.]\d{3})+|\d{1,9})"
_RECORDS = "(?:publications|records|results|documents|papers)"
# A bare "2020 publications" is more often a title than a total.
_STATED_TOTAL = (
    rf"^{_TOTAL} {_RECORDS} (?:match|found)"
    rf"|^(?:{_RECORDS} found|(?:total|total number of|number of) {_RECORDS})[: ]+{_TOTAL} *$"
)


def paper_rows(
    table: Table, layout: Layout, builder: ListBuilder
) -> Iterator[tuple[str, Sequence[str]]]:
    """Yield the place and the cells of each sound row that is a paper."""
    builder.reject_all(table.notes)
    rows = _without_footers(_realigned(table), layout.footer)
    if table.unclosed:
        builder.reject("", "its table is not closed, so rows may be missing from its end")
    builder.expect(_stated_total(table.preamble, layout), len(rows))
    # An export fills every row to its end, so a lone short one was cut off.
    lone = sum(row.given is not None for row in rows) == 1
    for row in rows:
        place = f"row {row.number}"
        if _is_no_paper(row.cells):
            builder.note("it is taken for a heading or a summary, not a paper.", place)
        elif row.fault:
            builder.reject(place, row.fault)
        elif lone and row.given is not None and len(table.keys) > 7:
            builder.reject(place, "it ends early")
        else:
            # People leave off the last cells of a narrow table, so this row is still read.
            if lone and row.given is not None and row.unterminated:
                builder.reject(place, "the file stops inside this row")
            yield place, row.cells


def _stated_total(preamble: str, layout: Layout) -> int:
    """Return the number of records that the rows above the header state, or 0."""
    pattern = "|".join(filter(None, (_STATED_TOTAL, layout.stated_total)))
    match = re.search(pattern, preamble, re.IGNORECASE | re.MULTILINE)
    digits = re.sub(r"\D", "", match[match.lastindex or 0])[:9] if match else ""
    return int(digits or 0)


def _without_footers(rows: Sequence[TableRow], footer: str) -> Sequence[TableRow]:
    """Drop each footer, which runs until the next paper if several exports were joined."""
    kept, inside = [], False
    starts = re.compile(footer).match
    for row in rows:
        if starts(row.cells[0]) and not any(row.cells[4:]):
            inside = True
        elif inside and row.given is None and sum(map(bool, row.cells)) > 2:
            inside = False
        if not inside:
            kept.append(row)
    return kept


def _is_no_paper(cells: tuple[str, ...]) -> bool:
    if len(cells) - cells.count("") > 4 and max(map(len, cells)) > 40:
        return False  # Most rows end here.
    return is_paper_heading(cells) or is_total([cell for cell in cells if cell != UNSAVED])


def _realigned(table: Table) -> Sequence[TableRow]:
    """Repair the rows of joined Scopus exports that differ in their number of funding columns.

    A row is repaired only if the link before those columns and the EID after them are both found.
    """
    keys = table.keys
    if not {"fundingtext1", "link", "eid"}.issubset(keys):
        return table.rows
    link, funding, eid = map(keys.index, ("link", "fundingtext1", "eid"))

    def realigned(row: TableRow) -> TableRow:
        cells = row.cells + row.spilled
        last = max(at for at, cell in enumerate(cells) if cell)
        if last == eid or not (scopus_id(cells[last]) == cells[last] and scopus_id(cells[link])):
            return row
        after = cells[max(funding, last - eid + funding) : last + 1]
        gap = ("",) * (eid + 1 - funding - len(after))
        return TableRow(row.number, cells[:funding] + gap + after + ("",) * (len(keys) - eid - 1))

    return list(map(realigned, table.rows)) if link < funding < eid else table.rows


def full_headings(table: Table) -> Sequence[str]:
    """Return the headings. Scopus's citation overview has sums there, under the true headings."""
    above = table.above + ("",) * len(table.headings)
    pairs = list(zip(table.headings, above, strict=False))
    if not any(own[:1].isdecimal() and upper.lower() == "subtotal" for own, upper in pairs):
        return table.headings
    return [upper if own[:1].isdecimal() else own for own, upper in pairs]
