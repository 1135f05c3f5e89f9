"""Numbers as they come out of NumPy or a data frame give the right figure, unknown, or an error."""

from math import inf, nan

import numpy as np
import pytest

import byline
from byline.errors import BylineError
from byline.indices.catalogue import CATALOGUE
from byline.indices.compute import compute
from byline.indices.rules import Rules
from byline.indices.values import Paper, Range, Record, Unseen
from byline.records import Count, Kind, Totals
from byline.topics import Paper as TopicPaper
from byline.topics import suggest_referees

RULES = Rules(2026)


class NotAvailable:
    """Compares as pandas' NA does."""

    def __ne__(self, other):
        return self

    def __bool__(self):
        raise TypeError("boolean value of NA is ambiguous")


MISSING = [nan, np.float32("nan"), NotAvailable(), None]


def exact(value):
    return Count(value, value)


def career(number):
    papers = tuple(
        Paper(
            f"p{n}",
            exact(number(120 - n)),
            exact(number(n + 1)),
            number(1970 + n),
            position=number(1),
            own_citations=exact(number(3)),
            citations_by_year=((number(2025), number(n)),),
        )
        for n in range(55)
    )
    return compute(Record(papers), list(CATALOGUE), Rules(number(2026), author_cap=number(50)))


@pytest.mark.parametrize("number", [np.int64, np.int16, np.uint16, np.float32, float])
def test_other_number_types_give_the_figures_of_plain_integers(number):
    assert career(number) == career(int)


@pytest.mark.parametrize("missing", MISSING)
def test_a_missing_count_leaves_a_range(missing):
    papers = Paper("a", exact(9), exact(missing)), Paper("b", exact(missing), exact(1))
    figures = compute(Record(papers), ["h", "citations", "hm"], RULES)
    assert (figures["h"], figures["citations"]) == (Range(1, 2), Range(9, None))
    assert not figures["hm"].exact


@pytest.mark.parametrize("missing", MISSING)
def test_other_missing_values_are_unknown(missing):
    names = "year", "kind", "position", "fwci", "percentile", "own_citations", "named_authors"
    given = Paper("a", exact(9), exact(2), **dict.fromkeys(names, missing))
    assert given == Paper("a", exact(9), exact(2))
    rules = Rules(2026, first_year=2020, kinds=(Kind.ARTICLE,))
    assert compute(Record((given,)), ["h"], rules) == {"h": Range(0, 1)}
    assert Unseen(missing, Totals(h=missing)) == Unseen()
    assert TopicPaper("a", "Coral reefs", missing, missing) == TopicPaper("a", "Coral reefs")
    assert byline.keyphrases("Coral reefs", missing) == byline.keyphrases("Coral reefs", None)
    assert byline.same_work(
        {"title": "Sorting tables", "year": missing}, {"title": "Sorting tables"}
    )


def test_an_infinite_upper_end_is_open():
    record = Record((Paper("a", Count(3, inf), Count(2, np.inf)),))
    assert compute(record, ["citations"], RULES) == {"citations": Range(3, None)}


def test_a_32_bit_percentile_keeps_its_value():
    assert Paper("a", exact(9), exact(1), percentile=np.float32(0.9)).percentile == 0.9


@pytest.mark.parametrize("wrong", [-1, np.int64(-3), 2.5, inf, -inf, True, np.True_, "7"])
@pytest.mark.parametrize(
    "use",
    [
        lambda n: Paper("a", exact(n), exact(1)),
        lambda n: Paper("a", exact(1), exact(n)),
        lambda n: Paper("a", exact(1), exact(1), year=n),
        lambda n: Paper("a", exact(1), exact(1), position=n),
        lambda n: Paper("a", exact(1), exact(1), percentile=n),
        lambda n: Paper("a", exact(1), exact(1), citations_by_year=((2020, n),)),
        lambda n: Unseen(stated=Totals(h=n)),
        lambda n: Rules(n),
        lambda n: Rules(2026, last_year=n),
        lambda n: TopicPaper("a", "Coral reefs", year=n),
        lambda n: suggest_referees([], [], [], year=n),
    ],
)
def test_an_impossible_number_is_refused(use, wrong):
    with pytest.raises(BylineError):
        use(wrong)


@pytest.mark.parametrize(
    "use",
    [
        lambda: Rules(nan),
        lambda: Rules(2026, first_year=nan),
        lambda: suggest_referees([], [], [], year=nan),
        lambda: byline.keyphrases("Coral reefs", None, top=nan),
    ],
)
def test_a_setting_cannot_be_missing(use):
    with pytest.raises(BylineError):
        use()
