"""A file as people save it reads the same as a clean one."""

import csv
import html
import io
import json
import subprocess
import sys
import unicodedata
from dataclasses import replace

import pytest
from msgspec import structs
from openpyxl import Workbook

from byline.sources.files import read_files
from byline.sources.roster import read_roster

TITLE = "Café society; a “test”, again"
TABLES = {
    "roster": [
        ["Name", "ORCID", "Publications", "Department"],
        ["Fermo, Niccolò", "0000-0002-1825-0097", "a.csv;b.csv", "Física"],
        ["Ada Bruni", "", "", "Law, Ethics"],
    ],
    "pop": [
        ["Cites", "Authors", "Title", "Year", "CitesURL"],
        ["12", "N Fermò, A Bruni…", TITLE, "2020", "https://scholar.google.com/scholar?cites=1"],
    ],
    "scopus": [
        ["Authors", "Author(s) ID", "Title", "Year", "Cited by", "EID"],
        ["Fermò N.; Bruni A.", "1; 2", TITLE, "2020", "12", "2-s2.0-1"],
    ],
    "wos": [["PT", "AU", "TI", "TC", "PY"], ["J", "Fermò, N; Bruni, A", TITLE, "12", "2020"]],
    "scholar_csv": [
        ["Authors", "Title", "Publication", "Volume", "Number", "Pages", "Year", "Publisher"],
        ["Fermò, Nico; Bruni, Ada; ", TITLE, "J", "1", "2", "3-4", "2020", ""],
    ],
    "spreadsheet": [["Titre", "Auteurs", "Année"], [TITLE, "N Fermò, A Bruni", "2020"]],
}
TEXTS = {
    "bibtex": f"@article{{k,\n author = {{Fermò, N. and\n Bruni, A.}},\n title = {{{TITLE}}}\n}}\n",
    "ris": f"TY  - JOUR\nAU  - Fermò, N.\nAU  - Bruni, A.\nTI  - {TITLE}\nER  - \n",
    "wos": f"FN Clarivate\nVR 1.0\nPT J\nAU Fermò, N\n   Bruni, A\nTI {TITLE}\nTC 12\nER\n\nEF",
    "pop": json.dumps(
        [{"title": TITLE, "cites": 12, "authors": ["N Fermò", "A Bruni"]}],
        indent=1,
        ensure_ascii=False,
    ),
    "csl": json.dumps(
        [{"title": TITLE, "author": [{"family": "Fermò"}, {"family": "Bruni"}]}],
        indent=1,
        ensure_ascii=False,
    ),
}


def delimited(rows, **dialect):
    csv.writer(out := io.StringIO(), **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def xlsx(rows):
    book = Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(out := io.BytesIO())
    return out.getvalue()


def html_table(rows):
    cells = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


TEXT_CHANGES = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "accents apart": lambda text: unicodedata.normalize("NFD", text),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "empty lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no last line end": str.rstrip,
}
TABLE_CHANGES = {
    **{f"separator {s!r}": lambda rows, s=s: delimited(rows, delimiter=s) for s in ";\t|"},
    "sep line": lambda rows: "sep=;\n" + delimited(rows, delimiter=";"),
    "all quoted": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL),
    "upper-case headings": lambda rows: delimited([map(str.upper, rows[0]), *rows[1:]]),
    "lower-case headings": lambda rows: delimited([map(str.lower, rows[0]), *rows[1:]]),
    "title": lambda rows: delimited([["Review; 2026, draft"], ["Department", "Law"], [], *rows]),
    "empty rows": lambda rows: delimited(line for row in rows for line in ([""] * 4, row)),
    "empty columns": lambda rows: delimited(["", *row, ""] for row in rows),
    "other order": lambda rows: delimited(row[::-1] for row in rows),
    "padded": lambda rows: delimited([f" {cell}\xa0" for cell in row] for row in rows),
    "xlsx": lambda rows: xlsx([["Review"], [], *rows]),
    "html": html_table,
    "other column": lambda rows: delimited([*row, "Remark"] for row in rows),
    "pasted in a fence": lambda rows: f"```\n{delimited(rows)}```\n",
    **{name: lambda rows, f=f: f(delimited(rows)) for name, f in TEXT_CHANGES.items()},
}


def result(kind, content):
    data = content.encode() if isinstance(content, str) else content
    if kind == "roster":
        roster = read_roster(data, "f")
        assert len(roster.members) == 2
        assert all("not in UTF-8" in problem for problem in roster.problems)
        return [replace(member, row=None, extra=()) for member in roster.members]
    (found,) = read_files([("f", data)])
    assert [(each.title, len(each.authors.people)) for each in found.listings] == [(TITLE, 2)]
    (paper,) = found.listings
    paper = replace(paper, details=structs.replace(paper.details, columns=()))
    notes = [note for note in found.notes if "not in UTF-8" not in note]
    return replace(found, listings=(paper,), notes=notes)


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("change", TABLE_CHANGES)
def test_tables(kind, change):
    rows = TABLES[kind]
    assert result(kind, TABLE_CHANGES[change](rows)) == result(kind, delimited(rows))


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("change", TEXT_CHANGES)
def test_texts(kind, change):
    assert result(kind, TEXT_CHANGES[change](TEXTS[kind])) == result(kind, TEXTS[kind])


@pytest.mark.parametrize("kind", ["bibtex", "ris", "wos"])
def test_a_title_above_the_records(kind):
    titled = "My papers, 2026\nBY Ada Bruni\nID - 7\n\n" + TEXTS[kind]
    assert result(kind, titled) == result(kind, TEXTS[kind])


@pytest.mark.parametrize("kind", ["bibtex", "ris", "wos"])
def test_tags_in_the_other_letter_case(kind):
    text = TEXTS[kind]
    for tag in ("article", "author", "title", "TY", "AU", "TI", "ER", "PT", "TC", "EF"):
        text = text.replace(tag, tag.swapcase())
    assert result(kind, text) == result(kind, TEXTS[kind])


def test_a_csv_loads_no_heavy_library(pytestconfig):
    script = (
        "import sys, byline.sources.roster, byline.sources.files as files;"
        "files.read_files([('f', b'Title,Year\\nA,2020')]);"
        "assert not {'openpyxl', 'lxml', 'pylatexenc', 'python_calamine'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=pytestconfig.rootpath)
