"""The choices that a result depends on, and the verdicts that the chosen exercise gives."""

from dataclasses import dataclass, replace
from datetime import date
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
from byline.indices.exercises.verdict import judge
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


@dataclass(frozen=True, slots=True)
class ExerciseChoice:
    """An exercise and its inputs. It holds the files' content, so that a result needs no file."""

    definition: str
    """The text of the exercise's data file."""
    deadline: date
    thresholds_name: str | None = None
    thresholds: bytes | None = None
    settings: tuple[tuple[str, str], ...] = ()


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

BEFORE_CORRECTION = (
    "For everyone, the indicators and notes are given before any individual correction. "
    "Only the verdict itself allows for it."
)
_VERDICT_DIFFERS = "The indicators alone do not give this verdict; the person's dossier says why."
_NOT_THE_CAREER = (
    "This exercise counts a whole career, and an institution's export lacks what was written "
    "elsewhere. To decide an open verdict, name the person's own list on their row."
)
_UNREADABLE_CELL = (
    "A cell of the person's row in the roster cannot be used; their dossier says why."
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
        notes.append(f"Reports of the roster show them before correction: {'; '.join(before)}.")
    return replace(actual, notes=(*notes, *actual.notes))


def shared_verdict(
    choice: ExerciseChoice,
    assessment: "Assessment",
    gathered: date | None,
    journals: Journals = NO_JOURNALS,
) -> Verdict:
    """Return the verdict as other people may see it, since leave can reveal a person's health.

    Only the outcome reflects the person's corrections. Everything else is shown without them,
    because a mark, reason or note based on a corrected value would help to work out the correction.
    """
    actual, shown = _with_and_without_corrections(choice, assessment, gathered, journals)
    if not shown.indicators or not allows_corrections(choice):
        return shown
    if LEFT_OUT in actual.reason:
        return actual  # Everyone in the file has this cell, so it reveals nothing.
    if not actual.indicators or actual.outcome is not shown.outcome:
        why = _VERDICT_DIFFERS if actual.indicators else _UNREADABLE_CELL
        shown = replace(
            shown,
            outcome=actual.outcome,
            reason=f"{shown.reason} {why}",
            deciders=(),
            turns_on=(),
            notes=(why, *(note for note in shown.notes if note in actual.notes)),
        )
    return replace(shown, notes=(*shown.notes, BEFORE_CORRECTION))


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


def allows_corrections(choice: ExerciseChoice) -> bool:
    return bool(_scheme(choice).correction_columns)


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
    private = {fold(heading) for heading in _scheme(choice).correction_columns}
    kept = tuple(each for each in member.extra if fold(each[0]) not in private)
    actual = verdict_on(member)
    return actual, actual if kept == member.extra else verdict_on(replace(member, extra=kept))
