"""An index of who wrote what, built once, that answers questions about expertise."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from math import inf
from mmap import ACCESS_READ, mmap
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from byline.errors import BylineError, Extra
from byline.plain_numbers import list_length
from byline.topics.arrays import Array, Buffer, Strings, pack_arrays, unpack_arrays
from byline.topics.experts import WEAK_SCORE
from byline.topics.experts.calibration import calibrated, overlap_of, shipped_calibration
from byline.topics.experts.graph import Embed, Graph
from byline.topics.experts.scoring import (
    WEIGHTS,
    GraphQuery,
    Neighbourhood,
    ScoringWeights,
    papers_query,
    text_query,
)
from byline.topics.lda.model import TopicModel
from byline.topics.paper import Paper, sorted_by_id
from byline.topics.words import terms

PAPERS_READ = 40_000
"""In a larger index, a query scores a shortlist of people who have this many papers in all."""
PAPERS_SHOWN = 5

_KIND = "Byline expert index 1"
_SHORTLIST_TERMS = 100


@dataclass(frozen=True, slots=True)
class Support:
    """One of an expert's papers, and how close it is to the query."""

    id: str
    title: str
    score: float


@dataclass(frozen=True, slots=True)
class Expert:
    """A person whose papers match a query."""

    person: str
    score: float
    """How well their papers match, from 0 to 1 for every query. It does not measure merit."""
    papers: tuple[Support, ...]
    """The papers behind the answer, the closest first."""

    @property
    def weak(self) -> bool:
        return self.score < WEAK_SCORE


class ExpertIndex:
    """Made by `build`, `open` or `from_bytes`. Queries may run in several threads at once.

    Answers hold only people with a related paper, so there may be fewer than `top`. There are
    none for a text on a subject that the papers do not cover.
    """

    def __init__(
        self, graph: Graph, embed: Embed | None = None, weights: ScoringWeights = WEIGHTS
    ) -> None:
        self.graph = graph
        self._embed = embed
        self._weights = weights
        self._model = (
            TopicModel.from_bytes(graph.topic_model.data) if len(graph.topic_model) else None
        )

    @classmethod
    def build(
        cls, papers: Iterable[Paper], model: TopicModel | None = None, *, embed: Embed | None = None
    ) -> "ExpertIndex":
        """Index the papers of everyone in `Paper.people`.

        `model`, from `train_topics`, gives the graph its topics, and is saved with the index.
        `embed`, an `Embedder`, adds sentence embeddings; give the same one when loading.
        """
        Extra.TOPICS.require("Finding experts")
        from byline.topics.experts.build_graph import build_graph  # Only building needs SciPy.

        return cls(build_graph(sorted_by_id(papers), model, embed), embed)

    def to_bytes(self) -> bytes:
        return b"".join(pack_arrays(_KIND, self.graph.arrays()))

    @classmethod
    def from_bytes(cls, data: Buffer, *, embed: Embed | None = None) -> "ExpertIndex":
        return cls(Graph.of(unpack_arrays(_KIND, data)), embed)

    def save(self, path: Path) -> None:
        """Write the file whole or not at all. Readers of an earlier one are not disturbed."""
        with TemporaryDirectory(dir=path.parent) as folder:
            with (draft := Path(folder, "index")).open("wb") as file:
                file.writelines(pack_arrays(_KIND, self.graph.arrays()))
            draft.replace(path)

    @classmethod
    def open(cls, path: Path, *, embed: Embed | None = None) -> "ExpertIndex":
        """Map a saved index into memory. Only the parts that a query needs are ever read."""
        try:
            with path.open("rb") as file:
                return cls.from_bytes(mmap(file.fileno(), 0, access=ACCESS_READ), embed=embed)
        except (OSError, ValueError) as error:
            raise BylineError(
                f"{path} cannot be read as an expert index. Build it again."
            ) from error

    def search(
        self, text: str, top: int = 10, *, among: Container[str] | None = None
    ) -> list[Expert]:
        """Find experts on a topic, or on a title and abstract. `among` limits them to some keys."""
        return list(islice(self.ranked(text, among=among), list_length(top)))

    def for_paper(self, paper: str, top: int = 10) -> list[Expert]:
        """Experts on an indexed paper, by its id, other than its authors."""
        row = _row_of(self.graph.ids, paper, "paper")
        cells = np.flatnonzero(self.graph.wrote.columns == row)
        authors = np.searchsorted(self.graph.wrote.starts, cells, side="right") - 1
        return self._experts_except(authors, np.array([row]), np.ones(1, np.float32), top)

    def similar_to(self, person: str, top: int = 10) -> list[Expert]:
        """The people whose work is most like this person's."""
        own = np.array([_row_of(self.graph.people, person, "person")])
        wrote = self.graph.wrote.take(own)
        return self._experts_except(own, wrote.columns, wrote.values, top)

    def ranked(self, text: str, *, among: Container[str] | None = None) -> Iterator[Expert]:
        """`search` without a limit, for a caller that skips people as it goes."""
        allowed = np.ones(len(self.graph.people), bool)
        if among is not None:
            allowed[:] = [person in among for person in self.graph.people]
        return self._answers(self._query(text), allowed, text)

    def scores(self, text: str) -> dict[str, float]:
        """Give everyone's raw score, without a shortlist. This is slow for millions of papers."""
        found = self._everyone.scores(self._query(text), self._weights)[0]
        return dict(zip(self.graph.people, found.tolist(), strict=True))

    def _query(self, text: str) -> GraphQuery:
        return text_query(text, self.graph, self._model, self._embed)

    def _experts_except(
        self, people: Array, papers: Array, credit: Array, top: int
    ) -> list[Expert]:
        query = papers_query(papers, credit, self.graph, self._model)
        allowed = np.ones(len(self.graph.people), bool)
        allowed[people] = False
        return list(islice(self._answers(query, allowed), list_length(top)))

    def _answers(self, query: GraphQuery, allowed: Array, text: str = "") -> Iterator[Expert]:
        """Yield the people for a query. Only one made from a `text` can be beyond the papers."""
        graph = self.graph
        near = self._everyone if len(graph.ids) <= PAPERS_READ else self._shortlist(query, allowed)
        if (log_odds := self._coverage(text, query, near) if text else inf) < 0:
            return
        of_people, of_papers = near.scores(query, self._weights)
        wrote, usual = near.wrote, shipped_calibration().authors_score(query, graph)
        related = np.flatnonzero((wrote @ of_papers > 0) & allowed[near.people])
        for at in related[np.argsort(-of_people[related], kind="stable")]:
            cells = wrote.cells(at)
            rows, close = near.papers[wrote.columns[cells]], of_papers[wrote.columns[cells]]
            best = np.argsort(-close * wrote.values[cells], kind="stable")[:PAPERS_SHOWN]
            papers = tuple(
                Support(graph.ids[rows[one]], graph.titles[rows[one]], float(close[one]))
                for one in best
                if close[one] > close[best[0]] / 4
            )
            score = calibrated(float(of_people[at]), usual, log_odds)
            yield Expert(graph.people[near.people[at]], score, papers)

    def _coverage(self, text: str, query: GraphQuery, near: Neighbourhood) -> float:
        """Return the log odds that the papers cover the subject of a text."""
        if not (len(near.papers) and len(self.graph.codes) and terms(text)):
            return -inf
        model = shipped_calibration()
        overlap = overlap_of(text, query, near, self.graph, model.general)
        return model.log_odds(overlap, near.likeness(query))

    @cached_property
    def _everyone(self) -> Neighbourhood:
        return Neighbourhood(self.graph, np.arange(len(self.graph.people)))

    def _shortlist(self, query: GraphQuery, allowed: Array) -> Neighbourhood:
        """Choose the people who use the query's words most, relative to how much they write."""
        graph, used = self.graph, np.flatnonzero(query.terms)
        used = used[np.argsort(-query.terms[used], kind="stable")[:_SHORTLIST_TERMS]]
        overlap = graph.users.take(used).spread(query.terms[used], len(graph.people))
        people = np.flatnonzero((overlap > 0) & allowed)
        written = graph.wrote.lengths[people]
        order = np.argsort(-overlap[people] / np.sqrt(written), kind="stable")
        room = np.searchsorted(np.cumsum(written[order]), PAPERS_READ) + 1
        return Neighbourhood(graph, np.sort(people[order[:room]]))


def _row_of(keys: Strings, key: str, what: str) -> int:
    at = bisect_left(keys, key)
    if at == len(keys) or keys[at] != key:
        raise BylineError(
            f"The expert index has no {what} '{key}'. Check it, or build the index again."
        )
    return at


def rank_experts(
    query: str, papers_by_person: Mapping[str, Sequence[str]], *, embed: Embed | None = None
) -> list[tuple[str, float]]:
    """Return everyone with their score, the best first. Each paper is given as one text.

    The same text under two people is one joint paper. The last index is kept, so further queries on
    the same papers are quick; for many people, build an `ExpertIndex` instead.
    """
    frozen = tuple(
        (person, (texts,) if isinstance(texts, str) else tuple(texts))
        for person, texts in papers_by_person.items()
    )
    scores = dict.fromkeys(papers_by_person, 0.0) | _cached_index(frozen, embed).scores(query)
    return sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))


@lru_cache(maxsize=1)
def _cached_index(
    texts_of: tuple[tuple[str, tuple[str, ...]], ...], embed: Embed | None
) -> ExpertIndex:
    people = defaultdict(list)
    for person, texts in texts_of:
        for text in filter(None, texts):
            people[text].append(person)
    papers = (Paper(text, text, people=tuple(keys)) for text, keys in people.items())
    return ExpertIndex.build(papers, embed=embed)
