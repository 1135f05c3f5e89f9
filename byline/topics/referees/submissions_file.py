"""Read a file of submissions: CSV, xlsx or an HTML table, one submission a row."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from byline.errors import BylineError
from byline.sources.author_lists import author_list, cut_by_excel, has_firm_breaks
from byline.sources.fields import plain_text, plain_texts
from byline.sources.tables.delimited import TableRow
from byline.sources.tables.reader import Table, read_table
from byline.topics.referees.author_cells import BRACKETED, read_author_cell, split_institutions
from byline.topics.referees.values import Submission

MAX_SUBMISSIONS = 100_000

_HEADINGS = {
    "title": """title titles papertitle submissiontitle articletitle manuscripttitle proposaltitle
        projecttitle outputtitle documenttitle titolo titre titel titulo""",
    "abstract": """abstract abstracts summary description paperabstract sommario riassunto resume
        resumen resumo zusammenfassung""",
    "authors": """authors author authornames authorname authorfullnames coauthors coauthor
        firstauthor correspondingauthor otherauthors applicants applicant coapplicants investigators
        principalinvestigator coinvestigators autori autore auteurs auteur autoren autor autores""",
    "institutions": """institutions institution affiliations affiliation authoraffiliations
        authoraffiliation authorinstitution authorinstitutions organisation organisations
        organization organizations university universities istituzione istituzioni affiliazione
        affiliazioni ateneo ente etablissement institucion instituciones instituicao einrichtung
        ror rorid rorids""",
    "emails": "email emails authoremail authoremails contactemail correspondingauthoremail",
    "id": "id submissionid paperid manuscriptid proposalid number no code codice submissionnumber",
}
_FIELD_OF = {heading: field for field, known in _HEADINGS.items() for heading in known.split()}
_VAGUE = frozenset({"title", "titolo", "titre", "titel", "titulo", "no", "number", "code", ""})
_NUMBERED = {
    f"{heading}{number}": field
    for heading, field in _FIELD_OF.items()
    if field in ("authors", "institutions")
    for number in range(1, 21)
}


@dataclass(frozen=True, slots=True)
class SubmissionFile:
    submissions: tuple[Submission, ...]
    notes: tuple[str, ...] = ()
    """Plain sentences for the user, such as a column that is absent."""
    guessed_authors: tuple[str, ...] = ()
    """The authors' cells with accents, if the file's encoding had to be guessed."""


def read_submissions(data: bytes, filename: str) -> SubmissionFile:
    """Read the columns title and, where present, id, abstract, authors and institutions.

    Without an id column, submissions are numbered from 1. A row that cannot be read is an error,
    since a submission that is silently dropped gets no referees.
    """
    titles = _HEADINGS["title"].split()
    table = read_table(data, filename, _FIELD_OF | _NUMBERED, titles)
    if not 0 < len(table.rows) <= MAX_SUBMISSIONS:
        raise BylineError(
            f"{filename} has {len(table.rows):,} rows under its headings. "
            f"Give from 1 to {MAX_SUBMISSIONS:,} submissions, one a row."
        )
    columns = _columns(table)
    firm = any(
        has_firm_breaks(BRACKETED.sub("", row.cells[at]))
        for row in table.rows
        for at in columns["authors"]
    )
    submissions = tuple(
        _submission(row, number, columns, firm, filename)
        for number, row in enumerate(table.rows, 1)
    )
    key, times = Counter(one.id for one in submissions).most_common(1)[0]
    if times > 1:
        raise BylineError(
            f"{filename} has {times} rows with the id '{key}'. Give each submission one row and "
            "an id of its own, with semicolons between its authors."
        )
    cells = (row.cells[at] for row in table.rows for at in columns["authors"])
    guessed = () if table.unicode else tuple(cell for cell in cells if not cell.isascii())
    notes = (*table.notes, *_missing_column_notes(submissions, filename))
    return SubmissionFile(submissions, notes, guessed)


def _columns(table: Table) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {field: [] for field in _HEADINGS}
    for at, (key, heading) in enumerate(zip(table.keys, table.headings, strict=True)):
        if field := "id" if heading == "#" else _FIELD_OF.get(key) or _NUMBERED.get(key):
            columns[field].append(at)
    for field in ("title", "id"):
        # Beside "Paper title", "Title" is the author's; beside "Paper id", "No" counts rows.
        columns[field] = sorted(columns[field], key=lambda at: table.keys[at] in _VAGUE)[:1]
    return columns


def _submission(
    row: TableRow, number: int, columns: dict[str, list[int]], firm_breaks: bool, filename: str
) -> Submission:
    if row.fault or any(row.spilled):
        fault = row.fault or "it has more cells than the header"
        raise BylineError(f"{filename}, row {row.number}: {fault}. Correct that row.")
    cells = {
        field: [row.cells[at] for at in places if row.cells[at]]
        for field, places in columns.items()
    }
    title, abstract, key = (
        plain_text(next(iter(cells[field]), "")) for field in ("title", "abstract", "id")
    )
    if not title:
        raise BylineError(f"{filename}, row {row.number} has no title. Add it, or delete the row.")
    read = [read_author_cell(cell, firm_breaks=firm_breaks) for cell in cells["authors"]]
    contacts = read_author_cell("; ".join(cells["emails"]), firm_breaks=True)
    authors = author_list(
        (one.printed for one in read), cut=any(map(cut_by_excel, cells["authors"]))
    )
    stated = [
        one for cell in cells["institutions"] for one in split_institutions(cell.strip(";| "))
    ]
    beside = [institution for one in read for institution in one.institutions]
    # One column may name an institution once for several authors, so only a gap in it shows.
    one_each = len(columns["institutions"]) > 1 or not stated
    too_few = one_each and 0 < len(stated) + len(beside) < len(authors.people)
    has_gap = len(stated) == len(authors.people) and not all(map(str.strip, stated))
    return Submission(
        key or (f"row {row.number}" if columns["id"] else str(number)),
        title,
        abstract or None,
        authors,
        plain_texts((*stated, *beside)),
        unread=tuple(text for one in read for text in one.unread),
        partly_affiliated=too_few or has_gap,
        emails=tuple(email for one in (*read, contacts) for email in one.emails),
        hidden_names=tuple(name for one in (*read, contacts) for name in one.hidden_names),
    )


def _missing_column_notes(submissions: tuple[Submission, ...], filename: str) -> Iterable[str]:
    if not any(one.authors.people for one in submissions):
        yield f"{filename} names no authors, so co-authors cannot be left out. Add 'authors'."
    if not any(one.institutions for one in submissions):
        yield f"{filename} names no institutions, so colleagues cannot be told. Add 'institutions'."
