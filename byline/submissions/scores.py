"""Where an output's score comes from: the office's file, or a prediction from its citations."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from byline.errors import BylineError
from byline.indices.values import Paper
from byline.names.folding import fold
from byline.sources.identifiers import doi
from byline.sources.tables.reader import read_table

_SCORE = re.compile(r"(\d{1,4}(?:[.,]\d+)?|[.,]\d+)\s*\*?")
_MARKS = dict.fromkeys(["yes", "y", "true", "1", "x", "si", "tak", "exempt"], True)
_MARKS |= dict.fromkeys(["no", "n", "false", "0", "nie"], False)
_COLUMNS = ("doi", "id", "score", "double", "openaccess")
_FOUR_DECIMALS, _SIX_DECIMALS = Decimal("0.0001"), Decimal("0.000001")


@dataclass(frozen=True, slots=True)
class OfficeScore:
    score: Decimal
    double: bool = False
    open_access: bool | None = None


@dataclass(frozen=True, slots=True)
class ScoreFile:
    name: str
    scores: dict[str, OfficeScore]
    """By DOI, or by a source's id for the paper in lower case."""
    notes: tuple[str, ...] = ()


def read_scores(data: bytes, filename: str) -> ScoreFile:
    """Read a table with the columns `doi` and `score`. A row with no score is passed over."""
    table = read_table(data, filename, _COLUMNS, ["score"])
    if not {"doi", "id"} & set(table.keys):
        raise BylineError(f"{filename} has no column 'doi'. Add it beside 'score'.")
    for key in (key for key in _COLUMNS if table.keys.count(key) > 1):
        raise BylineError(f"{filename} has several columns named '{key}'. Keep one.")
    found: dict[str, tuple[OfficeScore, int]] = {}
    for row in table.rows:
        cells = dict(zip(table.keys, row.cells, strict=True))
        try:
            if row.fault:
                raise ValueError(f"{row.fault}. Correct it")
            if cells["score"]:
                key, score = _paper_key(cells), _office_score(cells)
                earlier, number = found.setdefault(key, (score, row.number))
                if earlier != score:
                    raise ValueError(f"row {number} says otherwise of {key}. Keep one of them")
        except ValueError as error:
            raise BylineError(f"{filename}, row {row.number}: {error}.") from None
    if not found:
        raise BylineError(f"{filename} has no scores. Fill in its column 'score'.")
    return ScoreFile(filename, {key: found[key][0] for key in sorted(found)}, table.notes)


def _paper_key(cells: Mapping[str, str]) -> str:
    if key := doi(cells.get("doi")) or cells.get("id", "").lower():
        return key
    raise ValueError(f"{cells.get('doi', '')!r} is not a DOI. Give one, or use a column 'id'")


def _office_score(cells: Mapping[str, str]) -> OfficeScore:
    text = cells["score"]
    if not (number := _SCORE.fullmatch(text)):
        raise ValueError(f"{text!r} is not a score. Write a number from 0 to 9999, such as 0.8")
    score = Decimal(number[1].replace(",", ".")).quantize(_SIX_DECIMALS)
    double, is_open = (yes_or_no(cells.get(column, "")) for column in ("double", "openaccess"))
    return OfficeScore(score, bool(double), is_open)


def yes_or_no(text: str) -> bool | None:
    if text and fold(text) not in _MARKS:
        raise ValueError(f"{text!r} is neither yes nor no. Write one of those, or nothing")
    return _MARKS.get(fold(text))


def percentiles(papers: Mapping[str, Paper]) -> tuple[dict[str, float], str]:
    """Return citation percentiles from 0 to 100, and a phrase that says what they compare with.

    The source's own are used if most papers have one. The two kinds are never mixed.
    """
    stated = {key: 100 * p.percentile for key, p in papers.items() if p.percentile is not None}
    if 2 * len(stated) > len(papers):
        return stated, "in its field and year, as its source gives it"
    by_year: dict[int | None, dict[str, int]] = defaultdict(dict)
    for key, paper in papers.items():
        if paper.citations:
            by_year[paper.year][key] = paper.citations.low
    found = {}
    for counts in by_year.values():
        ranked = sorted(counts.values())
        for key, count in counts.items():
            found[key] = (
                50 * (bisect_left(ranked, count) + bisect_right(ranked, count)) / len(ranked)
            )
    return found, "among the roster's outputs of the same year, with no allowance for its field"


def predicted(percentile: float, scale: Sequence[tuple[Decimal, Decimal]]) -> Decimal:
    """Interpolate between the scale's points, each of which is a percentile and its score."""
    points = sorted(scale)
    at = max(Decimal(percentile), points[0][0])
    for (left, low), (right, high) in pairwise(points):
        if left <= at < right:
            return (low + (high - low) * (at - left) / (right - left)).quantize(_FOUR_DECIMALS)
    return points[-1][1]
