"""Read PubMed's own export (.nbib, or MEDLINE text). It has no citation counts."""

import re
from collections.abc import Sequence
from dataclasses import replace

from byline.records import AuthorList, PublicationList
from byline.sources.author_lists import Printed, author_list
from byline.sources.fields import kind_of, year_in
from byline.sources.formats.cell_details import details_of
from byline.sources.formats.records import FileRecord, ListBuilder
from byline.sources.identifiers import orcid, tagged

START = re.compile(r"^PMID ?[-–] ?\d", re.MULTILINE | re.IGNORECASE)

_TAG_LINE = re.compile(r"\n(?=[A-Za-z ]{4}[-–]|[A-Z]{2,4} ?[-–] )([A-Za-z]{2,4}) *[-–]")
# In about these years, MEDLINE recorded at most this many authors of a paper.
_MEDLINE_LIMITS = {10: range(1983, 1996), 25: range(1995, 2000)}

Lines = Sequence[tuple[str, str]]


def read_text(text: str, filename: str) -> list[PublicationList]:
    builder = ListBuilder(filename, "pubmed")
    before, *parts = _TAG_LINE.split("\n" + text.replace("\xa0", " "))
    number = before.count("\n")
    records: list[tuple[str, list[tuple[str, str]]]] = []
    for written, value in zip(parts[::2], parts[1::2], strict=True):
        number += 1
        if (tag := written.upper()) == "PMID":
            records.append((f"line {number}", []))
        if records:
            records[-1][1].append((tag, " ".join(value.split())))
        number += value.count("\n")
    # An article's record ends with "SO", and a book's has "BTI" in its place.
    if "SO" in dict(records[0][1]) and not dict(records[-1][1]).keys() & {"SO", "BTI"}:
        builder.reject(records.pop()[0], "the record ends early, without its 'SO'")
    for place, lines in records:
        builder.add(_record(place, lines))
    return [builder.finish()]


def as_medline_list(authors: AuthorList, year: int | None) -> AuthorList:
    """Mark a list as not complete if its length is exactly MEDLINE's limit for that year."""
    at_limit = year in _MEDLINE_LIMITS.get(len(authors.people), ())
    return replace(authors, complete=False) if at_limit else authors


def _record(place: str, lines: Lines) -> FileRecord:
    def every(*tags: str) -> list[str]:
        return [value for tag, value in lines if tag in tags]

    first = dict(reversed(lines)).get
    date, types = first("DP", ""), every("PT")
    cells = {"keywords": ";".join(every("OT")), "language": first("LA", ""), "date": date}
    return FileRecord(
        place,
        (first("TI") or first("BTI", "")).removesuffix("."),
        as_medline_list(_authors(lines), year_in(date)),
        year=date,
        venue=first("JT") or first("BTI", ""),
        kind="book chapter" if first("BTI") else kind_of(*types).value if types else "",
        doi=next((each[:-5] for each in every("LID", "AID") if each.endswith("[doi]")), ""),
        volume=first("VI", ""),
        pages=first("PG", ""),
        issn=" ".join(every("IS")),
        abstract=first("AB", ""),
        pmid=first("PMID", ""),
        native_id=first("PMID"),
        retracted="Retracted Publication" in types,
        details=details_of(cells | {"issue": first("IP", "")}),
    )


def _authors(lines: Lines) -> AuthorList:
    """An author's lines are the full name, the short one, and then any ids and addresses."""
    people: list[Printed] = []
    previous, is_author = "", False
    for tag, value in lines:
        if tag == "FAU" or (tag == "AU" and previous != "FAU"):
            people.append(Printed(value))
        elif is_author and tag == "AUID":
            people[-1] = people[-1]._replace(ids=people[-1].ids + tagged(orcid=orcid(value)))
        elif is_author and tag == "AD":
            people[-1] = people[-1]._replace(affiliations=(*people[-1].affiliations, value))
        is_author = tag in ("FAU", "AU") or (is_author and tag in ("AUID", "AD"))
        previous = tag
    return author_list(people, groups=[value for tag, value in lines if tag == "CN"])
