"""Find a person in the bylines of their own list, where they may sign under another name."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from byline.identity.people import ids_conflict
from byline.names.comparable import comparable_name
from byline.names.comparing import compatible, family_key, resembles
from byline.names.folding import fold
from byline.names.parsing import Name
from byline.records import Author, AuthorList

Signature = tuple[str, str]

_FEWEST_UNDER_FORMER_NAME = 2
_SHARE_UNDER_FORMER_NAME = 1 / 3


def signature(name: Name) -> Signature:
    """Return the family name and first initial, which most spellings of one name share."""
    return family_key(name), fold(name.given)[:1]


def signatures(bylines: Iterable[AuthorList]) -> Counter[Signature]:
    """Count the bylines in which each author appears."""
    return Counter(s for each in bylines for s in {signature(a.name) for a in each.people})


def has_given_name(names: Sequence[Name], printed: Name) -> bool:
    """Whether this could be the person under another surname."""
    return bool(printed.given) and any(
        compatible(name, Name(printed.given, name.family, printed.suffix)) for name in names
    )


def has_whole_given_name(names: Sequence[Name], printed: Name) -> bool:
    """As `has_given_name`, but both must spell the first given name out."""
    given = comparable_name(printed).given[:1]
    alike = [name for name in names if comparable_name(name).given[:1] == given]
    return bool(given) and not given[0].initial and has_given_name(alike, printed)


@dataclass(slots=True)
class KnownBylines:
    """What the bylines that name a person show: their ids, and who signs beside them."""

    names: Sequence[Name]
    binding_ids: Collection[str]
    """An author with another id of the same scheme is someone else."""
    ids: set[str]
    coauthors: set[Signature] = field(default_factory=set)

    def add(self, byline: AuthorList, positions: Collection[int]) -> None:
        for place, author in enumerate(byline.people if positions else (), 1):
            if place in positions:
                self.ids.update(author.ids)
            else:
                self.coauthors.add(signature(author.name))

    def is_alias(self, author: Author, other_names: Collection[Signature]) -> bool:
        if self.ids.intersection(author.ids):
            return True
        signed = signature(author.name)
        # Someone who signs a paper together with the person is not the person.
        if signed in self.coauthors or ids_conflict(self.binding_ids, author.ids):
            return False
        return signed in other_names or any(resembles(name, author.name) for name in self.names)

    def signed_under_alias(self, bylines: Sequence[AuthorList]) -> list[bool]:
        """For bylines without the person's name, whether something shows that they are in each.

        An id or a like name does, and so does a name that the person seems to have changed.
        """
        found = [any(self.is_alias(author, ()) for author in each.people) for each in bylines]
        rest = [each for each, named in zip(bylines, found, strict=True) if not named]
        changed = self._changed_names(rest)
        return [
            named or any(self.is_alias(author, changed) for author in each.people)
            for each, named in zip(bylines, found, strict=True)
        ]

    def _changed_names(self, rest: Sequence[AuthorList]) -> set[Signature]:
        """Return the names on many of these papers that seem to be the person's.

        A source confuses people who share a surname, and not those who share a given name. So the
        whole given name is enough, but an initial or the surname needs a known co-author too.
        """
        families, times = set(map(family_key, self.names)), signatures(rest)
        enough = max(_FEWEST_UNDER_FORMER_NAME, _SHARE_UNDER_FORMER_NAME * len(rest))
        with_coauthor = signatures(filter(self._has_coauthor, rest))

        def is_theirs(name: Name) -> bool:
            if signature(name) in with_coauthor:
                return family_key(name) in families or has_given_name(self.names, name)
            return has_whole_given_name(self.names, name)

        printed = {author.name for each in rest for author in each.people}
        frequent = (name for name in printed if times[signature(name)] >= enough)
        return set(map(signature, filter(is_theirs, frequent)))

    def _has_coauthor(self, byline: AuthorList) -> bool:
        return any(signature(author.name) in self.coauthors for author in byline.people)
