"""Read a frozen file, and compute its figures again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import isclose
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from byline.errors import BylineError
from byline.indices.catalogue import index_for
from byline.indices.exercises import Verdict
from byline.indices.formulas.parsing import check_formulas
from byline.records import AuthorList, Listing, Member, ProposedAuthorId, PublicationList
from byline.results.exports import Export, Leftovers
from byline.results.frozen.container import GZIP, ChecksummedFile
from byline.results.frozen.lines import (
    BASELINE,
    BYLINE,
    EXPORT_PAPERS,
    FORMAT_VERSION,
    LEFTOVERS,
    OPENING,
    PERSON,
    SELECTION,
    BaselineLine,
    BylineLine,
    ExportPapersLine,
    HeadLine,
    LeftoversLine,
    PersonLine,
    SelectionLine,
)
from byline.results.method import Method
from byline.results.report import (
    EncodedNumber,
    EncodedRange,
    PersonResult,
    Report,
    encode_range,
)
from byline.spooling import DiskList
from byline.submissions.values import OutputSelection
from byline.units.reference_sets import OpenAlexBaseline

T = TypeVar("T")

_FLOAT_TOLERANCE = 1e-12
"""Roots and logarithms may differ in their last bit from one machine to another."""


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


def is_frozen(opening: bytes) -> bool:
    """Whether a file's first hundred bytes are those of a frozen result, and not of a roster."""
    return opening.startswith(GZIP) or bool(OPENING.match(opening))


def stated_size(name: str, open_file: Callable[[], BinaryIO]) -> int:
    """Return how many people a frozen file says that it has, without reading the rest of it."""
    return _read_head(ChecksummedFile(name, open_file)).size


def _read_head(file: ChecksummedFile) -> HeadLine:
    if (opening := OPENING.match(file.opening(100))) is None:
        raise BylineError(f"{file.name} is not a frozen result. `byline freeze` writes one.")
    if (version := int(opening[1])) > FORMAT_VERSION:
        raise BylineError(
            f"{file.name} was frozen by a newer Byline, in format {version}; this one reads "
            f"format {FORMAT_VERSION}. Upgrade Byline."
        )
    return _decode(file, next(file.lines()), HeadLine)


def _decode(file: ChecksummedFile, line: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(line, type=kind)
    except (ValueError, RecursionError) as error:
        raise file.damaged(f"an entry cannot be read ({error})") from None


class FrozenFile:
    """A frozen file, read as it is needed. Raises `BylineError` for one that cannot be read."""

    def __init__(self, name: str, open_file: Callable[[], BinaryIO]) -> None:
        self._file = ChecksummedFile(name, open_file)
        self._head = _read_head(self._file)
        self.stated_checksum, self.checksum = self._file.checksums()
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
        rows = (
            _decode(self._file, line, _MemberLine).assessment.member
            for line in self._person_lines()
        )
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

    def differences(self, on_person: Callable[[], object] = lambda: None) -> Iterator[Difference]:
        for stored, person in self._people():
            on_person()
            yield from _differences(stored, person)

    def _leftovers(self) -> Leftovers:
        line = next((line for line in self._file.lines() if line.startswith(LEFTOVERS)), b"")
        return _decode(self._file, line, LeftoversLine).leftovers

    def _openalex_baseline(self) -> OpenAlexBaseline | None:
        line = next((line for line in self._file.lines() if line.startswith(BASELINE)), None)
        return None if line is None else _decode(self._file, line, BaselineLine).openalex_baseline

    def _selection(self) -> OutputSelection | None:
        line = next((line for line in self._file.lines() if line.startswith(SELECTION)), None)
        return None if line is None else _decode(self._file, line, SelectionLine).selection

    def _proposed_ids(self) -> list[tuple[Member, ProposedAuthorId]]:
        rows = (_decode(self._file, line, _MemberLine).assessment for line in self._person_lines())
        return [(row.member, one) for row in rows for one in row.proposed_ids]

    def _export_lists(self) -> list[PublicationList]:
        found: dict[str, tuple[PublicationList, list[Listing]]] = {}
        for line in self._file.lines():
            if line.startswith(EXPORT_PAPERS):
                some = _decode(self._file, line, ExportPapersLine).export_papers
                found.setdefault(some.source, (some, []))[1].extend(some.listings)
        return [replace(first, listings=tuple(listings)) for first, listings in found.values()]

    def _person_lines(self) -> Iterator[bytes]:
        return (line for line in self._file.lines() if line.startswith(PERSON))

    def _people(self, only: int | None = None) -> Iterator[tuple[PersonLine, PersonResult]]:
        lines = self._person_lines()
        for line in lines if only is None else islice(lines, only, only + 1):
            stored = _decode(self._file, line, PersonLine)
            assessment, items = stored.assessment, stored.items
            keys = [paper.key for paper in assessment.record.papers] if assessment.record else []
            if keys != [item.key for item in items if item.work.claims]:
                raise self._file.damaged(f"the papers of {assessment.member.name} lack evidence")
            yield stored, PersonResult(stored.person, assessment, items, stored.as_of, self.method)

    def _byline(self, key: str) -> AuthorList:
        spool, offsets = self._bylines
        if key not in offsets:
            raise self._file.damaged(f"the author list of the work {key} is missing")
        return _decode(self._file, spool.get(offsets[key]), BylineLine).byline

    @cached_property
    def _bylines(self) -> tuple[DiskList, dict[str, int]]:
        spool = DiskList(compressed=True)
        lines = (line for line in self._file.lines() if line.startswith(BYLINE))
        return spool, {
            _decode(self._file, line, _WorkKey).work: spool.append(line) for line in lines
        }


def _differences(stored: PersonLine, person: PersonResult) -> Iterator[Difference]:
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
