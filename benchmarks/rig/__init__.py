"""What every benchmark uses: the row that it prints, and where the evaluation data is."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


@dataclass(frozen=True)
class Figure:
    what: str
    ours: str
    beside: str = ""
    """The peer or baseline by name, with its figure from the same run, and any target."""

    @property
    def row(self):
        return f"| {self.what} | {self.ours} | {self.beside} |"


class Unavailable(Exception):
    """The data or a program that a benchmark needs is absent."""


def data(name):
    """A folder or file of the evaluation data, which belongs to others and is read in place."""
    if not (path := SHARED / "data" / name).exists():
        raise Unavailable(f"../shared/data/{name} is absent")
    return path


def duration(seconds):
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{seconds / size:,.{1 if seconds < 20 * size else 0}f} {unit}"
