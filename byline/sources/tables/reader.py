"""Find the table in delimited text, a workbook, or an HTML page that is saved as .xls.

This also recognises the rows that are not data, such as section headings, totals and footnotes.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from byline.errors import BylineError
from byline.names.folding import fold, word_set, words
from byline.sources.tables.delimited import DelimitedText, TableRow, delimited_readings
from byline.sources.tables.sheets import MAX_CELLS, UNSAVED, Sheet, html_sheets, workbook_sheets
from byline.sources.text import decode_with_encoding

MAX_BYTES = 500_000_000
MAX_ROWS = 1_000_000
TITLE_ROWS = 50
"""How many filled rows may stand above the header."""
_LARGE_TABLE_ROWS = 10_000

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""The first bytes of an xlsx or ods workbook, and of an xls one."""
_UNREADABLE = {
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a compressed file",
}
_UNSAVED_FAULT = (
    "a formula has no saved value (a spreadsheet program gives it one when it saves the file)"
)
_ASIDE = re.compile(r"[(（][^()（）]*[)）]|\[[^][]*\]")
_HTML_TABLE = re.compile(r"\s*<.*?(?<=<)tr[\s>]", re.IGNORECASE | re.DOTALL)


class NoHeaderError(BylineError):
    """The file has no row of headings that the caller knows."""


@dataclass(frozen=True, slots=True)
class Table:
    """The filled rows under a header. Each row has exactly one trimmed cell for each heading."""

    headings: tuple[str, ...]
    keys: tuple[str, ...]
    """`heading_key` of each heading."""
    rows: tuple[TableRow, ...]
    notes: tuple[str, ...] = ()
    """Sentences that name other sheets with such headings, which are not read."""
    unicode: bool = True
    """False if the file is not in a Unicode encoding, so that its letters may be misread."""
    preamble: str = ""
    """The text of the rows above the header, a row on each line."""
    above: tuple[str, ...] = ()
    """The cells of the last filled row above the header."""
    unclosed: bool = False
    """Whether the file is an HTML table that stops before its closing tag."""


def heading_key(heading: str) -> str:
    """Normalise a heading by dropping case, accents, spaces, punctuation and text in brackets."""
    return (fold(_ASIDE.sub("", heading[:200])) or fold(heading[:200])).replace(" ", "")


def read_table(
    data: bytes,
    filename: str,
    known: Collection[str],
    needed: Collection[str] = (),
    renamed: Mapping[str, str] | None = None,
) -> Table:
    """Read the table whose header has the most `known` headings, and at least one of `needed`.

    Both hold headings as `heading_key` gives them. A heading in `renamed` is read as its value.
    """
    check_file(data, filename)
    if data.startswith(WORKBOOKS):
        return find_table(data, filename, known, needed, renamed)
    encoding, text = decode_with_encoding(data, filename)
    table = find_table(text, filename, known, needed, renamed)
    return replace(table, unicode=encoding.startswith("utf"))


def check_file(data: bytes, filename: str) -> None:
    """Refuse a file that is empty, too large, or of a binary kind that nothing here reads."""
    if len(data) > MAX_BYTES:
        raise BylineError(f"{filename} is larger than {MAX_BYTES // 10**6} MB. Split it.")
    if not data or data.isspace():
        raise BylineError(f"{filename} is empty. Save or export it again.")
    for signature, kind in _UNREADABLE.items():
        if data.startswith(signature):
            raise BylineError(f"{filename} is {kind}. Open it and save it as plain .xlsx or CSV.")


def find_table(
    content: bytes | str,
    filename: str,
    known: Collection[str],
    needed: Collection[str] = (),
    renamed: Mapping[str, str] | None = None,
) -> Table:
    """Do the work of `read_table` on a workbook's bytes or on text that is already decoded."""
    found = []
    for name, sheet in _readings(content, filename):
        top = list(islice(_filled(sheet.rows()), TITLE_ROWS + 1))
        if renamed:
            top = [replace(row, cells=tuple(renamed.get(c, c) for c in row.cells)) for row in top]
        scores = [_header_score(row, known, needed or known) for row in top]
        if scores and (best := max(scores))[0]:
            found.append((best, name, sheet, top[scores.index(best)]))
    if not found:
        raise NoHeaderError(
            f"{filename} has no row of known headings in its first {TITLE_ROWS} rows. "
            f"Add one, with a heading such as '{next(iter(needed or known))}'."
        )
    _, chosen, sheet, header = max(found, key=lambda candidate: candidate[0])
    notes = tuple(
        f"{filename}: only {chosen} was read, but {name} has such headings too. "
        "If its rows belong here, move them over."
        for _, name, _, _ in found
        if name != chosen
    )
    keys = tuple(map(heading_key, header.cells))
    if (height := sheet.height()) > MAX_ROWS or height * len(keys) > MAX_CELLS:
        raise BylineError(
            f"{filename} has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Split it."
        )
    read = [at for at, key in enumerate(keys) if key in known or key in needed]
    above = list(takewhile(lambda row: row.number < header.number, _filled(sheet.rows())))
    return Table(
        header.cells,
        keys,
        tuple(_body(sheet.rows(header), keys, read)),
        notes,
        preamble="\n".join(" ".join(row.cells) for row in above),
        above=above[-1].cells if above else (),
        unclosed=isinstance(content, str) and isinstance(sheet, Sheet) and _is_unclosed(content),
    )


def likely_headings(data: bytes, filename: str) -> tuple[str, ...]:
    """Return the first of the fullest rows at the top, for a user to say what its columns are."""
    check_file(data, filename)
    content = data if data.startswith(WORKBOOKS) else decode_with_encoding(data, filename)[1]
    sheets = (sheet for _, sheet in _readings(content, filename))
    top = (row for sheet in sheets for row in islice(_filled(sheet.rows()), TITLE_ROWS + 1))
    return max((tuple(filter(None, row.cells)) for row in top), key=len, default=())


def _is_unclosed(html: str) -> bool:
    lowered = html.lower()
    return lowered.rfind("</table") < lowered.rfind("<tr")


def _readings(content: bytes | str, filename: str) -> Iterable[tuple[str, DelimitedText | Sheet]]:
    """Return each sheet with its name or, for delimited text, each way to split it."""
    if isinstance(content, str) and not _HTML_TABLE.match(content):
        return (("", reading) for reading in delimited_readings(content, filename))
    sheets = (
        html_sheets(content, filename)
        if isinstance(content, str)
        else workbook_sheets(content, filename)
    )
    return ((sheet.name, sheet) for sheet in sheets)


def _filled(rows: Iterable[TableRow]) -> Iterator[TableRow]:
    """Skip the rows that are empty or hold only a ruled line, such as "-----"."""
    return (row for row in rows if any(cell.strip("-=_`") for cell in row.cells))


def _header_score(
    row: TableRow, known: Collection[str], needed: Collection[str]
) -> tuple[int, bool]:
    """Score a row by its known headings. A single cell loses a tie, as it is likelier a title."""
    keys = {heading_key(cell) for cell in row.cells if 0 < len(cell) < 120}
    if not any(key in needed for key in keys):
        return 0, False
    return sum(key in known or key in needed for key in keys), len(keys) > 1


def _body(rows: Iterable[TableRow], keys: tuple[str, ...], read: list[int]) -> Iterator[TableRow]:
    width = len(keys)
    probe = next(at for at, key in enumerate(keys) if key)
    seen: dict[str, str] = {}
    for row in _filled(rows):
        cells = row.cells
        if row.number > _LARGE_TABLE_ROWS:
            # Most cells of an export repeat earlier ones, and sharing them halves its memory.
            seen = seen if len(seen) < 200_000 else {}
            cells = tuple(map(seen.setdefault, cells, cells))
            row = replace(row, cells=cells)
        if len(cells) != width:
            cells = cells[:width] + ("",) * (width - len(cells))
            row = replace(row, cells=cells, spilled=row.cells[width:])
        if UNSAVED in cells and any(cells[at] == UNSAVED for at in read):
            row = replace(row, fault=_UNSAVED_FAULT)
        # Files joined by hand, and printed lists, repeat the header.
        might_repeat = cells[probe].lstrip('\ufeff"').lower()[:2] == keys[probe][:2]
        if not might_repeat or any(heading_key(c) != k for c, k in zip(cells, keys, strict=True)):
            yield row


_SUMS = word_set(
    "total totals totale totali totaal subtotal subtotale sum summe zwischensumme gesamt "
    "insgesamt razem celkem itogo vsego average mean median"
)
_MEASURES = word_set("grand number no of h i10 index citations cites papers publications per")
_PAPERS = word_set(
    """abstracts accepted and articles articoli artigos articulos atti book books capitoli chapters
    conference conferences convegno di edited forthcoming in international invited journal journals
    libri monografie monographs national of other papers patents peer posters preparation preprints
    press proceedings publicaciones publications publikationen pubblicazioni published refereed
    reports review reviewed revision rivista selected su submitted talks theses under unpublished
    volumes working workshop"""
)
# No person's name holds one of these.
_UNITS = re.compile(
    r"\b(?:universi(?:t|dad)\w*|dep(?:artment|artament|artement|artimento)\w*|dept|dipartimento"
    r"|fa[ck]ul(?:t|dad)\w+|facolta|i(?:n)?stitu(?:t|ut)\w*|fachbereich|lehrstuhl|abteilung"
    r"|wydzial|katedra|kafedra|laborato(?:ry|rio|ire)|division|sezione|settore"
    r"|(?:school|college|cent(?:er|re)|chair|section|unit|group) (?:of|for)"
    r"|(?:professor|lecturer|reader|researcher|student|postdoc|assistant|member)s"
    r"|emeriti|professori|ricercatori|docenti|assegnisti|professoren|professeurs"
    r"|chercheurs|profesores|investigadores|sciences?|scienze|engineering|ingegneria|humanities"
    r"|physics|chemistry|biology|mathematics|medicine|economics|psychology|philosophy|studies)\b"
)
# Fellows and Staff are also surnames, so they head a section only among these words.
_RANKS = word_set(
    """adjunct assistant associate emeritus full honorary lecturer professor reader research senior
    visiting professore ordinario associato ricercatore vacant vacancy tba tbd
    fellows staff academic administrative and clinical doctoral former junior other permanent
    postdoctoral scientific support teaching technical total"""
)
_FOOTNOTE = re.compile(
    r"(?:source|fonte|quelle|notes?|legend)\s*:|page \d|\*+ "
    r"|(?:generated|printed|exported|(?:last )?updated|aggiornato)\b",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[(\[,;]| [-–—] ")
_LONGEST = 200


def is_total(cells: Sequence[str]) -> bool:
    """Whether a row is a label such as "Total citations" or "h-index", followed only by numbers."""
    label, *rest = [cell for cell in cells if cell] or [""]
    if any(map(str.isalpha, "".join(rest))):
        return False
    named = {word for word in words(label[:_LONGEST]) if not word.isdigit()}
    return bool(named & _SUMS or named > {"index"}) and named <= _SUMS | _MEASURES


def is_paper_heading(cells: Sequence[str]) -> bool:
    """Whether a row has only one cell, which names a year or a kind of paper."""
    label, *rest = [cell for cell in cells if cell] or [""]
    named = [] if rest else words(label[:_LONGEST])
    significant = [word for word in named if len(word) > 3 or word in _PAPERS]  # not "A." or "1.2"
    return bool(significant) and all(word in _PAPERS or word.isdigit() for word in significant)


def is_roster_heading(name: str, *, alone: bool) -> bool:
    """Whether a cell in the column of names is a unit, a rank, a total or a footnote.

    `alone` means that this row, unlike most, has no other cell. A single word is then not a name.
    """
    if _FOOTNOTE.match(name) or name.endswith(":"):
        return True
    # "Ada Bruni (Physics)" is a person.
    named = words(_REMARK.split(name[:_LONGEST], maxsplit=1)[0])
    if _UNITS.search(" ".join(named)) or (named and _RANKS.issuperset(named)):
        return True
    one_word = name.isascii() and name.isalpha()
    return (alone and one_word) or is_total([name])
