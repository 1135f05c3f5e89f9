"""Read Publish or Perish's CSV and JSON. A list's source is the service that was queried."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from byline.records import AuthorList, PublicationList
from byline.sources.author_lists import author_list, authors_in_cell, split_scholar_byline
from byline.sources.fields import page_range
from byline.sources.formats.records import FileRecord, ListBuilder
from byline.sources.formats.scopus import scopus_id
from byline.sources.tables.reader import Table, heading_key

# `heading_key` turns the JSON's keys into these headings of the CSV.
_HEADINGS = (
    *("cites", "authors", "title", "year", "source", "type", "doi", "issn", "volume", "startpage"),
    *("endpage", "abstract", "articleurl", "citesurl", "citationurl", "relatedurl"),
    "querydate",
)
COLUMNS = {key: key for key in _HEADINGS}
_OWN_COLUMNS = frozenset({"articleurl", "citesurl", "gsrank", "authorcount", "ecc", "querydate"})
_SERVICES = re.compile(
    r"(?P<scholar>scholar\.google\.)|(?P<scopus>scopus\.com|api\.elsevier\.com/content/abstract)"
    r"|(?P<wos>webof(?:science|knowledge)\.com)|(?P<openalex>openalex\.org)"
    r"|(?P<semanticscholar>semanticscholar\.org)|(?P<crossref>api\.crossref\.org)",
    re.IGNORECASE,
)
_PROFILE_ROW = re.compile(r"citation_for_view=([\w-]+)(?::|%3A)([\w-]+)")
_TYPED_BY_HAND = re.compile(r"[|&]| and |, (?:[A-Z]\.? ?){1,3}(?:,|$)|^[^ ,]+, [^ ,]+(?:,|$)")
"""Matches what the program never writes: other separators, "Bruni, A." or "Bruni, Ada"."""
_OPENALEX_MOST_AUTHORS = 100

Cells = Mapping[str, str]


def recognises_table(table: Table) -> bool:
    if table.keys[:3] == _HEADINGS[:3]:
        return True
    return "cites" in table.keys and not _OWN_COLUMNS.isdisjoint(table.keys)


def recognises_json(data: object) -> bool:
    return isinstance(data, list) and any(isinstance(i, dict) and "cites" in i for i in data[:50])


def read_table(table: Table, filename: str) -> list[PublicationList]:
    builder = ListBuilder(filename, "pop")
    return _lists(list(builder.rows(table, COLUMNS)), builder)


def read_json(data: list[Any], filename: str) -> list[PublicationList]:
    builder = ListBuilder(filename, "pop")
    keys = {key: heading_key(key) for key in {k for i in data if isinstance(i, dict) for k in i}}
    rows = []
    for number, item in enumerate(data, 1):
        if not isinstance(item, dict):
            builder.reject(f"item {number}", "it is not a paper")
        elif item.get("use") in (0, "0"):
            builder.note("it is marked as not to be used, and is left out.", f"item {number}")
        else:
            cells = {keys[key]: _as_cell(value) for key, value in item.items()}
            rows.append((f"item {number}", cells))
    return _lists(rows, builder)


def service_of(links: str) -> str | None:
    """Return the service that counted the citations, judging by the links to the citing papers."""
    match = _SERVICES.search(links)
    return match.lastgroup if match else None


def _as_cell(value: object) -> str:
    if isinstance(value, list):
        names = (item.get("name", "") if isinstance(item, dict) else item for item in value)
        return "".join(f"{name};" for name in names if isinstance(name, str))
    return "" if value is None else str(value)


def _lists(rows: Sequence[tuple[str, Cells]], builder: ListBuilder) -> list[PublicationList]:
    links = ("citesurl", "citationurl", "relatedurl")
    shown = [service_of(" ".join([cells.get(key, "") for key in links])) for _, cells in rows]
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
    day = _query_day(rows)
    return [replace(each.finish(), counted_on=day) for each in by_source.values() or [builder]]


def _query_day(rows: Sequence[tuple[str, Cells]]) -> date | None:
    """Return the day of the query. Only ISO dates are read, because 05/11/2025 is ambiguous."""
    try:
        return max(date.fromisoformat(cells.get("querydate", "")[:10]) for _, cells in rows)
    except ValueError:
        return None


def _first_authors_only(rows: Sequence[tuple[str, Cells]]) -> bool:
    """Detect a Scopus query without links: it has one name in each row, with dotted initials."""
    names = [cells.get("authors", "").rstrip(";") for _, cells in rows]
    return not any("," in n or ";" in n for n in names) and any("." in n.rstrip(".") for n in names)


def _from_pubmed(rows: Sequence[tuple[str, Cells]]) -> bool:
    """PubMed counts no citations, so zeros beside its links mean unknown."""
    return all(c.get("cites") == "0" and "pubmed" in c.get("articleurl", "") for _, c in rows)


def _record(place: str, cells: Cells, source: str, first_only: bool) -> FileRecord:
    def number(key: str) -> str:
        """The JSON writes 0 for a volume or page that it lacks."""
        return "" if (text := cells.get(key, "")) == "0" else text

    return FileRecord(
        place,
        cells.get("title", ""),
        _authors(cells.get("authors", ""), source, first_only),
        year=cells.get("year", ""),
        citations=cells.get("cites", ""),
        venue=cells.get("source", ""),
        kind=cells.get("type", ""),
        doi=cells.get("doi", ""),
        url=cells.get("articleurl", ""),
        volume=number("volume"),
        pages=page_range(number("startpage"), number("endpage")),
        issn=cells.get("issn", ""),
        # What Scholar shows is a few scraps around the words that were searched for.
        abstract="" if source == "scholar" else cells.get("abstract", ""),
        native_id=_native_id(cells, source),
    )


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


def _native_id(cells: Cells, source: str) -> str | None:
    if source == "scopus":
        return scopus_id(cells.get("citesurl", ""))
    row = _PROFILE_ROW.search(cells.get("citationurl", "")) if source == "scholar" else None
    return f"{row[1]}:{row[2]}" if row else None
