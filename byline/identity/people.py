"""Find a person in an author list, and test whether two author lists have anyone in common."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum

from byline.names.comparing import Fit, blocking_keys, fit
from byline.names.folding import words
from byline.names.parsing import Name
from byline.records import Author, AuthorList


class AuthorMatch(StrEnum):
    """The answer to a question about an author list, which may show only some of the authors."""

    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"


def lookup_keys(names: Iterable[Name], ids: Iterable[str]) -> set[str]:
    """Return keys for an index of people. Any author who may be this person shares one."""
    return set(ids).union(*map(blocking_keys, names))


def places(names: Sequence[Name], ids: Collection[str], authors: AuthorList) -> tuple[int, ...]:
    """Return the positions, from 1, that can be this person's. There are several if it is unclear.

    An identifier decides. Otherwise the best-fitting names do, leaving out any author who has
    another identifier of the same scheme.
    """
    people = authors.people
    if ids:
        own = frozenset(ids)
        known = [place for place, author in enumerate(people, 1) if not own.isdisjoint(author.ids)]
        if known:
            return tuple(known)
    keys = frozenset[str]().union(*map(blocking_keys, names))
    fits = {
        place: found
        for place, author in enumerate(people, 1)
        if not keys.isdisjoint(blocking_keys(author.name))
        and not ids_conflict(ids, author.ids)
        and (found := best_fit(names, author.name))
    }
    best = max(fits.values(), default=None)
    return tuple(place for place, found in fits.items() if found == best)


def best_fit(names: Sequence[Name], printed: Name) -> Fit | None:
    """Return how well a printed name fits any of one person's names.

    Wei Wang may also sign as "W Wang", but is not Wen Wang. So a short form of a name is ignored if
    a fuller form conflicts with the printed name.
    """
    fits = [(name, fit(name, printed)) for name in names]
    conflicting = [name for name, found in fits if found is None]
    return max(
        (
            found
            for name, found in fits
            if found and (found.names or not _abbreviates_any(name, conflicting, printed))
        ),
        default=None,
    )


def _abbreviates_any(name: Name, others: Sequence[Name], printed: Name) -> bool:
    """Whether `name` only abbreviates one of `others`, while `printed` says more than it does."""
    return _detail(printed) > _detail(name) and any(
        _detail(other) > _detail(name) and fit(name, other) for other in others
    )


def _detail(name: Name) -> tuple[int, int]:
    itself = fit(name, name)
    return (itself.names, itself.initials) if itself else (0, 0)


def ids_conflict(ours: Collection[str], theirs: Collection[str]) -> bool:
    """Whether two people have identifiers of one scheme, and none in common."""
    if not ours or not theirs or any(one in ours for one in theirs):
        return False
    return not _schemes(ours).isdisjoint(_schemes(theirs))


def _schemes(ids: Collection[str]) -> set[str]:
    return {one.partition(":")[0] for one in ids}


def has_author(names: Sequence[Name], ids: Collection[str], authors: AuthorList) -> AuthorMatch:
    """Whether this person is an author of a paper. This is the test for self-citations."""
    found = [authors.people[place - 1] for place in places(names, ids, authors)]
    if not found:
        return AuthorMatch.NO if names_everyone(authors) else AuthorMatch.UNKNOWN
    identified = any(one in ids for one in found[0].ids)
    return (
        AuthorMatch.YES
        if identified or _is_certain(best_fit(names, found[0].name))
        else AuthorMatch.UNKNOWN
    )


def shared_author(a: AuthorList, b: AuthorList) -> AuthorMatch:
    """Whether two papers have an author in common, or are signed by the same group."""
    ids = {one for author in a.people for one in author.ids}
    if any(not ids.isdisjoint(author.ids) for author in b.people) or _groups(a) & _groups(b):
        return AuthorMatch.YES
    by_key: dict[str, set[Author]] = defaultdict(set)
    for author in a.people:
        for key in blocking_keys(author.name):
            by_key[key].add(author)
    certain = names_everyone(a) and names_everyone(b)
    for author in set(b.people):
        for other in {o for key in blocking_keys(author.name) for o in by_key.get(key, ())}:
            found = None if ids_conflict(author.ids, other.ids) else fit(author.name, other.name)
            if _is_certain(found):
                return AuthorMatch.YES
            certain = certain and found is None
    return AuthorMatch.NO if certain else AuthorMatch.UNKNOWN


def _groups(authors: AuthorList) -> set[tuple[str, ...]]:
    named = (tuple(word for word in words(group) if word != "the") for group in authors.groups)
    return set(filter(None, named))


def _is_certain(found: Fit | None) -> bool:
    """Whether the fit is certain. A bare family name, a changed order or a nickname is not."""
    return found is not None and found.plain and (found.given or found.balanced)


def names_everyone(authors: AuthorList) -> bool:
    """Whether a person who is not in this byline is surely not an author."""
    return authors.count.high == len(authors.people)


def conflicting_aliases(names: Sequence[Name], bylines: Iterable[AuthorList]) -> tuple[Name, ...]:
    """Return the aliases (`names[1:]`) that some paper prints as a co-author of `names[0]`."""
    aliases = names[1:]
    refused: set[Name] = set()
    for authors in bylines if aliases else ():
        if own := set(places(names[:1], (), authors)):
            for alias in aliases:
                theirs = places([alias], (), authors)
                if theirs and own.isdisjoint(theirs):
                    refused.add(alias)
    return tuple(alias for alias in aliases if alias in refused)
