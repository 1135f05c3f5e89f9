"""A person's indices from result to result, and the geometry of their small charts."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from byline.indices.values import Range
from models.results import results_table
from models.results.results_table import ResultRow
from models.rosters.runs import Run

WIDTH, HEIGHT = 140, 56

_MARGIN = 9
_MOST_RESULTS = 12


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    low: float
    high: float
    """The chart's edge where there is no upper bound."""


def history(
    connection: Connection, runs: Sequence[Run], number: int
) -> list[tuple[Run, ResultRow]]:
    """The latest few of these runs, which come the newest first, from the oldest on."""
    return [
        (run, row)
        for run in reversed(runs[:_MOST_RESULTS])
        for row in results_table.scored_rows(connection, run, [number]).values()
    ]


def trend(values: Sequence[Range | None]) -> list[list[Point]]:
    """Stretches of a line on a scale from zero. An unknown figure breaks the line."""
    ends = [float(end) for each in values if each for end in (each.low, each.high or 0)]
    least, most = min([0.0, *ends]), max([0.0, *ends])

    def height(end: float) -> float:
        share = (end - least) / (most - least or 1)
        return round(HEIGHT - _MARGIN - (HEIGHT - 2 * _MARGIN) * share, 1)

    stretches: list[list[Point]] = [[]]
    for place, value in enumerate(values):
        if value is None:
            stretches.append([])
            continue
        x = round(_MARGIN + (WIDTH - 2 * _MARGIN) * place / max(1, len(values) - 1), 1)
        top = 0 if value.high is None else height(float(value.high))
        stretches[-1].append(Point(x, height(float(value.low)), top))
    return [stretch for stretch in stretches if stretch]


def direction(before: Range | None, after: Range | None) -> str | None:
    """ "rose" or "fell", only where the ranges leave no doubt of it."""
    if before and after and before.high is not None and after.low > before.high:
        return "rose"
    if before and after and after.high is not None and after.high < before.low:
        return "fell"
    return None
