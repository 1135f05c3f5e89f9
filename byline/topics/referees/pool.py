"""The referees and their recent papers, indexed by name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from byline.identity.people import AuthorMatch, has_author, places
from byline.names.comparing import blocking_keys
from byline.names.name import Name
from byline.records import Author, AuthorList
from byline.topics.paper import LARGEST_TEAM, Paper
from byline.topics.referees.values import Referee


class Pool:
    """An undated paper counts as recent."""

    def __init__(self, referees: Iterable[Referee], papers: Iterable[Paper], since: int) -> None:
        self.since = since
        self.referees = {referee.key: referee for referee in referees}
        self._recent: dict[str, list[Paper]] = defaultdict(list)
        for paper in papers:
            if paper.year is None or paper.year >= since:
                for person in set(paper.people):
                    self._recent[person].append(paper)
        self._by_handle: dict[str, set[str]] = defaultdict(set)
        for referee in self.referees.values():
            for handle in _handles(referee.names, referee.ids):
                self._by_handle[handle].add(referee.key)
        self._bylines: dict[str, dict[str, list[int]]] = {}

    def recent(self, key: str) -> Sequence[Paper]:
        return self._recent.get(key, ())

    def who_is(self, author: Author) -> list[tuple[Referee, bool]]:
        """The referees whom an author can be, each with whether that is certain."""
        handles = _handles([author.name], author.ids)
        keys = {key for handle in handles for key in self._by_handle.get(handle, ())}
        alone = AuthorList((author,), complete=True)
        fitting = [
            (one, answer)
            for one in map(self.referees.__getitem__, sorted(keys))
            if (answer := has_author(one.names, one.ids, alone)) is not AuthorMatch.NO
        ]
        return [
            (one, _share(one.ids, author.ids) or (answer is AuthorMatch.YES and len(fitting) == 1))
            for one, answer in fitting
        ]

    def signed(self, names: Sequence[Name], ids: Sequence[str], paper: Paper) -> AuthorMatch:
        """Whether someone is among the names that a byline shows."""
        index = self._byline(paper)
        near = sorted({at for handle in _handles(names, ids) for at in index.get(handle, ())})
        if not near:
            return AuthorMatch.NO
        byline = AuthorList(tuple(paper.authors.people[at] for at in near), complete=True)
        answer = has_author(names, ids, byline)
        if answer is AuthorMatch.YES and paper.team_size > LARGEST_TEAM:
            # Among so many names, one that fits may well be a namesake's.
            found = byline.people[places(names, ids, byline)[0] - 1]
            return answer if _share(ids, found.ids) else AuthorMatch.UNKNOWN
        return answer

    def _byline(self, paper: Paper) -> dict[str, list[int]]:
        """The places of each name, so that a list of 3,000 is read only once."""
        if paper.id not in self._bylines:
            index = self._bylines[paper.id] = defaultdict(list)
            for at, author in enumerate(paper.authors.people):
                for handle in _handles([author.name], author.ids):
                    index[handle].append(at)
        return self._bylines[paper.id]


def _handles(names: Iterable[Name], ids: Iterable[str]) -> set[str]:
    return set(ids).union(*map(blocking_keys, names))


def _share(ours: Iterable[str], theirs: Iterable[str]) -> bool:
    return not set(ours).isdisjoint(theirs)
