"""Read Web of Science's plain text, whose tags are also the headings of its tab-delimited table."""

import re

from byline.records import PublicationList
from byline.sources.formats.records import ListBuilder, tagged_records
from byline.sources.formats.tabular.reader import read_records

START = re.compile(r"^(?:PT [A-Z]\s*$|FN (?:Clarivate|Thomson|ISI))", re.MULTILINE | re.IGNORECASE)

_ONE_A_LINE = frozenset({"AU", "AF", "BA", "BE", "BF", "CA", "GP", "C1", "CR"})
_TAG_LINE = re.compile(r"\n\ufeff?([A-Za-z][A-Za-z\d])(?:[ \t]|(?=\n|$))")
_FILE_NAME = re.compile(r"FN (?:Clarivate|Thomson|ISI)", re.IGNORECASE)
_END_OF_FILE = re.compile(r"^EF\W*?$", re.MULTILINE | re.IGNORECASE)
_NEXT_LINE = re.compile(r"\n\s*")


def read_text(text: str, filename: str) -> list[PublicationList]:
    builder = ListBuilder(filename, "wos")
    start = START.search(text)
    skipped = text.count("\n", 0, start.start()) if start else 0
    body = text[start.start() :] if start else text
    records = []
    for record in tagged_records(body, _TAG_LINE, "PT"):
        place = f"line {record.line + skipped}"
        if not record.closed:
            builder.reject(place, "the record ends early, without its 'ER'")
            continue
        cells = {
            tag: _NEXT_LINE.sub("; " if tag in _ONE_A_LINE else " ", "\n".join(values))
            for tag, values in record.values.items()
        }
        records.append((place, cells))
    if _breaks_off(body):
        builder.reject("", "it has no closing 'EF', so records may be missing from its end")
    return read_records(records, "web_of_science", builder)


def _breaks_off(text: str) -> bool:
    """Whether an export lacks its "EF". Each of several that were joined by hand needs its own."""
    _, *exports = _FILE_NAME.split(text)
    for export in exports or [text]:
        ends = [match.end() for match in _END_OF_FILE.finditer(export)]
        if not ends or START.search(export, ends[-1]):
            return True
    return False
