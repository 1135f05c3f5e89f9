"""One person's exported and saved files, as publication lists. The content tells the format."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from byline.errors import BylineError
from byline.records import PublicationList
from byline.sources.formats import (
    bibtex,
    csl,
    publish_or_perish,
    ris,
    scopus,
    spreadsheet,
    web_of_science,
)
from byline.sources.join_lists import from_file, join_lists
from byline.sources.tables import reader as tables
from byline.sources.text import decoded

_EXPORTED_TABLES = (publish_or_perish, web_of_science, scopus)
_TEXT_FORMATS = (bibtex, ris, web_of_science)
_COLUMNS = [pair for module in (spreadsheet, *_EXPORTED_TABLES) for pair in module.COLUMNS.items()]
_HEADINGS = frozenset(key for key, _ in _COLUMNS)
_TITLE_HEADINGS = frozenset(key for key, field in _COLUMNS if field in ("title", "TI"))

_JSON = re.compile(r'\s*(?:\[\s*(?:[{\]]|null)|\{\s*["}])')
_PAGE = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*(?:<|From: |MIME-Version: )")
_PREAMBLE = 200_000
"""How much text, such as a title or comments, may come before the first record."""


def read_files(files: Sequence[tuple[str, bytes]]) -> list[PublicationList]:
    """One list for each source in the files (name, content), whatever their order.

    A file that cannot be read raises `BylineError`: the others alone would give too low a figure.
    """
    lists, pages = [], []
    for filename, data in sorted(files):
        read = _read(data, filename)
        if isinstance(read, bytes):
            pages.append((filename, read))
        else:
            lists += [from_file(each, filename) for each in read]
    if pages:
        from byline.sources.formats.saved_replies import read_saved

        lists = read_saved(pages) + lists
    by_source = defaultdict(list)
    for each in lists:
        by_source[each.source].append(each)
    return [replace(join_lists(by_source[name]), from_file=True) for name in sorted(by_source)]


def _read(data: bytes, filename: str) -> list[PublicationList] | bytes:
    """A file's lists or, for a service's page, the body to be read with the other pages."""
    tables.check_file(data, filename)
    if data.startswith(tables.ZIP):
        return _read_table(data, filename)
    if _PAGE.match(data) and _is_saved_page(data):
        return data
    encoding, text = decoded(data, filename)
    read = _read_text(text, filename)
    if isinstance(read, bytes) or encoding.startswith("utf"):
        return read
    note = (
        f"{filename} is not in UTF-8, and was read as Western European text. "
        "If a name or a title shows a wrong one, save the file again as UTF-8."
    )
    return [replace(each, notes=(*each.notes, note)) for each in read]


def _read_text(text: str, filename: str) -> list[PublicationList] | bytes:
    if _JSON.match(text):
        return _read_json(text, filename)
    head = _with_line_feeds(text[:_PREAMBLE])
    starts = {m.start(): module for module in _TEXT_FORMATS if (m := module.START.search(head))}
    if starts and not _opens_table(head[: min(starts)]):
        lists: list[PublicationList] = starts[min(starts)].read_text(
            _with_line_feeds(text), filename
        )
        return lists
    return _read_table(text, filename)


def _is_saved_page(data: bytes) -> bool:
    # The services' parsers are loaded only for files that may need them.
    from byline.sources.formats.saved_replies import recognises

    return recognises(data)


def _with_line_feeds(text: str) -> str:
    """Files joined by hand can also have a byte-order mark in the middle."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")


def _opens_table(text: str) -> bool:
    """Whether the BibTeX or RIS that follows is only a cell of a table."""
    try:
        table = tables.find_table(text, "", _HEADINGS, _TITLE_HEADINGS)
    except BylineError:
        return False
    return len(_HEADINGS.intersection(table.keys)) > 1 and not text.lstrip().startswith("%")


def _read_json(text: str, filename: str) -> list[PublicationList] | bytes:
    try:
        data = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise BylineError(f"{filename}{line}: the JSON is broken. Export it again.") from None
    if data == []:
        raise BylineError(f"{filename} lists no papers. Export it again.")
    if publish_or_perish.recognises_json(data):
        return publish_or_perish.read_json(data, filename)
    if _is_saved_page(body := text.encode()):
        return body
    if csl.recognises_json(data):
        return csl.read_json(data, filename)
    raise _unknown_format(filename)


def _read_table(content: bytes | str, filename: str) -> list[PublicationList]:
    try:
        table = tables.find_table(content, filename, _HEADINGS, _TITLE_HEADINGS)
    except tables.NoHeaderError:
        raise _unknown_format(filename) from None
    reader = next((m for m in _EXPORTED_TABLES if m.recognises_table(table)), spreadsheet)
    lists: list[PublicationList] = reader.read_table(table, filename)
    return lists


def _unknown_format(filename: str) -> BylineError:
    return BylineError(
        f"{filename} is not a list of papers in a known format. Give an export of Publish or "
        "Perish, Scopus or Web of Science, BibTeX, RIS, CSL-JSON, a saved Scholar or DBLP page, "
        "or a spreadsheet with a column headed 'Title'."
    )
