"""The questions that a person's result leaves for staff to decide, the most important first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from byline.indices.compute import Computation, compute
from byline.indices.values import Number, Paper, Range, Record
from byline.results.assessment import CountedPaper, Flag, Status
from byline.results.clusters import open_clusters
from byline.results.explanation import Fact, verdict_gaps
from byline.results.points import PointsDoubt, Stake, points_at_stake
from byline.results.report import PersonResult


class QuestionKind(StrEnum):
    IDENTITY = "identity"
    CHANGE = "change"
    PAPER = "paper"
    CLUSTER = "cluster"
    DUPLICATE = "duplicate"
    AUTHORS = "authors"
    YEAR = "year"
    TYPE = "type"
    CITATIONS = "citations"
    ADMISSION = "admission"


@dataclass(frozen=True, slots=True)
class RepeatedRow:
    """One of the rows of a work that is listed more than once, or one paper of a cluster."""

    key: str
    title: str
    year: int | None
    citations: int | None
    authors: tuple[str, ...] = ()
    """The first few, by which a reviewer can tell whose paper it is."""

    @property
    def is_copy(self) -> bool:
        """Whether an earlier row differs from this one in nothing but its citations."""
        return "." in self.key


@dataclass(frozen=True, slots=True)
class Question:
    topic: QuestionKind
    effect: float
    person: str
    text: str
    work_key: str | None = None
    title: str | None = None
    rows: tuple[RepeatedRow, ...] = ()
    cluster: str | None = None
    """The key by which one decision confirms or rejects all the papers in `rows`."""


_MOST_PAPERS = 25
_MOST_KEYS = 8
_DOUBTS = frozenset({Flag.NOT_IN_BYLINE, Flag.NAMESAKE, Flag.LIKE_ANOTHER, Flag.RETRACTED})
_NOT_SHOWN_ELIGIBLE = (
    "The sources do not show that it came out in time and in a journal that the exercise admits."
)

# An effect is the share by which a person's figures could move, summed over the figures.
_WHOLE_RESULT = 100.0
_WHOLE_LIST = 50.0
_DECIDES_VERDICT = 10.0
_ALL_POINTS = 10.0


def find_questions(person: PersonResult) -> list[Question]:
    # Staff must be asked about the papers that decide the real verdict, corrections included.
    person = person.with_corrections()
    assessment, name = person.assessment, person.assessment.member.name
    found = [Question(QuestionKind.CHANGE, _WHOLE_LIST, name, change) for change in assessment.held]
    if assessment.status is Status.AMBIGUOUS:
        text = f"Profiles that may be this person: {len(assessment.options)}."
        found.append(Question(QuestionKind.IDENTITY, _WHOLE_RESULT, name, text))
    if computation := person.computation:
        found += _on_papers(person, computation.record)
        stakes = sorted(points_at_stake(person), key=lambda stake: -stake.share)
        found += _on_clusters(person, computation.record, stakes)
        found += _on_points(person, stakes)
        found += _on_bylines(person, computation)
        found += _on_details(person)
        found += _on_merged_copies(person)
    # The rows of a work that is listed twice raise the same questions, which one answer settles.
    distinct: dict[Question, Question] = {}
    for each in sorted(found, key=lambda question: -question.effect):
        distinct.setdefault(replace(each, effect=0), each)
    return list(distinct.values())


def _on_papers(person: PersonResult, record: Record) -> Iterator[Question]:
    """Yield questions about doubtful papers. The effect is computed only for the most cited."""
    keys, rules = person.method.keys[:_MOST_KEYS], person.method.rules
    doubted: dict[str, tuple[QuestionKind, str, CountedPaper]] = {}
    for item in person.items:
        confirmed = any(mark.flag is Flag.CONFIRMED for mark in item.marks)
        for mark in item.marks:
            # Of two rows for one work, the less cited comes last. A merge would remove that one.
            if mark.flag is Flag.DUPLICATE:
                doubted[item.work_key] = QuestionKind.DUPLICATE, mark.reason, item
            elif mark.flag in _DOUBTS and not confirmed:
                doubted[item.work_key] = QuestionKind.PAPER, mark.reason, item
    for place, (topic, reason, item) in enumerate(doubted.values()):
        effect = 0.0
        if place < _MOST_PAPERS:
            others = tuple(paper for paper in record.papers if paper.key != item.key)
            decided = _confirming(record, {item.key}) if item.is_possible else others
            effect = _shift(person.indices, compute(replace(record, papers=decided), keys, rules))
        decisive = bool(person.verdict and item.key in person.verdict.deciders)
        question = _question(person, topic, effect + decisive * _DECIDES_VERDICT, reason, item)
        if topic is QuestionKind.DUPLICATE:
            question = replace(question, rows=repeated_rows(person, item.work_key))
        yield question


def _on_clusters(
    person: PersonResult, record: Record, stakes: Sequence[Stake]
) -> Iterator[Question]:
    """Yield a question for each cluster. Its effect is how far confirming it would move figures."""
    keys, rules = person.method.keys[:_MOST_KEYS], person.method.rules
    for cluster in open_clusters(person.items).values():
        own = {item.key for item in cluster.papers}
        papers = _confirming(record, own)
        effect = _shift(person.indices, compute(replace(record, papers=papers), keys, rules))
        if person.verdict and not own.isdisjoint(person.verdict.deciders):
            effect += _DECIDES_VERDICT
        possible = (each for each in stakes if each.doubt is PointsDoubt.STANDING)
        effect += _ALL_POINTS * sum(each.share for each in possible if each.item.key in own)
        these = "Is this paper" if len(own) == 1 else f"Are these {len(own):,} papers"
        under = f", under the author id {cluster.author_id}," if cluster.author_id else ""
        text = f"{these}{under} this person's? {cluster.evidence}"
        rows = _rows(person, {item.work_key for item in cluster.papers})
        name = person.assessment.member.name
        yield Question(QuestionKind.CLUSTER, effect, name, text, rows=rows, cluster=cluster.key)


def _confirming(record: Record, keys: set[str]) -> tuple[Paper, ...]:
    return tuple(replace(p, doubtful=False) if p.key in keys else p for p in record.papers)


def repeated_rows(person: PersonResult, work_key: str) -> tuple[RepeatedRow, ...]:
    return _rows(person, {work_key})


def _rows(person: PersonResult, work_keys: set[str]) -> tuple[RepeatedRow, ...]:
    return tuple(
        RepeatedRow(
            item.key,
            item.title,
            paper.year,
            paper.citations.low if paper.citations else None,
            item.work.first_names,
        )
        for paper, item in person.papers
        if item.work_key in work_keys
    )


def _on_merged_copies(person: PersonResult) -> Iterator[Question]:
    """Ask for the count of merged copies, since one paper may cite both or only one."""
    for paper, item in person.papers:
        cited, copies = paper.citations, [n or 0 for by, n in item.counts if by == item.source]
        if cited and not cited.exact and (cited.low, cited.high) == (max(copies), sum(copies)):
            text = (
                f"Its merged copies have from {cited.low:,} to {cited.high:,} citations together."
            )
            effect = _relative(cited.low, cited.high) / len(person.items)
            yield _question(person, QuestionKind.CITATIONS, effect, text, item)


def _on_bylines(person: PersonResult, computation: Computation) -> Iterator[Question]:
    open_ranges = {k: v for k, v in person.indices.items() if v is not None and not v.exact}
    keys = list(open_ranges)[:_MOST_KEYS]
    deciding = [gap.paper.key for gap in verdict_gaps(person) if Fact.AUTHORS in gap.lacking]
    moving = dict.fromkeys([*deciding, *computation.deciders(keys)])
    width = sum(_relative(value.low, value.high) for value in open_ranges.values())
    items = {paper.key: item for paper, item in person.papers if not paper.authors.exact}
    for place, key in enumerate([key for key in moving if key in items][:_MOST_PAPERS], 1):
        effect = width / place + (key in deciding) * _DECIDES_VERDICT
        yield _question(person, QuestionKind.AUTHORS, effect, _on_count(items[key]), items[key])


def _on_count(item: CountedPaper) -> str:
    count = item.work.authors
    if count.high is not None:
        return f"The sources give from {count.low} to {count.high} authors."
    text = f"Its number of authors is not known, and is at least {count.low}."
    listed = (c.named for c in item.work.claims if c.confidence and c.named > c.count.low)
    if named := next(listed, None):
        text += f" One page seems to list {named:,}, but no other place confirms it."
    return text


def _on_points(person: PersonResult, stakes: Sequence[Stake]) -> Iterator[Question]:
    topics = {
        PointsDoubt.AUTHORS: QuestionKind.AUTHORS,
        PointsDoubt.TYPE: QuestionKind.TYPE,
        PointsDoubt.YEAR: QuestionKind.YEAR,
    }
    for each in [stake for stake in stakes if stake.doubt in topics][:_MOST_PAPERS]:
        text = f"Its points depend on {each.doubt}, which is not certain."
        text = _on_count(each.item) if each.doubt is PointsDoubt.AUTHORS else text
        yield _question(person, topics[each.doubt], _ALL_POINTS * each.share, text, each.item)


def _on_details(person: PersonResult) -> Iterator[Question]:
    for place, gap in enumerate(verdict_gaps(person)[:_MOST_PAPERS], 1):
        for fact, topic in ((Fact.YEAR, QuestionKind.YEAR), (Fact.TYPE, QuestionKind.TYPE)):
            if fact in gap.lacking:
                text = f"Its {fact} is not known, and the verdict may turn on it."
                yield _question(person, topic, _DECIDES_VERDICT / place, text, gap.item)
        if Fact.ADMISSION in gap.lacking:
            why = "It is marked as retracted." if gap.paper.retracted else _NOT_SHOWN_ELIGIBLE
            text = f"{why} The verdict may turn on it."
            yield _question(
                person, QuestionKind.ADMISSION, _DECIDES_VERDICT / place, text, gap.item
            )


def _question(
    person: PersonResult, topic: QuestionKind, effect: float, text: str, item: CountedPaper
) -> Question:
    return Question(topic, effect, person.assessment.member.name, text, item.work_key, item.title)


def _shift(before: Mapping[str, Range | None], after: Mapping[str, Range | None]) -> float:
    pairs = ((before[key], value) for key, value in after.items())
    return sum(_relative(old.low, new.low) for old, new in pairs if old and new)


def _relative(one: Number, other: Number | None) -> float:
    return 1.0 if other is None else abs(float(one - other)) / max(1.0, float(one), float(other))
