"""Apply the rules for Publish or Perish's rows, which depend on the service that it queried."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from byline.records import AuthorList, PublicationList
from byline.sources.author_lists import author_list, authors_in_cell, split_scholar_byline
from byline.sources.formats.record_ids import scopus_id, service_of
from byline.sources.formats.records import FileRecord, ListBuilder

_PROFILE_ROW = re.compile(r"citation_for_view=([\w-]+)(?::|%3A)([\w-]+)")
_TYPED_BY_HAND = re.compile(r"[|&]| and |, (?:[A-Z]\.? ?){1,3}(?:,|$)|^[^ ,]+, [^ ,]+(?:,|$)")
"""Matches what the program never writes: other separators, "Bruni, A." or "Bruni, Ada"."""
_OPENALEX_MOST_AUTHORS = 100

Cells = Mapping[str, str]


def lists_of(rows: Sequence[tuple[str, Cells]], builder: ListBuilder) -> list[PublicationList]:
    """Return a list for each service that the rows' links lead to."""
    for place, cells in rows:
        if cells.get("used") == "0":
            builder.note("it is marked as not to be used, and is left out.", place)
    rows = [(place, cells) for place, cells in rows if cells.get("used") != "0"]
    shown = [service_of(cells.get("database", "")) for _, cells in rows]
    source = next(filter(None, shown), "pop")
    first_only = source == "pop" and _first_authors_only(rows)
    uncounted = source == "pop" and _from_pubmed(rows)
    by_source: dict[str, ListBuilder] = {}
    for (place, cells), service in zip(rows, shown, strict=True):
        # An uncited paper has no link, and belongs to the same query as the row above it.
        source = service or source
        if source not in by_source:
            by_source[source] = builder.fork(source)
        record = _record(place, cells, source, first_only or source == "scopus")
        by_source[source].add(replace(record, citations="") if uncounted else record)
    if limited := by_source.get("pop" if first_only else "scopus"):
        limited.note("it gives first authors only, so the numbers of authors are not known.")
    return [each.finish() for each in by_source.values() or [builder]]


def _first_authors_only(rows: Sequence[tuple[str, Cells]]) -> bool:
    """Detect a Scopus query without links: it has one name in each row, with dotted initials."""
    names = [cells.get("authors", "").rstrip(";") for _, cells in rows]
    return not any("," in n or ";" in n for n in names) and any("." in n.rstrip(".") for n in names)


def _from_pubmed(rows: Sequence[tuple[str, Cells]]) -> bool:
    """PubMed counts no citations, so zeros beside its links mean unknown."""
    return all(c.get("citations") == "0" and "pubmed" in c.get("url", "") for _, c in rows)


def _record(place: str, cells: Cells, source: str, first_only: bool) -> FileRecord:
    # The JSON writes 0 for a volume or page that it lacks.
    filled = {name: text for name, text in cells.items() if text != "0" or name == "citations"}
    authors = _authors(cells.get("authors", ""), source, first_only)
    record = FileRecord.from_cells(place, authors, filled)
    links = cells.get("database", "")
    if source == "scopus":
        record.native_id = scopus_id(links)
    elif source == "scholar":
        row = _PROFILE_ROW.search(links)
        record.native_id = f"{row[1]}:{row[2]}" if row else None
        # What Scholar shows is a few scraps around the words that were searched for.
        record.abstract = ""
    return record


def _authors(cell: str, source: str, first_only: bool) -> AuthorList:
    if first_only:
        return author_list(cell.split(";"), complete=False)
    if cell.endswith(";"):
        authors = author_list(cell.split(";"))
    elif ";" in cell or (source != "scholar" and _TYPED_BY_HAND.search(cell)):
        authors = authors_in_cell(cell)
    else:
        authors = split_scholar_byline(cell)
    if source == "openalex" and len(authors.people) == _OPENALEX_MOST_AUTHORS:
        return replace(authors, complete=False)
    return authors
