"""Read BibTeX and BibLaTeX files, whether typed by hand or exported."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from byline.names.parsing import Name
from byline.records import Author, AuthorList, PublicationList
from byline.sources.author_lists import author_list, is_suffix, read_cell, split_names
from byline.sources.fields import plain_text
from byline.sources.formats import bibtex_syntax, note_fields
from byline.sources.formats.bibtex_syntax import BibtexEntry, from_latex, split_outside_braces
from byline.sources.formats.cell_authors import authors_of
from byline.sources.formats.cell_details import details_of
from byline.sources.formats.record_ids import wos_id
from byline.sources.formats.records import FileRecord, ListBuilder, export_date_in
from byline.sources.formats.tabular.layouts import layouts

START = re.compile(r"^[ \t]*@[A-Za-z]+[ \t]*[{(]", re.MULTILINE)

_AND = re.compile(r"[{}]|(?<=\s)and(?=\s)", re.IGNORECASE)
_COMMA = re.compile(r"[{},]")
_GIVEN_FIRST = re.compile(r"(?:[A-Z]\.?[ -]?){1,3} [^\W\d_][a-z]")
_ESCAPED = re.compile(r"\\(?=[_%&#$~])|\\url|[{}]")
_DETAILS = {
    "keywords": ("author_keywords", "keywords"),
    "subjects": ("web-of-science-categories", "research-areas"),
    "addresses": ("affiliation", "affiliations"),
    "isbn": ("isbn",),
    "issue": ("number",),
    "publisher": ("publisher",),
    "language": ("language",),
    "open_access": ("oa",),
    "year": ("year",),
    "date": ("date", "month"),
}
# A reference manager's containers and sets are not the person's papers.
_NOT_PAPERS = frozenset({"xdata", "set", "ieeetranbstctl", "control"})


def read_text(text: str, filename: str) -> list[PublicationList]:
    builder = ListBuilder(filename, "bibtex", export_date_in(text[:200].partition("@")[0]))
    read = [
        entry for entry in bibtex_syntax.entries(text, builder) if entry.type not in _NOT_PAPERS
    ]
    parents = {entry.key.lower(): entry.fields for entry in read}
    cited = {entry.fields.get("crossref", "").lower() for entry in read} - {""}
    # Web of Science writes this field only for a paper that is open.
    marks_open_access = any("oa" in entry.fields for entry in read)
    records = []
    for entry in read:
        if entry.key.lower() in cited and "author" not in entry.fields:
            builder.note(
                "it is the volume of other entries, and is left out.", f"line {entry.line}"
            )
            continue
        fields = entry.fields
        if "crossref" in fields and (parent := parents.get(fields["crossref"].lower())):
            fields = {
                "booktitle": parent.get("title", ""),
                **parent,
                "doi": "",
                "url": "",
                **fields,
            }
        if marks_open_access and "unique-id" in fields:
            fields = {"oa": "closed", **fields}
        record = _record(entry, fields)
        if "unique-id" in fields:
            # In Web of Science's entries this is the day of the export, and not of publication.
            record.counted_on = from_latex(fields.get("da", ""))
        records.append((record, " ".join(_notes(fields))))
    return note_fields.list_with_noted_counts(builder, records)


def _record(entry: BibtexEntry, fields: Mapping[str, str]) -> FileRecord:
    def text(*names: str) -> str:
        return from_latex(next((fields[name] for name in names if fields.get(name)), ""))

    def verbatim(name: str) -> str:
        return _ESCAPED.sub("", fields.get(name, ""))

    on_arxiv = text("archiveprefix", "eprinttype").lower() == "arxiv"
    cells = {field: text(*names) for field, names in _DETAILS.items() if text(*names)}
    unplaced: tuple[Author, ...] = ()
    if wos_id(fields.get("unique-id", "")):
        cells |= _web_of_science_cells(fields)
        authors, unplaced = authors_of(cells, layouts()["web_of_science"])
    else:
        authors = note_fields.with_marks(_authors(fields), fields.get(note_fields.FIELD, ""))
    return FileRecord(
        f"line {entry.line}",
        text("title"),
        authors,
        year=text("year", "date"),
        venue=text("journal", "journaltitle", "booktitle", "school", "institution", "howpublished"),
        kind=f"{text('type', 'document_type')};{entry.type}",
        names_editors=bool(fields.get("editor")),
        doi=verbatim("doi"),
        url=verbatim("url"),
        volume=text("volume"),
        pages=text("pages"),
        issn=f"{text('issn')} {text('eissn')}".strip(),
        abstract=text("abstract"),
        pmid=text("pmid", "pubmed_id"),
        arxiv=text("eprint") if on_arxiv else "",
        details=details_of(cells, unplaced=unplaced),
    )


def _web_of_science_cells(fields: Mapping[str, str]) -> dict[str, str]:
    """Rewrite the fields about authors in the form that Web of Science's tables have."""

    def lines(*names: str) -> list[str]:
        written = (line for name in names for line in fields.get(name, "").split("\n"))
        return [text for line in written if (text := from_latex(line.strip(" {}")))]

    names = " ".join(lines("author")).split(" and ")
    known, addresses = set(names), []
    for line in lines("affiliation"):
        # Only a comma parts the last name from the address: "Bruni, Ada; Dalla, Carlo, Univ Pisa".
        *people, rest = line.split("; ")
        ends = (comma.start() for comma in re.finditer(",", rest))
        if end := max((at for at in ends if rest[:at] in known), default=0):
            addresses.append(f"[{'; '.join([*people, rest[:end]])}] {rest[end + 1 :].strip()}")
        elif "Author)" not in line:  # The corresponding author's address repeats another.
            addresses.append(line)
    return {
        "authors": "".join(f"{name};" for name in names),
        "groups": " ".join(lines("group-author")).replace(" and ", ";"),
        "named_ids": "; ".join(lines("researcherid-numbers", "orcid-numbers")),
        "addresses": "; ".join(addresses),
        "institutions": " ".join(lines("affiliations")),
        "keywords": ";".join(" ".join(lines(name)) for name in ("keywords", "keywords-plus")),
    }


def _notes(fields: Mapping[str, str]) -> Iterator[str]:
    yield from (fields[n] for n in ("note", "annote", "source", "unique-id") if n in fields)
    if "times-cited" in fields:
        yield f"Times Cited in Web of Science Core Collection: {from_latex(fields['times-cited'])}"


def _authors(fields: Mapping[str, str]) -> AuthorList:
    written = " ".join(fields.get("author", "").split())
    # Some exports put a second pair of braces around every field.
    doubled = any(_is_braced(fields.get(name, "")) for name in ("year", "journal", "title"))
    if _is_braced(written) and " and " in written and note_fields.FIELD not in fields:
        is_list = written.count(",") > 1 or not read_cell(written[1:-1]).unexplained
        written = written[1:-1] if "," in written and (doubled or is_list) else written
    items: list[str | Author] = []
    groups = [from_latex(fields[n]) for n in ("collaboration", "group-author") if fields.get(n)]
    sure = True
    for name in filter(None, split_outside_braces(written, _AND)):
        if _is_braced(name) and ("," not in name or " and " in name or note_fields.FIELD in fields):
            groups.append(from_latex(name))
        elif (person := _person(name)) is not None:
            items.append(person)
        else:
            several, clear = split_names(from_latex(name))
            items += several
            sure = sure and clear
    return author_list(items, complete=sure, groups=groups)


def _is_braced(text: str) -> bool:
    """Whether one pair of braces encloses the whole text, which marks an organisation's name."""
    if text[:1] != "{" or text[-1] != "}":
        return False
    depth = 0
    for at, char in enumerate(text, 1):
        depth += (char == "{") - (char == "}")
        if not depth:
            return at == len(text)
    return False


@lru_cache(maxsize=1 << 13)
def _person(name: str) -> str | Author | None:
    """Parse one BibTeX name. Return None if it is several names that were typed without "and"."""
    parts = [plain_text(from_latex(part)) for part in split_outside_braces(name, _COMMA)]
    if ";" in "".join(parts):
        return None
    match parts:
        case [whole]:
            return whole
        case [family, given] if not (_GIVEN_FIRST.match(family) and " " in given):
            return f"{family}, {given}" if is_suffix(given) else Author(Name(given, family))
        case [family, suffix, given] if is_suffix(suffix):
            return Author(Name(given, family, suffix))
    return None
