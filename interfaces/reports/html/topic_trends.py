"""Show how a topic's share has changed, over spans of years that have enough papers."""

from collections.abc import Sequence
from dataclasses import dataclass

from models.analysis.values import TopicSummary, YearCount

_MOST_SPANS = 8
_FEWEST_PAPERS = 10
_BLOCKS = "▁▂▃▄▅▆▇█"


@dataclass(frozen=True, slots=True)
class YearSpan:
    first: int
    last: int
    papers: int
    share: float

    @property
    def label(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}–{self.last}"


def trend(topic: TopicSummary, years: Sequence[YearCount]) -> list[YearSpan]:
    """Group the years into spans, from the latest. One span alone gives an empty list."""
    enough = max(_FEWEST_PAPERS, sum(year.papers for year in years) / _MOST_SPANS)
    groups: list[list[tuple[YearCount, float]]] = [[]]
    left = sum(year.papers for year in years)
    for year, share in reversed(list(zip(years, topic.by_year, strict=True))):
        if sum(each.papers for each, _ in groups[0]) >= enough and left >= enough / 2:
            groups.insert(0, [])
        groups[0].insert(0, (year, share))
        left -= year.papers
    return list(map(_span, groups)) if len(groups) > 1 else []


def _span(group: Sequence[tuple[YearCount, float]]) -> YearSpan:
    papers = sum(year.papers for year, _ in group)
    share = sum(year.papers * share for year, share in group) / papers
    return YearSpan(group[0][0].year, group[-1][0].year, papers, share)


def sparkline(spans: Sequence[YearSpan]) -> str:
    most = max((span.share for span in spans), default=0) or 1
    return "".join(_BLOCKS[round(span.share / most * (len(_BLOCKS) - 1))] for span in spans)
