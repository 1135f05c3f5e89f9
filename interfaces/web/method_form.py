"""The fields that choose a method and start a run, for both the forms and the API."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Self

from fastapi import UploadFile
from pydantic import BaseModel, Field

from application.methods import (
    MethodChoices,
    build_exercise,
    build_method,
    change_exercise,
    parse_day,
)
from application.rosters.uploads import ReadingChoices, RunOptions
from byline.indices.catalogue import CATALOGUE, DEFAULT_KEYS, index_for
from byline.indices.exercises import load_exercise, shipped_exercises
from byline.results.method import SERVICES, ExerciseChoice, Method
from byline.sources.text import decode
from byline.units.options import Baseline
from interfaces.reports.wording import source_name
from interfaces.web.decision_form import Line, Year
from interfaces.web.wording import SOURCE_LABELS

Lines = Annotated[str, Field(max_length=10_000)]

_AS_BEFORE = "as-before"


class MethodForm(BaseModel):
    """The same choices as the options of `byline evaluate`."""

    sources: list[Line] = []
    institutions: Annotated[Lines, Field(description="ROR ids to harvest, one a line.")] = ""
    citations: Line = ""
    refresh: bool = False
    settle: bool = False
    citing_works: bool = False
    year: Year = None
    from_year: Year = None
    to_year: Year = None
    index: list[Line] = []
    formulas: Annotated[Lines, Field(description="NAME=EXPRESSION, one a line.")] = ""
    types: list[Line] = []
    convention: Line = ""
    age: Line = ""
    ties: Line = ""
    exercise: Annotated[Line, Field(description="The name of one that ships.")] = ""
    exercise_file: UploadFile | None = None
    thresholds: UploadFile | None = None
    deadline: Line = ""
    settings: Annotated[Lines, Field(description="NAME=VALUE, one a line.")] = ""
    journals: Annotated[list[UploadFile], Field(description="Journal and publisher lists.")] = []
    keep_journals: Annotated[list[Line], Field(description="Earlier lists, by name.")] = []
    points: Annotated[Line, Field(description="norway or poland.")] = ""
    baseline: Annotated[Line, Field(description="record, table, openalex or roster.")] = ""
    baseline_table: UploadFile | None = None
    counting: Annotated[Line, Field(description="whole or fractional.")] = ""
    credit: Annotated[Line, Field(description="current or at-publication.")] = ""
    recent_years: Annotated[int | None, Field(ge=0, le=50)] = None

    @classmethod
    def of(cls, method: Method) -> Self:
        rules, exercise = method.rules, method.exercise
        return cls(
            sources=list(method.sources),
            institutions="\n".join(each.removeprefix("openalex:") for each in method.institutions),
            citations=method.citations_from or "",
            settle=method.settle,
            citing_works=method.citing,
            year=rules.year,
            from_year=rules.first_year,
            to_year=rules.last_year,
            index=[key for key in method.keys if key not in dict(rules.formulas)],
            formulas="\n".join(map("=".join, rules.formulas)),
            types=list(rules.kinds),
            convention=rules.convention,
            age=rules.age,
            ties=rules.ties,
            exercise=_AS_BEFORE if exercise else "",
            deadline=str(exercise.deadline) if exercise else "",
            settings="\n".join(
                f"{name.replace('_', ' ')} = {value}"
                for name, value in (exercise.settings if exercise else ())
            ),
            keep_journals=[each.name for each in method.journals],
            points=method.points or "",
            baseline=method.units.baseline,
            counting=method.units.counting,
            credit=method.units.credit,
            recent_years=method.units.recent_years,
        )

    def method(self, before: Method | None = None) -> Method:
        """`before` is the method that the form was filled in with."""
        table = uploaded = read_upload(self.baseline_table)
        if before and before.units.table and not uploaded and self.baseline == Baseline.TABLE:
            table = before.units.table_name or "", before.units.table
        lists = dict(filter(None, map(read_upload, self.journals)))
        kept = set(self.keep_journals) - set(lists)
        earlier = [each for each in before.journals if each.name in kept] if before else []
        choices = MethodChoices(
            year=self.year,
            index=self.index,
            formula=_lines(self.formulas),
            from_year=self.from_year,
            to_year=self.to_year,
            types=self.types,
            convention=self.convention,
            age=self.age,
            ties=self.ties,
            exercise=self._exercise(before.exercise if before else None),
            sources=self.sources,
            institutions=_lines(self.institutions),
            citations=self.citations or None,
            settle=self.settle,
            citing_works=self.citing_works,
            baseline=None if uploaded else self.baseline,
            baseline_table=table,
            counting=self.counting,
            credit=self.credit,
            recent_years=self.recent_years,
            journals=[*earlier, *lists.items()],
            points=self.points,
        )
        return build_method(choices)

    def _exercise(self, before: ExerciseChoice | None) -> ExerciseChoice | None:
        own, table = read_upload(self.exercise_file), read_upload(self.thresholds)
        name, text = (own[0], decode(own[1], own[0])) if own else ("The exercise", self.exercise)
        settings = _lines(self.settings)
        if before and text == _AS_BEFORE:
            # The form shows all the settings, so one that the user deleted must not come back.
            return change_exercise(replace(before, settings=()), self.deadline, table, settings)
        if own or text:
            return build_exercise(text, name, self.deadline, table, settings)
        if table or (not before and (self.deadline or settings)):
            return change_exercise(None, self.deadline, table, settings)
        return None


class ScheduleForm(BaseModel):
    cron: Line = ""
    usual_cron: Annotated[Line, Field(description="Holds where `cron` is empty.")] = ""
    shown_cron: Annotated[Line, Field(description="A `cron` equal to this counts as empty.")] = ""
    timezone: Line = "UTC"

    @property
    def times(self) -> str:
        """A typed schedule holds if the user has just typed it, and otherwise the chosen one."""
        typed = self.cron.strip()
        return typed if typed and typed != self.shown_cron else self.usual_cron


class ReadingForm(BaseModel):
    """What the files do not say themselves. A new version reads them as its last one did."""

    encoding: Annotated[Line, Field(description="Of files that are not in Unicode.")] = ""
    exported_on: Annotated[Line, Field(description="For exports that state no date.")] = ""
    column: Annotated[list[Line], Field(description="HEADING=KNOWN HEADING, in the roster.")] = []
    file_column: Annotated[list[Line], Field(description="The same, in tables of papers.")] = []

    def choices(self) -> ReadingChoices:
        day = parse_day(self.exported_on, "exported_on") if self.exported_on.strip() else None
        return ReadingChoices(
            self.encoding or None, _pairs(self.column), _pairs(self.file_column), day
        )


def _pairs(typed: Sequence[str]) -> list[tuple[str, str]] | None:
    parts = (each.rpartition("=") for each in typed)
    return [(old, new) for old, _, new in parts if old and new] if typed else None


class RunForm(MethodForm, ScheduleForm):
    name: Annotated[str, Field(max_length=200, description="The roster's name.")] = ""

    def options(self, before: Method | None = None) -> RunOptions:
        """`before` is the method that the form was filled in with."""
        method = self.method(before)
        return RunOptions(self.name, method, self.refresh, self.times, self.timezone.strip())


def form_choices(before: Method | None = None) -> dict[str, object]:
    """Return the sources, indices and exercises that the form offers."""
    keys = dict.fromkeys([*DEFAULT_KEYS, *CATALOGUE])
    indices = [CATALOGUE[key] for key in keys]
    exercises = [(name, f"{name}: {load_exercise(name).title}") for name in shipped_exercises()]
    if before:
        others = [key for key in MethodForm.of(before).index if key not in keys]
        indices += [index_for(key, before.rules) for key in others]
    if before and before.exercise:
        title = load_exercise(before.exercise.definition).title
        exercises.insert(0, (_AS_BEFORE, f"As before: {title}"))
    sources = {name: source_name(name) for name in SERVICES} | SOURCE_LABELS
    return {"sources": sources, "indices": indices, "exercises": exercises, "before": before}


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def read_upload(upload: UploadFile | None) -> tuple[str, bytes] | None:
    """Return a file's name and content, or None for a file input that was left empty."""
    return (upload.filename, upload.file.read()) if upload and upload.filename else None
