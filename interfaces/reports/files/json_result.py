"""Write a result as JSON, one person at a time."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from byline.indices.values import Paper, Range
from byline.records import AuthorList, Count
from byline.results.assessment import CountedPaper, certainty
from byline.results.exports import Export
from byline.results.report import PersonResult, Report
from byline.units.values import Indicators, Unit, UnitComparison
from interfaces.reports.figures import plain_number

if TYPE_CHECKING:
    from byline.indices.exercises import Verdict


def result_json(
    report: Report,
    *,
    with_works: bool,
    on_units: Callable[[UnitComparison], object] = lambda _: None,
) -> Iterator[bytes]:
    # It loads NumPy, which the other users of this module do not need.
    from byline.units.compare import UnitBuilder

    units = UnitBuilder(report)
    yield msgspec.json.encode(report_fields(report))[:-1] + b',"researchers":['
    for place, person in enumerate(report.people(with_items=True)):
        units.add(person)
        entry = researcher_fields(person) | (
            {"works": works_fields(report, person)} if with_works else {}
        )
        yield (b",\n" if place else b"\n") + msgspec.json.encode(entry)
    on_units(comparison := units.comparison())
    yield b'\n],\n"units":['
    for place, unit in enumerate(comparison.units):
        entry = unit_fields(unit, with_works=with_works)
        yield (b",\n" if place else b"\n") + msgspec.json.encode(entry)
    yield b'\n],\n"unit_method":' + msgspec.json.encode(unit_method_fields(comparison))
    if report.export:
        yield b',\n"export":' + msgspec.json.encode(export_fields(report.export))
    yield b"}\n"


def unit_method_fields(comparison: UnitComparison) -> dict[str, Any]:
    return {
        "source": comparison.source,
        "baseline": comparison.baseline,
        "counting": comparison.options.counting,
        "credit": comparison.options.credit,
        "last_normalised_year": comparison.last_normalised_year,
        "notes": comparison.notes,
    }


def unit_fields(unit: Unit, *, with_works: bool) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "name": unit.name,
        "level": unit.level,
        "key": unit.key,
        "institution": unit.institution,
        "people": unit.people,
        "posts": unit.posts,
        "incomplete_lists": unit.incomplete,
        "too_small": unit.too_small,
        "indicators": _ranges_of(unit.indicators),
        "basis": {
            key: {"papers": each.papers, "baseline": each.baseline}
            | {"interval": range_fields(Range(*each.interval))}
            for key, each in unit.indicators.items()
            if each and each.interval
        },
    }
    if with_works:
        entry["years"] = {year: _ranges_of(each) for year, each in unit.years.items()}
        entry["works"] = [
            {"key": each.paper.key, "attribution": certainty(each.certain)}
            | {"share": range_fields(each.share), "fwci": each.paper.fwci}
            | {"top10": each.paper.top10}
            for each in unit.papers()
        ]
    return entry


def _ranges_of(indicators: Indicators) -> dict[str, Any]:
    return {key: range_fields(each.value if each else None) for key, each in indicators.items()}


def export_fields(export: Export) -> dict[str, Any]:
    contents, leftovers = export.contents, export.leftovers()
    return {
        "files": contents.files,
        "papers": dict(contents.papers),
        "whole": contents.whole,
        "notes": [*contents.notices, *contents.notes],
        "proposed_ids": [
            {"researcher": member.name, "staff_id": member.staff_id, "id": one.id}
            | {"printed_name": one.printed_name, "papers": one.papers}
            | {"attribution": certainty(one.certain)}
            for member, one in export.proposed_ids()
        ],
        "unlisted_authors": leftovers.authors,
        "unmatched_papers": leftovers.papers,
    }


def report_fields(report: Report) -> dict[str, Any]:
    rules = report.method.rules
    return {
        "title": report.title,
        "year": rules.year,
        "rules": rules.describe(),
        "created_at": report.created_at.isoformat(timespec="seconds"),
        "simulated": report.simulated,
        "notices": report.notices,
    }


def range_fields(value: Range | Count | None) -> dict[str, float | None] | None:
    return (
        None
        if value is None
        else {"low": plain_number(value.low), "high": plain_number(value.high)}
    )


def researcher_fields(person: PersonResult) -> dict[str, Any]:
    assessment, member = person.assessment, person.assessment.member
    entry: dict[str, Any] = {
        "name": member.name,
        "id": member.staff_id,
        "department": member.department,
        "appointments": member.appointments,
        "status": assessment.status,
        "source": assessment.source,
        "as_of": person.as_of and person.as_of.isoformat(timespec="seconds"),
        "undated": person.assessment.undated,
        "indices": {key: range_fields(value) for key, value in person.indices.items()},
        "notes": [*assessment.notes, *person.remarks],
    }
    if assessment.options:
        entry["candidates"] = [
            msgspec.to_builtins(option.candidate) | {"evidence": option.evidence}
            for option in assessment.options
        ]
    if assessment.decisions:
        entry["decisions"] = assessment.decisions
    if person.verdict:
        entry["verdict"] = verdict_fields(person.verdict)
    return entry


def verdict_fields(verdict: "Verdict") -> dict[str, Any]:
    """Give a verdict as JSON. `leave_percent` is left out unless the verdict shows a correction."""
    fields: dict[str, Any] = msgspec.to_builtins(verdict)
    if not verdict.leave_percent:
        del fields["leave_percent"]
    return fields


def works_fields(report: Report, person: PersonResult) -> list[dict[str, Any]]:
    byline_of = report.bylines(person)
    return [work_fields(paper, item, byline_of(item.work_key)) for paper, item in person.papers]


def work_fields(
    paper: Paper, item: CountedPaper, byline: AuthorList | None = None
) -> dict[str, Any]:
    entry = {
        "key": item.work_key,
        "paper": item.key,
        "title": item.title,
        "year": paper.year,
        "type": paper.kind,
        "venue": item.work.venue,
        "doi": item.work.doi,
        "ids": item.ids,
        "attribution": certainty(not item.is_possible),
        "citations": paper.citations.low if paper.citations else None,
        "citations_range": range_fields(paper.citations),
        "source": item.source,
        "author_count": range_fields(paper.authors),
        "evidence": item.work.claims,
        "flags": item.marks,
    }
    if byline is None:
        return entry
    complete = item.work.complete and byline.complete
    names = [str(author) for author in byline.people]
    return entry | {"authors": names, "groups": item.work.groups, "complete": complete}
