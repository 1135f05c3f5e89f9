"""Compare two results: what changed each figure, and by how much.

The old papers are turned into the new ones, one cause at a time, and the figures are computed after
each step. The parts therefore add up to the whole change. Where two causes act together, the effect
is assigned to the later one.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

import msgspec

from byline.indices.catalogue import CATALOGUE, index_for
from byline.indices.compute import compute
from byline.indices.exercises import IndicatorResult, Verdict
from byline.indices.values import Number, Range, Record, columns_in
from byline.records import Member
from byline.results.assessment import Assessment, CountedPaper, Status
from byline.results.differences import Cause, Edit, edits_between, pair_people
from byline.results.method import ExerciseChoice, Method
from byline.results.privacy import without_reason
from byline.results.report import PersonResult, Report
from byline.spooling import DiskList

_Packed = tuple[int, Assessment, tuple[CountedPaper, ...], datetime | None]
_Figures = Mapping[str, Range | None]


def _decisions(person: PersonResult) -> list[str]:
    """Return the decisions without their reasons, which an older frozen file still has."""
    return list(map(without_reason, person.assessment.decisions))


@dataclass(frozen=True, slots=True)
class Move:
    """How far one cause moved each end of a range. None if that end is unknown or unbounded."""

    cause: Cause
    low: Number | None
    high: Number | None


@dataclass(frozen=True, slots=True)
class FigureChange:
    """The change in one figure. `old` equals `new` if the moves cancel out."""

    key: str
    old: Range | None
    new: Range | None
    moves: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class PersonChange:
    old: PersonResult
    new: PersonResult
    figures: tuple[FigureChange, ...]
    edits: tuple[Edit, ...]

    @property
    def decisions(self) -> tuple[list[str], list[str]]:
        """The decisions made since the old result, and those that are no longer in force."""
        before, after = _decisions(self.old), _decisions(self.new)
        return [d for d in after if d not in before], [d for d in before if d not in after]

    @property
    def verdicts(self) -> tuple[Verdict, Verdict] | None:
        """The old and the new verdict, if both exist and their labels differ."""
        old, new = self.old.verdict, self.new.verdict
        return (old, new) if old and new and old.label != new.label else None

    @property
    def indicators(self) -> list[tuple[IndicatorResult, IndicatorResult]]:
        return moved_indicators(self.old, self.new)

    @property
    def changed(self) -> bool:
        old, new = self.old.assessment, self.new.assessment
        origin = (old.status, old.source) != (new.status, new.source) or any(self.decisions)
        return bool(self.figures or self.edits or self.verdicts or self.indicators or origin)


def moved_indicators(
    old: PersonResult, new: PersonResult
) -> list[tuple[IndicatorResult, IndicatorResult]]:
    """Return the old and new result of each indicator whose value changed."""
    before = {each.name: each for each in old.verdict.indicators} if old.verdict else {}
    both = [(before.get(each.name), each) for each in new.verdict.indicators] if new.verdict else []
    return [(was, now) for was, now in both if was and was.value != now.value]


@dataclass(slots=True)
class Freshness:
    """When one result's lists were gathered, which can be long before the result was made."""

    oldest: datetime | None = None
    newest: datetime | None = None
    stale: int = 0
    """How many people have a list that could not be refreshed."""

    def add(self, person: PersonResult) -> None:
        self.stale += person.assessment.status is Status.STALE
        if as_of := person.as_of:
            self.oldest = min(self.oldest or as_of, as_of)
            self.newest = max(self.newest or as_of, as_of)


class Comparison:
    def __init__(self, old: Report, new: Report) -> None:
        self.old, self.new = old, new
        self.keys = shared_keys(old.method, new.method)
        self._spool = DiskList(compressed=True)
        self.old_freshness, self.new_freshness = Freshness(), Freshness()
        before, after = [], []
        for person in old.people(with_items=True):
            self.old_freshness.add(person)
            before.append((person.researcher_id, person.assessment.member))
            packed = person.researcher_id, person.assessment, person.items, person.as_of
            self._spool.append(msgspec.json.encode(packed))
        for person in new.people():
            self.new_freshness.add(person)
            after.append((person.researcher_id, person.assessment.member))
        self._pairs = pair_people(before, after)
        stayed = set(self._pairs.values())
        self.in_both = len(stayed)
        self.left: list[Member] = [who for at, (_, who) in enumerate(before) if at not in stayed]
        self.joined = [who for at, (_, who) in enumerate(after) if at not in self._pairs]

    def changes(self) -> Iterator[PersonChange]:
        """Yield the people in both results for whom anything differs, in the new roster's order."""
        for place, person in enumerate(self.new.people(with_items=True)):
            if place in self._pairs:
                data = self._spool.get(self._pairs[place])
                earlier = PersonResult(*msgspec.json.decode(data, type=_Packed), self.old.method)
                if (change := compare_person(earlier, person, self.keys)).changed:
                    yield change

    @property
    def notes(self) -> list[str]:
        """How the two methods differ."""
        old, new = self.old.method, self.new.method
        found = []
        if old.rules != new.rules:
            found += [f"Old rules: {old.rules.describe()}", f"New rules: {new.rules.describe()}"]
        if apart := [key for key in dict.fromkeys(old.keys + new.keys) if key not in self.keys]:
            labels = [index_for(k, (old if k in old.keys else new).rules).label for k in apart]
            found.append(f"In one result only, and not compared: {', '.join(labels)}.")
        if old.journal_digests != new.journal_digests:
            found.append("The journal lists changed.")
        return [*found, *_on_exercises(old.exercise, new.exercise)]


def shared_keys(old: Method, new: Method) -> tuple[str, ...]:
    """Return the indices that both results show, or else the new result's built-in indices."""
    both = tuple(key for key in new.keys if key in old.keys)
    return both or tuple(key for key in new.keys if key in CATALOGUE)


def _on_exercises(old: ExerciseChoice | None, new: ExerciseChoice | None) -> Iterator[str]:
    if old is None or new is None:
        if old or new:
            yield "Only one of the results has verdicts, so they are not compared."
        return
    if old.definition != new.definition:
        yield "The exercise's definition changed."
    if old.thresholds != new.thresholds:
        yield "The table of thresholds changed."
    if old.deadline != new.deadline:
        yield f"The deadline went from {old.deadline} to {new.deadline}."
    before, after = dict(old.settings), dict(new.settings)
    for name in before | after:
        if (was := before.get(name, "its default")) != (now := after.get(name, "its default")):
            yield f"The setting {name} went from {was} to {now}."


def _record_of(person: PersonResult) -> Record | None:
    """Return the papers with only the columns that formulas read, since no other moves a figure."""
    if person.computation is None:
        return None
    record, read = (
        person.computation.record,
        columns_in(dict(person.method.rules.formulas).values()),
    )
    papers = (
        replace(p, columns=tuple(c for c in p.columns if c[0] in read)) if p.columns else p
        for p in record.papers
    )
    return replace(record, papers=tuple(papers))


def compare_person(old: PersonResult, new: PersonResult, keys: Sequence[str]) -> PersonChange:
    before, after = _record_of(old), _record_of(new)
    first = compute(before, keys, old.method.rules) if before else dict.fromkeys(keys)
    last = compute(after, keys, new.method.rules) if after else dict.fromkeys(keys)
    if before is None or after is None:
        lost = (Move(Cause.AVAILABILITY, None, None),)
        moved = (FigureChange(k, first[k], last[k], lost) for k in keys if first[k] != last[k])
        return PersonChange(old, new, tuple(moved), ())
    edits = tuple(edits_between(old, new))
    stages = list(_stages(old, new, before, edits, keys))
    figures = []
    for key in keys:
        moves = _moves([(cause, values[key]) for cause, values in stages])
        if before.unseen or after.unseen:
            moves += _remainder(first[key], last[key], moves)
        if moves:
            figures.append(FigureChange(key, first[key], last[key], tuple(moves)))
    return PersonChange(old, new, tuple(figures), edits)


def _stages(
    old: PersonResult, new: PersonResult, record: Record, edits: Sequence[Edit], keys: Sequence[str]
) -> Iterator[tuple[Cause, _Figures]]:
    """Yield the figures of the listed papers as they were, and then after each cause.

    A partial list's stated totals are left out, because they fit none of the lists in between.
    """
    seen, rules = replace(record, unseen=None), new.method.rules
    yield Cause.RULES, compute(seen, keys, old.method.rules)
    if old.method.rules != rules:
        yield Cause.RULES, compute(seen, keys, rules)
    papers = {paper.key: paper for paper in record.papers}
    for cause in Cause:
        # What is unseen is measured last, as all that the other causes leave unexplained.
        if own := [edit for edit in edits if edit.cause is cause is not Cause.UNSEEN]:
            for edit in own:
                edit.apply(papers)
            yield cause, compute(Record(tuple(papers.values())), keys, rules)


def _moves(stages: Sequence[tuple[Cause, Range | None]]) -> list[Move]:
    steps = pairwise(stages)
    return [_move(cause, was, now) for (_, was), (cause, now) in steps if was != now]


def _move(cause: Cause, old: Range | None, new: Range | None) -> Move:
    if old is None or new is None:
        return Move(cause, None, None)
    high = None if old.high is None or new.high is None else new.high - old.high
    return Move(cause, new.low - old.low, high)


def _remainder(old: Range | None, new: Range | None, moves: Sequence[Move]) -> list[Move]:
    """Assign to unseen papers the part of the change that the listed papers do not explain."""
    whole = _move(Cause.UNSEEN, old, new)
    low = _less(whole.low, [move.low for move in moves])
    high = _less(whole.high, [move.high for move in moves])
    rebounded = (old and old.high is None) != (new and new.high is None)
    unexplained = low or high or rebounded or (old != new and not moves)
    return [Move(Cause.UNSEEN, low, high)] if unexplained else []


def _less(total: Number | None, parts: Sequence[Number | None]) -> Number | None:
    known = [part for part in parts if part is not None]
    if total is None or len(known) < len(parts):
        return None
    rest = total - sum(known)
    return round(rest, 9) if isinstance(rest, float) else rest
