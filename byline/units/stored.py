"""Store a comparison of units as named pieces, so that a page reads only those that it shows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from functools import cache, partial
from io import BytesIO
from typing import Any
from zlib import compress, decompress

import msgspec
import numpy as np

from byline.indices.values import Range
from byline.spooling import LazySequence
from byline.units.credited import CreditColumns, CreditedPapers
from byline.units.crediting import ByYear
from byline.units.options import UnitOptions
from byline.units.values import Indicators, Level, Unit, UnitComparison, UnitIndicator, UnitPaper

_PAPERS_IN_A_PIECE = 100

_Number = int | float
_Indicator = tuple[_Number, _Number | None, int, str | None, tuple[float, float] | None]
_Indicators = dict[str, _Indicator | None]


class _Unit(msgspec.Struct):
    level: Level
    members: tuple[int, ...]
    indicators: _Indicators
    years: list[int]
    others: dict[str, Any]


class _Comparison(msgspec.Struct):
    units: list[_Unit]
    papers: int
    options: UnitOptions
    notes: tuple[str, ...]
    others: dict[str, Any]


def comparison_pieces(comparison: UnitComparison) -> Iterator[tuple[str, bytes]]:
    """Compute all that a comparison leaves until it is read, and yield it with names."""
    units = []
    for unit in comparison.units:
        others = _other_fields(unit, *_Unit.__struct_fields__, "papers")
        totals = _plain(unit.indicators)
        units.append(_Unit(unit.level, unit.members, totals, list(unit.years), others))
        yield f"years {unit.key}", _pack({year: _plain(of) for year, of in unit.years.items()})
        np.savez(file := BytesIO(), *unit.papers().columns)
        yield f"credit {unit.key}", compress(file.getbuffer(), 1)
    pool = comparison.units[0].papers().pool
    for number, start in enumerate(range(0, len(pool), _PAPERS_IN_A_PIECE)):
        yield f"papers {number}", _pack(list(pool[start : start + _PAPERS_IN_A_PIECE]))
    others = _other_fields(comparison, *_Comparison.__struct_fields__)
    yield (
        "units",
        _pack(_Comparison(units, len(pool), comparison.options, comparison.notes, others)),
    )


def stored_comparison(read: Callable[[str], bytes]) -> UnitComparison:
    """`read` returns a piece by its name."""
    stored: _Comparison = _unpack(read("units"), _Comparison)

    @cache
    def piece(name: str, kind: Any) -> Any:
        return _unpack(read(name), kind)

    def paper_at(place: int) -> UnitPaper:
        number, row = divmod(place, _PAPERS_IN_A_PIECE)
        paper: UnitPaper = piece(f"papers {number}", list[UnitPaper])[row]
        return paper

    def papers(key: str) -> CreditedPapers:
        with np.load(BytesIO(decompress(read(f"credit {key}")))) as arrays:
            columns = CreditColumns(*arrays.values())
        return CreditedPapers(columns, LazySequence(range(stored.papers), paper_at))

    def in_year(key: str, year: int) -> Indicators:
        return _indicators(piece(f"years {key}", dict[int, _Indicators])[year])

    units = [
        Unit(
            level=each.level,
            members=each.members,
            indicators=_indicators(each.indicators),
            years=ByYear(each.years, partial(in_year, each.others["key"])),
            papers=partial(papers, each.others["key"]),
            **each.others,
        )
        for each in stored.units
    ]
    return UnitComparison(units, stored.options, notes=stored.notes, **stored.others)


def _other_fields(value: Unit | UnitComparison, *known: str) -> dict[str, Any]:
    return {f.name: getattr(value, f.name) for f in fields(value) if f.name not in known}


def _plain(indicators: Indicators) -> dict[str, Any]:
    return {
        key: e and (e.value.low, e.value.high, e.papers, e.baseline, e.interval)
        for key, e in indicators.items()
    }


def _indicators(stored: Mapping[str, _Indicator | None]) -> Indicators:
    def indicator(found: _Indicator) -> UnitIndicator:
        low, high, papers, baseline, interval = found
        resample = (lambda: interval) if interval else None
        return UnitIndicator(Range(low, high), papers, baseline, resample)

    return {key: indicator(each) if each else None for key, each in stored.items()}


def _pack(value: object) -> bytes:
    return compress(msgspec.json.encode(value), 1)


def _unpack(data: bytes, kind: Any) -> Any:
    return msgspec.json.decode(decompress(data), type=kind)
