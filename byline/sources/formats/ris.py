"""Read RIS files from reference managers, publishers and databases."""

import re

from byline.records import AuthorList, PublicationList
from byline.sources.author_lists import author_list, split_names
from byline.sources.fields import page_range
from byline.sources.formats.cell_details import details_of
from byline.sources.formats.note_fields import list_with_noted_counts
from byline.sources.formats.records import FileRecord, ListBuilder, TaggedRecord, tagged_records

START = re.compile(r"^[ \t]*TY\s{1,3}[-‐‑–—−]\s{0,3}\w", re.MULTILINE | re.IGNORECASE)

# The standard has two spaces. One is accepted only after capitals, since "of - " can start a line.
_TAG_LINE = re.compile(
    r"\n\ufeff?[ \t]*([A-Z][A-Z\d](?=\s)|[A-Za-z][A-Za-z\d](?=\s\s))[ \t\xa0]{1,3}[-‐‑–—−]"
)
# Ovid writes its search history after the last record, under a tag that is none of these.
_OF_A_PAPER = frozenset({"TY", "TI", "T1", "AU", "A1"})
_DETAILS = {
    "keywords": "KW",
    "addresses": "AD",
    "isbn": "SN",
    "issue": "IS",
    "publisher": "PB",
    "language": "LA",
    "year": "PY",
    "date": "DA",
}
_BROKEN_OPENING = re.compile(r"\nTY?$")


def read_text(text: str, filename: str) -> list[PublicationList]:
    builder = ListBuilder(filename, "ris")
    records = []
    for tagged in tagged_records(text, _TAG_LINE, "TY"):
        if tagged.closed:
            notes = (
                note for tag in ("N1", "M1", "DB", "AN") for note in tagged.values.get(tag, ())
            )
            records.append((_record(tagged), "\n".join(notes)))
        elif not _OF_A_PAPER.isdisjoint(tagged.values):
            builder.reject(f"line {tagged.line}", "the record ends early, without its 'ER  -'")
    if _BROKEN_OPENING.search(text.rstrip()[-10:]):
        builder.reject("", "it stops at the start of a record")
    return list_with_noted_counts(builder, records)


def _record(tagged: TaggedRecord) -> FileRecord:
    first = tagged.first
    book = first("TY").upper() == "BOOK"
    return FileRecord(
        f"line {tagged.line}",
        first("TI", "T1", "CT") or (first("BT") if book else ""),
        _authors(tagged),
        year=first("PY", "Y1", "DA"),
        venue=first("T2", "JF", "JO", "JA", "J2") or ("" if book else first("BT")),
        kind=f"{first('M3')};{first('TY')}",
        names_editors=bool(first("ED", "A2", "A3")),
        doi=first("DO", "DI"),
        url=first("UR"),
        volume=first("VL"),
        pages=page_range(first("SP"), first("EP")),
        issn=" ".join(tagged.values.get("SN", ())),
        abstract=first("AB", "N2"),
        details=details_of(
            {field: ";".join(tagged.values.get(tag, ())) for field, tag in _DETAILS.items()}
        ),
    )


def _authors(tagged: TaggedRecord) -> AuthorList:
    names: list[str] = []
    sure = True
    for value in tagged.values.get("AU") or tagged.values.get("A1") or ():
        # One name a tag is the rule, but some programs put a name on each further line.
        for line in value.split("\n"):
            if ";" in line or line.count(",") > 1:
                several, clear = split_names(line, firm_breaks=True)
                names, sure = names + several, sure and clear
            else:
                names.append(line)
    half = len(names) // 2
    if half and names[:half] == names[half:] and "10.1109/" in tagged.first("DO"):
        # Some IEEE records give the whole list twice; the half is a lower bound either way.
        return author_list(names[:half], complete=False)
    return author_list(names, complete=sure)
