"""Suggest referees for submissions, leave out those with conflicts, and balance the load.

A referee has a conflict if they are an author, a recent co-author or a colleague of an author.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import heapify, heappop, heappush

from byline.identity.affiliations import same_institution
from byline.identity.people import AuthorMatch, has_author, names_everyone, places
from byline.names.comparing import blocking_keys
from byline.names.parsing import Name
from byline.plain_numbers import whole_number
from byline.records import Author, AuthorList
from byline.topics.experts.index import ExpertIndex
from byline.topics.paper import LARGEST_TEAM, Paper, sorted_by_id
from byline.topics.referees.values import (
    Conflict,
    ConflictKind,
    Referee,
    Submission,
    Suggestion,
    Suggestions,
)


class RefereePool:
    """The referees and their recent papers. An undated paper counts as recent."""

    def __init__(self, referees: Iterable[Referee], papers: Iterable[Paper], since: int) -> None:
        self.since = since
        self.referees = {referee.key: referee for referee in referees}
        self._recent: dict[str, list[Paper]] = defaultdict(list)
        for paper in papers:
            if paper.year is None or paper.year >= since:
                for person in set(paper.people):
                    self._recent[person].append(paper)
        self._by_lookup_key: dict[str, set[str]] = defaultdict(set)
        for referee in self.referees.values():
            for lookup in _lookup_keys(referee.names, referee.ids):
                self._by_lookup_key[lookup].add(referee.key)
        self._bylines: dict[str, dict[str, list[int]]] = {}

    def recent(self, key: str) -> Sequence[Paper]:
        return self._recent.get(key, ())

    def matching_referees(self, author: Author) -> list[tuple[Referee, bool]]:
        """Return the referees who could be this author, each with whether that is certain."""
        lookups = _lookup_keys([author.name], author.ids)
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

    def is_author(self, names: Sequence[Name], ids: Sequence[str], paper: Paper) -> AuthorMatch:
        """Whether someone is among the names that a byline shows."""
        index = self._byline(paper)
        near = sorted({at for lookup in _lookup_keys(names, ids) for at in index.get(lookup, ())})
        if not near:
            return AuthorMatch.NO
        byline = AuthorList(tuple(paper.authors.people[at] for at in near), complete=True)
        answer = has_author(names, ids, byline)
        if answer is AuthorMatch.YES and paper.team_size > LARGEST_TEAM:
            # Among so many names, one that fits may well be a namesake's.
            found = byline.people[places(names, ids, byline)[0] - 1]
            return answer if _share_an_id(ids, found.ids) else AuthorMatch.UNKNOWN
        return answer

    def _byline(self, paper: Paper) -> dict[str, list[int]]:
        """Index a paper's authors by name and id, so that a long list is read only once."""
        if paper.id not in self._bylines:
            index = self._bylines[paper.id] = defaultdict(list)
            for at, author in enumerate(paper.authors.people):
                for lookup in _lookup_keys([author.name], author.ids):
                    index[lookup].append(at)
        return self._bylines[paper.id]


def _lookup_keys(names: Iterable[Name], ids: Iterable[str]) -> set[str]:
    return set(ids).union(*map(blocking_keys, names))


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
        self._byline = submission.authors
        self.authors: dict[str, _Match] = {}
        """The referees who are, or may be, among its authors, by key."""
        for author in self._byline.people:
            for referee, certain in pool.matching_referees(author):
                if certain or referee.key not in self.authors:
                    self.authors[referee.key] = _Match(author, certain)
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
        found = self._as_coauthor(referee), next(self._as_colleague(referee), None)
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
            wrote = (
                AuthorMatch.YES
                if key in own
                else self._pool.is_author(referee.names, referee.ids, paper)
            )
            if wrote is not AuthorMatch.NO and (match := self._shared_author(paper)):
                dated = paper.year is not None
                yield paper, match.author, match.certain and wrote is AuthorMatch.YES and dated

    def _shared_author(self, paper: Paper) -> _Match | None:
        """Return the submission's author who most certainly wrote this paper too."""
        if paper.id not in self._shared_authors:
            # Their own list has the paper, even where its byline is cut before their name.
            found = [self.authors[key] for key in sorted(paper.people) if key in self.authors]
            for author in self._byline.people:
                if (
                    answer := self._pool.is_author([author.name], author.ids, paper)
                ) is not AuthorMatch.NO:
                    found.append(_Match(author, answer is AuthorMatch.YES))
            self._shared_authors[paper.id] = max(found, key=lambda one: one.certain, default=None)
        return self._shared_authors[paper.id]

    def _as_colleague(self, referee: Referee) -> Iterator[Conflict]:
        """Yield shared institutions: first the submission's own, then those from the roster."""
        for theirs in (*self._institutions, *self._from_roster):
            for own in referee.affiliations:
                if own.casefold() == theirs.casefold() or same_institution(own, theirs):
                    stated = theirs in self._institutions
                    reason = (
                        f"Is at {own}, and the submission comes from {theirs}."
                        if stated
                        else f"Is at {own}, where the roster also has {self._from_roster[theirs]}."
                    )
                    yield Conflict(referee.key, ConflictKind.INSTITUTION, reason, stated)

    def doubts_about(self, key: str) -> Iterator[str]:
        if cut := sum(not names_everyone(paper.authors) for paper in self._pool.recent(key)):
            yield (
                f"The author list is cut or incomplete on {cut:,} of their papers since "
                f"{self._pool.since}, so a co-author may be hidden."
            )
        if not self._pool.referees[key].affiliations:
            yield "Their institution is not known, so it was not checked."

    def doubts(self) -> Iterator[str]:
        if not self._byline.people:
            yield "It names no authors, so its authors and their co-authors were not left out."
        elif not names_everyone(self._byline):
            yield "Its author list may be incomplete: only the people named were checked."
        if not self._institutions:
            yield "It names no institution, so its authors' colleagues may be among these."


def _balance_load(candidates: Sequence[Suggestions], top: int, most_each: int) -> list[Suggestions]:
    """Give every submission a first referee before any gets a second, the best matches first."""
    chosen: list[list[Suggestion]] = [[] for _ in candidates]
    load: Counter[str] = Counter()

    def entry(at: int, rank: int) -> tuple[int, float, str, int, int]:
        one = candidates[at]
        return len(chosen[at]), -one.referees[rank].score, one.submission.id, at, rank

    heapify(queue := [entry(at, 0) for at, one in enumerate(candidates) if one.referees])
    while queue:
        *_, at, rank = heappop(queue)
        referee = candidates[at].referees[rank]
        if load[referee.person] < most_each:
            load[referee.person] += 1
            chosen[at].append(referee)
        if len(chosen[at]) < top and rank + 1 < len(candidates[at].referees):
            heappush(queue, entry(at, rank + 1))
    return [_with_referees(own, one, top) for own, one in zip(chosen, candidates, strict=True)]


def _with_referees(chosen: list[Suggestion], candidates: Suggestions, top: int) -> Suggestions:
    short = len(chosen) < min(top, len(candidates.referees))
    why = ("It has fewer referees than asked for, because its best have their full load.",) * short
    return replace(candidates, referees=tuple(chosen), doubts=candidates.doubts + why)


RECENT_YEARS = 5
_WEAK_MATCH = "Their papers are only a weak match for its subject."
_CANDIDATES_PER_PLACE = 10
"""With a limit on load, how many candidates are considered for each referee wanted."""


def suggest_referees(
    submissions: Iterable[Submission],
    referees: Iterable[Referee],
    papers: Iterable[Paper],
    *,
    year: int,
    top: int = 5,
    recent_years: int = RECENT_YEARS,
    most_each: int | None = None,
    index: ExpertIndex | None = None,
) -> list[Suggestions]:
    """Up to `top` referees for each submission, in the submissions' order.

    `papers` are the referees' own, with their completed bylines. Writing with an author in
    `year - recent_years` or later is a conflict. Nobody is suggested for more than `most_each`
    submissions. `index` is built from `papers` unless given.
    """
    year, top = whole_number(year, "The year"), whole_number(top, "The number of referees", 1)
    recent_years = whole_number(recent_years, "The number of years of co-authorship")
    if most_each is not None:
        most_each = whole_number(most_each, "The limit on submissions for each referee", 1)
    ordered = sorted_by_id(papers)
    pool = RefereePool(referees, ordered, year - recent_years)
    index = index or ExpertIndex.build(ordered)
    wanted = top * _CANDIDATES_PER_PLACE if most_each else top
    found = [_suggest(submission, pool, index, wanted) for submission in submissions]
    return _balance_load(found, top, most_each) if most_each else found


def _suggest(
    submission: Submission, pool: RefereePool, index: ExpertIndex, top: int
) -> Suggestions:
    check = ConflictCheck(submission, pool)
    conflicts = {key: check.conflicts(key) for key in check.authors}
    chosen = []
    text = Paper(submission.id, submission.title, submission.abstract).text
    covered = False
    for expert in index.ranked(text, among=pool.referees):
        covered = True
        if found := check.conflicts(expert.person):
            conflicts[expert.person] = found
            continue
        papers = tuple(paper.id for paper in expert.papers)
        doubts = (_WEAK_MATCH,) * expert.weak + tuple(check.doubts_about(expert.person))
        chosen.append(Suggestion(expert.person, expert.score, papers, doubts))
        if len(chosen) == top:
            break
    listed = tuple(conflict for found in conflicts.values() for conflict in found)
    return Suggestions(submission, tuple(chosen), listed, tuple(check.doubts()), covered)
