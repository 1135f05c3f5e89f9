"""Read Scopus's plain text, old and new. Its labels are the headings of Scopus's table.

A record starts with a paragraph of its authors, their ids, its title, and a line such as
"(2021) Moons, 4 (2), pp. 11-19. Cited 5 times." Lines with labels, such as "DOI:", follow.
"""

import re

from byline.records import PublicationList
from byline.sources.formats.records import ListBuilder, export_date_in
from byline.sources.formats.tabular.reader import read_records

# Scopus's BibTeX has the same heading.
START = re.compile(
    r"^\W{0,3}Scopus\s*\n\W{0,3}EXPORT DATE ?:(?!.*\n\s*@)|^SOURCE: Scopus\s*$", re.M | re.I
)

_PARAGRAPH = re.compile(r"(?:^[ \t]*\S.*\n?)+", re.MULTILINE)
_HEADER = re.compile(r"\W{0,3}(?:Scopus$|EXPORT DATE ?:)", re.IGNORECASE)
_LABELLED = re.compile(r"([A-Z][A-Z/ ]{1,40}(?: \d+)?): ?(.*)")
_SOURCE_LINE = re.compile(r"\((\d{4})\) ?(.*)")
_IDS = re.compile(r"[\d; ]+|\[No author id available\]")
_CITED = re.compile(r"(?<=[.,] )Cited (\d\S*)", re.IGNORECASE)
_PARTS = {
    "Art. No.": re.compile(r", art\. no\. ([^,]+)"),
    "Pages": re.compile(r", pp?\. ([^,.]+)"),
}
_PAGE_COUNT = re.compile(r", \d+ p$")
_VOLUME = re.compile(r", (\d[\w-]*)(?: \(([^()]*)\))?$")


def read_text(text: str, filename: str) -> list[PublicationList]:
    builder = ListBuilder(filename, "scopus", export_date_in(text[:200]))
    records: list[tuple[str, dict[str, str]]] = []
    number, counted = 1, 0
    cells: dict[str, str] = {}
    for paragraph in _PARAGRAPH.finditer(text):
        number, counted = number + text.count("\n", counted, paragraph.start()), paragraph.start()
        lines = [" ".join(line.split()) for line in paragraph[0].split("\n")]
        lines = [line for line in lines if line and not _HEADER.match(line)]
        at = next((at for at, line in enumerate(lines[:6]) if _SOURCE_LINE.match(line)), 0)
        if at and not lines[0].startswith("REFERENCES:"):
            cells = _heading_cells(lines[:at]) | _source_cells(lines[at])
            records.append((f"line {number}", cells))
            lines = lines[at + 1 :]
        elif lines and "SOURCE" in cells and not lines[0].startswith("EID:"):
            builder.reject(f"line {number}", "the record has no title and year")
            cells = {}
        for line in lines:
            if labelled := _LABELLED.match(line):
                cells.setdefault(labelled[1], labelled[2])
            elif line.startswith("http") and "scopus" in line:
                cells.setdefault("Link", line)
    if records and "SOURCE" in records[0][1] and "SOURCE" not in records[-1][1]:
        builder.reject(records.pop()[0], "the record ends early, without its 'SOURCE'")
    return read_records(records, "scopus", builder)


def _heading_cells(lines: list[str]) -> dict[str, str]:
    *people, title = lines
    cells = {"Title": title}
    for line in people:
        if line.upper().startswith("AUTHOR FULL NAMES:"):
            cells["Author full names"] = line.partition(":")[2].strip()
        else:
            cells["Author(s) ID" if _IDS.fullmatch(line) else "Authors"] = line
    return cells


def _source_cells(line: str) -> dict[str, str]:
    cells, rest = {"Year": line[1:5]}, line[6:].strip()
    if cited := _CITED.search(rest):
        cells["Cited by"], rest = cited[1].replace(",", ""), rest[: cited.start()]
    for heading, pattern in _PARTS.items():
        if part := pattern.search(rest):
            cells[heading], rest = part[1].replace(" ", ""), pattern.sub("", rest)
    rest = _PAGE_COUNT.sub("", rest.rstrip(" ,."))
    if volume := _VOLUME.search(rest):
        cells["Volume"], cells["Issue"], rest = volume[1], volume[2] or "", rest[: volume.start()]
    return cells | {"Source title": rest}
