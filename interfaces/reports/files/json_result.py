"""Write a result as JSON, one person at a time."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from byline.indices.values import Paper, Range
from byline.records import AuthorList, Count
from byline.results.assessment import CountedPaper
from byline.results.exports import Export
from byline.results.report import PersonResult, Report
from interfaces.reports.export_tables import certainty
from interfaces.reports.figures import plain_number

if TYPE_CHECKING:
    from byline.indices.exercises import Verdict


def result_json(report: Report, *, with_works: bool) -> Iterator[bytes]:
    yield msgspec.json.encode(report_fields(report))[:-1] + b',"researchers":['
    for place, person in enumerate(report.people(with_items=with_works)):
        entry = researcher_fields(person) | (
            {"works": works_fields(report, person)} if with_works else {}
        )
        yield (b",\n" if place else b"\n") + msgspec.json.encode(entry)
    yield b"\n]"
    if report.export:
        yield b',\n"export":' + msgspec.json.encode(export_fields(report.export))
    yield b"}\n"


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
