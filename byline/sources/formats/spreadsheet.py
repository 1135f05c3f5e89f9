"""Read a plain spreadsheet of papers, with the column headings that people usually choose."""

from collections.abc import Mapping
from dataclasses import replace

from byline.errors import BylineError
from byline.names.folding import words
from byline.records import AuthorList, PublicationList
from byline.sources.author_lists import authors_in_cell, has_firm_breaks
from byline.sources.fields import typed_number
from byline.sources.formats.records import FileRecord, ListBuilder
from byline.sources.tables.reader import Table, heading_key

_HEADINGS = {
    "title": """title, paper title, article title, document title, title of paper, titolo, titel,
        titre, título, tytuł, publication title, paper, article""",
    "authors": """authors, author, author names, author list, autori, autore, autoren, autor,
        auteurs, auteur, autores, autorzy""",
    "author_count": """number of authors, no of authors, n authors, num authors, author count,
        numero autori, numero di autori, anzahl autoren, nombre d'auteurs, número de autores""",
    "year": """year, publication year, pub year, year published, anno, anno di pubblicazione, jahr,
        erscheinungsjahr, année, año, ano, jaar, rok, publication date, date, data, datum, fecha""",
    "citations": """citations, citation count, number of citations, no of citations, times cited,
        total citations, cited by, cited by count, cites, cited, citing works count,
        citazioni, numero citazioni,
        zitationen, zitate, zitierungen, citas, citações, citaties, cytowania""",
    "venue": """venue, journal, journal name, journal title, source title, publication, rivista,
        zeitschrift, revue, revista, tijdschrift, czasopismo, published in, conference, source,
        publication title""",
    "kind": "type, document type, publication type, item type, tipo, tipologia, typ",
    "doi": "doi, doi link",
    "url": "url, link, article url",
    "volume": "volume, vol",
    "pages": "pages, pagine, seiten, páginas",
    "issn": "issn",
    "abstract": "abstract",
    "pmid": "pmid, pubmed id",
    "arxiv": "arxiv, arxiv id",
}
COLUMNS: dict[str, str] = {}
for _field, _headings in _HEADINGS.items():
    for _heading in _headings.split(","):
        COLUMNS.setdefault(heading_key(_heading), _field)

_COUNTERS = {
    "scopus": "scopus",
    "wos": "wos",
    "webofscience": "wos",
    "scholar": "scholar",
    "googlescholar": "scholar",
    "gs": "scholar",
    "openalex": "openalex",
    "crossref": "crossref",
    "semanticscholar": "semanticscholar",
}
_COUNT_HEADINGS = {
    key: source
    for name, source in _COUNTERS.items()
    for count, field in COLUMNS.items()
    if field == "citations"
    for key in (name + count, count + name, f"{count}in{name}")
}
# The CSV that a Google Scholar profile exports. It has no counts, and marks no list as cut.
_SCHOLARS = frozenset(
    {"authors", "title", "publication", "volume", "number", "pages", "year", "publisher"}
)
_MOST_NAMES_AT_SCHOLAR = 10


def read_table(table: Table, filename: str) -> list[PublicationList]:
    """Return a list for each column of counts, such as "Citations (Scopus)"."""
    fields = {COLUMNS.get(key) for key in table.keys}
    counts = _count_columns(table)
    if "title" not in fields or not (counts or fields & {"authors", "year", "doi", "venue"}):
        raise BylineError(
            f"{filename} is not a list of papers. That needs a column of titles, and one of "
            "authors, years or citations."
        )
    # The keys lose what is in brackets, so each column of counts gets a key of its own.
    keys = list(table.keys)
    for source, at in counts.items():
        keys[at] = f"by {source}"
    table = replace(table, keys=tuple(keys))
    uncounted = "scholar_csv" if _SCHOLARS.issubset(keys) else "spreadsheet"
    return [_read(table, ListBuilder(filename, source)) for source in counts or [uncounted]]


def _count_columns(table: Table) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, heading in enumerate(table.headings):
        if source := _COUNT_HEADINGS.get("".join(words(heading))):
            columns.setdefault(source, at)
    if not columns:
        # A bare "Citations" comes before one with an aside, such as "(last 5 years)".
        plain = [at for at, key in enumerate(table.keys) if COLUMNS.get(key) == "citations"]
        plain.sort(key=lambda at: "(" in table.headings[at])
        columns = {"spreadsheet": plain[0]} if plain else {}
    return columns


def _read(table: Table, builder: ListBuilder) -> PublicationList:
    columns = {f"by {builder.source}": "citations"} | COLUMNS
    if "title" in table.keys:
        columns["publicationtitle"] = "venue"  # as in Zotero's CSV
    rows = list(builder.rows(table, columns))
    firm = any(has_firm_breaks(cells.get("authors", "")) for _, cells in rows)
    # People add a column of counts to Scholar's CSV, whose long lists stay cut.
    scholars = _SCHOLARS.issubset(table.keys)
    for place, cells in rows:
        cell = cells.get("authors", "")
        authors = (
            _scholars_authors(cell)
            if scholars
            else _with_count(authors_in_cell(cell, firm_breaks=firm), cells)
        )
        builder.add(FileRecord.from_cells(place, authors, cells))
    return builder.finish()


def _scholars_authors(cell: str) -> AuthorList:
    """Read "Bruni, Ada; Dalla, Carlo;". A list as long as Scholar's longest may have been cut."""
    authors = authors_in_cell(cell, firm_breaks=True)
    longest = len(authors.people) + len(authors.groups) == _MOST_NAMES_AT_SCHOLAR
    return replace(authors, complete=False) if longest else authors


def _with_count(authors: AuthorList, cells: Mapping[str, str]) -> AuthorList:
    """Apply the row's number of authors, if it is larger than the number of names."""
    count, named = typed_number(cells.get("author_count", "")), len(authors.people)
    if not count or count <= named or authors.groups:
        return authors
    # Publish or Perish counts the ellipsis as one author, and people copy that column.
    if authors.cut and count == named + 1:
        return authors
    return replace(authors, complete=False, stated_count=count)
