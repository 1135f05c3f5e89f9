"""Published rules and values, from the worked cases in the evaluation data."""

import json
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from byline.units.means import stability_interval
from byline.units.options import Baseline, Counting
from byline.units.reference_sets import ReferenceSet, Threshold
from byline.units.staff import split_author
from tests.unit.units.building import ends, paper, person, units


@pytest.fixture
def cases(shared):
    def read(name, kind=None):
        text = (shared / "data/exercises/vectors" / f"{name}.jsonl").read_text(encoding="utf-8")
        found = [(each["inputs"], each["expected"]) for each in map(json.loads, text.splitlines())]
        found = [each for each in found if each[0].get("case") == kind]
        assert found
        return found

    return read


def number(text, scale=1):
    return approx(float(scale * Fraction(text)))


def test_leidens_reference_sets(cases):
    for given, expected in cases("leiden", "baseline"):
        histogram = {int(count): n for count, n in given["papers_by_citations"].items()}
        found, top = ReferenceSet.of(histogram), Threshold.of(histogram, Fraction(given["top"]))
        assert found.mean == number(expected["mean"])
        assert top == Threshold(expected["threshold"], Fraction(expected["tie_weight"]))
        for count in histogram:
            assert found.scores(count).fwci == number(expected["ncs"][str(count)])
            assert top.score(count) == number(expected["top_score"][str(count)])


def test_leidens_units(cases):
    for given, expected in cases("leiden", "unit"):
        sets = given["reference_sets"]
        rows = [f"{name},2020,{count},{n}" for name in sets for count, n in sets[name].items()]
        table = "\n".join(["field,year,citations,papers", *rows]).encode()
        papers = [
            paper(at, e["citations"], int(1 / Fraction(e["unit_weight"])), subjects=(e["set"],))
            for at, e in enumerate(given["papers"])
        ]
        whole = given["counting"] == "full"
        counting = Counting.WHOLE if whole else Counting.FRACTIONAL
        [unit] = units(
            person(papers), baseline=Baseline.TABLE, table=table, counting=counting
        ).values()
        assert ends(unit, "papers" if whole else "papers_fractional") == number(expected["P"])
        assert ends(unit, "fwci") == number(expected["MNCS"])
        assert ends(unit, "top10") == number(expected["PP_top10"], 100)


def test_leidens_weights(cases):
    for given, expected in cases("leiden", "weights"):
        authors, total = given["authors_affiliations_institutions"], Counter()
        for author in authors:
            total.update({unit: part / len(authors) for unit, part in split_author(author).items()})
        assert total == {unit: number(weight) for unit, weight in expected.items()}


def test_leidens_interval(cases):
    for given, expected in cases("leiden", "interval"):
        found = stability_interval(*(np.array(given[key], float) for key in ("scores", "weights")))
        assert found == (number(expected["lower"]), number(expected["upper"]))


def test_incites_papers_in_several_categories(cases):
    for given, expected in cases("incites-cnci"):
        rows = [f"field {at},2020,{mean}" for at, mean in enumerate(given["expected_by_category"])]
        table = "\n".join(["Category,Year,Expected citations", *rows]).encode()
        listing = paper(1, given["citations"], subjects=("Field 0", "Field 1"))
        [unit] = units(person([listing]), baseline=Baseline.TABLE, table=table).values()
        assert ends(unit, "fwci") == approx(expected["cnci"], rel=expected["relative_tolerance"])


def test_an_uncited_paper_that_openalex_ranks_high_is_not_in_the_top(cases):
    for given, expected in cases("openalex-uncited"):
        values = {key: given[key] for key in ("year", "fwci", "percentile")}
        listing = paper(1, given["cited_by_count"], source="openalex", top_10=True, **values)
        [unit] = units(person([listing]), recent_years=0).values()
        assert ends(unit, "top10") <= 100 * float(expected["top10_score_at_most"])
