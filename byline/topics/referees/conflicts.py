"""Find who has a conflict of interest: an author, a recent co-author or a colleague of one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from byline.identity.affiliations import (
    InstitutionMatch,
    compare_institutions,
    is_comparable,
    share_place,
)
from byline.identity.people import (
    AuthorMatch,
    has_author,
    ids_conflict,
    lookup_keys,
    names_everyone,
    places,
)
from byline.names.parsing import Name
from byline.records import Author, AuthorList
from byline.topics.paper import LARGEST_TEAM, Paper
from byline.topics.referees.authors import loose_keys, may_be_one_person, share_family_name
from byline.topics.referees.values import (
    Conflict,
    ConflictKind,
    Referee,
    Submission,
)


class RefereePool:
    """The referees and their recent papers. An undated paper counts as recent."""

    def __init__(self, referees: Iterable[Referee], papers: Iterable[Paper], since: int) -> None:
        self.since = since
        self.referees = {referee.key: referee for referee in referees}
        self.has_institutions = any(one.affiliations for one in self.referees.values())
        self._recent: dict[str, list[Paper]] = defaultdict(list)
        for paper in papers:
            if paper.year is None or paper.year >= since:
                for person in set(paper.people):
                    self._recent[person].append(paper)
        self._by_lookup_key: dict[str, set[str]] = defaultdict(set)
        for referee in self.referees.values():
            for lookup in lookup_keys(referee.names, referee.ids).union(
                *map(loose_keys, referee.names)
            ):
                self._by_lookup_key[lookup].add(referee.key)
        self._bylines: dict[str, dict[str, list[int]]] = {}
        self._printed_affiliations: dict[str, list[str]] = {}

    def recent(self, key: str) -> Sequence[Paper]:
        return self._recent.get(key, ())

    def matching_referees(self, author: Author) -> list[tuple[Referee, bool]]:
        """Return the referees who could be this author, each with whether that is certain."""
        lookups = lookup_keys([author.name], author.ids)
        keys = {key for lookup in lookups for key in self._by_lookup_key.get(lookup, ())}
        alone = AuthorList((author,), complete=True)
        fitting = [
            (one, answer)
            for one in map(self.referees.__getitem__, sorted(keys))
            if (answer := has_author(one.names, one.ids, alone)) is not AuthorMatch.NO
        ]
        return [
            (
                one,
                _share_an_id(one.ids, author.ids)
                or (answer is AuthorMatch.YES and len(fitting) == 1),
            )
            for one, answer in fitting
        ]

    def resembling(self, author: Author) -> Iterator[Referee]:
        """Yield the referees who could be this author under another form of their name."""
        lookups = loose_keys(author.name)
        for key in sorted({key for one in lookups for key in self._by_lookup_key.get(one, ())}):
            referee = self.referees[key]
            if not ids_conflict(referee.ids, author.ids) and any(
                may_be_one_person(name, author.name) for name in referee.names
            ):
                yield referee

    def printed_affiliations(self, referee: Referee) -> list[str]:
        """Return the affiliations that a referee's recent papers print beside their name."""
        if referee.key not in self._printed_affiliations:
            found: set[str] = set()
            for paper in self.recent(referee.key):
                byline = self._like_names(referee.names, referee.ids, paper)
                for place in places(referee.names, referee.ids, byline):
                    found.update(byline.people[place - 1].affiliations)
            self._printed_affiliations[referee.key] = sorted(found)
        return self._printed_affiliations[referee.key]

    def is_author(self, names: Sequence[Name], ids: Sequence[str], paper: Paper) -> AuthorMatch:
        """Whether someone is among the names that a byline shows."""
        byline = self._like_names(names, ids, paper)
        if not byline.people:
            return AuthorMatch.NO
        answer = has_author(names, ids, byline)
        if answer is AuthorMatch.YES and paper.team_size > LARGEST_TEAM:
            # Among so many names, one that fits may well be a namesake's.
            found = byline.people[places(names, ids, byline)[0] - 1]
            return answer if _share_an_id(ids, found.ids) else AuthorMatch.UNKNOWN
        return answer

    def _like_names(self, names: Sequence[Name], ids: Sequence[str], paper: Paper) -> AuthorList:
        """Return only those of a paper's authors who could be this person."""
        index = self._byline(paper)
        near = sorted({at for lookup in lookup_keys(names, ids) for at in index.get(lookup, ())})
        return AuthorList(tuple(paper.authors.people[at] for at in near), complete=True)

    def _byline(self, paper: Paper) -> dict[str, list[int]]:
        """Index a paper's authors by name and id, so that a long list is read only once."""
        if paper.id not in self._bylines:
            index = self._bylines[paper.id] = defaultdict(list)
            for at, author in enumerate(paper.authors.people):
                for lookup in lookup_keys([author.name], author.ids):
                    index[lookup].append(at)
        return self._bylines[paper.id]


def _share_an_id(ours: Iterable[str], theirs: Iterable[str]) -> bool:
    return not set(ours).isdisjoint(theirs)


@dataclass(frozen=True, slots=True)
class _Match:
    """One of the submission's authors, found in the pool or on a paper."""

    author: Author
    certain: bool


class ConflictCheck:
    """Finds the conflicts of interest for one submission."""

    def __init__(self, submission: Submission, pool: RefereePool) -> None:
        self._pool = pool
        self._submission, self._byline = submission, submission.authors
        self._hidden = tuple(map(Author, dict.fromkeys(submission.hidden_names)))
        self.authors: dict[str, _Match] = {}
        """The referees who are, or may be, among its authors, by key."""
        for author in self._byline.people:
            for referee, certain in pool.matching_referees(author):
                if certain or referee.key not in self.authors:
                    self.authors[referee.key] = _Match(author, certain)
        known = {match.author for match in self.authors.values() if match.certain}
        for author in self._byline.people:
            # Someone who is on the roster under this very name is not also a look-alike.
            for referee in () if author in known else pool.resembling(author):
                self.authors.setdefault(referee.key, _Match(author, False))
        for author in self._hidden:
            for referee, _ in pool.matching_referees(author):
                self.authors.setdefault(referee.key, _Match(author, False))
        stated = (one for author in self._byline.people for one in author.affiliations)
        self._institutions = tuple(dict.fromkeys((*submission.institutions, *stated)))
        # A doubtful namesake in the pool must not exclude a whole university.
        self._from_roster = {
            affiliation: match.author
            for key, match in self.authors.items()
            for affiliation in pool.referees[key].affiliations
            if match.certain
        }
        self._their_papers = {paper.id: paper for key in self.authors for paper in pool.recent(key)}
        self._shared_authors: dict[str, _Match | None] = {}

    def conflicts(self, key: str) -> list[Conflict]:
        """Return a referee's conflicts, one of each kind at most. An author gets only that one."""
        if match := self.authors.get(key):
            reason = f"{'Is' if match.certain else 'May be'} one of its authors ({match.author})."
            return [Conflict(key, ConflictKind.AUTHOR, reason, match.certain)]
        referee = self._pool.referees[key]
        colleague = max(self._as_colleague(referee), key=lambda one: one.certain, default=None)
        found = self._as_coauthor(referee), colleague
        return [conflict for conflict in found if conflict]

    def _as_coauthor(self, referee: Referee) -> Conflict | None:
        joint = sorted(self._joint(referee), key=lambda one: (-(one[0].year or 0), one[0].id))
        if not joint:
            return None
        paper, author, certain = max(joint, key=lambda one: one[2])
        team = f", {paper.team_size:,} authors" if paper.team_size > LARGEST_TEAM else ""
        verb = "Wrote" if certain else "May have recently written"
        reason = f'{verb} "{paper.title}" ({paper.year or "undated"}{team}) with {author}.'
        ids = tuple(one.id for one, _, _ in joint)
        return Conflict(referee.key, ConflictKind.COAUTHOR, reason, certain, ids)

    def _joint(self, referee: Referee) -> Iterator[tuple[Paper, Author, bool]]:
        """Yield joint papers from both people's lists, since either list may lack one."""
        own = {paper.id: paper for paper in self._pool.recent(referee.key)}
        for key, paper in (self._their_papers | own).items():
            if key not in own:
                wrote = self._pool.is_author(referee.names, referee.ids, paper)
            else:
                wrote = AuthorMatch.UNKNOWN if referee.key in paper.unconfirmed else AuthorMatch.YES
            if wrote is not AuthorMatch.NO and (match := self._shared_author(paper)):
                dated = paper.year is not None
                yield paper, match.author, match.certain and wrote is AuthorMatch.YES and dated

    def _shared_author(self, paper: Paper) -> _Match | None:
        """Return the submission's author who most certainly wrote this paper too."""
        if paper.id not in self._shared_authors:
            # Their own list has the paper, even where its byline is cut before their name.
            found = [
                _Match(match.author, match.certain and key not in paper.unconfirmed)
                for key in sorted(paper.people)
                if (match := self.authors.get(key))
            ]
            for author in (*self._byline.people, *self._hidden):
                answer = self._pool.is_author([author.name], author.ids, paper)
                if answer is not AuthorMatch.NO:
                    named = author in self._byline.people
                    found.append(_Match(author, named and answer is AuthorMatch.YES))
            self._shared_authors[paper.id] = max(found, key=lambda one: one.certain, default=None)
        return self._shared_authors[paper.id]

    def _as_colleague(self, referee: Referee) -> Iterator[Conflict]:
        """Yield shared institutions: first the submission's own, then those from the roster."""
        stated = (*self._institutions, *self._submission.emails)
        for theirs, own in product((*stated, *self._from_roster), referee.affiliations):
            equal = own.casefold() == theirs.casefold()
            if not (match := InstitutionMatch.SAME if equal else compare_institutions(own, theirs)):
                continue
            same = match is InstitutionMatch.SAME
            if theirs in stated:
                reason = f"Is at {own}, and the submission comes from {theirs}"
                reason += "." if same else ", which may be the same institution."
            elif same:
                reason = f"Is at {own}, where the roster also has {self._from_roster[theirs]}."
            else:
                reason = f"Is at {own}, and the roster has {self._from_roster[theirs]} at {theirs}."
            yield Conflict(referee.key, ConflictKind.INSTITUTION, reason, same and theirs in stated)

    def doubts_about(self, key: str) -> Iterator[str]:
        if cut := sum(not names_everyone(paper.authors) for paper in self._pool.recent(key)):
            yield (
                f"The author list is cut or incomplete on {cut:,} of their papers since "
                f"{self._pool.since}, so a co-author may be hidden."
            )
        referee = self._pool.referees[key]
        is_placed = referee.affiliations and all(map(is_comparable, referee.affiliations))
        if self._pool.has_institutions and not is_placed:
            yield "Their institution is not known, so they may be a colleague of an author."
        yield from islice(self._possible_ties(referee), 1)
        for author in self._byline.people:
            if share_family_name(referee.names[0], author.name):
                yield f"They have the same family name as {author}, who is an author."

    def _possible_ties(self, referee: Referee) -> Iterator[str]:
        """Yield what suggests a shared institution that the roster's names do not show."""
        printed = self._pool.printed_affiliations(referee)
        for theirs, own in product(self._institutions, printed):
            if compare_institutions(own, theirs) is InstitutionMatch.SAME:
                yield f"A recent paper puts them at {own}, and the submission comes from {theirs}."
        # Merged bodies, an institute and its owner, and a name's translations mostly share a town.
        # A staff list seldom names the town, but the addresses on papers do.
        for own, theirs in product((*referee.affiliations, *printed), self._institutions):
            if share_place(own, theirs):
                yield (
                    f"They are at {own}, and the submission comes from {theirs}. "
                    "These name the same place, so one may be part of the other."
                )

    def doubts(self) -> Iterator[str]:
        if not self._byline.people:
            yield "It names no authors, so its authors and their co-authors were not left out."
        elif not names_everyone(self._byline):
            yield "Its author list may be incomplete: only the people named were checked."
        if unread := self._submission.unread:
            yield f"Among its authors, this was not understood: {'; '.join(unread)}."
        if not self._pool.has_institutions:
            yield "The roster gives no institutions, so its authors' colleagues may be among these."
            return
        vague = [one for one in self._institutions if not is_comparable(one)]
        if len(vague) == len(self._institutions):
            yield "It names no institution, so its authors' colleagues may be among these."
        elif vague:
            yield f"This was not recognised as an institution: {'; '.join(vague)}."
        elif self._submission.partly_affiliated:
            yield "Some of its authors have no institution, so their colleagues may be among these."
