import random
from fractions import Fraction

import pytest

from byline.errors import BylineError
from byline.indices.compute import compute
from byline.indices.formulas.parsing import check_formulas, parse
from byline.indices.rules import Rules
from byline.indices.values import Record, Unseen
from tests.unit.indices.building import YEAR, blurred, ends, paper, random_papers, record, remarks

PAPERS = record((12, 4), (9, 9), (4, 1), (1, 2))


def value(text, listed=PAPERS):
    return ends(listed, "f", formulas=(("f", text),))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("citations / authors**0.5", 3),
        ("Citations ÷ Authors^.5", 3),
        ("g(citations)", 4),
        ("sum(citations / authors)", Fraction(17, 2)),
        ("count(authors <= 2)", 2),
        ("mean(citations)", Fraction(13, 2)),
        ("top(2, citations) - nth(3, citations)", 17),
        ("h - g", -1),
        ("citations / papers", Fraction(13, 2)),
        ("papers + 2 * 3 ^ 2 - -2^2 - 8 / 4 / 2", 25),
        ("sum(citations - 5)", 11),
        ("count(sqrt(authors) * sqrt(authors) == authors)", 4),
    ],
)
def test_values(text, expected):
    assert value(text) == (expected, expected)


def test_rational_roots_stay_exact():
    assert value("sum(citations / sqrt(authors))", record(*[(4, 9)] * 3)) == (4, 4)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("citations / authors", "hI_norm"),
        ("4 * citations / age", "hc"),
        ("g(cites/authors)", "g_frac"),
    ],
)
def test_a_formula_gives_the_range_of_the_index_that_it_spells_out(text, key):
    rng = random.Random(4)
    rules = Rules(YEAR, first_year=2020, formulas=(("f", text),))
    for _ in range(40):
        cut = Record(tuple(blurred(rng, random_papers(rng, 12, 40), rules)))
        found = compute(cut, ["f", key], rules)
        assert found["f"] == found[key]


def test_unseen_papers_that_score_too_little_leave_it_exact():
    assert value("citations / sqrt(authors)", record(9, 9, 9, unseen=Unseen(3))) == (3, 3)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("citations / autors", 12, "Did you mean authors"),
        ("citations /", 11, "the formula ends"),
        ("h(citations / (authors)", 1, "never closed"),
        ("citations authors", 10, "expected an operator"),
        ("citations / authors**0,5", 22, "decimals with a point"),
        ("citations ** authors", 13, "a power must be a fixed number"),
        ("9**9**9**9", 6, "a power must be"),
        ("h(citations / hm)", 14, "whole list"),
        ("hm / authors", 5, "belongs to one paper"),
        ("h(sum(citations))", 2, "cannot score one"),
        ("min(citations)", 0, "two arguments"),
        ("sqr(citations)", 0, "Did you mean sqrt"),
        ("1 < authors < 5", 12, "do not chain"),
        ("__import__('os')", 11, "expected a number"),
        ("citations.real", 9, "expected an operator"),
        ("", 0, "the formula ends"),
        ("(" * 100 + "1", 25, "nested"),
    ],
)
def test_errors_point_at_the_place(text, column, message):
    with pytest.raises(BylineError, match=message) as caught:
        parse(text)
    pointer = str(caught.value).splitlines()[-1]
    assert pointer.index("^") - 2 == column


def test_long_formulas_work_or_are_refused():
    assert value("+".join(["h"] * 250)) == (750, 750)
    assert value("sum(" + "+".join(["1"] * 247) + ")") == (988, 988)
    with pytest.raises(BylineError, match="500"):
        parse("1+" * 300 + "1")


@pytest.mark.parametrize("formulas", [[("H", "1")], [("a b", "1")], [("x", "1"), ("X", "2")]])
def test_a_name_must_be_new_and_plain(formulas):
    with pytest.raises(BylineError):
        check_formulas(formulas)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("citations / (authors - 1)", "divides by zero"),
        ("log(citations - 1)", "logarithm"),
        ("((citations^16)^16)^16", "too large"),
        ("citations - selfCitations", "citing papers"),
        ("citations / age", "needs years"),
    ],
)
def test_a_formula_without_a_value_is_unknown_and_says_why(text, cause):
    assert value(text) is None
    assert cause in remarks(PAPERS, ["f"], Rules(YEAR, formulas=(("f", text),)))[0]


def test_thousands_of_unlike_fractions_keep_h_exact():
    listed = record(*(paper(i, 10**6 + i, 1 + i) for i in range(1500)))
    expected = sum(Fraction((10**6 + i) ** 2, (10**9 + i) * (i + 1)) >= i + 1 for i in range(1500))
    text = "citations^2 / (999999999 + authors) / authors"
    assert value(text, listed) == (expected, expected)


def test_any_text_gives_a_figure_or_a_plain_error():
    rng = random.Random(8)
    atoms = ["citations", "authors", "age", "year", "position", "0", "1", "0.5", "9" * 70, "-3"]

    def expression(depth, leaves):
        if not depth or rng.random() < 0.2:
            return rng.choice(leaves)
        a, b = expression(depth - 1, leaves), expression(depth - 1, leaves)
        power = rng.choice(["2", "-1", "0", "0.3", "16", "-0.5", "0.12345"])
        shapes = [f"({a} {op} {b})" for op in ("+", "-", "*", "/", "<", "==")]
        calls = [f"{name}({a})" for name in ("sqrt", "log", "floor")]
        return rng.choice([*shapes, *calls, f"({a})^{power}", f"min({a}, {b})"])

    for _ in range(400):
        summary = rng.choice(["h(", "g(", "e(", "sum(", "mean(", "count(", "top(h, ", "nth(g, "])
        text = expression(1, [f"{summary}{expression(2, atoms)})", "hm"])[:500]
        rules = Rules(YEAR, formulas=(("f", text),))
        whole = random_papers(rng, 4, 30)
        cut = Record(tuple(blurred(rng, whole, rules)), rng.choice([None, Unseen(), Unseen(3)]))
        try:
            truth, found = (compute(r, ["f"], rules)["f"] for r in (Record(tuple(whole)), cut))
        except BylineError:
            continue
        if truth and found:
            slack = 1e-9 * (1 + abs(truth.low))
            assert truth.exact, text
            assert found.low <= truth.low + slack, text
            assert found.high is None or truth.low <= found.high + slack, text
