"""Build one person's publication list from the papers on their web pages."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from byline.identity.works.blocking import blocking_keys
from byline.identity.works.match_record import MatchRecord, match_record
from byline.identity.works.pairs import linked
from byline.names.comparing import compatible, family_key
from byline.names.parsing import parse_name
from byline.records import HOMEPAGE_SOURCE, AuthorList, Listing, PublicationList

T = TypeVar("T")

MOST_LIST_PAGES = 3
"""How many of a homepage's linked publication pages are read."""


def own_papers(listings: Sequence[Listing], owner: str, *, shared: bool = False) -> list[Listing]:
    """Return the listings that belong to the page's owner.

    Their number is reported as a lower bound, so a paper that may be someone else's is left out. On
    a group's page, only papers that name the owner count. A page is a group's if it is `shared`, or
    if the owner is in fewer than half of its author lists.
    """
    name = parse_name(owner)

    def in_family(byline: AuthorList) -> bool:
        return any(family_key(person.name) == family_key(name) for person in byline.people)

    def named(byline: AuthorList) -> bool:
        return any(compatible(person.name, name) for person in byline.people)

    def may_hide(byline: AuthorList) -> bool:
        return not byline.people or byline.cut or bool(byline.groups)

    bylines = [each.authors for each in listings if each.authors.people]
    is_own_page = not shared and 2 * sum(map(in_family, bylines)) >= len(bylines)
    tests = (named, in_family, may_hide) if is_own_page else (named,)
    return [each for each in listings if any(test(each.authors) for test in tests)]


class PaperIndex(Generic[T]):
    """Stores a value for each paper, and finds it by any record that matches that paper."""

    def __init__(self) -> None:
        self._by_key: dict[str, list[tuple[MatchRecord, T]]] = {}

    def add(self, record: MatchRecord, value: T) -> None:
        for key in blocking_keys(record):
            self._by_key.setdefault(key, []).append((record, value))

    def find(self, record: MatchRecord) -> T | None:
        near = (pair for key in sorted(blocking_keys(record)) for pair in self._by_key.get(key, ()))
        return next((value for other, value in near if linked(record, other)), None)


def distinct(listings: Iterable[Listing]) -> list[Listing]:
    """Keep the first listing of each paper, since a selected paper is on the full list too."""
    seen: PaperIndex[Listing] = PaperIndex()
    kept = []
    for listing in dict.fromkeys(listings):
        if seen.find(record := match_record(listing)) is None:
            seen.add(record, listing)
            kept.append(listing)
    return kept


def as_list(listings: Iterable[Listing], url: str, notes: Sequence[str] = ()) -> PublicationList:
    """Return a list that is marked as partial, because a homepage may omit papers."""
    note = f"The list was read from {url}, which may show only some papers and counts no citations."
    return PublicationList(HOMEPAGE_SOURCE, tuple(listings), whole=False, notes=(note, *notes))
