"""Whether a frozen file is as it was written, and still gives its figures."""

from dataclasses import dataclass

from byline import __version__
from byline.results.frozen import FrozenFile
from interfaces.reports.terminal.text import counted


@dataclass(frozen=True, slots=True)
class Verification:
    sound: bool
    findings: list[str]


def verify(frozen: FrozenFile, recorded: str | None = None) -> Verification:
    """`recorded` is the checksum as noted elsewhere, which an edit of the file cannot reach."""
    faults = []
    if not frozen.intact:
        faults.append(
            f"The checksum DIFFERS: the file states {frozen.stated_checksum}, and its content has "
            f"{frozen.checksum}. It was changed after it was frozen."
        )
    if recorded is not None and recorded.strip().lower() != frozen.checksum:
        faults.append(f"The checksum DIFFERS from the one given: this file has {frozen.checksum}.")
    findings = list(faults) or [f"The checksum matches: {frozen.checksum}"]
    differences = [f"  {each.name}: {each}" for each in frozen.differences()]
    what = "figure and verdict" if frozen.method.exercise else "figure"
    if not differences:
        people = counted(frozen.report().size, "person", "people")
        findings.append(f"Every {what} of {people} recomputes to its frozen value.")
        return Verification(not faults, findings)
    findings += [
        f"The figures DIFFER from the frozen ones in {counted(len(differences), 'place')}:"
    ]
    findings += differences
    if frozen.program != __version__:
        findings.append(f"Byline {frozen.program} froze this file, and this is {__version__}.")
    return Verification(False, findings)
