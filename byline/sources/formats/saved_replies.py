"""Pages and replies that a user saved from a service, read by the parsers that the spiders use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol

from byline.errors import BylineError
from byline.records import PublicationList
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
from byline.sources.formats import pubmed
from byline.sources.join_lists import from_file, join_listings, join_lists
from byline.sources.replies import Reply


class _Service(Protocol):
    def recognises(self, data: bytes, /) -> bool: ...
    def read_works(self, body: bytes, /) -> Reply: ...


_SERVICES: tuple[_Service, ...] = (
    *(openalex, crossref, orcid, semanticscholar, inspire),
    *(dblp, europepmc, pubmed, arxiv),
)

File = tuple[str, bytes]


def recognises(data: bytes) -> bool:
    return scholar.recognises(data) or any(service.recognises(data) for service in _SERVICES)


def read_saved(files: Sequence[File]) -> list[PublicationList]:
    """The lists in files that `recognises` accepts. Pages of one list are read together."""
    lists, profile = [], []
    replies: dict[str, list[tuple[str, Reply]]] = defaultdict(list)
    empty: list[str] = []
    for filename, data in files:
        with _naming(filename):
            if not scholar.recognises(data):
                reply = next(s for s in _SERVICES if s.recognises(data)).read_works(data)
                if reply.listings:
                    replies[reply.listings[0].source].append((filename, reply))
                else:
                    empty.append(filename)
            elif (kind := scholar.page_kind(data)) is scholar.PageKind.PROFILE:
                profile.append((filename, data))
            elif kind is scholar.PageKind.DETAIL:
                lists.append(from_file(_one_paper(filename, data), filename))
            else:
                lists.append(from_file(scholar.read_results(data), filename))
    if profile:
        filenames = ", ".join(filename for filename, _ in profile)
        with _naming(filenames):
            joined = scholar.join_profile_pages([data for _, data in profile])
        lists.insert(0, from_file(joined, filenames))
    # Paging can end in an empty page, but one alone is no evidence of a person without papers.
    if empty and not replies:
        raise BylineError(f"{empty[0]} lists no papers. Check the query, and save it again.")
    return lists + [_joined(source, pages) for source, pages in replies.items()]


@contextmanager
def _naming(filename: str) -> Iterator[None]:
    try:
        yield
    except BylineError as error:
        raise BylineError(f"{filename}: {error}") from error


def _one_paper(filename: str, data: bytes) -> PublicationList:
    note = f"{filename} is the page of one paper, not a list."
    return PublicationList("scholar", (scholar.read_detail(data),), whole=False, notes=(note,))


def _joined(source: str, pages: Sequence[tuple[str, Reply]]) -> PublicationList:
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
    if shortfall := _shortfall(replies):
        notes.append(f"{filenames}: {shortfall}. Save the other pages too.")
    owner = owners[0] if owners else None
    joined = replace(joined, whole=not notes, owner=owner, notes=(*notes, *joined.notes))
    return from_file(joined, filenames)


def _shortfall(replies: Sequence[Reply]) -> str | None:
    """What shows that pages are missing. Pages that state one total belong to one query."""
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
