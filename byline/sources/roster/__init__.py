"""Read a roster of researchers from the table in which an office keeps it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from byline.errors import BylineError
from byline.names.folding import fold
from byline.records import Member
from byline.sources.formats.tabular.layouts import known_headings
from byline.sources.identifiers import guess_person_id
from byline.sources.reading import is_legacy_text
from byline.sources.roster import rows
from byline.sources.roster.duplicates import MAIL_HEADINGS, join_rows, with_one_spelling
from byline.sources.roster.rows import KNOWN_HEADINGS, NAME_HEADINGS, RosterRow, RowReader
from byline.sources.tables.delimited import TableRow
from byline.sources.tables.reader import NoHeaderError, Table, is_roster_heading, read_table

_PAPER_HEADINGS = frozenset({"doi", "cites", "citedby", "sourcetitle", "journal", "abstract"})
# A spreadsheet rounds a long number to "5.72E+10". That is a damaged id, which is reported.
_EXPORT_ID_SHAPES = {
    "scopus": re.compile(r"\d{9}(?!\d*\.[a-z])|\dE\+\d", re.IGNORECASE),
    "researcherid": re.compile(r"\b[A-Z]{1,3}-\d{4}-\d{4}\b", re.IGNORECASE),
}
_ID_HEADING = re.compile(r"\b(ids?|identif\w+|orcid|scopus id|isni|idref|idhal|lattes|cristin)\b")
_UNIT_HEADING = re.compile(
    r"\b(dep(t|art)|dipart|fa[ck][ou]lt|school|college|cent(er|re|ro)|institut|divisi|labor"
    r"|unit[sae]?\b|unidad|group|grup|section|sezion|campus|chair|lehrstuhl|abteil|struttur)"
)
_MISREAD_HEADINGS = " It is not in UTF-8, so its headings may only need its encoding (--encoding)."
_SHARED_FIELDS = ("affiliation", "faculty", "department", "field", "subfield", "rank")


@dataclass(frozen=True, slots=True)
class Roster:
    """The people on a roster. Every row that names someone is in `members` or in `refused`."""

    members: tuple[Member, ...]
    problems: tuple[str, ...] = ()
    """Plain sentences for the user. They include the reasons in `refused`."""
    columns: tuple[tuple[str, str | None], ...] = ()
    """Each heading, and the field that it was read as."""
    refused: tuple[tuple[Member, str], ...] = ()
    """People whose row cannot be used, with the reason. They are to be shown as failed."""
    guessed_names: tuple[str, ...] = ()
    """The names with accents, if the file's encoding had to be guessed."""


def _table_of_people(data: bytes, filename: str, renamed: Mapping[str, str] | None) -> Table:
    try:
        table = read_table(data, filename, KNOWN_HEADINGS, NAME_HEADINGS, renamed)
    except NoHeaderError as error:
        with suppress(NoHeaderError):
            _refuse_papers(read_table(data, filename, _PAPER_HEADINGS), filename)
        raise NoHeaderError(f"{error}{_MISREAD_HEADINGS * is_legacy_text(data)}") from None
    _refuse_papers(table, filename)
    return table


def _refuse_papers(table: Table, filename: str) -> None:
    keys = set(table.keys)
    if keys & _PAPER_HEADINGS and keys & known_headings("title"):
        raise BylineError(
            f"{filename} lists papers, and not people. Give the staff list as the roster, and this "
            "file as its export. `byline indices` reads one person's papers."
        )


def read_roster(data: bytes, filename: str, renamed: Mapping[str, str] | None = None) -> Roster:
    """Read a CSV, xlsx or HTML roster. A bad row is reported, and the other rows are still read."""
    table = _table_of_people(data, filename, renamed)
    fields = [
        None if _holds_something_else(table, at, field) else field
        for at, field in enumerate(rows.fields_of(table.headings))
    ]
    if not {"name", "family_given", "family"}.intersection(fields):
        advice = "Head the family names 'surname'." + _MISREAD_HEADINGS * (not table.unicode)
        raise BylineError(f"{filename} has given names only. {advice}")
    people, problems = _read_rows(table, fields, filename)
    if not people:
        raise BylineError(f"{filename} names nobody. Put one person on each row under the header.")
    members: list[Member] = []
    refused = []
    for person in join_rows(people, by_homepage=rows.is_csrankings(table.keys)):
        member = person.member
        if person.fault:
            reason = f"{filename}, row {member.row} ({member.name}): {person.fault}"
            refused.append((member, reason))
            problems.append((member.row or 0, reason))
        else:
            members.append(member)
    members = with_one_spelling(members)
    problems += _namesakes_in_other_units(members, filename)
    names = (name for one in members for name in (one.name, *one.other_names))
    guessed = () if table.unicode else tuple(name for name in names if not name.isascii())
    return Roster(
        members=tuple(members),
        problems=(
            *table.notes,
            *_encoding_warnings(guessed, filename),
            *_unread_columns(table, fields, filename),
            *(sentence for _, sentence in sorted(problems)),
        ),
        columns=tuple(
            (heading, "email" if fold(heading) in MAIL_HEADINGS else field)
            for heading, field in zip(table.headings, fields, strict=True)
            if heading
        ),
        refused=tuple(refused),
        guessed_names=guessed,
    )


def _holds_something_else(table: Table, column: int, field: str | None) -> bool:
    """Whether a column's cells show that its heading has another meaning.

    "Publications" can head counts as well as file names. "Scopus" can head an h-index or a file
    name, and "Researcher ID" the office's own numbers.
    """
    if field != "files" and field not in rows.EXPORT_SCHEMES:
        return False
    cells = [cell for row in table.rows if (cell := row.cells[column])]
    if field == "files":
        return bool(cells) and all(map(str.isdecimal, cells))
    return bool(cells) and not any(map(_EXPORT_ID_SHAPES[field].search, cells))


def _read_rows(
    table: Table, fields: Sequence[str | None], filename: str
) -> tuple[list[RosterRow], list[tuple[int, str]]]:
    reader = RowReader(table, fields)
    people, problems = [], []
    first_seen: dict[tuple[str, ...], int] = {}
    mostly_filled = 2 * sum(map(_is_lone_cell, table.rows)) <= len(table.rows)
    for row in _unmerged(table, fields):
        if (person := reader.read(row)) is None:
            problem = "has no name and is left out. If it is a person, add the name"
        elif _is_heading(person.member, alone=mostly_filled and _is_lone_cell(row)):
            problem = (
                f"('{person.member.name}') is taken for a heading or a total, and is left out. "
                "If it is a person, add an identifier"
            )
        elif (earlier := first_seen.setdefault(row.cells, row.number)) != row.number:
            problem = f"repeats row {earlier} and is read once. If they are two people, add ids"
        else:
            people.append(person)
            where = f"{filename}, row {row.number} ({person.member.name})"
            problems += [(row.number, f"{where} {problem}.") for problem in person.problems]
            continue
        problems.append((row.number, f"{filename}, row {row.number} {problem}."))
    return people, problems


def _unmerged(table: Table, fields: Sequence[str | None]) -> Iterator[TableRow]:
    """Copy a merged cell, such as a department, to each of the rows that it spans."""
    shared = {at for at, field in enumerate(fields) if field in _SHARED_FIELDS}
    above = ("",) * len(fields)
    for row in table.rows:
        if taken := row.merged and shared.intersection(row.merged):
            cells = (above[at] if at in taken else cell for at, cell in enumerate(row.cells))
            row = replace(row, cells=tuple(cells))
        above = row.cells
        yield row


def _is_lone_cell(row: TableRow) -> bool:
    return row.cells.count("") == len(row.cells) - 1


def _is_heading(member: Member, *, alone: bool) -> bool:
    identified = member.ids or any(not file.isdecimal() for file in member.files)
    return not identified and is_roster_heading(member.name, alone=alone)


def _encoding_warnings(names: Sequence[str], filename: str) -> Iterator[str]:
    """Warn if the encoding was guessed, because a name with a wrong letter will not be found."""
    if names:
        yield (
            f"{filename} is not in UTF-8, and was read as Western European text: "
            f"{'; '.join(names[:5])}. If a letter is wrong, save the file as 'CSV UTF-8' or .xlsx."
        )


def _namesakes_in_other_units(members: Sequence[Member], filename: str) -> list[tuple[int, str]]:
    """Point out rows that may be one person's joint appointment, though nothing proves it."""
    first: dict[tuple[str, str | None], Member] = {}
    problems = []
    for member in members:
        other = first.setdefault((fold(member.name), member.affiliation), member)
        distinct = (member.staff_id and other.staff_id) or (member.ids and other.ids)
        if member.departments != other.departments and not distinct:
            sentence = (
                f"{filename}: rows {other.row} and {member.row} are read as two people called "
                f"{member.name}. If it is one person in two units, give both rows the same id."
            )
            problems.append((member.row or 0, sentence))
    return problems


def _unread_columns(table: Table, fields: Sequence[str | None], filename: str) -> Iterator[str]:
    """Name each ignored column that seems to hold ids or units. They may be a supervisor's."""
    for at, field in enumerate(fields):
        if field not in (None, "staff_id", "homepage"):
            continue
        ids = (guess_person_id(row.cells[at][:300]) for row in table.rows[:200] if row.cells[at])
        scheme = next((found.partition(":")[0] for found in ids if found), None)
        # A staff number, such as A12345678, can look like OpenAlex's ids.
        if scheme and scheme not in fields and (field, scheme) != ("staff_id", "openalex"):
            yield (
                f"{filename}: column {at + 1} ('{table.headings[at]}') seems to hold {scheme} ids, "
                f"and was not read as such. If they are these people's own, head it '{scheme}'."
            )
        elif not field and any(row.cells[at] for row in table.rows):
            column = f"{filename}: column {at + 1} ('{table.headings[at]}') was not used."
            if _ID_HEADING.search(heading := fold(table.headings[at])):
                yield f"{column} If it holds ids, head it 'staff id', 'scopus' or the like."
            elif _UNIT_HEADING.search(heading):
                yield f"{column} If it holds units, head it 'department' or 'faculty'."
