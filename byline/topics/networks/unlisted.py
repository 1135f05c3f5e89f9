"""Find members on the bylines of papers that only their colleagues' lists have."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations

from byline.identity.affiliations import same_institution
from byline.identity.namesakes.evidence import is_distinctive, name_keys
from byline.identity.people import AuthorMatch, best_fit, has_author, lookup_keys, places
from byline.records import Author, Member
from byline.topics.paper import LARGEST_TEAM, Paper
from byline.topics.referees.values import Referee


@dataclass(frozen=True, slots=True)
class _Signature:
    """An author who can be only one member, on a paper that this member's list lacks."""

    paper: str
    listed_by: tuple[str, ...]
    person: Referee
    author: Author


def unlisted_authors(papers: Iterable[Paper], members: Mapping[str, Member]) -> dict[str, set[str]]:
    """Return, by paper id, the keys of members who wrote it but are not among its `people`.

    A name that fits is not enough. The byline must also have the member's identifier or
    institution, or the name must be rare, or the member's own list must show the same colleague.
    """
    people = {key: Referee.of(key, member) for key, member in members.items()}
    by_lookup: dict[str, set[str]] = defaultdict(set)
    for key, person in people.items():
        for lookup in lookup_keys(person.names, person.ids):
            by_lookup[lookup].add(key)
    signatures: list[_Signature] = []
    shown: set[tuple[str, str]] = set()
    initials: dict[str, set[str]] = defaultdict(set)
    for paper in papers:
        if paper.team_size > LARGEST_TEAM:
            continue
        names = [author.name for author in paper.authors.people]
        lookups = lookup_keys(names, (one for author in paper.authors.people for one in author.ids))
        near = {key for lookup in lookups for key in by_lookup.get(lookup, ())}
        if not near.issubset(paper.people):
            signatures += _signatures(paper, [people[key] for key in sorted(near)])
        shown.update(permutations(paper.people, 2))
        for name in names:
            initials[name_keys(name)[1]].add(name.given[:1])
    shown.update((owner, one.person.key) for one in signatures for owner in one.listed_by)
    found = defaultdict(set)
    for one in signatures:
        mutual = any((one.person.key, owner) in shown for owner in one.listed_by)
        if mutual or _is_identified(one.author, one.person, initials):
            found[one.paper].add(one.person.key)
    return dict(found)


def _signatures(paper: Paper, near: Iterable[Referee]) -> Iterator[_Signature]:
    claims: dict[int, list[Referee]] = defaultdict(list)
    for person in near:
        for place in places(person.names, person.ids, paper.authors):
            claims[place].append(person)
    for place, (person, *rivals) in claims.items():
        is_new = not rivals and person.key not in paper.people
        if is_new and has_author(person.names, person.ids, paper.authors) is AuthorMatch.YES:
            yield _Signature(paper.id, paper.people, person, paper.authors.people[place - 1])


def _is_identified(author: Author, person: Referee, initials: Mapping[str, set[str]]) -> bool:
    """Whether the byline alone shows who the author is. `initials` are by family name."""
    if not set(author.ids).isdisjoint(person.ids):
        return True
    agreement = best_fit(person.names, author.name)
    spelled_out = bool(agreement and agreement.names)
    # A family name that is rare in the world can be common in these papers.
    if is_distinctive(author.name) and (
        spelled_out or len(initials[name_keys(author.name)[1]] - {""}) <= 1
    ):
        return True
    return spelled_out and any(
        same_institution(ours, theirs)
        for ours in person.affiliations
        for theirs in author.affiliations
    )
