from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.indices.values import Range
from interfaces.reports.figures import figure
from interfaces.reports.files.json_result import researcher_fields
from interfaces.reports.terminal import results_table
from tests.unit.reports.making import ada, failed, judged, listing, report, someone


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (None, 0, "unknown"),
        (Range(0, 0), 0, "0"),
        (Range(1234, None), 0, "≥ 1,234"),
        (Range(Fraction(1, 8), Fraction(1, 8)), 2, "0.13"),
        (Range(0.29, 0.57), 2, "0.29–0.57"),
        (Range(Fraction(6201, 1000), Fraction(6202, 1000)), 2, "6.20–6.21"),
        (Range(Fraction(-1, 4), Fraction(-1, 4)), 2, "-0.25"),
    ],
)
def test_a_figure(value, decimals, text):
    assert figure(value, decimals) == text


@given(st.fractions(0, 1000), st.fractions(Fraction(1, 10**9), 10), st.integers(0, 3))
def test_an_open_range_shows_two_ends_that_hold_it(low, width, decimals):
    shown = figure(Range(low, low + width), decimals, grouped=False)
    first, last = map(Fraction, shown.split("–"))
    assert first <= low < low + width <= last


def test_the_terminal_names_a_failure_however_many_notes_come_first():
    noted = [someone(listing(1, 5), about={"notes": (f"Note {n}.",)}) for n in range(45)]
    text = "\n".join(results_table.results_table_lines(report(*noted, failed())))
    assert "Ugo Lost: The source refused." in text
    assert "6 more notes" in text


def test_the_terminal_prints_thresholds_but_no_raw_settings_with_verdicts():
    text = "\n".join(results_table.results_table_lines(report(ada(), method=judged(0.9))))
    assert "undecided (simulation)" in text
    assert "0.75–1.00       0.90  undecided" in text
    assert "span" not in text


def test_json_keeps_the_amount_of_leave_to_itself():
    [person] = report(ada(extra=(("leave", "17"),)), method=judged(1)).people()
    assert person.with_corrections().verdict.leave_percent == 17
    assert "leave_percent" not in researcher_fields(person)["verdict"]
