"""What a set of papers is about, from what each of them is about. Each paper is read once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappush, heappushpop, nlargest
from itertools import islice
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from byline.names.folding import fold
from byline.records import Member
from byline.topics.phrases.candidates import phrase_key
from byline.topics.phrases.pooled import pooled_keyphrases
from models.analysis import full_text, papers, people
from models.analysis.papers import PaperTopics
from models.analysis.values import (
    AnalysedPerson,
    AnalysedUnit,
    PaperSummary,
    SubjectProfile,
    TopicShare,
    TopicSummary,
    WeightedPhrase,
    YearCount,
)
from models.db.serialization import hashed
from workers.analysis.steps import batch_inputs
from workers.batch import TaskBatch

if TYPE_CHECKING:
    from byline.topics import Topic

PHRASES_KEPT = 50
LEAST_SHARE = 0.02
MOST_POOLED = 20_000
"""Papers come in the order of their ids, which are hashes, so the first are a fair sample."""

_LEADING = 8
_MIN_SHARE_OF_LEADER = 0.1


@dataclass(slots=True)
class _TopicTotals:
    """Of one topic."""

    by_year: dict[int | None, float] = field(default_factory=lambda: defaultdict(float))
    by_person: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    typical: list[tuple[float, str, PaperSummary]] = field(default_factory=list)

    def add(self, share: float, card: PaperSummary, authors: Iterable[int]) -> None:
        self.by_year[card.year] += share
        for person in authors:
            # Squared, so that a few papers on the topic outweigh many that touch on it.
            self.by_person[person] += share * share
        # A bare title has so few words that it falls wholly in one topic by chance.
        entry = share * min(1, len(card.keyphrases) / _LEADING), card.key, card
        (heappush if len(self.typical) < _LEADING else heappushpop)(self.typical, entry)


class _Totals:
    def __init__(self, papers: Iterable[PaperTopics], people: Mapping[int, AnalysedPerson]) -> None:
        self.papers = self.with_contexts = 0
        self.placed: Counter[int | None] = Counter()
        """By year. A paper that could not be placed counts towards no share."""
        self.tallies: dict[int, _TopicTotals] = defaultdict(_TopicTotals)
        self._labels: dict[int, str] = {}
        self.phrases = _phrases(self._tallied(papers, people))

    def _tallied(
        self, papers: Iterable[PaperTopics], people: Mapping[int, AnalysedPerson]
    ) -> Iterator[Sequence[str]]:
        for paper in papers:
            self.papers += 1
            self.with_contexts += bool(paper.card.cited_contexts or paper.card.citing_contexts)
            if paper.topics:
                self.placed[paper.card.year] += 1
            authors = [person for person in paper.people if person in people]
            for one in paper.topics:
                self._labels[one.topic] = one.label
                self.tallies[one.topic].add(one.share, paper.card, authors)
            yield paper.card.keyphrases

    def shares(self) -> list[TopicShare]:
        """The largest first."""
        placed = self.placed.total()
        found = (
            TopicShare(topic, self._labels[topic], round(sum(tally.by_year.values()) / placed, 4))
            for topic, tally in self.tallies.items()
        )
        return sorted(found, key=lambda one: (-one.share, one.topic))


def _phrases(per_paper: Iterator[Sequence[str]]) -> tuple[WeightedPhrase, ...]:
    """Chosen in a sample, since a nation has millions of phrases, and counted in all papers."""
    chosen = pooled_keyphrases(islice(per_paper, MOST_POOLED), top=PHRASES_KEPT)
    counts = {phrase_key(one.text): one.papers for one in chosen}
    for phrases in per_paper:
        for key in counts.keys() & map(phrase_key, phrases):
            counts[key] += 1
    return tuple(WeightedPhrase(one.text, counts[phrase_key(one.text)]) for one in chosen)


def _main_topics(shares: Sequence[TopicShare]) -> tuple[TopicShare, ...]:
    """Among hundreds of topics, even the largest may be faint."""
    return tuple(one for one in shares if one.share >= min(LEAST_SHARE, shares[0].share / 4))


def profile_of(papers: Iterable[PaperTopics]) -> SubjectProfile:
    pooled = _Totals(papers, {})
    return SubjectProfile(pooled.papers, pooled.phrases, _main_topics(pooled.shares()))


def unit_of(
    name: str,
    people: Mapping[int, AnalysedPerson],
    papers: Iterable[PaperTopics],
    topics: Sequence["Topic"],
) -> AnalysedUnit:
    """A department keeps its main topics, and the whole roster all of them."""
    pooled = _Totals(papers, people)
    years = tuple(
        YearCount(year, pooled.placed[year]) for year in sorted(filter(None, pooled.placed))
    )
    shares = pooled.shares() if topics else []
    strands = tuple(
        _topic_summary(one, topics[one.topic - 1].words, pooled.tallies[one.topic], years, people)
        for one in (_main_topics(shares) if name else shares)
    )
    return AnalysedUnit(
        name, tuple(people), pooled.papers, pooled.phrases, years, strands, pooled.with_contexts
    )


def _topic_summary(
    whole: TopicShare,
    words: tuple[str, ...],
    tally: _TopicTotals,
    years: Sequence[YearCount],
    people: Mapping[int, AnalysedPerson],
) -> TopicSummary:
    weights = tally.by_person
    # In a small topic, the last places would go to people who merely share a word with it.
    least = _MIN_SHARE_OF_LEADER * max(weights.values(), default=0)
    leading = [n for n in nlargest(_LEADING, weights, weights.__getitem__) if weights[n] >= least]
    return TopicSummary(
        whole.topic,
        whole.label,
        words,
        whole.share,
        tuple(round(tally.by_year[one.year] / one.papers, 4) for one in years),
        tuple(people[person] for person in leading),
        tuple(card for _, _, card in sorted(tally.typical, reverse=True)),
    )


if TYPE_CHECKING:
    from byline.topics import Topic


def units_of(
    connection: Connection,
    roster_id: int,
    named: Mapping[int, AnalysedPerson],
    topics: Sequence["Topic"],
) -> Iterator[AnalysedUnit]:
    """The whole roster first."""
    staff: dict[str, dict[int, AnalysedPerson]] = defaultdict(dict, {"": dict(named)})
    for number, name in departments(named).items():
        staff[name][number] = named[number]
    for name, own in staff.items():
        written = people.work_ids(connection, roster_id, own)
        yield unit_of(name, own, papers.with_topics(connection, roster_id, written), topics)


def departments(named: Mapping[int, AnalysedPerson]) -> dict[int, str]:
    """Each person's. A name that several institutions use is given with the institution."""
    spelling: dict[str, str] = {}
    homes = defaultdict(set)
    for one in named.values():
        homes[fold(one.department or "")].add(fold(one.affiliation or ""))
    found = {}
    for number, one in named.items():
        if own := fold(one.department or ""):
            shared = one.affiliation and len(homes[own] - {""}) > 1
            name = f"{one.department}, {one.affiliation}" if shared else one.department or ""
            found[number] = spelling.setdefault(fold(name), name)
    return found


_MOST_REPEATS = 10


def profile_people(batch: TaskBatch) -> None:
    with batch.context.database.snapshot() as connection:
        analysis, ids = batch_inputs(connection, batch)
        roster_id = analysis.roster_id
        members = people.members_of(connection, roster_id, ids)
        written = dict.fromkeys(members, ()) | people.works_of(connection, roster_id, ids)
        states = papers.digests(connection, roster_id, set().union(*written.values()))
        digests = {n: hashed(members[n], list(map(states.get, written[n]))) for n in members}
        stored = people.profile_digests(connection, roster_id, ids)
        changed = [n for n in members if stored[n] != digests[n]]
        made = {
            n: profile_of(papers.with_topics(connection, roster_id, written[n])) for n in changed
        }
    texts = {n: _searchable(members[n], made[n]) for n in changed}
    with batch.finishing(changes_works=False) as connection:
        people.store_profiles(connection, roster_id, {n: (digests[n], made[n]) for n in changed})
        full_text.store(connection, roster_id, full_text.SearchKind.PERSON, texts)


def _searchable(member: Member, made: SubjectProfile) -> tuple[str, str]:
    names = (member.name, *member.other_names, member.staff_id, *member.ids)
    post = (member.department, member.affiliation, member.field, member.subfield)
    # Once for each paper that has it, so that those who wrote most on a subject come first.
    phrases = (one.text for one in made.keyphrases for _ in range(min(one.papers, _MOST_REPEATS)))
    about = (*post, *phrases)
    return full_text.searchable(" ".join(filter(None, names)), " ".join(filter(None, about)))
