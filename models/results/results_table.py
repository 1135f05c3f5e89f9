"""The table of a run's results, with one row for each member: store, filter, sort and count it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    and_,
    bindparam,
    delete,
    func,
    literal,
    select,
    update,
)

from byline.indices.groups import Distribution, distribution
from byline.indices.values import Range
from byline.names.folding import fold, words
from byline.names.parsing import family_first
from byline.records import Member
from byline.results.keys import unit_key
from byline.results.report import PersonResult
from byline.results.units import FEWEST_FOR_QUARTILES, FieldFigures
from models.db.dialects import among, upsert, upsert_tuples
from models.db.serialization import hashed
from models.db.tables import line_figures, lines, members, scores
from models.results import person_results
from models.results.person_results import NewResult
from models.rosters import appeals, runs
from models.rosters.runs import Enrolment, Run, moment

UNSCORED = "unscored"
UNITS = ("institution", "department", "field")
CONTESTED, CHANGED = "contested", "changed"
BY_ROSTER, BY_NAME = "", "name"
STATUS_LABELS = {
    "ok": "Whole list",
    "partial": "Partial list",
    "stale": "Not refreshed",
    "ambiguous": "Not identified",
    "failed": "No data",
    UNSCORED: "Not scored",
    CONTESTED: "Contested",
    CHANGED: "Changed",
}
_MOST_WORDS = 8
_BETWEEN_UNITS = "; "
Figures = dict[str, Range | None]


def add_members(
    connection: Connection, run_id: int, people: Sequence[tuple[int, Enrolment]]
) -> None:
    for table in (lines, line_figures):
        connection.execute(delete(table).where(table.c.run_id == run_id))
    first_spelling: dict[str, str] = {"": ""}

    def unit(*names: str | None) -> str:
        spelled = (first_spelling.setdefault(unit_key(name), name or "") for name in names)
        return _BETWEEN_UNITS.join(spelled)

    rows = [
        {"run_id": run_id, "researcher_id": number, "position": position, "status": UNSCORED}
        | {"institution": unit(*each.member.institutions), "field": unit(each.member.field)}
        | {"department": unit(*each.member.departments), **_names(each.member)}
        for position, (number, each) in enumerate(people)
    ]
    upsert(connection, lines, rows)


def _names(member: Member) -> dict[str, object]:
    name = member.name or " ".join(member.ids)
    searched = fold(" ".join([name, member.staff_id or "", *member.ids]))
    # The column is also the order by name, so it starts with the family name.
    return {"name": name, "folded": f"{family_first(name)} {searched}"}


def store_figures(
    connection: Connection,
    run: Run,
    assigned: Mapping[int, tuple[int, float | None]],
    new: Sequence[NewResult],
) -> None:
    """Bring these members' lines up to date. Each has a result's id, and their oldest list's time.

    The `new` results need not be read from the database.
    """
    query = (
        select(literal(run.id).label("run_id"), members.c.researcher_id)
        .add_columns(*scores.c["key", "low", "high"])
        .join(scores, scores.c.result_id == members.c.result_id)
        .where(members.c.run_id == run.id, among(members.c.researcher_id, assigned))
    )
    scored = connection.execute(query).all()
    names = ("run_id", "researcher_id", "key", "low", "high")
    upsert_tuples(connection, line_figures, names, map(tuple, scored))
    own: dict[int, list[tuple[object, ...]]] = {}
    for _, number, *figure in scored:
        own.setdefault(number, []).append(tuple(figure))
    assessments = {each.researcher_id: each.assessment for each in new}
    if reused := assigned.keys() - assessments.keys():
        stored = person_results.of_run(connection, run.id, with_items=False, researcher_ids=reused)
        assessments |= {each.researcher_id: each.assessment for each in stored if each.assessment}
    rows = []
    for number, assessment in sorted(assessments.items()):
        as_of = moment(seconds) if (seconds := assigned[number][1]) else None
        verdict = PersonResult(number, assessment, (), as_of, run.method).verdict
        outcome = verdict and verdict.outcome.value
        rows.append(
            {"researcher": number, "status": assessment.status.value, "outcome": outcome}
            | {"source": assessment.source, "verdict": verdict and verdict.label}
            | {"digest": hashed(sorted(own.get(number, ())), outcome)}
            | _names(assessment.member)
        )
    theirs = (lines.c.run_id == run.id, lines.c.researcher_id == bindparam("researcher"))
    if rows:
        connection.execute(update(lines).where(*theirs), rows)


@dataclass(frozen=True, slots=True)
class ResultFilter:
    """Which rows to show. An empty field matches everyone."""

    search: str = ""
    institution: str = ""
    department: str = ""
    field: str = ""
    status: str = ""
    """A status, `UNSCORED`, `CONTESTED` or `CHANGED`."""
    outcome: str = ""
    only: Collection[int] | None = None
    """The people whom the reader may see. None stands for everyone."""

    def describe(self) -> str:
        chosen = {"name or identifier": self.search, **{u: getattr(self, u) for u in UNITS}}
        chosen |= {"result": STATUS_LABELS.get(self.status), "verdict": self.outcome}
        return ", ".join(f"{label} “{value}”" for label, value in chosen.items() if value)


@dataclass(frozen=True, slots=True)
class ResultRow:
    researcher_id: int
    name: str
    institution: str
    department: str
    field: str
    status: str
    source: str | None
    outcome: str | None
    verdict: str | None
    figures: Figures
    as_of: datetime | None = None
    undated: bool = False


@dataclass(frozen=True, slots=True)
class ResultCounts:
    statuses: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    sources: set[str] = field(default_factory=set)

    @property
    def people(self) -> int:
        return self.statuses.total()


def is_in_unit(level: str, name: str) -> ColumnElement[bool]:
    """Test whether a row's units at this level, of which it can have several, include this one."""
    padded = literal(_BETWEEN_UNITS) + lines.c[level] + _BETWEEN_UNITS
    return padded.contains(f"{_BETWEEN_UNITS}{name}{_BETWEEN_UNITS}", autoescape=True)


def _condition(connection: Connection, run: Run, filters: ResultFilter) -> ColumnElement[bool]:
    tests = [lines.c.run_id == run.id]
    tests += [is_in_unit(level, name) for level in UNITS if (name := getattr(filters, level))]
    tests += [lines.c.outcome == filters.outcome] if filters.outcome else []
    tests += [lines.c.folded.contains(word) for word in words(filters.search)[:_MOST_WORDS]]
    if filters.only is not None:
        tests.append(among(lines.c.researcher_id, filters.only))
    if filters.status == CONTESTED:
        tests.append(among(lines.c.researcher_id, appeals.contested(connection, run)))
    elif filters.status == CHANGED:
        earlier, before = runs.previous_run(connection, run), lines.alias()
        theirs = before.c.researcher_id == lines.c.researcher_id
        differs = (before.c.run_id == (earlier or run).id, before.c.digest != lines.c.digest)
        tests.append(select(1).where(theirs, *differs).exists())
    elif filters.status:
        tests.append(lines.c.status == filters.status)
    return and_(*tests)


def count_results(connection: Connection, run: Run, filters: ResultFilter) -> ResultCounts:
    kinds, found = lines.c["status", "outcome", "source"], ResultCounts()
    query: Select[*tuple[Any, ...]] = (
        select(*kinds, func.count()).where(_condition(connection, run, filters)).group_by(*kinds)
    )
    for status, outcome, source, people in connection.execute(query):
        found.statuses[status] += people
        found.outcomes.update({outcome: people} if outcome else {})
        found.sources.update([source] if source else [])
    return found


def units(connection: Connection, run: Run, only: Collection[int] | None) -> dict[str, list[str]]:
    """Return the names of the units at each level, from one pass over the rows."""
    shown = _condition(connection, run, ResultFilter(only=only))
    found = connection.execute(select(*lines.c[UNITS]).where(shown).distinct()).all()

    def names(place: int) -> list[str]:
        cells = {row[place] for row in found}
        named = {name for cell in cells for name in cell.split(_BETWEEN_UNITS)}
        return sorted(filter(None, named), key=str.casefold)

    return {level: names(place) for place, level in enumerate(UNITS)}


def researcher_ids(
    connection: Connection,
    run: Run,
    filters: ResultFilter,
    order: str = BY_ROSTER,
    *,
    reverse: bool = False,
    limit: int | None = None,
    offset: int = 0,
) -> list[int]:
    """Return the matching ids. An index sorts by lower bound, highest first, with unknowns last."""
    query: Select[Any] = select(lines.c.researcher_id).where(_condition(connection, run, filters))
    if order in run.method.keys:
        theirs = (
            line_figures.c.key == order,
            line_figures.c.researcher_id == lines.c.researcher_id,
        )
        query = query.outerjoin(line_figures, and_(line_figures.c.run_id == run.id, *theirs))
        by = (line_figures.c.low.asc() if reverse else line_figures.c.low.desc()).nulls_last()
    else:
        column = lines.c.folded if order == BY_NAME else lines.c.position
        by = column.desc() if reverse else column.asc()
    query = query.order_by(by, lines.c.position).limit(limit).offset(offset)
    return list(connection.scalars(query))


def _range(low: float | None, high: float | None) -> Range | None:
    return None if low is None else Range(low, high)


def _of_keys(run: Run, keys: Iterable[str]) -> ColumnElement[bool]:
    return (line_figures.c.run_id == run.id) & line_figures.c.key.in_(keys)


def rows(connection: Connection, run: Run, ids: Sequence[int]) -> dict[int, ResultRow]:
    """Return the rows in the order of `ids`, leaving out anyone who is not in the run."""
    shown: dict[int, Figures] = {number: dict.fromkeys(run.method.keys) for number in ids}
    query = select(*line_figures.c["researcher_id", "key", "low", "high"])
    query = query.where(_of_keys(run, run.method.keys), among(line_figures.c.researcher_id, ids))
    for number, key, low, high in connection.execute(query):
        shown[number][key] = _range(low, high)
    query = select(
        *lines.c["researcher_id", "name", *UNITS, "status", "source", "outcome", "verdict"]
    )
    query = query.where(lines.c.run_id == run.id, among(lines.c.researcher_id, ids))
    found = {
        row.researcher_id: ResultRow(**row._asdict(), figures=shown[row.researcher_id])
        for row in connection.execute(query)
    }
    for number, (as_of, undated) in person_results.dates(connection, run.id, found).items():
        found[number] = replace(
            found[number], as_of=moment(as_of) if as_of else None, undated=undated
        )
    return {number: found[number] for number in ids if number in found}


def scored_rows(connection: Connection, run: Run, ids: Sequence[int]) -> dict[int, ResultRow]:
    return {n: row for n, row in rows(connection, run, ids).items() if row.status != UNSCORED}


def fields(connection: Connection, run: Run) -> list[FieldFigures]:
    """Return the fields in alphabetical order, the unnamed one last, without distributions."""
    kinds = lines.c["field", "source"]
    query: Select[*tuple[Any, ...]] = (
        select(*kinds, func.count()).where(lines.c.run_id == run.id).group_by(*kinds)
    )
    found: dict[str, Counter[str]] = {}
    for name, source, people in connection.execute(query):
        found.setdefault(name, Counter())[source] = people
    return [
        FieldFigures(
            name or None, found[name].total(), tuple(sorted(filter(None, found[name]))), {}
        )
        for name in sorted(found, key=lambda name: (not name, name.casefold()))
    ]


def with_spreads(
    connection: Connection, run: Run, some: Sequence[FieldFigures], keys: Sequence[str]
) -> list[FieldFigures]:
    large = [each.name or "" for each in some if each.people >= FEWEST_FOR_QUARTILES]
    values = _values(connection, run, large, keys)

    def spread(of: FieldFigures, key: str) -> Distribution | None:
        known = values[of.name or "", key]
        return distribution(known + [None] * (of.people - len(known)))

    return [
        replace(each, spreads={key: spread(each, key) for key in keys})
        if (each.name or "") in large
        else each
        for each in some
    ]


def _values(
    connection: Connection, run: Run, names: Sequence[str], keys: Sequence[str]
) -> dict[tuple[str, str], list[Range | None]]:
    """Return the figures by field and index. SQL counts equal ones, since there are many."""
    kinds = (lines.c.field, *line_figures.c["key", "low", "high"])
    # "+ 0" has SQLite start from these fields' people, and not from everyone's figures.
    who = (
        lines.c.researcher_id + 0 if connection.dialect.name == "sqlite" else lines.c.researcher_id
    )
    theirs = _of_keys(run, keys) & (line_figures.c.researcher_id == who)
    query: Select[*tuple[Any, ...]] = select(*kinds, func.count()).join(line_figures, theirs)
    query = query.where(lines.c.run_id == run.id, lines.c.field.in_(names)).group_by(*kinds)
    values: dict[tuple[str, str], list[Range | None]] = defaultdict(list)
    for name, key, low, high, people in connection.execute(query).all():
        values[name, key] += [_range(low, high)] * people
    return values
