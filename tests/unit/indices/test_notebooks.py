"""Indices from plain rows, the c-score, and formulas on a paper's own columns."""

import json
from math import nan

import numpy as np
import pytest

import byline
from byline.errors import BylineError
from byline.indices.arithmetic.built_in import c_score
from byline.indices.rules import C_SCORE_MAXIMA_2024, Rules
from byline.indices.values import Range
from byline.results.assess import report_on_files
from byline.results.frozen import freeze
from byline.results.method import Method

FILE = (
    "papers.csv",
    b"Title,Authors,Year,Citations,SJR 2023,Views\n"
    b"Tides in shallow lakes,Ada Bruni; Carlo Dalla,2020,10,1.5,7\n"
    b'Sand in narrow inlets,Ada Bruni,2021,4,"0,25","1,234"\n',
)


def test_indices_from_rows():
    rows = [{"Citations": np.int64(n), "authors": 2.0, "year": 2020} for n in (9, 4, 1)]
    found = byline.compute_indices(rows, ["H-index", "hm", "years"], year=2026)
    assert found == {"h": Range(2, 2), "hm": Range(1, 1), "years": Range(6, 6)}


@pytest.mark.parametrize("unknown", [{}, {"citations": None}, {"citations": nan}])
def test_a_missing_count_leaves_a_range(unknown):
    assert byline.compute_indices([{"citations": 9}, unknown], "h") == {"h": Range(1, 2)}
    assert not byline.compute_indices([unknown], "h")["h"].exact
    assert not byline.compute_indices([{"year": 2020}, unknown], "years")["years"].exact


@pytest.mark.parametrize("rows", [[9, 4], [{"citations": "many"}], [{"citations": -1}]])
def test_rows_that_are_not_papers_are_refused(rows):
    with pytest.raises(BylineError):
        byline.compute_indices(rows)


def test_citations_by_place_in_the_byline():
    places = [(1, 1, 1), (10, 3, 1), (100, 3, 3), (1000, 3, 2), (10_000, 3, None)]
    rows = [dict(zip(("citations", "authors", "position"), each, strict=True)) for each in places]
    found = byline.compute_indices(rows, "cites_sole,cites_first,cites_first_last")
    assert list(found.values()) == [Range(1, 1), Range(11, 10_011), Range(111, 10_111)]


def test_published_c_scores(shared):
    lines = (shared / "data/exercises/vectors/c-score.jsonl").read_text("utf-8").splitlines()
    for case in map(json.loads, lines):
        parts = [Range(value, value) for value in case["inputs"]["values"].values()]
        maxima = tuple(case["inputs"]["max_log"].values())
        assert c_score(parts, maxima).low == pytest.approx(case["expected"]["c"], abs=1e-9)
        assert (maxima == C_SCORE_MAXIMA_2024) == case["inputs"]["self_citations"]
    assert len(lines) == 12


def test_a_formula_reads_a_papers_own_columns():
    formulas = {"a": "sum([sjr 2023] * citations)", "b": "sum([Views])", "c": "sum([absent])"}
    method = Method(Rules(2026, formulas=tuple(formulas.items())), tuple(formulas))
    (person,) = report_on_files([FILE], method).people()
    assert person.indices == {"a": Range(16, 16), "b": Range(7, None), "c": None}


def test_a_frozen_result_as_rows(tmp_path):
    with (path := tmp_path / "result.byline").open("wb") as file:
        freeze(report_on_files([FILE], Method(Rules(2026))), file)
    result = byline.read_result(path)
    assert [(row["h_low"], row["hm_high"]) for row in result.people] == [(2, 1.5)]
    assert [(row["citations_low"], row["authors_high"]) for row in result.papers] == [
        (10, 2),
        (4, 1),
    ]
    assert [row["papers_low"] for row in result.units if row["level"] == "roster"] == [2]
