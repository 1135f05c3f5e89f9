"""What an institution's export holds beyond the roster, as tables that every format shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from byline.results.assessment import certainty
from byline.results.exports import Export, ExportContents
from interfaces.reports.terminal.text import counted
from interfaces.reports.wording import source_name

_MOST_FILES_NAMED = 5


@dataclass(frozen=True, slots=True)
class ExportTable:
    name: str
    """The name of its file, and of its part of a page."""
    title: str
    advice: str
    headings: tuple[str, ...]
    rows: Sequence[Sequence[str | int | float | None]]


TABLE_NAMES = ("proposed-ids", "unlisted-authors", "unmatched-papers")


def describe_export(contents: ExportContents) -> str:
    files = ", ".join(contents.files[:_MOST_FILES_NAMED])
    if more := contents.files[_MOST_FILES_NAMED:]:
        files += f" and {counted(len(more), 'more file')}"
    sizes = (f"{counted(size, 'paper')} from {source_name(name)}" for name, size in contents.papers)
    return f"The export ({files}) has {' and '.join(sizes)}."


def export_tables(export: Export) -> list[ExportTable]:
    """Return the tables in the order of `TABLE_NAMES`. Each has its most important rows first."""
    leftovers = export.leftovers()
    proposed = sorted(export.proposed_ids(), key=lambda pair: -pair[1].papers)
    ids = ExportTable(
        TABLE_NAMES[0],
        "Author ids that the roster lacks",
        "Check each id, and add it to the person's row. Its papers are then certain.",
        ("Researcher", "Staff id", "Author id", "Printed as", "Papers", "Attribution"),
        [
            (who.name, who.staff_id, one.id, one.printed_name, one.papers, certainty(one.certain))
            for who, one in proposed
        ],
    )
    authors = ExportTable(
        TABLE_NAMES[1],
        "Frequent authors who are not on the roster",
        "They may be staff who were left out, or who publish under another name.",
        ("Author", "Author ids", "Papers", "Latest year", "At the institution"),
        [
            (one.name, " ".join(one.ids), one.papers, one.last_year, _yes(one.at_institution))
            for one in leftovers.authors
        ],
    )
    papers = ExportTable(
        TABLE_NAMES[2],
        "Papers that matched nobody",
        "They count for no researcher. Most are by students or former staff.",
        ("Citations", "Year", "Title", "First authors", "Record", "DOI"),
        [
            (one.citations, one.year, one.title, "; ".join(one.first_authors), one.id, one.doi)
            for one in leftovers.papers
        ],
    )
    return [ids, authors, papers]


def _yes(known: bool) -> str:
    return "yes" if known else "unknown"
