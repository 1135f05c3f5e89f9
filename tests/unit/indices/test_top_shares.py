"""The shares of papers in the top 10% and 1%, where papers are uncited or have no percentile."""

from fractions import Fraction

import pytest

from byline.indices.compute import compute
from byline.indices.rules import Rules
from byline.sources.apis import openalex
from tests.unit.indices.building import YEAR, paper, record

TOP = paper("top", 80, percentile=0.995)


def share(key, *papers):
    found = compute(record(*papers), [key], Rules(YEAR))[key]
    return found and (found.low, found.high)


@pytest.mark.parametrize("key", ["top10", "top1"])
@pytest.mark.parametrize(
    ("other", "expected"),
    [
        pytest.param(paper("p", 0), (50, 50), id="uncited, no percentile"),
        pytest.param(paper("p", 0, percentile=0.999), (50, 50), id="uncited, ranked high"),
        pytest.param(paper("p", 2, percentile=0.999, fwci=0.0), (50, 50), id="cited only later"),
        pytest.param(paper("p", 7), (100, 100), id="cited, no percentile"),
        pytest.param(paper("p", None), (50, 100), id="perhaps uncited, no percentile"),
        pytest.param(paper("p", (0, 9), percentile=0.999), (50, 100), id="perhaps uncited"),
    ],
)
def test_an_uncited_paper_counts_as_outside_the_top(key, other, expected):
    assert share(key, TOP, other) == expected


def test_a_source_without_percentiles_gives_no_share():
    assert share("top10", paper("a", 500), paper("b", 0)) is None


def test_the_recorded_author_has_16_of_82_papers_in_the_top_tenth(shared):
    body = (shared / "data/sources/openalex/denner-works-all-2025.json").read_bytes()
    papers = [
        paper(each.native_id, each.citations, fwci=each.fwci, percentile=each.percentile)
        for each in openalex.read_works(body).listings
    ]
    assert share("top10", *papers) == (Fraction(1600, 82),) * 2
