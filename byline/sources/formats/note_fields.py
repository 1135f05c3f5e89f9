"""Handle the facts that BibTeX, RIS and CSL have no standard field for.

Databases write citation counts into the notes, and Byline's own exports describe the completeness
of each author list in a field of their own.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from byline.records import AuthorList, PublicationList
from byline.sources.formats.record_ids import scopus_id, service_of, wos_id
from byline.sources.formats.records import FileRecord, ListBuilder, export_date_in

_NUMBER = r"(\d+(?:[.,]\d{3})*)"
_WOS = re.compile(rf"Times Cited in Web of Science Core Collection:\s*{_NUMBER}", re.IGNORECASE)
_SCOPUS = re.compile(rf"\bcited by\s*(?:\(since \d+\))?:?\s*{_NUMBER}", re.IGNORECASE)
_POP = re.compile(r"(?<!\d)(\d+) cites:\s*(\S*)")
_POP_DATE = "Query date:"

FIELD = "author-list"
_INCOMPLETE = "may be incomplete"
_START_MISSING = "first names may be missing"
_MEMBERS = {True: "group members listed", False: "group members not listed"}
_COUNT = re.compile(r"(\d{1,6}) authors")


def list_with_noted_counts(
    builder: ListBuilder, records: Sequence[tuple[FileRecord, str]]
) -> list[PublicationList]:
    """Build the list from (record, notes) pairs, with the citation counts that the notes give."""
    counts = [_count(record, notes) for record, notes in records]
    counters = {count[0] for count in counts if count}
    from_pop = [_POP_DATE in notes or bool(_POP.search(notes)) for _, notes in records]
    # On an uncited paper, Publish or Perish writes only the date of its query. So do the older
    # exports of Scopus, which never write a count of 0.
    older_scopus = counters == {"scopus"} and ("scopus", "0") not in counts
    uncited = [
        pop or (older_scopus and "Export Date:" in notes and "Scopus" in notes)
        for pop, (_, notes) in zip(from_pop, records, strict=True)
    ]
    covered = sum(bool(count or zero) for count, zero in zip(counts, uncited, strict=True))
    # A personal library mixes records from many places, so its counts are not one source's list.
    one_source = len(counters) == 1 and covered * 2 >= len(records)
    if one_source:
        builder = builder.fork(counters.pop())
    elif counters:
        builder.note(
            "its citation counts are on few records or from several sources, so none is used."
        )
    find_id = {"scopus": scopus_id, "wos": wos_id}.get(builder.source)
    for (record, notes), count, pop, zero in zip(records, counts, from_pop, uncited, strict=True):
        if one_source:
            record.citations = count[1] if count else "0" if zero else ""
            record.counted_on = record.counted_on or export_date_in(notes)
            record.native_id = find_id(f"{record.url} {notes}") if find_id else None
        if pop and builder.source != "scholar" and len(record.authors.people) == 1:
            # Its Scopus queries give the first author only.
            record.authors = replace(record.authors, complete=False)
        builder.add(record)
    return [builder.finish()]


def _count(record: FileRecord, notes: str) -> tuple[str, str] | None:
    """Return the source and the citation count that the notes give, if any."""
    if not notes:
        return None
    if match := _WOS.search(notes):
        return "wos", match[1]
    if match := _POP.search(notes):
        return service_of(match[2]) or "pop", match[1]
    if "scopus" in f"{notes} {record.url}".lower() and (match := _SCOPUS.search(notes)):
        return "scopus", match[1]
    return None


def marks_of(authors: AuthorList) -> str:
    """Describe an author list for `FIELD`. A complete list without groups needs no description."""
    marks = (
        not authors.complete and _INCOMPLETE,
        not authors.from_start and _START_MISSING,
        authors.stated_count is not None and f"{authors.stated_count} authors",
        bool(authors.groups) and _MEMBERS[authors.members_listed],
    )
    return "; ".join(mark for mark in marks if mark)


def with_marks(authors: AuthorList, marks: str) -> AuthorList:
    """Apply a description that `marks_of` wrote to the names that were read back."""
    if not marks:
        return authors
    count = _COUNT.search(marks)
    return replace(
        authors,
        complete=authors.complete and _INCOMPLETE not in marks,
        from_start=authors.from_start and _START_MISSING not in marks,
        stated_count=int(count[1]) if count else None,
        members_listed=_MEMBERS[True] in marks,
    )
