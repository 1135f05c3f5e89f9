"""Show a result as a table in the terminal."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from byline.indices.catalogue import index_for
from byline.results.assessment import Assessment, Status
from byline.results.report import PersonResult, Report
from byline.units.values import UnitComparison
from interfaces.reports import wording
from interfaces.reports.figures import compact_figure, figure
from interfaces.reports.notes import Footnotes
from interfaces.reports.terminal.export import export_lines
from interfaces.reports.terminal.text import aligned, printable
from interfaces.reports.terminal.units import unit_lines

if TYPE_CHECKING:
    from byline.indices.exercises import Verdict

_MOST_NOTES = 40
_MOST_OPTIONS = 5
_MOST_INDICES_ACROSS = 9


def results_table_lines(
    report: Report, on_units: Callable[[UnitComparison], object] = lambda _: None
) -> Iterator[str]:
    method = report.method
    indices = [index_for(key, method.rules) for key in method.keys]
    verdicts = ["Verdict"] if method.exercise else []
    rows = [["Researcher", *method.keys, *verdicts, "Source", "Data", "Status", "Notes"]]
    indicators = [["Researcher", "For", "Indicator", "Years", "Figure", "Threshold", "Outcome"]]
    footer, units = _Footer(), None
    if report.size > 1:
        # It loads NumPy, which a table of one person does not need.
        from byline.units.compare import UnitBuilder

        units = UnitBuilder(report)
    for person in report.people(with_items=units is not None):
        if units:
            units.add(person)
        assessment = person.assessment
        figures = [figure(person.indices[index.key], index.decimals) for index in indices]
        verdict = [person.verdict.label] if person.verdict else []
        dated = "undated" if assessment.undated else age_in_words(person.as_of)
        origin = [assessment.source or "none", dated, assessment.status]
        rows.append([assessment.member.name, *figures, *verdict, *origin, footer.add(person)])
        if person.verdict:
            indicators += _indicator_rows(assessment.member.name, person.verdict)
    yield printable(report.title) + (" (simulated data)" if report.simulated else "")
    yield ""
    if units:
        on_units(comparison := units.comparison())
        yield from (*unit_lines(comparison), "")
    if len(rows) == 2 and len(indices) > _MOST_INDICES_ACROSS:
        down = [pair for pair in zip(rows[0][1:], rows[1][1:], strict=True) if pair[1]]
        yield from aligned([["Index", rows[1][0]], *down])
    else:
        yield from aligned(rows, right=range(1, len(indices) + 1))
    yield ""
    if len(indicators) > 1:
        yield from (*aligned(indicators, right=(4, 5)), "")
    yield method.rules.describe()
    yield from map(printable, (*footer.lines(), *report.notices))
    if report.export:
        yield from export_lines(report.export)


def _indicator_rows(name: str, verdict: "Verdict") -> Iterator[list[str]]:
    for place, each in enumerate(verdict.indicators):
        who = ["", ""] if place else [name, verdict.rank or ""]
        bar = compact_figure(each.bar, each.decimals) if each.bar else "none"
        yield [
            *who,
            each.label,
            each.window,
            compact_figure(each.value, each.decimals),
            bar,
            each.outcome,
        ]


class _Footer:
    """Collects the notes under the table. Failures come first, so they are always shown."""

    def __init__(self) -> None:
        self._general: dict[str, None] = {}
        self._sources: set[str | None] = set()
        self._failures: list[str] = []
        self._footnotes = Footnotes()

    def add(self, person: PersonResult) -> str:
        """Return the marks for the person's row."""
        assessment, verdict, name = person.assessment, person.verdict, person.assessment.member.name
        self._sources.add(assessment.source)
        if any(value and not value.exact for value in person.indices.values()):
            self._general[wording.RANGES] = None
        notes = [*assessment.notes, *person.remarks]
        if verdict:
            rules = " `byline explain PERSON verdict` gives its rules." * bool(verdict.settings)
            if verdict.untried:
                rules += " Some were not confirmed against the official text."
            deadline = f"The deadline of {verdict.exercise} is {verdict.deadline}."
            self._general[deadline + rules] = None
            if verdict.simulation:
                self._general[wording.SIMULATION] = None
            notes += verdict.notes if verdict.indicators else [verdict.reason, *verdict.notes]
        if assessment.status in (Status.FAILED, Status.AMBIGUOUS):
            self._failures.append(
                "\n".join([f"{name}: {' '.join(notes)}", *candidate_lines(assessment)])
            )
            return ""
        return "".join(f"[{number}]" for number in self._footnotes.mark(notes))

    def lines(self) -> Iterator[str]:
        yield from self._general
        if len(self._sources - {None}) > 1:
            yield wording.MIXED
        notes = self._failures + [f"[{n}] {note}" for note, n in self._footnotes.numbers.items()]
        yield from notes[:_MOST_NOTES]
        if len(notes) > _MOST_NOTES:
            yield f"{len(notes) - _MOST_NOTES:,} more notes are in the files that --out writes."


def candidate_lines(assessment: Assessment) -> list[str]:
    """List the profiles that may be this person, and say how to choose one."""
    choices = [
        f"    {option.candidate.source}:{option.candidate.id}  {option.candidate.name}: "
        + "; ".join(option.evidence)
        for option in assessment.options[:_MOST_OPTIONS]
    ]
    how = "    Put the right id in the roster, or run `byline decide choose PERSON ID --why …`."
    return [*choices, how] if choices else []


def age_in_words(as_of: datetime | None) -> str:
    if as_of is None:
        return ""
    days = (datetime.now(UTC) - as_of).days
    return "today" if days < 1 else f"{days} day{'s' * (days > 1)} old"
