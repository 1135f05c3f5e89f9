"""An entry's authors, with no more certainty about their number than the page gives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from byline.documents.publication_lists.doubts import is_in_doubt, may_go_on_in
from byline.documents.publication_lists.grouping import Entry
from byline.documents.references import Reference
from byline.documents.references.people import read_people
from byline.names.comparing import compatible, family_key
from byline.names.name import Name
from byline.names.parsing import parse_name
from byline.records import Author, AuthorList, Listing


def byline_of(
    entry: Entry, following: Entry, reference: Reference, owner: Name | None
) -> AuthorList:
    """No names is not a sole author, and names without the owner may be co-authors only."""
    coauthors = next((piece.coauthors for piece in entry if piece.coauthors), None)
    if coauthors and not reference.authors:
        authors = _with_owner(coauthors, owner)
    elif coauthors or (owner and not names(reference.byline, owner)):
        authors = opened(reference.byline)
    else:
        authors = reference.byline
    if owner and _splits(authors, owner):
        # Every "Family Family, Given Given" was then taken for two people.
        return AuthorList((Author(owner),), from_start=False)
    read = [person.name for person in authors.people]
    if authors.count.exact and (
        may_go_on_in(entry, following) or is_in_doubt(entry, reference, read)
    ):
        return opened(authors)
    return authors


def opened(authors: AuthorList) -> AuthorList:
    return replace(authors, complete=False, stated_count=None)


def names(authors: AuthorList, owner: Name) -> bool:
    return any(compatible(person.name, owner) for person in authors.people)


def _with_owner(coauthors: str, owner: Name | None) -> AuthorList:
    """ "With A and B" gives the count, but not the owner's place."""
    others = read_people(coauthors)
    own = (Author(owner),) if owner and not names(others, owner) else ()
    # "With Chen, Schmidt" reads as one inverted name.
    clear = others.complete and not others.groups and ("," not in coauthors or others.people[1:])
    count = len(others.people) + 1 if clear and (own or not owner) else None
    return replace(
        others, people=own + others.people, complete=False, from_start=False, stated_count=count
    )


def _splits(authors: AuthorList, owner: Name) -> bool:
    """Whether two neighbours, such as "García Pérez" and "José Luis", are the owner's one name."""
    halves = pairwise(map(str, authors.people))
    joined = (f"{given} {family}" for family, given in halves if "." not in family + given)
    return any(len(name) < 60 and _is_spelled_like(parse_name(name), owner) for name in joined)


def _is_spelled_like(name: Name, owner: Name) -> bool:
    ours, theirs = (str(each).casefold().split() for each in (name, owner))
    return ours[0] == theirs[0] and theirs[-1] in ours[-2:] and ours[-2] in theirs


def trusted_without_owner(listings: Sequence[Listing]) -> Iterator[Listing]:
    """The owner is whoever is in half of the bylines. One without them may list co-authors only."""
    families = [{family_key(person.name) for person in each.authors.people} for each in listings]
    counts, bylines = Counter(chain(*families)), sum(map(bool, families))
    for listing, named in zip(listings, families, strict=True):
        has_owner = any(2 * counts[family] >= bylines for family in named)
        authors = replace(listing.authors, complete=listing.authors.complete and has_owner)
        yield replace(listing, authors=authors)
