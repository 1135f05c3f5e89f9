"""Build or change a method from what a user typed or ticked, in any interface."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from typing import TypeVar

from byline.errors import BylineError
from byline.indices.catalogue import DEFAULT_KEYS, POP_KEYS, index_for, resolve_keys
from byline.indices.formulas.parsing import check_formulas
from byline.indices.rules import AgeRule, Convention, Rules, TieOrder
from byline.journals.lists import JournalFile, ListOrigin, PointSystem, load_journals
from byline.records import Kind
from byline.results.method import ExerciseChoice, Method
from byline.sources.fields import typed_ratio
from byline.sources.identifiers import institution_id
from byline.units.options import Baseline, Counting, Credit, UnitOptions

E = TypeVar("E", bound=StrEnum)


@dataclass(frozen=True, slots=True)
class MethodChoices:
    """A user's choices. One that is None or empty keeps its default or its earlier value."""

    year: int | None = None
    index: Sequence[str] = ()
    without: Sequence[str] = ()
    formula: Sequence[str] = ()
    from_year: int | None = None
    to_year: int | None = None
    types: Sequence[str] = ()
    convention: str | None = None
    age: str | None = None
    ties: str | None = None
    exercise: ExerciseChoice | None = None
    sources: Sequence[str] = ()
    citations: str | None = None
    settle: bool = False
    c_maxima: str | None = None
    baseline: str | None = None
    baseline_table: tuple[str, bytes] | None = None
    """A file's name and content."""
    counting: str | None = None
    credit: str | None = None
    recent_years: int | None = None
    journals: Sequence[tuple[str, bytes] | JournalFile] = ()
    """Each file's name and content, or a list that an earlier method kept."""
    points: str | None = None
    institutions: Sequence[str] = ()
    citing_works: bool = False


def build_method(choices: MethodChoices, base: Method | None = None) -> Method:
    """Build a method. With `base`, change only its indices and rules, and keep its sources."""
    before = base or Method(Rules(date.today().year))
    rules = _rules(choices, before.rules)
    default_keys = POP_KEYS if rules.convention is Convention.POP and not base else before.keys
    keys = resolve_keys(choices.index, rules) or default_keys or DEFAULT_KEYS
    keys += tuple(
        name for name, _ in name_value_pairs(choices.formula, "--formula") if name not in keys
    )
    unwanted = resolve_keys(choices.without, rules)
    keys = tuple(key for key in keys if key not in unwanted)
    method = replace(before, rules=rules, keys=keys, exercise=choices.exercise or before.exercise)
    method = replace(method, units=_unit_options(choices, before.units))
    method = _with_journals(method, choices)
    if base:
        if (
            method.units.baseline is Baseline.OPENALEX
            and base.units.baseline is not Baseline.OPENALEX
        ):
            raise BylineError(
                "OpenAlex's baselines were not fetched for this result. Evaluate the roster with "
                "that baseline."
            )
        return method
    return replace(
        method,
        sources=tuple(sorted(set(_words(choices.sources)))),
        institutions=tuple(sorted({institution_id(each) for each in choices.institutions})),
        citations_from=choices.citations and choices.citations.strip().lower(),
        # Points depend on every author list, and not only on those that move an index.
        settle=choices.settle and not method.points,
        self_citations=(self_citations := _needs_self_citations(method)),
        citing=self_citations and choices.citing_works,
    )


def _rules(choices: MethodChoices, before: Rules) -> Rules:
    formulas = dict(before.formulas) | dict(name_value_pairs(choices.formula, "--formula"))
    check_formulas(tuple(formulas.items()))
    return replace(
        before,
        year=choices.year or before.year,
        first_year=choices.from_year or before.first_year,
        last_year=choices.to_year or before.last_year,
        kinds=tuple(_enum_value(Kind, each, "type") for each in _words(choices.types))
        or before.kinds,
        convention=_enum_value(Convention, choices.convention or before.convention, "convention"),
        age=_enum_value(AgeRule, choices.age or before.age, "rule of age"),
        ties=_enum_value(TieOrder, choices.ties or before.ties, "order of ties"),
        formulas=tuple(formulas.items()),
        c_score_maxima=tuple(typed_ratio(each) or 0 for each in _words([choices.c_maxima or ""]))
        or before.c_score_maxima,
    )


def _with_journals(method: Method, choices: MethodChoices) -> Method:
    """Read the lists. The list of Norway or of Poland chooses that country's points by default."""
    if not (choices.journals or choices.points):
        return method
    from byline.journals.reader import read_journal_list
    from byline.journals.venues import check_lists

    read = (
        each
        if isinstance(each, JournalFile)
        else JournalFile.of(read_journal_list(each[1], each[0]))
        for each in choices.journals
    )
    files = tuple(sorted(set(read), key=lambda each: (each.name, each.digest))) or method.journals
    journals = load_journals(files)
    origins = {each.origin for each in journals.lists}
    implied = [system for system in PointSystem if ListOrigin[system.name] in origins]
    named = choices.points or (implied[0] if len(implied) == 1 else method.points)
    points = _enum_value(PointSystem, named, "system of points") if named else None
    if points:
        check_lists(points, journals)
    return replace(method, journals=files, points=points)


def _unit_options(choices: MethodChoices, before: UnitOptions) -> UnitOptions:
    usual = Baseline.TABLE if choices.baseline_table else before.baseline
    baseline = _enum_value(Baseline, choices.baseline or usual, "baseline")
    name, table = choices.baseline_table or (before.table_name, before.table)
    if choices.baseline_table:
        from byline.units.baseline_table import read_baseline_table

        if baseline is not Baseline.TABLE:
            raise BylineError(f"{name} is a table of baselines, but another baseline is chosen.")
        read_baseline_table(table, name)
    return UnitOptions(
        baseline,
        _enum_value(Counting, choices.counting or before.counting, "way of counting"),
        _enum_value(Credit, choices.credit or before.credit, "way of crediting"),
        before.recent_years if choices.recent_years is None else choices.recent_years,
        *((name, table) if baseline is Baseline.TABLE else (None, None)),
    )


def _needs_self_citations(method: Method) -> bool:
    if any(index_for(key, method.rules).needs_citing_works for key in method.keys):
        return True
    if method.exercise is None:
        return False
    from byline.results.method import load_choice

    return load_choice(method.exercise)[0].needs_citing_works(method.exercise.settings)


def build_exercise(
    name_or_text: str,
    filename: str,
    deadline: str | None,
    thresholds: tuple[str, bytes] | None,
    settings: Sequence[str],
) -> ExerciseChoice:
    """Load an exercise by its name or TOML text, and check its deadline, table and settings."""
    from byline.indices.exercises import load_exercise
    from byline.results.method import load_choice

    definition = load_exercise(name_or_text, filename).text
    try:
        day = date.fromisoformat((deadline or "").strip())
    except ValueError:
        message = "An exercise needs its deadline, written like 2026-11-10."
        raise BylineError(message, field="deadline") from None
    name, table = thresholds or (None, None)
    # Pages write a setting's name with spaces.
    chosen = {"_".join(key.split()): value for key, value in name_value_pairs(settings, "--set")}
    choice = ExerciseChoice(definition, day, name, table, tuple(chosen.items()))
    load_choice(choice)
    return choice


def change_exercise(
    stored: ExerciseChoice | None,
    deadline: str | None,
    thresholds: tuple[str, bytes] | None,
    settings: Sequence[str],
) -> ExerciseChoice:
    """Give a stored exercise another deadline or table of thresholds, or more settings."""
    if stored is None:
        raise BylineError("Thresholds, a deadline and settings need an exercise. Name it.")
    if not thresholds and stored.thresholds:
        thresholds = stored.thresholds_name or "", stored.thresholds
    deadline = stored.deadline.isoformat() if deadline is None else deadline
    settings = [*map("=".join, stored.settings), *settings]
    return build_exercise(stored.definition, "", deadline, thresholds, settings)


def parse_day(text: str, field: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise BylineError(
            f"{text!r} is not a date. Write it like 2026-11-10.", field=field
        ) from None


def parse_kind(text: str) -> Kind:
    return _enum_value(Kind, text, "type")


def _words(typed: Iterable[str]) -> list[str]:
    return [part for text in typed for part in text.lower().replace(",", " ").split()]


def name_value_pairs(typed: Iterable[str], option: str) -> list[tuple[str, str]]:
    pairs = []
    for text in typed:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals and value):
            raise BylineError(f"{option} takes NAME=VALUE, and {text!r} is not that.")
        pairs.append((name, value))
    return pairs


def _enum_value(kind: type[E], text: str, what: str) -> E:
    try:
        return kind(text.strip().lower())
    except ValueError:
        raise BylineError(
            f"There is no {what} called {text!r}. Choose from {', '.join(kind)}."
        ) from None
