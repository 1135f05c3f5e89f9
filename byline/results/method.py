"""The choices that a result depends on, and the verdicts that the chosen exercise gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING

from byline.errors import BylineError
from byline.indices.catalogue import DEFAULT_KEYS, index_for
from byline.indices.exercises import (
    Exercise,
    Thresholds,
    Verdict,
    load_exercise,
    read_thresholds,
)
from byline.indices.exercises.definition import Scheme
from byline.indices.exercises.select_thresholds import roster_cell
from byline.indices.exercises.verdict import about_setting, judge
from byline.indices.rules import Rules
from byline.indices.values import Record, Unseen
from byline.journals.lists import NO_JOURNALS, JournalFile, Journals, PointSystem
from byline.names.folding import fold
from byline.records import Member
from byline.units.options import UnitOptions

if TYPE_CHECKING:
    from byline.results.assessment import Assessment

FILES = "files"
HOMEPAGES = "homepages"
LICENSED_SERVICES = ("scopus", "wos")
"""These spend a subscriber's quota, so they list papers only for a method that names them."""
SERVICES = (
    "openalex",
    "scholar",
    "crossref",
    "orcid",
    "semanticscholar",
    "inspire",
    "dblp",
    "europepmc",
    "arxiv",
    *LICENSED_SERVICES,
)


class ShownIndicators(StrEnum):
    """Which indicators a report gives beside its verdicts."""

    PLAIN = "plain"
    """Nobody on the roster has a correction for leave."""
    NONE = "none"
    """Somebody has one. A verdict that differs from its indicators would show who."""
    CORRECTED = "corrected"
    """The report is for staff only."""


@dataclass(frozen=True, slots=True)
class ExerciseChoice:
    """An exercise and its inputs. It holds the files' content, so that a result needs no file."""

    definition: str
    """The text of the exercise's data file."""
    deadline: date
    thresholds_name: str | None = None
    thresholds: bytes | None = None
    settings: tuple[tuple[str, str], ...] = ()
    shown: ShownIndicators | None = field(default=None, compare=False)
    """It is set when a report is opened, by `for_readers`, and changes no verdict."""


@dataclass(frozen=True, slots=True)
class Method:
    """How a roster is evaluated."""

    rules: Rules
    keys: tuple[str, ...] = DEFAULT_KEYS
    sources: tuple[str, ...] = ()
    """If empty, the identifiers and files on each roster row decide which sources are used."""
    citations_from: str | None = None
    """Count this source's list alone. By default a paper has its highest count in any source."""
    settle: bool = False
    """Complete only those author lists that can change one of the indices in `keys`."""
    citing: bool = False
    """Gather the citing works, which alone show the citations from co-authors' other papers."""
    exercise: ExerciseChoice | None = None
    units: UnitOptions = UnitOptions()
    journals: tuple[JournalFile, ...] = ()
    points: PointSystem | None = None
    institutions: tuple[str, ...] = ()
    """The institutions whose papers are harvested as the run's export, each as "source:id"."""
    self_citations: bool = False
    """Count each person's citations of their own papers, from those papers' references."""

    def __post_init__(self) -> None:
        for source in self.sources:
            if source not in {*SERVICES, FILES, HOMEPAGES}:
                known = ", ".join((*SERVICES, FILES, HOMEPAGES))
                raise BylineError(f"There is no source called {source!r}. Choose from {known}.")
        for key in self.keys:
            index_for(key, self.rules)

    @property
    def journal_digests(self) -> tuple[str, ...]:
        return tuple(each.digest for each in self.journals)

    @property
    def asks_services(self) -> bool:
        return not self.sources or not {FILES, HOMEPAGES}.issuperset(self.sources)


LEFT_OUT = "left out of the frozen file"
"""Replaces a private cell in a frozen file, so that an exercise which needs it gives no verdict."""

_NO_INDICATORS = "The indicators are private. Staff see them on the person's page or dossier."
_ABOUT_CORRECTIONS = {
    ShownIndicators.NONE: (
        "The verdicts allow for individual corrections, which are private, so nobody's "
        "indicators are shown."
    ),
    ShownIndicators.CORRECTED: "For staff only: the indicators include corrections for leave.",
}
_NOT_THE_CAREER = (
    "This exercise counts a whole career, and an institution's export lacks what was written "
    "elsewhere. To decide an open verdict, name the person's own list on their row."
)


@lru_cache(maxsize=8)
def load_choice(choice: ExerciseChoice) -> tuple[Exercise, Thresholds | None]:
    """Read and check the exercise and its table of thresholds. Raises `BylineError`."""
    exercise = load_exercise(choice.definition)
    if choice.thresholds is not None:
        name = choice.thresholds_name or "The table of thresholds"
        return exercise, read_thresholds(choice.thresholds, name, exercise, choice.settings)
    if exercise.needs_thresholds(choice.settings):
        raise BylineError(
            f"{exercise.title} needs a table of thresholds. Give its file (--thresholds)."
        )
    return exercise, None


def private_verdict(
    choice: ExerciseChoice,
    assessment: "Assessment",
    gathered: date | None,
    journals: Journals = NO_JOURNALS,
) -> Verdict:
    """Return the verdict with the person's corrections, and a note that explains them."""
    actual, uncorrected = _with_and_without_corrections(choice, assessment, gathered, journals)
    if actual is uncorrected or not actual.indicators:
        return actual
    notes = []
    if actual.leave_percent:
        notes.append(
            f"The indicators are raised by {actual.leave_percent:g}% for leave, as the roster says."
        )
    scheme = _scheme(choice)
    if scheme.uses_academic_age and (age := roster_cell(assessment.member, scheme.age_columns)):
        notes.append(f"The academic age is {age}, as the roster says, which allows for any leave.")
    if notes:
        before = (f"{each.label} {each.figure}" for each in uncorrected.indicators)
        notes.append(f"Before correction they are: {'; '.join(before)}.")
    return replace(actual, notes=(*notes, *actual.notes))


def shared_verdict(
    choice: ExerciseChoice,
    assessment: "Assessment",
    gathered: date | None,
    journals: Journals = NO_JOURNALS,
) -> Verdict:
    """Return the verdict as other people may see it, since leave can reveal a person's health.

    If anyone on the roster has a correction, everyone has only an outcome. Corrected indicators
    would show its size, and uncorrected ones would show whose verdict it changed.
    """
    actual, plain = _with_and_without_corrections(choice, assessment, gathered, journals)
    if LEFT_OUT in actual.reason:
        return actual  # Everyone in the file has this cell, so it reveals nothing.
    is_hidden = actual is not plain or choice.shown is ShownIndicators.NONE
    if not (is_hidden and (actual.indicators or plain.indicators)):
        return plain
    if not actual.indicators:
        # The correction cannot be read, and the reason quotes it.
        caveat = _scheme(choice).caveat
        actual = replace(
            plain, outcome=actual.outcome, turns_on=(), notes=(caveat,) if caveat else ()
        )
    on_leave = _settings_on_leave(choice)
    telling = tuple(map(about_setting, on_leave))
    return replace(
        actual,
        reason=_NO_INDICATORS,
        indicators=(),
        deciders=(),
        leave_percent=0,
        turns_on=tuple(name for name in actual.turns_on if name not in on_leave),
        notes=tuple(note for note in actual.notes if not note.startswith(telling)),
    )


@lru_cache(maxsize=8)
def _settings_on_leave(choice: ExerciseChoice) -> tuple[str, ...]:
    """Return the settings that can change only the verdict of somebody who had leave."""
    exercise, chosen = load_choice(choice)[0], dict(choice.settings)
    return tuple(
        name
        for name, setting in exercise.settings
        if len({exercise.scheme(chosen | {name: one}).leave_rounding for one in setting.readings})
        > 1
    )


def filled_headings(members: Iterable[Member]) -> frozenset[str]:
    """Return the roster's further columns that somebody has a value in."""
    return frozenset(name for one in members for name, text in one.extra if text != LEFT_OUT)


def for_readers(method: Method, headings: Callable[[], Iterable[str]]) -> Method:
    """Return the method with the indicators that a report may show.

    `headings` gives the `filled_headings` of the whole roster, even for a report on a part of it.
    """
    if (choice := method.exercise) is None or choice.shown:
        return method
    private = _private_headings(choice)
    has_any = private and not private.isdisjoint(map(fold, headings()))
    return showing(method, ShownIndicators.NONE if has_any else ShownIndicators.PLAIN)


def showing(method: Method, shown: ShownIndicators | None) -> Method:
    return replace(method, exercise=method.exercise and replace(method.exercise, shown=shown))


def about_corrections(choice: ExerciseChoice) -> str | None:
    """Return the sentence that goes with a report's verdicts, if they allow for corrections."""
    return _ABOUT_CORRECTIONS.get(choice.shown or ShownIndicators.PLAIN)


def last_gathered(assessment: "Assessment", oldest: date | None) -> date | None:
    """Return the date of the newest list. Results of Byline 0.2 have only that of the oldest."""
    return max(filter(None, (oldest, assessment.newest_list)), default=None)


def record_to_judge(choice: ExerciseChoice, assessment: "Assessment") -> Record | None:
    """Return the person's record. For an exercise on careers, an export is only a part of it."""
    record = assessment.record
    return (
        replace(record, unseen=Unseen()) if record and _lacks_career(choice, assessment) else record
    )


def _lacks_career(choice: ExerciseChoice, assessment: "Assessment") -> bool:
    return assessment.only_export and _scheme(choice).papers == "career"


def _private_headings(choice: ExerciseChoice) -> set[str]:
    return set(map(fold, _scheme(choice).correction_columns))


def _scheme(choice: ExerciseChoice) -> Scheme:
    return load_choice(choice)[0].scheme(choice.settings)


def _with_and_without_corrections(
    choice: ExerciseChoice, assessment: "Assessment", gathered: date | None, journals: Journals
) -> tuple[Verdict, Verdict]:
    exercise, thresholds = load_choice(choice)

    def verdict_on(member: Member) -> Verdict:
        verdict = judge(
            exercise,
            thresholds,
            member,
            record_to_judge(choice, assessment),
            assessment.sources,
            choice.deadline,
            choice.settings,
            gathered=gathered,
            last_gathered=last_gathered(assessment, gathered),
            journals=journals,
        )
        if verdict.indicators and _lacks_career(choice, assessment):
            return replace(verdict, notes=(_NOT_THE_CAREER, *verdict.notes))
        return verdict

    member = assessment.member
    private = _private_headings(choice)
    kept = tuple(each for each in member.extra if fold(each[0]) not in private)
    actual = verdict_on(member)
    return actual, actual if kept == member.extra else verdict_on(replace(member, extra=kept))
