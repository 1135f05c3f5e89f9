"""A frozen result: one file from which the same figures can be computed with nothing else.

The file is gzipped JSON lines: a header, each person and byline, any export of the institution's
papers, and a checksum of those lines.
"""

import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from itertools import islice
from math import isclose
from os import SEEK_END
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from byline import __version__
from byline.errors import BylineError
from byline.indices.catalogue import index_for
from byline.indices.exercises import Verdict, load_exercise, shipped_exercises
from byline.indices.formulas.parsing import check_formulas
from byline.names.folding import fold
from byline.records import AuthorList, Listing, Member, ProposedAuthorId, PublicationList
from byline.results.assessment import Assessment, CountedPaper
from byline.results.exports import Export, ExportContents, Leftovers
from byline.results.method import LEFT_OUT, Method, load_choice
from byline.results.report import (
    EncodedNumber,
    EncodedRange,
    PersonResult,
    Report,
    Spool,
    encode_range,
)
from byline.submissions.values import OutputSelection
from byline.units.reference_sets import OpenAlexBaseline

MOST_FILE_BYTES = 8 * 2**30
MOST_LINE_BYTES = 128 * 2**20
MOST_EXPANSION = 100
"""Beyond one longest line, the content may be this many times the file's size."""

_SHORTEST_LINE = 256
"""A shorter line counts as this long, or a small file of empty lines would take minutes to read."""

GZIP = b"\x1f\x8b"
_CHECKSUM_LINE = re.compile(rb'\{"sha256":"([0-9a-f]{64})"\}\s*')


def _write_with_checksum(lines: Iterable[bytes], file: BinaryIO) -> str:
    """Write the lines and return their checksum. The same lines always give the same file."""
    digest = sha256()
    with gzip.GzipFile("", "wb", 4, file, mtime=0) as packed:
        for line in lines:
            if len(line) >= MOST_LINE_BYTES:
                raise BylineError("One person's data is too large for a frozen file.")
            digest.update(line + b"\n")
            packed.write(line + b"\n")
        packed.write(b'{"sha256":"%s"}\n' % digest.hexdigest().encode())
    return digest.hexdigest()


@dataclass(frozen=True, slots=True)
class _ChecksummedFile:
    name: str
    open: Callable[[], BinaryIO]

    def opening(self, size: int) -> bytes:
        """Return the first bytes of the content, which show what kind of file this is."""
        return next(self.lines(size), b"")

    def checksums(self) -> tuple[str, str]:
        """Return the checksum that the file states, and the one that its content has."""
        digest, last = sha256(), b""
        for line in self.lines():
            digest.update(last)
            last = line
        if (stated := _CHECKSUM_LINE.fullmatch(last)) is None:
            raise self.damaged("it ends before its checksum")
        return stated[1].decode(), digest.hexdigest()

    def lines(self, at_most: int | None = None) -> Iterator[bytes]:
        with self.open() as file:
            size = file.seek(0, SEEK_END)
            if size > MOST_FILE_BYTES:
                raise self._oversized(f"larger than {MOST_FILE_BYTES // 2**30} GB")
            file.seek(0)
            # Some browsers unpack what they download.
            is_packed = file.read(len(GZIP)) == GZIP
            file.seek(0)
            content = gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file
            room = MOST_LINE_BYTES + MOST_EXPANSION * size
            try:
                while line := content.readline(at_most or MOST_LINE_BYTES + 1):
                    room -= max(len(line), _SHORTEST_LINE)
                    if len(line) > MOST_LINE_BYTES or room < 0:
                        raise self._oversized("far larger inside than any real result")
                    yield line
            except EOFError:
                raise self.damaged("it is cut short") from None
            except (gzip.BadGzipFile, zlib.error):
                raise self.damaged("it cannot be unpacked") from None

    def damaged(self, how: str) -> BylineError:
        return BylineError(f"{self.name} is damaged: {how}. Get another copy, or freeze again.")

    def _oversized(self, how: str) -> BylineError:
        return BylineError(f"{self.name} is {how}, so it is not read. Check that it is the file.")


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


T = TypeVar("T")

FORMAT_VERSION = 1

STAFF_ONLY = (
    "This file is for staff only: it holds everyone's results and any correction for leave."
)

_OPENING = re.compile(rb'\{"format":"byline-frozen","version":(\d{1,9}),')
_PERSON, _BYLINE = b'{"person":', b'{"work":'
_EXPORT_PAPERS, _LEFTOVERS = b'{"export_papers":', b'{"leftovers":'
_BASELINE = b'{"openalex_baseline":'
_SELECTION = b'{"selection":'
_PAPERS_IN_A_LINE = 100
_FLOAT_TOLERANCE = 1e-12
"""Roots and logarithms may differ in their last bit from one machine to another."""


@dataclass(frozen=True, slots=True)
class _Head:
    format: str
    version: int
    program: str
    title: str
    created_at: datetime
    size: int
    simulated: bool
    notices: tuple[str, ...]
    method: Method
    access: str = STAFF_ONLY
    export: ExportContents | None = None


@dataclass(frozen=True, slots=True)
class _Person:
    person: int
    as_of: datetime | None
    figures: Mapping[str, EncodedRange]
    verdict: Verdict | None
    assessment: Assessment
    items: tuple[CountedPaper, ...]


@dataclass(frozen=True, slots=True)
class _Byline:
    work: str
    byline: AuthorList


@dataclass(frozen=True, slots=True)
class _ExportPapers:
    """Some of one source's papers in the export. A long list takes several lines."""

    export_papers: PublicationList


@dataclass(frozen=True, slots=True)
class _Leftovers:
    leftovers: Leftovers


@dataclass(frozen=True, slots=True)
class _Baseline:
    openalex_baseline: OpenAlexBaseline


@dataclass(frozen=True, slots=True)
class _Selection:
    selection: OutputSelection


class _WorkKey(msgspec.Struct):
    work: str


class _Row(msgspec.Struct):
    member: Member
    proposed_ids: tuple[ProposedAuthorId, ...] = ()


class _MemberLine(msgspec.Struct):
    assessment: _Row


@dataclass(frozen=True, slots=True)
class Difference:
    """A figure or verdict that does not recompute to what was frozen."""

    name: str
    what: str
    frozen: str
    recomputed: str

    def __str__(self) -> str:
        return f"{self.what} was frozen as {self.frozen}, and recomputes to {self.recomputed}."


def freeze(report: Report, file: BinaryIO) -> str:
    """Write the report with all its evidence, and return its checksum."""
    return _write_with_checksum(map(msgspec.json.encode, _entries(report)), file)


def is_frozen(opening: bytes) -> bool:
    """Whether a file's first hundred bytes are those of a frozen result, and not of a roster."""
    return opening.startswith(GZIP) or bool(_OPENING.match(opening))


def _entries(report: Report) -> Iterator[object]:
    about = report.title, report.created_at, report.size, report.simulated, report.notices
    contents = report.export.contents if report.export else None
    yield _Head(
        "byline-frozen", FORMAT_VERSION, __version__, *about, report.method, export=contents
    )
    written: set[str] = set()
    private = private_columns(report)
    for person in report.people(with_items=True):
        figures = {key: encode_range(value) for key, value in person.indices.items()}
        member = _without_columns(person.assessment.member, private)
        evidence = replace(person.assessment, member=member), person.items
        verdict = person.with_corrections().verdict
        yield _Person(person.researcher_id, person.as_of, figures, verdict, *evidence)
        byline_of = report.bylines(person)
        for item in person.items:
            if item.work_key not in written:
                written.add(item.work_key)
                yield _Byline(item.work_key, byline_of(item.work_key))
    if baseline := report.openalex_baseline():
        yield _Baseline(baseline)
    if selection := report.selection():
        yield _Selection(selection)
    if report.export:
        yield _Leftovers(report.export.leftovers())
        yield from (line for each in report.export.lists() for line in _export_lines(each))


def _export_lines(export: PublicationList) -> Iterator[_ExportPapers]:
    """Abstracts and references are left out, since they are long and no figure needs them."""
    for start in range(0, len(export.listings), _PAPERS_IN_A_LINE):
        some = export.listings[start : start + _PAPERS_IN_A_LINE]
        short = tuple(replace(each, abstract=None, references=()) for each in some)
        yield _ExportPapers(replace(export, listings=short))


class FrozenFile:
    """A frozen file, read as it is needed. Raises `BylineError` for one that cannot be read."""

    def __init__(self, name: str, open_file: Callable[[], BinaryIO]) -> None:
        self._file = _ChecksummedFile(name, open_file)
        if (opening := _OPENING.match(self._file.opening(100))) is None:
            raise BylineError(f"{name} is not a frozen result. `byline freeze` writes one.")
        if (version := int(opening[1])) > FORMAT_VERSION:
            raise BylineError(
                f"{name} was frozen by a newer Byline, in format {version}; this one reads "
                f"format {FORMAT_VERSION}. Upgrade Byline."
            )
        self.stated_checksum, self.checksum = self._file.checksums()
        self._head = self._decode(next(self._file.lines()), _Head)
        self.method, self.program = self._head.method, self._head.program
        check_formulas(self.method.rules.formulas)

    @property
    def intact(self) -> bool:
        return self.stated_checksum == self.checksum

    def check_intact(self, name: str) -> None:
        if not self.intact:
            raise BylineError(
                f"{name} was changed after it was frozen: its checksum does not match. "
                "Get another copy. `byline recompute` shows what differs."
            )

    def members(self) -> dict[int, Member]:
        """Return the members by their position in the roster, from 0."""
        rows = (self._decode(line, _MemberLine).assessment.member for line in self._person_lines())
        return dict(enumerate(rows))

    def report(self, method: Method | None = None, only: int | None = None) -> Report:
        """Compute the figures again, and add a note to any that differs from the frozen one.

        If `only` is given, the report has just the person at that position.
        """
        head, shown = self._head, method or self.method

        def read(_with_items: bool) -> Iterator[PersonResult]:
            for stored, person in self._people(only):
                notes = [str(each) for each in _differences(stored, person)]
                if notes or shown != self.method:
                    noted = replace(person.assessment, notes=(*person.assessment.notes, *notes))
                    person = replace(person, assessment=noted, method=shown)
                yield person

        about = head.title, shown, head.created_at, head.size if only is None else 1
        contents = head.export if only is None else None
        parts = self._leftovers, self._proposed_ids, self._export_lists
        export = Export(contents, *parts) if contents else None
        rest = head.notices, head.simulated, export, self._openalex_baseline
        report = Report(*about, read, lambda _: self._byline, *rest)
        return replace(report, selection=self._selection) if only is None else report

    def differences(self) -> Iterator[Difference]:
        for stored, person in self._people():
            yield from _differences(stored, person)

    def _leftovers(self) -> Leftovers:
        line = next((line for line in self._file.lines() if line.startswith(_LEFTOVERS)), b"")
        return self._decode(line, _Leftovers).leftovers

    def _openalex_baseline(self) -> OpenAlexBaseline | None:
        line = next((line for line in self._file.lines() if line.startswith(_BASELINE)), None)
        return None if line is None else self._decode(line, _Baseline).openalex_baseline

    def _selection(self) -> OutputSelection | None:
        line = next((line for line in self._file.lines() if line.startswith(_SELECTION)), None)
        return None if line is None else self._decode(line, _Selection).selection

    def _proposed_ids(self) -> list[tuple[Member, ProposedAuthorId]]:
        rows = (self._decode(line, _MemberLine).assessment for line in self._person_lines())
        return [(row.member, one) for row in rows for one in row.proposed_ids]

    def _export_lists(self) -> list[PublicationList]:
        found: dict[str, tuple[PublicationList, list[Listing]]] = {}
        for line in self._file.lines():
            if line.startswith(_EXPORT_PAPERS):
                some = self._decode(line, _ExportPapers).export_papers
                found.setdefault(some.source, (some, []))[1].extend(some.listings)
        return [replace(first, listings=tuple(listings)) for first, listings in found.values()]

    def _person_lines(self) -> Iterator[bytes]:
        return (line for line in self._file.lines() if line.startswith(_PERSON))

    def _people(self, only: int | None = None) -> Iterator[tuple[_Person, PersonResult]]:
        lines = self._person_lines()
        for line in lines if only is None else islice(lines, only, only + 1):
            stored = self._decode(line, _Person)
            assessment, items = stored.assessment, stored.items
            keys = [paper.key for paper in assessment.record.papers] if assessment.record else []
            if keys != [item.key for item in items if item.work.claims]:
                raise self._file.damaged(f"the papers of {assessment.member.name} lack evidence")
            yield stored, PersonResult(stored.person, assessment, items, stored.as_of, self.method)

    def _byline(self, key: str) -> AuthorList:
        spool, offsets = self._bylines
        if key not in offsets:
            raise self._file.damaged(f"the author list of the work {key} is missing")
        return self._decode(spool.get(offsets[key]), _Byline).byline

    @cached_property
    def _bylines(self) -> tuple[Spool, dict[str, int]]:
        spool = Spool()
        lines = (line for line in self._file.lines() if line.startswith(_BYLINE))
        return spool, {self._decode(line, _WorkKey).work: spool.put(line) for line in lines}

    def _decode(self, line: bytes, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(line, type=kind)
        except (ValueError, RecursionError) as error:
            raise self._file.damaged(f"an entry cannot be read ({error})") from None


def _differences(stored: _Person, person: PersonResult) -> Iterator[Difference]:
    name = person.assessment.member.name
    for key, value in person.indices.items():
        was, now = stored.figures.get(key), encode_range(value)
        if was != now and not (was and now and all(map(_nearly, was, now))):
            label = index_for(key, person.method.rules).label
            yield Difference(name, label, _written(was), _written(now))
    frozen, recomputed = stored.verdict, person.with_corrections().verdict
    if _verdict_summary(frozen) != _verdict_summary(recomputed):
        # Reports show a difference, so it must not quote indicators, which may be corrected.
        before, after = (each.label if each else "none" for each in (frozen, recomputed))
        after += " with other indicators" * (before == after)
        yield Difference(name, "The verdict", before, after)


def _nearly(a: EncodedNumber | None, b: EncodedNumber | None) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return isclose(a, b, rel_tol=_FLOAT_TOLERANCE)
    return a == b


def _written(ends: EncodedRange) -> str:
    if ends is None:
        return "unknown"
    low, high = ("/".join(map(str, end)) if isinstance(end, tuple) else end for end in ends)
    return f"at least {low}" if high is None else str(low) if low == high else f"{low} to {high}"


def _verdict_summary(verdict: Verdict | None) -> str:
    """Describe a verdict's outcome and values, without wording that another version may change."""
    if verdict is None:
        return "none"
    values = [
        f"{each.name} {_written((round(each.low, 9), each.high and round(each.high, 9)))} "
        f"against {each.threshold}"
        for each in verdict.indicators
    ]
    return ", ".join([verdict.label, *values])


def open_frozen(path: Path) -> FrozenFile:
    if not path.expanduser().is_file():
        raise BylineError(f"There is no file {path}. Check its name.")
    return FrozenFile(path.name, lambda: path.expanduser().open("rb"))
