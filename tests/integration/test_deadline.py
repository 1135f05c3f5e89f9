"""A list that was read after an exercise's deadline makes the verdict a simulation."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from application.results import report_of
from byline.records import PublicationList
from byline.results.method import ExerciseChoice
from tests.support.pipeline import listing, member
from tests.unit.reports.making import PROMOTION

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

DEFINITION = PROMOTION.replace('["scopus"]', '["openalex", "inspire"]') + "threshold = 0.5\n"
ADA = member("Ada Bruni", openalex="A1", inspire="A.Bruni.1")
SOURCES = "openalex", "inspire"


def label(bench, deadline):
    method = replace(bench.run.method, exercise=ExerciseChoice(DEFINITION, deadline))
    [person] = report_of(bench.context, bench.run, method).people()
    return person.verdict.label


def test_every_list_of_a_person_is_checked_against_the_deadline(bench, monkeypatch):
    bench.answers["openalex", "A1"] = [listing("Tidal heating of icy moons", 30)]
    bench.answers["inspire", "A.Bruni.1"] = [listing("Dark photons", 9, source="inspire")]
    bench.evaluate(ADA, sources=SOURCES[:1])
    now = bench.database.now
    first_day = date.fromtimestamp(now())
    monkeypatch.setattr(type(bench.database), "now", lambda _: now() + 4 * 86_400)
    bench.evaluate(ADA, sources=SOURCES)
    assert bench.asked.count(("openalex", "A1")) == 1
    assert label(bench, first_day + timedelta(2)) == "pass (simulation)"
    assert label(bench, first_day + timedelta(6)) == "pass"


def test_a_list_counts_from_the_day_that_it_states(bench):
    for source, value in zip(SOURCES, ("A1", "A.Bruni.1"), strict=True):
        papers = (listing(f"A paper known to {source} alone", 30, source=source),)
        bench.answers[source, value] = PublicationList(source, papers, counted_on=date(2021, 3, 1))
    bench.evaluate(ADA, sources=SOURCES)
    assert label(bench, date(2021, 6, 30)) == "pass"


def test_nobody_fails_on_a_list_that_is_years_older_than_the_deadline(bench):
    papers = (listing("Tidal heating of icy moons", 0),)
    bench.answers["openalex", "A1"] = PublicationList(
        "openalex", papers, counted_on=date(2021, 3, 1)
    )
    bench.evaluate(ADA, sources=SOURCES[:1])
    assert label(bench, date(2021, 6, 30)) == "fail"
    assert label(bench, date(2024, 6, 30)) == "undecided"
