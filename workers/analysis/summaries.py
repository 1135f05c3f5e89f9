"""Sums up the keyphrases and topics of a person, a department or a whole roster."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappush, heappushpop, nlargest
from itertools import islice
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from byline.names.folding import fold
from byline.records import Member
from byline.topics.lda.typical import MIN_SHARE, TYPICAL_PAPERS, typicality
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
MAX_POOLED = 20_000
"""The most papers to choose phrases from. Ids are hashes, so the first ones are a fair sample."""

_LEADING = 8
_MIN_SHARE_OF_LEADER = 0.1


@dataclass(slots=True)
class _TopicTotals:
    """The totals of one topic by year and by person, and its most typical papers."""

    by_year: dict[int | None, float] = field(default_factory=lambda: defaultdict(float))
    by_person: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    typical: list[tuple[float, str, PaperSummary]] = field(default_factory=list)

    def add(self, share: float, summary: PaperSummary, authors: Iterable[int]) -> None:
        self.by_year[summary.year] += share
        for person in authors:
            # Squared, so that a few papers on the topic outweigh many that touch on it.
            self.by_person[person] += share * share

    def consider(self, share: float, summary: PaperSummary, words: Sequence[str]) -> None:
        entry = typicality(share, summary.title, words), summary.key, summary
        (heappush if len(self.typical) < TYPICAL_PAPERS else heappushpop)(self.typical, entry)


class _Totals:
    """The totals of a set of papers, made in one pass over them."""

    def __init__(
        self,
        papers: Iterable[PaperTopics],
        people: Mapping[int, AnalysedPerson],
        topics: Sequence["Topic"] = (),
    ) -> None:
        self._topics = topics
        self.papers = self.with_contexts = 0
        self.placed: Counter[int | None] = Counter()
        """The number of papers that have topics, by year. Only these count towards a share."""
        self.by_topic: dict[int, _TopicTotals] = defaultdict(_TopicTotals)
        self._labels: dict[int, str] = {}
        self.phrases = _phrases(self._add_all(papers, people))

    def _add_all(
        self, papers: Iterable[PaperTopics], people: Mapping[int, AnalysedPerson]
    ) -> Iterator[Sequence[str]]:
        for paper in papers:
            self.papers += 1
            self.with_contexts += bool(
                paper.summary.cited_contexts or paper.summary.citing_contexts
            )
            if paper.topics:
                self.placed[paper.summary.year] += 1
            authors = [person for person in paper.people if person in people]
            for one in paper.topics:
                self._labels[one.topic] = one.label
                self.by_topic[one.topic].add(one.share, paper.summary, authors)
                if self._topics:
                    words = self._topics[one.topic - 1].words
                    self.by_topic[one.topic].consider(one.share, paper.summary, words)
            yield paper.summary.keyphrases

    def shares(self) -> list[TopicShare]:
        """Return each topic's share, the largest first."""
        placed = self.placed.total()
        found = (
            TopicShare(topic, self._labels[topic], round(sum(totals.by_year.values()) / placed, 4))
            for topic, totals in self.by_topic.items()
        )
        return sorted(found, key=lambda one: (-one.share, one.topic))


def _phrases(per_paper: Iterator[Sequence[str]]) -> tuple[WeightedPhrase, ...]:
    """Choose phrases from a sample, since there can be millions, and count them in all papers."""
    chosen = pooled_keyphrases(islice(per_paper, MAX_POOLED), top=PHRASES_KEPT)
    counts = {phrase_key(one.text): one.papers for one in chosen}
    for phrases in per_paper:
        for key in counts.keys() & map(phrase_key, phrases):
            counts[key] += 1
    return tuple(WeightedPhrase(one.text, counts[phrase_key(one.text)]) for one in chosen)


def _main_topics(shares: Sequence[TopicShare]) -> tuple[TopicShare, ...]:
    """Drop the small shares. The limit is lower if even the largest share is small."""
    return tuple(one for one in shares if one.share >= min(MIN_SHARE, shares[0].share / 4))


def profile_of(papers: Iterable[PaperTopics]) -> SubjectProfile:
    pooled = _Totals(papers, {})
    return SubjectProfile(pooled.papers, pooled.phrases, _main_topics(pooled.shares()))


def unit_of(
    name: str,
    people: Mapping[int, AnalysedPerson],
    papers: Iterable[PaperTopics],
    topics: Sequence["Topic"],
) -> AnalysedUnit:
    """Sum up a unit. A department keeps its main topics, and the whole roster keeps all topics."""
    pooled = _Totals(papers, people, topics)
    years = tuple(
        YearCount(year, pooled.placed[year]) for year in sorted(filter(None, pooled.placed))
    )
    shares = pooled.shares() if topics else []
    summaries = tuple(
        _topic_summary(one, topics[one.topic - 1].words, pooled.by_topic[one.topic], years, people)
        for one in (_main_topics(shares) if name else shares)
    )
    return AnalysedUnit(
        name, tuple(people), pooled.papers, pooled.phrases, years, summaries, pooled.with_contexts
    )


def _topic_summary(
    whole: TopicShare,
    words: tuple[str, ...],
    totals: _TopicTotals,
    years: Sequence[YearCount],
    people: Mapping[int, AnalysedPerson],
) -> TopicSummary:
    weights = totals.by_person
    # In a small topic, the last places would go to people who merely share a word with it.
    least = _MIN_SHARE_OF_LEADER * max(weights.values(), default=0)
    leading = [n for n in nlargest(_LEADING, weights, weights.__getitem__) if weights[n] >= least]
    return TopicSummary(
        whole.topic,
        whole.label,
        words,
        whole.share,
        tuple(round(totals.by_year[one.year] / one.papers, 4) for one in years),
        tuple(people[person] for person in leading),
        tuple(summary for _, _, summary in sorted(totals.typical, reverse=True)),
    )


def units_of(
    connection: Connection,
    roster_id: int,
    named: Mapping[int, AnalysedPerson],
    topics: Sequence["Topic"],
) -> Iterator[AnalysedUnit]:
    """Yield the summary of the whole roster, and then that of each department."""
    staff: dict[str, dict[int, AnalysedPerson]] = defaultdict(dict, {"": dict(named)})
    for number, name in departments(people.members_of(connection, roster_id)):
        staff[name][number] = named[number]
    for name, own in staff.items():
        written = people.work_ids(connection, roster_id, own)
        yield unit_of(name, own, papers.with_topics(connection, roster_id, written), topics)


def departments(members: Mapping[int, Member]) -> Iterator[tuple[int, str]]:
    """Yield each person with each of their departments, and its institution if several have one."""
    posts = [
        (number, department, one.institution or "")
        for number, member in members.items()
        for one in member.appointments
        if fold(department := one.department or one.faculty or "")
    ]
    spelling: dict[str, str] = {}
    homes = defaultdict(set)
    for _, department, institution in posts:
        homes[fold(department)].add(fold(institution))
    for number, department, institution in posts:
        shared = institution and len(homes[fold(department)] - {""}) > 1
        name = f"{department}, {institution}" if shared else department
        yield number, spelling.setdefault(fold(name), name)


_MAX_REPEATS = 10


def profile_people(batch: TaskBatch) -> None:
    """The profile stage: sum up the keyphrases and topics of each person whose papers changed."""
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
    post = (*member.departments, *member.institutions, member.field, member.subfield)
    # Once for each paper that has it, so that those who wrote most on a subject come first.
    phrases = (one.text for one in made.keyphrases for _ in range(min(one.papers, _MAX_REPEATS)))
    about = (*post, *phrases)
    return full_text.searchable(" ".join(filter(None, names)), " ".join(filter(None, about)))
