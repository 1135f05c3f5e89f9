"""Write a report with all its evidence as a frozen file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import BinaryIO

import msgspec

from byline import __version__
from byline.indices.exercises import load_exercise, shipped_exercises
from byline.names.folding import fold
from byline.records import Member, PublicationList
from byline.results.assessment import CONTESTED
from byline.results.frozen.container import write_with_checksum
from byline.results.frozen.lines import (
    FORMAT_VERSION,
    BaselineLine,
    BylineLine,
    ExportPapersLine,
    HeadLine,
    LeftoversLine,
    PersonLine,
    SelectionLine,
)
from byline.results.method import LEFT_OUT, Method, load_choice
from byline.results.parts import map_parts
from byline.results.report import Report, encode_range

_PAPERS_IN_A_LINE = 100
_BUCKETS = 2**16


def freeze(
    report: Report, file: BinaryIO, on_person: Callable[[bool], object] = lambda _: None
) -> str:
    """Write the report, and return its checksum. `on_person` is told whether each is contested."""
    return write_with_checksum(_lines(report, on_person), file)


class _KeySet:
    """Holds millions of works' keys in a fraction of the memory that a `set` would take."""

    def __init__(self) -> None:
        self._buckets: dict[int, bytes] = {}

    def add_new(self, key: str) -> bool:
        """Add the key, and return whether it was new."""
        # A key in JSON has no line break in it.
        entry, place = msgspec.json.encode(key) + b"\n", hash(key) % _BUCKETS
        bucket = self._buckets.get(place, b"\n")
        if is_new := b"\n" + entry not in bucket:
            self._buckets[place] = bucket + entry
        return is_new


def _lines(report: Report, on_person: Callable[[bool], object]) -> Iterator[bytes]:
    about = report.title, report.created_at, report.size, report.simulated, report.notices
    contents = report.export.contents if report.export else None
    yield msgspec.json.encode(
        HeadLine(
            "byline-frozen", FORMAT_VERSION, __version__, *about, report.method, export=contents
        )
    )
    written = _KeySet()
    for subject, line in map_parts(report, partial(_people_lines, private_columns(report))):
        if isinstance(subject, bool):
            on_person(subject)
        if isinstance(subject, bool) or written.add_new(subject):
            yield line
    yield from map(msgspec.json.encode, _last_lines(report))


def _people_lines(
    private: Sequence[str], part: Report, _first: int
) -> Iterator[tuple[bool | str, bytes]]:
    """Yield each person's line with whether they are contested, and each byline with its key."""
    written = _KeySet()
    for person in part.people(with_items=True):
        figures = {key: encode_range(value) for key, value in person.indices.items()}
        member = _without_columns(person.assessment.member, private)
        evidence = replace(person.assessment, member=member), person.items
        verdict = person.with_corrections().verdict
        line = PersonLine(person.researcher_id, person.as_of, figures, verdict, *evidence)
        yield CONTESTED in person.assessment.notes, msgspec.json.encode(line)
        byline_of = part.bylines(person)
        for key in filter(written.add_new, (item.work_key for item in person.items)):
            yield key, msgspec.json.encode(BylineLine(key, byline_of(key)))


def _last_lines(report: Report) -> Iterator[object]:
    if baseline := report.openalex_baseline():
        yield BaselineLine(baseline)
    if selection := report.selection():
        yield SelectionLine(selection)
    if report.export:
        yield LeftoversLine(report.export.leftovers())
        yield from (line for each in report.export.lists() for line in _export_lines(each))


def _export_lines(export: PublicationList) -> Iterator[ExportPapersLine]:
    """Abstracts and references are left out, since they are long and no figure needs them."""
    for start in range(0, len(export.listings), _PAPERS_IN_A_LINE):
        some = export.listings[start : start + _PAPERS_IN_A_LINE]
        short = tuple(replace(each, abstract=None, references=()) for each in some)
        yield ExportPapersLine(replace(export, listings=short))


def private_columns(report: Report) -> list[str]:
    """Return the roster columns that no exercise reads, which a frozen file leaves out.

    A staff list can hold birth dates, tax codes or leave.
    """
    present = {heading for each in report.people() for heading, _ in each.assessment.member.extra}
    read = _columns_read(report.method) if present else set()
    return sorted(heading for heading in present if fold(heading) not in read)


def _columns_read(method: Method) -> set[str]:
    """Return the columns that the chosen exercise reads, and those of shipped ones except leave."""
    schemes = [load_exercise(name).scheme() for name in shipped_exercises()]
    headings: list[str | None] = []
    if choice := method.exercise:
        schemes.append(load_choice(choice)[0].scheme(choice.settings))
        headings += schemes[-1].leave_columns
    for scheme in schemes:
        headings += (*scheme.age_columns, *scheme.rank_columns)
        headings += (indicator.column for indicator in scheme.indicators)
    return {fold(heading) for heading in headings if heading}


def _without_columns(member: Member, headings: Sequence[str]) -> Member:
    """Replace these cells for everyone alike, since it may be private who had one filled in."""
    kept = (cell for cell in member.extra if cell[0] not in headings)
    return replace(member, extra=(*kept, *((heading, LEFT_OUT) for heading in headings)))
