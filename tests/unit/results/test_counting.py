"""Several lists become one person's counted papers."""

import json
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.indices.compute import compute
from byline.indices.rules import Rules
from byline.records import Count, Kind, Member, PublicationList, Totals
from byline.results.assess import assess, inputs_from_lists, report_on_files
from byline.results.assessment import Flag, Status
from byline.results.authorship import self_citations
from byline.results.keys import is_key, key_of, listing_id, number_of
from byline.results.lists import GatheredList, ListFailure, sudden_change
from byline.results.method import Method
from byline.sources.author_lists import author_list
from tests.support.pipeline import listing

TIDES, DUNES = "Tidal heating of icy moons", "Migration of barchan dunes"


def listed(source, *papers, **heading):
    return PublicationList(source, tuple(replace(p, source=source) for p in papers), **heading)


def assessed(*lists, citations_from=None):
    return assess(inputs_from_lists(Member("Ada Bruni"), lists), citations_from)


def citations(assessment):
    return [paper.citations for paper in assessment.record.papers]


def test_counts_of_two_sources_are_never_added_whatever_their_order():
    lists = [
        listed("wos", listing(TIDES, 40, doi="10.5555/ab1")),
        listed("scopus", listing(TIDES, 52, doi="10.5555/ab1")),
    ]
    ((assessment, (item,)),) = {assessed(*order) for order in permutations(lists)}
    assert (citations(assessment), assessment.source) == ([Count(52, 52)], "highest of scopus, wos")
    assert item.counts == (("scopus", 52), ("wos", 40))
    alone, _ = assessed(*lists, citations_from="wos")
    assert (citations(alone), alone.source) == ([Count(40, 40)], "wos")


def test_a_paper_may_have_more_citations_in_the_unseen_part_of_another_list():
    partial = listed(
        "scholar", listing(TIDES, 30), whole=False, unseen_citations_at_most=30, stated=Totals(h=9)
    )
    assessment, _ = assessed(partial, listed("openalex", listing(DUNES, 4)))
    assert citations(assessment) == [Count(30, 30), Count(4, 30)]
    assert (assessment.status, assessment.record.unseen.stated) == (Status.PARTIAL, Totals())


def test_a_list_without_counts_gives_unknown_and_counts_a_preprint_once():
    preprint = listing(TIDES, None, kind=Kind.PREPRINT, year=2019, native_id="p", venue="arXiv")
    assessment, _ = assessed(listed("dblp", preprint, listing(TIDES, None, kind=Kind.ARTICLE)))
    (paper,) = assessment.record.papers
    assert (paper.citations, paper.year, paper.kind) == (None, 2020, Kind.ARTICLE)


def ends(assessment, *keys):
    found = compute(assessment.record, keys, Rules(2026))
    return [(found[key].low, found[key].high) for key in keys]


def beside_a_failure(found, source):
    inputs = inputs_from_lists(Member("Ada Bruni"), [found])
    failed = GatheredList(source, failure=ListFailure("It refused."))
    return assess(replace(inputs, lists=[*inputs.lists, failed]))[0]


def test_a_paper_in_no_counting_list_is_named_as_what_keeps_ranges_open():
    assessment, _ = assessed(
        listed("scopus", listing(TIDES, 3)), listed("orcid", listing(DUNES, None))
    )
    assert ends(assessment, "papers", "citations", "h") == [(2, 2), (3, None), (1, 2)]
    assert "--citations scopus" in assessment.notes[0]
    assert (assessment.source, assessment.sources) == ("scopus", ("orcid", "scopus"))


def test_a_count_that_its_own_source_leaves_blank_stays_unknown():
    counting = listed("scopus", listing(TIDES, 3), listing(DUNES, None))
    assessment, _ = assessed(counting, listed("orcid", listing(DUNES, None)))
    assert citations(assessment) == [Count(3, 3), None]


def test_a_failed_second_source_leaves_no_upper_bound():
    found = listed("openalex", listing(TIDES, 3))
    keys = "papers", "citations", "h"
    refused = beside_a_failure(found, "scholar")
    assert ends(refused, *keys) == [(1, None), (3, None), (1, None)]
    assert "--citations openalex" in refused.notes[-1]


@pytest.mark.parametrize(("fetched_is_whole", "expected"), [(True, [31]), (False, [30, 4])])
def test_a_saved_and_a_fetched_list_of_one_source_do_not_count_twice(fetched_is_whole, expected):
    saved = listed("scholar", listing(TIDES, 30, native_id=None), listing(DUNES, 4))
    assessment, _ = assessed(saved, listed("scholar", listing(TIDES, 31), whole=fetched_is_whole))
    assert [count.low for count in citations(assessment)] == expected
    assert assessment.status is Status.OK


def test_a_retracted_paper_is_flagged():
    _, (item,) = assessed(listed("openalex", listing(TIDES, 3, retracted=True)))
    assert [mark.flag for mark in item.marks] == [Flag.RETRACTED]


def test_a_list_in_another_name_is_pointed_out():
    assessment, _ = assessed(listed("scholar", listing(TIDES, 3), owner="Gil Hall"))
    assert "Gil Hall" in assessment.notes[0]


def test_citing_works_that_are_cut_or_missing_leave_self_citations_open():
    ada, byline = author_list(["Ada Bruni"]).people[0].name, author_list(["Ada Bruni", "Gil Hall"])
    citing = [["Ada Bruni"], ["Gil Hall", "Ida Jona"], ["Ida Jona"], ["Ida Jona", "..."]]
    own, shared = self_citations([ada], (), byline, map(author_list, citing), Count(5, 5))
    assert (own, shared) == (Count(1, 3), Count(2, 4))


@given(st.integers(0, 2**63 - 1), st.integers(0, 2**63 - 1))
def test_keys_stand_for_numbers_and_sort_as_they_do(a, b):
    assert is_key(key_of(a)) and number_of(key_of(a)) == a and (key_of(a) < key_of(b)) == (a < b)


def test_a_listing_stays_the_same_as_its_citations_grow():
    ids = [
        listing_id(listing(title, n, native_id=None))
        for title, n in ((TIDES, 1), (TIDES, 2), (DUNES, 1))
    ]
    assert ids[0] == ids[1] != ids[2]


@pytest.mark.parametrize(
    ("before", "after", "years", "sudden"),
    [
        ([10] * 40, [11] * 42, 0.1, False),
        ([10] * 15, [10] * 3, 0.1, True),
        ([1625], [15528], 0.5, True),
        ([300], [900], 3, False),
        ([2, 1], [9, 5, 3, 1], 0.1, False),
        ([4], [], 0.1, True),
    ],
)
def test_sudden_changes(before, after, years, sudden):
    rows = (
        [(str(place), count) for place, count in enumerate(counts)] for counts in (before, after)
    )
    assert bool(sudden_change(*rows, years)) is sudden


def test_every_saved_scholar_profile_gives_or_holds_the_figures_that_it_states(shared):
    folder, method, checked = shared / "data" / "sources", Method(Rules(2026)), 0
    sets = {}
    for line in (folder / "index.jsonl").read_text(encoding="utf-8").splitlines():
        entry = json.loads(line)
        if entry["expect"].get("kind") == "profile" and entry["expect"].get("stated"):
            sets.setdefault(entry["expect"].get("page_set") or entry["file"], []).append(entry)
    for entries in sets.values():
        files = [(entry["file"], (folder / entry["file"]).read_bytes()) for entry in entries]
        (person,) = report_on_files(files, method).people()
        for key, stated in entries[0]["expect"]["stated"].items():
            value = person.indices[key]
            assert value.low <= stated and (value.high is None or stated <= value.high), files[0][0]
            if "complete" in files[0][0]:
                assert value.exact and person.assessment.status is Status.OK
                checked += 1
    assert checked >= 42
