"""Read Scopus's CSV, in its older layout and in the newer one with full names."""

import re
from collections.abc import Mapping
from dataclasses import replace

from byline.names.parsing import parse_name
from byline.records import Author, AuthorList, PublicationList
from byline.sources.author_lists import author_list, cut_by_excel, split_names
from byline.sources.formats.records import FileRecord, ListBuilder
from byline.sources.tables.delimited import TableRow
from byline.sources.tables.reader import Table

COLUMNS = {
    "authors": "authors",
    "authorfullnames": "full_names",
    "authorid": "author_ids",  # "Author(s) ID"
    "authorsid": "author_ids",
    "authorids": "author_ids",
    "authorswithaffiliations": "affiliations",
    "title": "title",
    "titles": "title",
    "documenttitle": "title",
    "year": "year",
    "sourcetitle": "venue",
    "volume": "volume",
    "pagestart": "first_page",
    "pageend": "last_page",
    "artno": "article_number",
    "citedby": "citations",
    "doi": "doi",
    "link": "link",
    "abstract": "abstract",
    "issn": "issn",
    "pubmedid": "pmid",
    "documenttype": "kind",
    "eid": "eid",
}
_EID = re.compile(r"(?:2-s2\.0-|[?&]scp=|scopus\.com/pages/publications/)(\d+)", re.IGNORECASE)
_AUTHOR_ID = re.compile(r"(?<![^;,\s])\d+(?![^;,\s])")
# Tables that are made from its search API cut author lists at this length, without a mark.
_MOST_IN_SEARCH_RESULTS = 100
_NAME_WITH_ID = re.compile(r"(.*) \((\d+)\)")


def recognises_table(table: Table) -> bool:
    keys = set(table.keys)
    if "eid" in keys or {"citedby", "sourcetitle"} <= keys:
        return True
    return "citedby" in keys and any(COLUMNS.get(key) == "author_ids" for key in keys)


def read_table(table: Table, filename: str) -> list[PublicationList]:
    builder = ListBuilder(filename, "scopus")
    rows = list(builder.rows(_realigned(table), COLUMNS))
    # Older files leave the count of an uncited paper blank; newer ones write 0.
    blank = "" if any(cells.get("citations", "0") == "0" for _, cells in rows) else "0"
    for place, cells in rows:
        record = FileRecord.from_cells(place, _authors(cells), cells)
        record.citations = record.citations or blank
        record.native_id = scopus_id(cells.get("eid", "")) or scopus_id(cells.get("link", ""))
        if record.abstract == "[No abstract available]":
            record.abstract = ""
        builder.add(record)
    if "authorswithaffiliations" not in table.keys:
        builder.note("it was exported without the authors' affiliations. No index needs them.")
    return [builder.finish()]


def scopus_id(text: str) -> str | None:
    """Extract a record's EID from the EID itself or from a link to Scopus."""
    match = _EID.search(text)
    return f"2-s2.0-{match[1]}" if match else None


def _realigned(table: Table) -> Table:
    """Repair the rows of joined exports that differ in their number of "Funding Text" columns.

    A row is repaired only if the link before those columns and the EID after them are both found.
    """
    keys = table.keys
    if not {"fundingtext1", "link", "eid"}.issubset(keys):
        return table
    link, funding, eid = map(keys.index, ("link", "fundingtext1", "eid"))

    def realigned(row: TableRow) -> TableRow:
        cells = row.cells + row.spilled
        last = max(at for at, cell in enumerate(cells) if cell)
        if last == eid or not (_EID.fullmatch(cells[last]) and scopus_id(cells[link])):
            return row
        after = cells[max(funding, last - eid + funding) : last + 1]
        gap = ("",) * (eid + 1 - funding - len(after))
        return TableRow(row.number, cells[:funding] + gap + after + ("",) * (len(keys) - eid - 1))

    return replace(table, rows=tuple(map(realigned, table.rows))) if link < funding < eid else table


def _authors(cells: Mapping[str, str]) -> AuthorList:
    short, sure = split_names(cells.get("authors", ""))
    full = [name for part in cells.get("full_names", "").split(";") if (name := part.strip())]
    ids = _AUTHOR_ID.findall(cells.get("author_ids", ""))
    # A group may be among the short names only, after the people.
    names, cell = full + short[len(full) :], cells.get("full_names", "")
    if not full or cut_by_excel(cell):
        names, cell = short, cells.get("authors", "")
    places = cells.get("affiliations", "").split("; ")
    items: list[str | Author] = []
    for at, text in enumerate(names):
        name, author_id = text, ids[at] if len(ids) == len(names) else None
        if match := _NAME_WITH_ID.fullmatch(text):
            name, author_id = match.groups()
        if author_id is None:
            items.append(name)
            continue
        where = _affiliation(places[at]) if len(places) == len(names) else ()
        items.append(Author(parse_name(name), (f"scopus:{author_id}",), where))
    whole = sure and len(set(ids)) <= len(names) != _MOST_IN_SEARCH_RESULTS
    return author_list(items, complete=whole, cut=cut_by_excel(cell))


def _affiliation(text: str) -> tuple[str, ...]:
    """Return what follows the initials in "Bruni, A., Institute" or "Bruni A., Institute"."""
    where = text.partition("., ")[2]
    return (where,) if where else ()
