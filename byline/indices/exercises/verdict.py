"""Judge one person under an exercise. The verdict has only plain fields, so it can be stored."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from fractions import Fraction
from operator import ge, gt

from byline.indices.exercises.definition import Choices, Exercise, Indicator, Scheme
from byline.indices.exercises.indicators import (
    Applicant,
    IndicatorValue,
    corrected_for_leave,
    measure_indicator,
)
from byline.indices.exercises.select_thresholds import (
    NoVerdict,
    SelectedThresholds,
    leave_percent,
    select_thresholds,
)
from byline.indices.exercises.thresholds import Thresholds
from byline.indices.ranges import decimals_needed, in_words, upper_end
from byline.indices.values import Range, Record
from byline.journals.lists import NO_JOURNALS, Journals
from byline.records import Kind, Member

_DECIMALS = range(2, 10)


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class IndicatorResult:
    """One indicator's range against its threshold."""

    name: str
    label: str
    low: float
    high: float | None
    threshold: float | None
    """None where the table is blank."""
    outcome: Outcome
    first_year: int | None
    last_year: int
    highest_threshold: float | None = None
    """Where several rows of the table may apply, `threshold` is the lowest and this the highest."""
    deciders: tuple[str, ...] = ()

    @property
    def value(self) -> Range:
        return Range(self.low, self.high)

    @property
    def bar(self) -> Range | None:
        """The threshold, which is a range if several rows of the table may apply."""
        least = self.threshold
        return None if least is None else Range(least, self.highest_threshold or least)

    @property
    def window(self) -> str:
        first, last = self.first_year, self.last_year
        return f"{first}–{last}" if first else f"up to {last}"

    @property
    def decimals(self) -> int:
        """Enough decimals that a figure which just misses its threshold never looks equal to it."""
        limits = [bar for bar in (self.threshold, self.highest_threshold) if bar is not None]
        ends = [end for end in (self.low, self.high) if end is not None]
        gap = min((abs(end - bar) for end in ends for bar in limits if end != bar), default=1)
        return next((n for n in _DECIMALS if round(gap * 10**n, 6) >= 1), _DECIMALS[-1])

    @property
    def figure(self) -> str:
        return self._in_words(self.value)

    def describe(self) -> str:
        bar = self._in_words(self.bar) if self.bar else "no threshold"
        return f"{self.label}, {self.window}: {self.figure} against {bar} ({self.outcome})"

    def _in_words(self, value: Range) -> str:
        return in_words(value, decimals_needed(value, self.decimals))


@dataclass(frozen=True, slots=True)
class Verdict:
    """A pass or fail holds for every value in the ranges. With no indicators, `reason` says why."""

    exercise: str
    outcome: Outcome
    reason: str
    simulation: bool
    """True unless the counts come from the sources that the exercise itself uses."""
    deadline: str
    settings: tuple[tuple[str, str], ...]
    """Every setting with the value in force. Print them with the verdict."""
    unverified: tuple[str, ...]
    """The settings that stand for rules not confirmed against the official text."""
    rank: str | None = None
    sector: str | None = None
    track: str | None = None
    needed: int | None = None
    indicators: tuple[IndicatorResult, ...] = ()
    deciders: tuple[str, ...] = ()
    """Keys of the papers that keep the verdict undecided."""
    leave_percent: float = 0
    """The correction that the indicators include. It is 0 in the reports of a roster."""
    notes: tuple[str, ...] = ()
    turns_on: tuple[str, ...] = ()
    """The unverified settings for which another value would give another outcome."""
    untried: tuple[str, ...] = ()
    """The unverified settings that list no other value to try."""

    @property
    def label(self) -> str:
        return f"{self.outcome} (simulation)" if self.simulation else self.outcome.value

    def describe_settings(self) -> str:
        """Mark only the settings that have no other reading to try. The notes name the rest."""
        marks = dict.fromkeys(self.untried, " (unverified)")
        return "; ".join(f"{name} = {value}{marks.get(name, '')}" for name, value in self.settings)


def judge(
    exercise: Exercise,
    thresholds: Thresholds | None,
    member: Member,
    record: Record | None,
    sources: Collection[str],
    deadline: date,
    settings: Choices = (),
    *,
    gathered: date | None = None,
    last_gathered: date | None = None,
    journals: Journals = NO_JOURNALS,
) -> Verdict:
    """Return one person's verdict.

    `sources` gave the papers; `record` is None if they failed. `gathered` is the date of the
    person's oldest list, which shows whether it may still grow before the deadline. `last_gathered`
    is that of the newest, which may count papers after the deadline.
    """
    chosen = dict(settings)
    values = {name: str(value) for name, value in exercise.values(chosen)}
    untried = tuple(n for n, each in exercise.settings if each.unverified and not each.readings)
    reason = "The person's publication list could not be had."
    blank = Verdict(
        exercise.name,
        Outcome.UNDECIDED,
        reason,
        True,
        str(deadline),
        tuple(values.items()),
        tuple(name for name, setting in exercise.settings if setting.unverified),
        untried=untried,
    )
    if record is None:
        return blank
    who = Applicant(member, record, deadline, last_gathered or gathered, journals)

    def under(choices: dict[str, str]) -> Verdict:
        try:
            return _verdict(exercise.scheme(choices), thresholds, who, sources, blank)
        except NoVerdict as problem:
            return replace(blank, reason=str(problem))

    verdict = under(values)
    if not verdict.indicators:
        return verdict
    others = [
        (name, choice, under(values | {name: choice}).outcome)
        for name, setting in exercise.settings
        for choice in setting.readings
        if choice != values[name]
    ]
    reversals = [each for each in others if each[2] is not verdict.outcome]
    warnings = [
        f"With {name} = {value}, the verdict would be {then}. That rule is unverified."
        for name, value, then in reversals
    ]
    if len(set(sources)) > 1:
        warnings.append(
            f"The figures combine {' and '.join(sorted(set(sources)))}. Check that the exercise "
            "combines sources as these results do."
        )
    if verdict.outcome is Outcome.FAIL and gathered and gathered < deadline:
        warnings.append(f"The list is of {gathered} or before, and may grow by the deadline.")
    turns_on = tuple(dict.fromkeys(name for name, _, _ in reversals))
    return replace(verdict, notes=(*warnings, *verdict.notes), turns_on=turns_on)


def _verdict(
    scheme: Scheme,
    thresholds: Thresholds | None,
    who: Applicant,
    sources: Collection[str],
    blank: Verdict,
) -> Verdict:
    selected = select_thresholds(scheme, thresholds, who.member)
    percent = leave_percent(scheme, who.member)
    track = selected.track
    measured = [measure_indicator(scheme, each, selected.rank, who) for each in track.indicators]
    measured = [replace(r, value=corrected_for_leave(scheme, r.value, percent)) for r in measured]
    limits = [selected.thresholds(row) for row in selected.rows]
    by_row = [
        [
            _against(scheme, measurement.value, bar)
            for measurement, bar in zip(measured, row, strict=True)
        ]
        for row in limits
    ]
    outcome = _agreed(_k_of_n(outcomes, track.needed) for outcomes in by_row)
    results = [
        _result(
            indicator, measured[at], [row[at] for row in limits], [row[at] for row in by_row], who
        )
        for at, indicator in enumerate(track.indicators)
    ]
    open_papers = [key for result in results for key in result.deciders]
    accepted = sources if track.official_sources is None else track.official_sources
    official = bool(sources) and set(sources) <= set(accepted)
    return replace(
        blank,
        outcome=outcome,
        reason=_reason(results, track.needed),
        simulation=not official or who.gathered_late,
        rank=selected.rank,
        sector=" or ".join(map(str, selected.rows)) or None,
        track=track.name or None,
        needed=track.needed,
        indicators=tuple(results),
        deciders=tuple(dict.fromkeys(open_papers)) if outcome is Outcome.UNDECIDED else (),
        leave_percent=float(percent),
        notes=tuple(_notes(scheme, selected, who, results if outcome is Outcome.UNDECIDED else [])),
    )


def _against(scheme: Scheme, value: Range, threshold: Fraction | None) -> Outcome:
    reaches = ge if scheme.comparison == "at least" else gt
    if threshold is None:
        return Outcome.UNDECIDED
    if reaches(value.low, threshold):
        return Outcome.PASS
    return Outcome.UNDECIDED if reaches(upper_end(value), threshold) else Outcome.FAIL


def _k_of_n(outcomes: Sequence[Outcome], needed: int) -> Outcome:
    if outcomes.count(Outcome.PASS) >= needed:
        return Outcome.PASS
    possible = len(outcomes) - outcomes.count(Outcome.FAIL)
    return Outcome.FAIL if possible < needed else Outcome.UNDECIDED


def _agreed(outcomes: Iterable[Outcome]) -> Outcome:
    distinct = set(outcomes)
    return distinct.pop() if len(distinct) == 1 else Outcome.UNDECIDED


def _result(
    indicator: Indicator,
    measurement: IndicatorValue,
    limits: list[Fraction | None],
    outcomes: list[Outcome],
    who: Applicant,
) -> IndicatorResult:
    known = sorted({float(bar) for bar in limits if bar is not None})
    undecided = any(
        o is Outcome.UNDECIDED for o, b in zip(outcomes, limits, strict=True) if b is not None
    )
    return IndicatorResult(
        name=indicator.name,
        label=indicator.label or indicator.name,
        low=float(measurement.value.low),
        high=None if measurement.value.high is None else float(measurement.value.high),
        threshold=known[0] if known else None,
        outcome=_agreed(outcomes),
        first_year=measurement.first_year,
        last_year=who.deadline.year,
        highest_threshold=known[-1] if len(known) > 1 else None,
        deciders=tuple(dict.fromkeys(measurement.deciders)) if undecided else (),
    )


def _reason(results: Sequence[IndicatorResult], needed: int) -> str:
    outcomes = [result.outcome for result in results]
    reached, undecided = outcomes.count(Outcome.PASS), outcomes.count(Outcome.UNDECIDED)
    doubt = f", and may reach {undecided} more" if undecided else ""
    return f"Reaches {reached} of {len(results)} thresholds{doubt}; {needed} needed."


def _notes(
    scheme: Scheme,
    selected: SelectedThresholds,
    who: Applicant,
    undecided: Sequence[IndicatorResult],
) -> Iterator[str]:
    """Yield the notes. `undecided` holds the indicators if the verdict is undecided."""
    if len(selected.rows) > 1:
        advice = " Write the one that applies as the roster's subfield." if undecided else ""
        yield f"The thresholds of {' or '.join(map(str, selected.rows))} may apply.{advice}"
    if undecided:
        yield from _notes_on_list(scheme, who, undecided)
    unsure = {paper.key for paper in who.record.papers if paper.may_be_edited}
    for indicator, result in zip(selected.track.indicators, undecided, strict=False):
        if indicator.excludes_edited and unsure & {*result.deciders}:
            yield (
                "Some books may be edited volumes, which do not count. A decision can set the "
                "type: book if the person wrote it, and other if they edited it."
            )
        if result.threshold is None:
            yield f"The table has no threshold for {result.name}, and a blank is not zero."
        elif result.outcome is Outcome.UNDECIDED and indicator.column and result.low != result.high:
            lists = (
                "give ANVUR's journal lists or "
                if indicator.listed and not who.journals.lists
                else ""
            )
            yield f"To settle {result.name}, {lists}add a roster column '{indicator.column}'."
    if who.gathered_late:
        yield f"A list was read on {who.gathered}, after the deadline, so it may count too much."
    if scheme.caveat:
        yield scheme.caveat


def _notes_on_list(
    scheme: Scheme, who: Applicant, undecided: Sequence[IndicatorResult]
) -> Iterator[str]:
    """Yield what the list, or a paper on it, leaves open in an undecided verdict."""
    if who.is_outdated:
        yield f"The list is of {who.record.outdated_since}. A newer one may decide the verdict."
    if who.record.unseen:
        yield "The list is partial. The whole list may decide the verdict."
    deciders = {key for each in undecided for key in each.deciders}
    deciding = [paper for paper in who.record.papers if paper.key in deciders]
    if scheme.unknown_type == "doubt" and any(paper.kind is Kind.UNKNOWN for paper in deciding):
        yield "Some papers have no known type, so they may or may not count. A decision can set it."
    if any(paper.retracted and who.ruling_on(paper) is None for paper in deciding):
        yield "The verdict may turn on a retracted paper. A decision can admit or exclude it."
    if any(paper.repeated for paper in deciding):
        yield "The verdict may turn on a paper that is listed twice. A decision can merge its rows."
