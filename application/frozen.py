"""Freeze a result into one file, read such a file, and check it. None of this needs a database."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from byline import __version__
from byline.results.frozen import FrozenFile, freeze, is_frozen
from byline.results.keys import find_member_row
from byline.results.method import Method
from byline.results.report import Report

MethodChange = Callable[[Method], Method]


@dataclass(frozen=True, slots=True)
class FreezeSummary:
    checksum: str
    contested: int
    """How many people the file marks as having an open appeal."""


def freeze_report(
    report: Report, file: BinaryIO, on_person: Callable[[], object] = lambda: None
) -> FreezeSummary:
    contested: list[bool] = []

    def count(is_contested: bool) -> None:
        contested.append(is_contested)
        on_person()

    return FreezeSummary(freeze(report, file, count), sum(contested))


def is_frozen_file(path: Path) -> bool:
    """Tell a frozen file from a roster, by its suffix or else by its first bytes."""
    if path.suffix.lower() == ".byline":
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return is_frozen(file.read(100))


def frozen_report(
    frozen: FrozenFile, name: str, change: MethodChange | None = None, person: str | None = None
) -> Report:
    """Return the report in a frozen file, unless the file was changed. `name` is for errors."""
    frozen.check_intact(name)
    only = None if person is None else find_member_row(frozen.members(), person)
    report = frozen.report(change(frozen.method) if change else frozen.method, only)
    if frozen.program == __version__:
        return report
    notice = (
        f"Byline {frozen.program} froze this result, and {__version__} has computed it anew. "
        "`byline recompute` says whether any figure differs."
    )
    return replace(report, notices=(*report.notices, notice))


@dataclass(frozen=True, slots=True)
class Verification:
    sound: bool
    findings: list[str]


def verify(
    frozen: FrozenFile, recorded: str | None = None, on_person: Callable[[], object] = lambda: None
) -> Verification:
    """Check a frozen file's checksum, and compute its figures again.

    `recorded` is the checksum as it was noted elsewhere. Whoever edits the file cannot change that.
    """
    faults = []
    if not frozen.intact:
        faults.append(
            f"The checksum DIFFERS: the file states {frozen.stated_checksum}, and its content has "
            f"{frozen.checksum}. It was changed after it was frozen."
        )
    if recorded is not None and recorded.strip().lower() != frozen.checksum:
        faults.append(f"The checksum DIFFERS from the one given: this file has {frozen.checksum}.")
    findings = list(faults) or [f"The checksum matches: {frozen.checksum}"]
    differences = [f"  {each.name}: {each}" for each in frozen.differences(on_person)]
    if not differences:
        what = "figure and verdict" if frozen.method.exercise else "figure"
        people = "1 person" if (size := frozen.report().size) == 1 else f"{size:,} people"
        findings.append(f"Every {what} of {people} recomputes to its frozen value.")
        return Verification(not faults, findings)
    places = "1 place" if len(differences) == 1 else f"{len(differences):,} places"
    findings += [f"The figures DIFFER from the frozen ones in {places}:", *differences]
    if frozen.program != __version__:
        findings.append(f"Byline {frozen.program} froze this file, and this is {__version__}.")
    return Verification(False, findings)
