"""How many authors a paper has, given what is said of it."""

from itertools import permutations

import pytest

from byline.records import Count, Kind, Listing
from byline.results.work import build_work, needs_more_sources
from byline.sources.author_lists import author_list

TEAM = ["Ada Bruni", "Carlo Dalla", "Eva Fermo", "Gil Hall", "Ida Jona", "Kim Lenz", "Mia Nori"]
GROUP = "for the CMS Collaboration"


def said(*bylines, kinds=()):
    kinds = [*kinds, *[Kind.ARTICLE] * len(bylines)]
    return [
        Listing(f"source{place}", "On tides", author_list(items), kind=kind)
        for place, (items, kind) in enumerate(zip(bylines, kinds, strict=False))
    ]


@pytest.mark.parametrize(
    ("bylines", "count", "complete", "sought"),
    [
        ([TEAM[:3]], Count(3, 3), True, False),
        ([[*TEAM[:3], "..."]], Count(4, None), False, True),
        ([[*TEAM[:3], "..."], TEAM], Count(7, 7), True, False),
        ([TEAM[:5], TEAM], Count(5, 7), False, False),
        ([[*TEAM[:4], "..."], TEAM[:2]], Count(2, None), False, True),
        ([[]], Count(1, None), False, True),
        ([["The CMS Collaboration"]], Count(1, None), False, True),
        ([[TEAM[0], GROUP]], Count(1, None), True, False),
        ([[TEAM[0], GROUP], TEAM[:1]], Count(1, None), True, False),
        ([[TEAM[0], GROUP], TEAM], Count(7, 7), True, False),
    ],
    ids=[
        *("whole", "cut", "completed", "disagreeing", "shorter than a cut one", "empty"),
        *("a group alone", "for a group", "a source drops the group", "a source names its members"),
    ],
)
def test_the_count_holds_whichever_source_is_right(bylines, count, complete, sought):
    described = {build_work(order) for order in permutations(said(*bylines))}
    ((work, _),) = described
    assert (work.authors, work.complete, needs_more_sources(work.claims)) == (
        count,
        complete,
        sought,
    )


def test_a_preprints_authors_do_not_speak_for_the_published_paper():
    work, _ = build_work(said(TEAM[:5], [*TEAM[:3], "..."], kinds=[Kind.PREPRINT]))
    assert (work.authors, work.kind) == (Count(4, None), Kind.ARTICLE)
