"""Compute the geometry of the charts. The templates draw it as SVG."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from math import log1p

from byline.indices.contributions import Standing
from byline.indices.groups import Distribution
from byline.indices.values import Range
from byline.results.explanation import ExplainedPaper
from interfaces.reports.figures import figure, quartiles

WIDTH, HEIGHT = 520, 240
LEFT, RIGHT, TOP, BOTTOM = 58, 506, 14, 196
BOX_WIDTH = 200

_MOST_BARS_WITH_GAPS = 120
_FEWEST_SLOTS = 12
_MOST_TICKS = 6


@dataclass(frozen=True, slots=True)
class Tick:
    at: float
    label: str


@dataclass(frozen=True, slots=True)
class HMarker:
    """The point of the citation curve at which rank and citations both equal h."""

    x: float
    y: float
    label: str


@dataclass(frozen=True, slots=True)
class CitationCurve:
    bars: dict[str, str]
    """An SVG path for each class: "core", "maybe", "rest", and "open" for counts not yet known."""
    ranks: list[Tick]
    citations: list[Tick]
    corner: HMarker | None
    description: str


def citation_curve(parts: Sequence[ExplainedPaper], h: Range | None) -> CitationCurve | None:
    """Plot citations by rank, on a logarithmic scale. The h-core is marked if `h` is given."""
    scored = [(p.contribution.score, p.contribution.standing) for p in parts]
    ranked = [(score, standing) for score, standing in scored if score is not None]
    if not ranked:
        return None
    most = max(10, int(h.low) if h else 0, *(int(score.high or score.low) for score, _ in ranked))
    slots = max(len(ranked), _FEWEST_SLOTS, int(h.low) if h else 0)
    step = (RIGHT - LEFT) / slots
    width = step * 0.8 if slots <= _MOST_BARS_WITH_GAPS else step

    def height(citations: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * log1p(citations) / log1p(most), 1)

    bars: dict[str, str] = defaultdict(str)
    for place, (score, standing) in enumerate(ranked):
        # An uncited paper gets a very short bar, so that it can be seen.
        left, top = f"M{LEFT + place * step:.2f}", min(height(float(score.low)), BOTTOM - 1.5)
        bars[_CLASSES[standing] if h else "plain"] += f"{left} {BOTTOM}V{top}h{width:.2f}V{BOTTOM}z"
        if not score.exact:
            reach = TOP if score.high is None else height(float(score.high))
            bars["open"] += f"{left} {top}V{reach}h{width:.2f}V{top}z"
    corner = None
    if h and h.low:
        label = f"h {figure(h)}" if h.high is None else f"h = {figure(h)}"
        corner = HMarker(round(LEFT + float(h.low) * step, 1), height(float(h.low)), label)
    powers = takewhile(lambda power: power <= most, (10**n for n in count()))
    return CitationCurve(
        dict(bars),
        [Tick(round(LEFT + (n - 1) * step + width / 2, 1), f"{n:,}") for n in _ticks(len(ranked))],
        [Tick(height(n), f"{n:,}") for n in (0, *powers)],
        corner,
        f"Citations of {len(ranked):,} papers, from the most cited, with {figure(ranked[0][0])}.",
    )


_CLASSES = {Standing.SURELY: "core", Standing.POSSIBLY: "maybe", Standing.NOT: "rest"}


def _ticks(last: int) -> list[int]:
    steps = (unit * 10**power for power in count() for unit in (1, 2, 5))
    step = next(step for step in steps if last <= step * _MOST_TICKS)
    return sorted({1, *range(step, last + 1, step)})


@dataclass(frozen=True, slots=True)
class BoxPlot:
    """The left edge and width of each part of a box plot. An open range makes its part wider."""

    whisker: tuple[float, float]
    box: tuple[float, float]
    median: tuple[float, float]
    unbounded: bool
    median_known: bool


def box_plot(spread: Distribution) -> BoxPlot:
    least, lower, median, upper, greatest = ends = quartiles(spread)
    unbounded = greatest.high is None
    start = min(0.0, float(least.low))
    end = max(float(each.low if each.high is None else each.high) for each in ends)
    room = BOX_WIDTH - (24 if unbounded else 8)

    def across(first: Range, last: Range) -> tuple[float, float]:
        left, right = (
            BOX_WIDTH - 4 if at is None else 4 + room * (float(at) - start) / (end - start or 1)
            for at in (first.low, last.high)
        )
        return round(left - 1, 1), round(right - left + 2, 1)

    parts = across(least, greatest), across(lower, upper), across(median, median)
    return BoxPlot(*parts, unbounded, median.exact)
