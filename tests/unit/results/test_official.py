"""A verdict is official only on the exercise's own sources, as they stood by its deadline."""

from dataclasses import replace
from datetime import date

import pytest

from byline.records import Member, PublicationList
from byline.results.assess import assess, inputs_from_lists, report_on_files
from byline.results.lists import MemberDecisions
from byline.results.method import shared_verdict
from tests.unit.reports.making import judged, listing

SCOPUS = b"""Authors,Author(s) ID,Title,Year,Source title,Cited by,Document Type,Source,EID
Bruni A.,1,Tidal heating of icy moons,1998,Icarus,30,Article,Scopus,2-s2.0-1
"""
BIBTEX = b"@article{a, title={Migration of barchan dunes}, author={Ada Bruni}, year={1999}}"
TO_COME, PAST = date(2999, 12, 31), date(2000, 12, 31)


@pytest.mark.parametrize(
    ("others", "deadline", "simulation"),
    [([], TO_COME, False), ([("own.bib", BIBTEX)], TO_COME, True), ([], PAST, True)],
)
def test_a_verdict_from_files(others, deadline, simulation):
    method = judged(1)
    method = replace(method, exercise=replace(method.exercise, deadline=deadline))
    (person,) = report_on_files([("scopus.csv", SCOPUS), *others], method).people()
    assert person.verdict.indicators and person.verdict.simulation is simulation


def test_a_paper_that_only_a_decision_gives_makes_a_simulation():
    lists = [
        PublicationList(source, (listing(number, 9, source=source),))
        for number, source in enumerate(("scopus", "added"))
    ]
    inputs = inputs_from_lists(Member("Ada Bruni"), lists)
    scopus, added = inputs.lists
    assessment, _ = assess(
        replace(inputs, lists=[scopus], decisions=MemberDecisions(kept=added.entries))
    )
    assert shared_verdict(judged(1).exercise, assessment, None).label == "pass (simulation)"
