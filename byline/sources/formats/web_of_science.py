"""Read Web of Science's plain text, tab-delimited and spreadsheet exports."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from byline.names.parsing import parse_name
from byline.records import Author, AuthorList, PublicationList
from byline.sources.author_lists import author_list, cut_by_excel
from byline.sources.fields import page_range
from byline.sources.formats.records import FileRecord, ListBuilder, tagged_records
from byline.sources.identifiers import orcid
from byline.sources.tables.reader import Table, heading_key

# Each tag, and its heading in the spreadsheet. TC counts within the Core Collection.
_TAGS = {
    "AU": "Authors",
    "AF": "Author Full Names",
    "CA": "Group Authors",
    "GP": "Book Group Authors",
    "TI": "Article Title",
    "SO": "Source Title",
    "DT": "Document Type",
    "AB": "Abstract",
    "C1": "Addresses",
    "OI": "ORCIDs",
    "CR": "Cited References",
    "TC": "Times Cited, WoS Core",
    "SN": "ISSN",
    "EI": "eISSN",
    "PY": "Publication Year",
    "EA": "Early Access Date",
    "VL": "Volume",
    "BP": "Start Page",
    "EP": "End Page",
    "AR": "Article Number",
    "DI": "DOI",
    "PM": "Pubmed Id",
    "UT": "UT (Unique WOS ID)",
}
COLUMNS = {heading_key(heading): tag for tag, long in _TAGS.items() for heading in (tag, long)}
START = re.compile(r"^(?:PT [A-Z]\s*$|FN (?:Clarivate|Thomson|ISI))", re.MULTILINE | re.IGNORECASE)

_ONE_A_LINE = frozenset({"AU", "AF", "CA", "GP", "C1", "CR"})
_TAG_LINE = re.compile(r"\n\ufeff?([A-Za-z][A-Za-z\d])(?:[ \t]|(?=\n|$))")
_FILE_NAME = re.compile(r"FN (?:Clarivate|Thomson|ISI)", re.IGNORECASE)
_END_OF_FILE = re.compile(r"^EF\W*?$", re.MULTILINE | re.IGNORECASE)
_NEXT_LINE = re.compile(r"\n\s*")
_ADDRESS = re.compile(r"\[([^][]+)\] ([^[;]+)")
_CITED_DOI = re.compile(r"doi \[?(10\.\d{4,9}/[^\s,\]]*[^\s,;.\]])")
_ACCESSION = re.compile(r"(?:WOS|ISI):(\w+)", re.IGNORECASE)


def recognises_table(table: Table) -> bool:
    keys = set(table.keys)
    return {"ti", "au"} <= keys or {"ti", "tc"} <= keys or bool(keys & {"timescitedwoscore", "ut"})


def read_table(table: Table, filename: str) -> list[PublicationList]:
    builder = ListBuilder(filename, "wos")
    for place, cells in builder.rows(table, COLUMNS):
        builder.add(_record(place, cells))
    return [builder.finish()]


def read_text(text: str, filename: str) -> list[PublicationList]:
    builder = ListBuilder(filename, "wos")
    start = START.search(text)
    skipped = text.count("\n", 0, start.start()) if start else 0
    body = text[start.start() :] if start else text
    for record in tagged_records(body, _TAG_LINE, "PT"):
        place = f"line {record.line + skipped}"
        if not record.closed:
            builder.reject(place, "the record ends early, without its 'ER'")
            continue
        cells = {
            tag: _NEXT_LINE.sub("; " if tag in _ONE_A_LINE else " ", "\n".join(values))
            for tag, values in record.values.items()
            if tag in _TAGS
        }
        builder.add(_record(place, cells))
    if _breaks_off(body):
        builder.reject("", "it has no closing 'EF', so records may be missing from its end")
    return [builder.finish()]


def _breaks_off(text: str) -> bool:
    """Whether an export lacks its "EF". Each of several that were joined by hand needs its own."""
    _, *exports = _FILE_NAME.split(text)
    for export in exports or [text]:
        ends = [match.end() for match in _END_OF_FILE.finditer(export)]
        if not ends or START.search(export, ends[-1]):
            return True
    return False


def wos_id(text: str) -> str | None:
    """Extract an accession number, and give it the current prefix "WOS:"."""
    match = _ACCESSION.search(text)
    return f"WOS:{match[1].upper()}" if match else None


def _record(place: str, cells: Mapping[str, str]) -> FileRecord:
    cited = _CITED_DOI.findall(cells.get("CR", "").lower())
    return FileRecord(
        place,
        cells.get("TI", ""),
        _authors(cells),
        year=cells.get("PY") or cells.get("EA", ""),
        citations=cells.get("TC", ""),
        venue=cells.get("SO", ""),
        kind=cells.get("DT", ""),
        doi=cells.get("DI", ""),
        volume=cells.get("VL", ""),
        pages=page_range(cells.get("BP", ""), cells.get("EP", "")) or cells.get("AR", ""),
        issn=f"{cells.get('SN', '')} {cells.get('EI', '')}",
        abstract=cells.get("AB", ""),
        pmid=cells.get("PM", ""),
        native_id=wos_id(cells.get("UT", "")),
        references=tuple(["doi:" + found for found in dict.fromkeys(cited)]),
    )


def _items(cell: str) -> list[str]:
    return [item for part in cell.split(";") if (item := part.strip())]


def _authors(cells: Mapping[str, str]) -> AuthorList:
    cell = max(cells.get("AF", ""), cells.get("AU", ""), key=lambda names: names.count(";"))
    names = _items(cell or cells.get("AU", ""))
    places = defaultdict(list)
    for people, address in _ADDRESS.findall(cells.get("C1", "")):
        for name in _items(people):
            places[name].append(address.rstrip(". "))
    # The ORCID iDs come in no order, so only an exact and unique name ties one to an author.
    ids, bearers = {}, Counter(names)
    for item in _items(cells.get("OI", "")):
        name, _, number = item.rpartition("/")
        if (found := orcid(number)) and bearers[name] == 1:
            ids[name] = (f"orcid:{found}",)
    items = [
        Author(parse_name(name), ids.get(name, ()), tuple(places.get(name, ())))
        if name in places or name in ids
        else name
        for name in names
    ]
    # GP is the organisation that issued the proceedings, such as "IEEE", and is not a co-author.
    groups = _items(cells.get("CA", "") if names else cells.get("CA") or cells.get("GP", ""))
    return author_list(items, groups=groups, cut=cut_by_excel(cell))
