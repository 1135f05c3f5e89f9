"""A result shows the author list that it counted, and never a later one."""

from dataclasses import replace

import pytest

from byline.results.work import build_work
from tests.support.pipeline import listing

NAMES = [f"Ada {letter}runi" for letter in "BCDFGKPT"]


def described(*names):
    return build_work([listing("Tidal heating of icy moons", 3, "; ".join(names))])


def test_an_unchanged_byline_is_given_whole():
    work, byline = described(*NAMES)
    assert work.as_counted(byline) is byline
    assert replace(work, later_names=None).as_counted(byline) is byline


@pytest.mark.parametrize(
    ("then", "now", "named", "complete"),
    [
        ([*NAMES[:3], "..."], NAMES, 3, False),
        (NAMES[:3], NAMES[1:4], 3, True),
        (NAMES, [*NAMES[:7], "Gil Hall"], 6, False),
    ],
)
def test_a_changed_byline_gives_way_to_the_names_that_the_work_kept(then, now, named, complete):
    shown = described(*then)[0].as_counted(described(*now)[1])
    assert [str(author) for author in shown.people] == NAMES[:named]
    assert (shown.complete, shown.cut) == (complete, not complete)
