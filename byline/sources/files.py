"""Read one person's exported and saved files into one publication list for each source.

The format is detected from the content. A paper that is in several files is counted once.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from types import ModuleType
from typing import TYPE_CHECKING

from byline.errors import BylineError
from byline.records import FileRows, PublicationList
from byline.sources.formats import (
    bibtex,
    csl,
    json_records,
    medline,
    ris,
    scopus_text,
    web_of_science,
)
from byline.sources.formats.tabular import layouts
from byline.sources.formats.tabular import reader as tabular
from byline.sources.joining import join_listings, join_lists
from byline.sources.tables import reader as tables
from byline.sources.tables.packed import unpacked
from byline.sources.text import decode_with_encoding

if TYPE_CHECKING:
    from byline.sources.replies import Reply

_TEXT_FORMATS = (bibtex, ris, web_of_science, medline, scopus_text)

_Renamed = Mapping[str, str] | None
"""Headings that the user wants read as other, known ones."""

_JSON = re.compile(r'\s*(?:\[\s*(?:[{\]]|null)|\{\s*["}])')
_PAGE = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*(?:<|From: |MIME-Version: )")
_PREAMBLE = 200_000
"""How much text, such as a title or comments, may come before the first record."""


def read_files(
    files: Sequence[tuple[str, bytes]], renamed: _Renamed = None
) -> list[PublicationList]:
    """Read files, given as (name, content) in any order, into one list for each source.

    A file that cannot be read raises `BylineError`, because the others would give too low a figure.
    """
    lists, pages = [], []
    for filename, data in sorted(files):
        read = _read(data, filename, renamed)
        if isinstance(read, bytes):
            pages.append((filename, read))
        else:
            lists += [_with_filename(each, filename) for each in read]
    if pages:
        lists = _read_saved_pages(pages) + lists
    by_source = defaultdict(list)
    for each in lists:
        by_source[each.source].append(each)
    return [replace(join_lists(by_source[name]), from_file=True) for name in sorted(by_source)]


def unread_columns(filename: str, data: bytes, renamed: _Renamed = None) -> tuple[str, ...]:
    """Return the headings of a table of papers that were not understood. Other files have none."""
    data = unpacked(data, filename)
    tables.check_file(data, filename)
    content: bytes | str = data
    if not data.startswith(tables.WORKBOOKS):
        content = decode_with_encoding(data, filename)[1]
        is_page = _PAGE.match(data) and _reader_of(data)
        if is_page or _JSON.match(content) or _text_format(content):
            return ()
    found = tabular.columns_of(_find_table(content, filename, renamed), filename)
    return tuple(found.headings[at] for at in found.unread)


def _read(data: bytes, filename: str, renamed: _Renamed) -> list[PublicationList] | bytes:
    """Return a file's lists, or the body of a service's page, to be read with the others."""
    data = unpacked(data, filename)
    tables.check_file(data, filename)
    if data.startswith(tables.WORKBOOKS):
        return tabular.read_table(_find_table(data, filename, renamed), filename)
    if _PAGE.match(data) and _reader_of(data):
        return data
    encoding, text = decode_with_encoding(data, filename)
    if _JSON.match(text):
        read = _read_json(text, filename)
    elif reader := _text_format(text):
        read = reader.read_text(_with_line_feeds(text), filename)
    else:
        table = _find_table(text, filename, renamed)
        del text  # A large export's text takes as much memory as its papers do.
        read = tabular.read_table(table, filename)
    if isinstance(read, bytes) or encoding.startswith("utf"):
        return read
    note = (
        f"{filename} is not in UTF-8, and was read as Western European text. "
        "If a name or a title shows a wrong one, save the file again as UTF-8."
    )
    return [replace(each, notes=(*each.notes, note)) for each in read]


def _text_format(text: str) -> ModuleType | None:
    """Return the module that reads this text, unless the text is a table."""
    head = _with_line_feeds(text[:_PREAMBLE])
    starts = {m.start(): module for module in _TEXT_FORMATS if (m := module.START.search(head))}
    return starts[min(starts)] if starts and not _opens_table(head[: min(starts)]) else None


def _with_line_feeds(text: str) -> str:
    """Normalise line breaks, and drop the byte-order marks of files that were joined."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")


def _opens_table(text: str) -> bool:
    """Whether the text starts a table, in which any BibTeX or RIS is only a cell."""
    try:
        table = _find_table(text, "", None)
    except BylineError:
        return False
    return len(layouts.known_headings() & set(table.keys)) > 1 and text.lstrip()[:1] != "%"


def _read_json(text: str, filename: str) -> list[PublicationList] | bytes:
    if json_records.recognises_lines(lines := _with_line_feeds(text)):
        return json_records.read_lines(lines, filename)
    try:
        data = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise BylineError(f"{filename}{line}: the JSON is broken. Export it again.") from None
    if data == []:
        raise BylineError(f"{filename} lists no papers. Export it again.")
    if json_records.recognises_json(data):
        return json_records.read_json(data, filename)
    if _reader_of(body := text.encode()):
        return body
    if csl.recognises_json(data):
        return csl.read_json(data, filename)
    raise _unknown_format(filename)


def _find_table(content: bytes | str, filename: str, renamed: _Renamed) -> tables.Table:
    needed = layouts.needed_headings()
    try:
        return tables.find_table(content, filename, layouts.known_headings(), needed, renamed)
    except tables.NoHeaderError:
        raise _unknown_format(filename) from None


def _unknown_format(filename: str) -> BylineError:
    return BylineError(
        f"{filename} is not a list of papers in a known format. Give an export of a citation "
        "index or a repository, BibTeX, RIS, CSL-JSON, a saved Scholar or DBLP page, or a "
        "spreadsheet with a column headed 'Title'."
    )


def _reader_of(data: bytes) -> ModuleType | None:
    """Return the module that reads this saved page or reply, if it comes from a known service."""
    # These are slow to import, and most files do not need them.
    from byline.sources import scholar
    from byline.sources.apis import (
        arxiv,
        crossref,
        dblp,
        europepmc,
        inspire,
        openalex,
        orcid,
        semanticscholar,
    )
    from byline.sources.formats import lattes, pubmed

    readers = scholar, openalex, crossref, orcid, semanticscholar, inspire, dblp, europepmc
    return next((each for each in (*readers, pubmed, arxiv, lattes) if each.recognises(data)), None)


def _read_saved_pages(files: Sequence[tuple[str, bytes]]) -> list[PublicationList]:
    """Read pages and replies that were saved from services, and join the pages of each list."""
    from byline.sources import scholar

    lists, profile = [], []
    replies: dict[str, list[tuple[str, Reply]]] = defaultdict(list)
    empty: list[str] = []
    for filename, data in files:
        with _errors_naming(filename):
            if (reader := _reader_of(data)) and reader is not scholar:
                reply = reader.read_works(data)
                if reply.listings:
                    replies[reply.listings[0].source].append((filename, reply))
                else:
                    empty.append(filename)
            elif (kind := scholar.page_kind(data)) is scholar.PageKind.PROFILE:
                profile.append((filename, data))
            elif kind is scholar.PageKind.DETAIL:
                note = f"{filename} is the page of one paper, not a list."
                paper = (scholar.read_detail(data),)
                one = PublicationList("scholar", paper, whole=False, notes=(note,))
                lists.append(_with_filename(one, filename))
            else:
                lists.append(_with_filename(scholar.read_results(data), filename))
    if profile:
        filenames = ", ".join(filename for filename, _ in profile)
        with _errors_naming(filenames):
            joined = scholar.join_profile_pages([data for _, data in profile])
        lists.insert(0, _with_filename(joined, filenames))
    # The last page of a list can be empty, but an empty page alone does not prove a lack of papers.
    if empty and not replies:
        raise BylineError(f"{empty[0]} lists no papers. Check the query, and save it again.")
    return lists + [_join_replies(source, pages) for source, pages in replies.items()]


@contextmanager
def _errors_naming(filename: str) -> Iterator[None]:
    try:
        yield
    except BylineError as error:
        raise BylineError(f"{filename}: {error}") from error


def _join_replies(source: str, pages: Sequence[tuple[str, "Reply"]]) -> PublicationList:
    filenames = ", ".join(filename for filename, _ in pages)
    replies = sorted((reply for _, reply in pages), key=lambda reply: reply.start)
    owners = sorted({reply.owner for reply in replies if reply.owner})
    if len(owners) > 1:
        raise BylineError(
            f"{filenames} are lists of {' and '.join(owners)}. Give one person's files."
        )
    joined = join_lists([PublicationList(source, reply.listings) for reply in replies])
    notes = [
        f"{filename}: {reply.skipped} of its records could not be read. Save it again."
        for filename, reply in pages
        if reply.skipped
    ]
    if shortfall := _missing_pages(replies):
        notes.append(f"{filenames}: {shortfall}. Save the other pages too.")
    owner = owners[0] if owners else None
    joined = replace(joined, whole=not notes, owner=owner, notes=(*notes, *joined.notes))
    return _with_filename(joined, filenames)


def _missing_pages(replies: Sequence["Reply"]) -> str | None:
    """Describe the evidence that pages are missing. Pages with the same total are one query's."""
    totals = sorted({reply.total for reply in replies if reply.total is not None})
    # Some services state the total on the last page only.
    untotalled = [reply for reply in replies if reply.total is None and not reply.whole]
    for total in totals:
        pages = untotalled + [reply for reply in replies if reply.total == total]
        listings, *_ = join_listings([reply.listings for reply in pages])
        if len(listings) < total:
            return f"only {len(listings):,} of {total:,} records are here"
    if not totals and any(reply.next is not None or reply.start for reply in untotalled):
        return "the list has further pages"
    return None


def _with_filename(found: PublicationList, filename: str) -> PublicationList:
    """Record that all the rows of the list came from this file."""
    rows = FileRows(filename, tuple(range(len(found.listings))), found.owner)
    return replace(found, files=(rows,))
