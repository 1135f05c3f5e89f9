"""Read an office's own table of baselines."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

from byline.errors import BylineError
from byline.names.folding import fold
from byline.records import Kind
from byline.sources.fields import printed_number, typed_kind, typed_ratio, typed_year
from byline.sources.tables.reader import heading_key, read_table
from byline.units.reference_sets import ReferenceSet, Threshold

_HEADINGS = {
    "field": "field, subject, subject area, category, research area, ASJC, ASJC code",
    "year": "year, publication year",
    "type": "type, document type, publication type",
    "mean": "mean, average, mean citations, average citations, expected citations",
    "top10": "top 10",
    "top1": "top 1",
    "citations": "citations",
    "papers": "papers",
}
_COLUMN_OF = {heading_key(h): column for column, text in _HEADINGS.items() for h in text.split(",")}
_WHOLE = re.compile(r"\d+|\d{1,3}(?:\D\d{3})+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")

_Key = tuple[str, int, Kind | None]


@dataclass(frozen=True, slots=True)
class BaselineTable:
    name: str
    sets: Mapping[_Key, ReferenceSet]

    def find(self, field: str, year: int, kind: Kind) -> ReferenceSet | None:
        """A row without a type holds for every type that has no row of its own."""
        return self.sets.get((fold(field), year, kind)) or self.sets.get((fold(field), year, None))


@lru_cache(maxsize=2)
def read_baseline_table(data: bytes, filename: str) -> BaselineTable:
    """Read a row for each field, year and type, or a row for each of its citation counts."""
    table = read_table(data, filename, _COLUMN_OF)
    columns = {_COLUMN_OF[key]: at for at, key in enumerate(table.keys) if key in _COLUMN_OF}
    if not table.rows or not any(
        columns.keys() >= {"field", "year", *values}
        for values in (["mean"], ["citations", "papers"])
    ):
        raise BylineError(
            f"{filename} is not a table of baselines. It needs rows under the headings field, "
            "year and mean, or field, year, citations and papers.",
            field="baseline_table",
        )
    sets: dict[_Key, ReferenceSet] = {}
    histograms: dict[_Key, dict[int, int]] = defaultdict(dict)
    for cells in table.rows:
        row = _Row(
            f"{filename}, row {cells.number}", {n: cells.cells[i] for n, i in columns.items()}
        )
        if cells.fault:
            raise row.error(cells.fault)
        if "mean" in columns:
            found = ReferenceSet(row.number("mean"), row.threshold("top10"), row.threshold("top1"))
            repeats = sets.setdefault(row.key(), found) != found
        else:
            papers = row.count("papers")
            repeats = histograms[row.key()].setdefault(row.count("citations"), papers) != papers
        if repeats:
            raise row.error("an earlier row gives other values for the same papers")
    for key, histogram in histograms.items():
        if any(histogram.values()):
            sets[key] = ReferenceSet.of(histogram)
    return BaselineTable(filename, sets)


@dataclass(frozen=True, slots=True)
class _Row:
    place: str
    cells: Mapping[str, str]

    def key(self) -> _Key:
        if (year := typed_year(self.cells["year"])) is None:
            raise self.error(f"{self.cells['year']!r} is not a year")
        typed = self.cells.get("type")
        if typed and typed_kind(typed) is Kind.UNKNOWN:
            raise self.error(f"{typed!r} is not a known type of paper")
        return fold(self.cells["field"]), year, typed_kind(typed) if typed else None

    def number(self, column: str) -> float:
        if (value := typed_ratio(self.cells[column])) is None:
            raise self.error(f"{self.cells[column]!r} is not a number")
        return value

    def count(self, column: str) -> int:
        cell = self.cells[column]
        if not _WHOLE.fullmatch(cell) or (value := printed_number(cell)) is None:
            raise self.error(f"{cell!r} is not a whole number")
        return value

    def threshold(self, column: str) -> Threshold | None:
        """The cell has the fewest citations with which a paper is in the top."""
        if not self.cells.get(column):
            return None
        if _THOUSANDS.fullmatch(cell := self.cells[column]):
            raise self.error(f"{cell!r} can be read in two ways, so write it as a whole number")
        # With a threshold of 0, every uncited paper would be among the most cited.
        return Threshold(max(1, ceil(self.number(column))))

    def error(self, fault: str) -> BylineError:
        message = f"{self.place}: {fault.rstrip('.')}. Correct the table of baselines."
        return BylineError(message, field="baseline_table")
