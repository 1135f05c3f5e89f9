"""The geometry of the small charts that show a person's indices from run to run."""

from collections.abc import Sequence
from dataclasses import dataclass

from byline.indices.values import Range

WIDTH, HEIGHT = 140, 56

_MARGIN = 9


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    low: float
    high: float
    """This is the chart's top edge if the range has no upper bound."""


def trend(values: Sequence[Range | None]) -> list[list[Point]]:
    """Return a line's segments, on a scale from zero. An unknown figure breaks the line."""
    ends = [float(end) for each in values if each for end in (each.low, each.high or 0)]
    least, most = min([0.0, *ends]), max([0.0, *ends])

    def height(end: float) -> float:
        share = (end - least) / (most - least or 1)
        return round(HEIGHT - _MARGIN - (HEIGHT - 2 * _MARGIN) * share, 1)

    segments: list[list[Point]] = [[]]
    for place, value in enumerate(values):
        if value is None:
            segments.append([])
            continue
        x = round(_MARGIN + (WIDTH - 2 * _MARGIN) * place / max(1, len(values) - 1), 1)
        top = 0 if value.high is None else height(float(value.high))
        segments[-1].append(Point(x, height(float(value.low)), top))
    return [segment for segment in segments if segment]


def direction(before: Range | None, after: Range | None) -> str | None:
    """Return "rose" or "fell", but only if the two ranges do not overlap."""
    if before and after and before.high is not None and after.low > before.high:
        return "rose"
    if before and after and after.high is not None and after.high < before.low:
        return "fell"
    return None
