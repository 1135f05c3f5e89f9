"""Several lists become one person's counted papers."""

import json
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.indices.compute import compute
from byline.indices.rules import Convention, Rules
from byline.names.parsing import parse_name
from byline.records import Author, AuthorList, Count, Kind, Member, PublicationList, Totals
from byline.results.assess import assess, inputs_from_lists, report_on_files
from byline.results.assessment import Flag, Status
from byline.results.authorship import self_citations
from byline.results.keys import is_key, key_of, listing_id, number_of
from byline.results.lists import GatheredList, ListFailure, MemberDecisions, sudden_change
from byline.results.method import Method
from byline.results.report import PersonResult
from byline.results.review import QuestionKind, find_questions
from byline.sources.author_lists import author_list
from byline.units.pool import own_papers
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


def test_a_retracted_paper_counts_as_at_its_source_and_the_row_says_so():
    assessment, (item,) = assessed(listed("openalex", listing(TIDES, 3, retracted=True)))
    assert [mark.flag for mark in item.marks] == [Flag.RETRACTED]
    assert ends(assessment, "h") == [(1, 1)] and "retracted" in assessment.notes[0]


def test_a_withdrawn_preprint_does_not_retract_the_published_paper():
    preprint = listing(TIDES, None, kind=Kind.PREPRINT, venue="arXiv", retracted=True)
    assessment, (item,) = assessed(listed("arxiv", preprint), listed("wos", listing(TIDES, 3)))
    assert not item.work.retracted and ends(assessment, "papers") == [(1, 1)]


def signed(title, cited, *names):
    authors = AuthorList(tuple(Author(parse_name(name)) for name in names), complete=True)
    return replace(listing(title, cited), authors=authors)


def test_a_paper_without_the_person_is_possible_until_it_is_confirmed():
    found = listed("openalex", signed(TIDES, 9, "Gus Holm"), signed(DUNES, 8, "Ada Bruni"))
    assessment, items = assessed(found)
    assert ends(assessment, "papers", "citations", "h") == [(1, 2), (8, 17), (1, 2)]
    as_listed = compute(assessment.record, ["h"], Rules(2026, convention=Convention.POP))["h"]
    assert (as_listed.low, as_listed.high) == (2, 2)
    (question,) = find_questions(PersonResult(0, assessment, items, None, Method(Rules(2026))))
    assert (question.topic, question.title) == (QuestionKind.PAPER, TIDES) and question.effect > 1
    decisions = MemberDecisions(confirmed=frozenset({question.work_key}))
    inputs = replace(inputs_from_lists(Member("Ada Bruni"), [found]), decisions=decisions)
    assert ends(assess(inputs)[0], "citations") == [(17, 17)]


@pytest.mark.parametrize(("owner", "papers"), [("Ada Rossi", (2, 2)), ("Aldo Rossi", (0, 2))])
def test_a_profile_under_another_surname_is_theirs_only_with_their_given_name(owner, papers):
    rows = signed(TIDES, 9, "A Rossi"), signed(DUNES, 8, "A Rossi", "G Holm")
    assert ends(assessed(listed("scholar", *rows, owner=owner))[0], "papers") == [papers]


def test_a_doubt_takes_only_its_own_paper_from_the_totals_of_a_partial_list():
    papers = signed(TIDES, 90, "Gus Holm"), signed(DUNES, 80, "Ada Bruni")
    stated = Totals(citations=900, h=20, i10=30)
    found = listed("scholar", *papers, whole=False, unseen_citations_at_most=80, stated=stated)
    assert ends(assessed(found)[0], "citations", "h", "i10") == [(810, 900), (19, 20), (29, 30)]


def test_a_unit_surely_counts_a_work_once_though_a_member_has_two_rows_for_it():
    preprint = listing(TIDES, 9, kind=Kind.PREPRINT, native_id="p", venue="arXiv")
    assessment, items = assessed(listed("openalex", preprint, listing(TIDES, 4, kind=Kind.ARTICLE)))
    assert ends(assessment, "papers") == [(2, 2)]
    assert [paper.repeated for paper in assessment.record.papers] == [True, False]
    person = PersonResult(0, assessment, items, None, Method(Rules(2026)))
    assert own_papers(person).certain == [True, False]


def test_a_name_that_carries_the_persons_id_elsewhere_is_theirs():
    def with_ids(title, ids):
        authors = AuthorList((Author(parse_name("Ida Jona"), ids),), complete=True)
        return replace(listing(title, 5), authors=authors)

    found = listed("openalex", with_ids(TIDES, ("openalex:A1",)), with_ids(DUNES, ()))
    assessment, _ = assess(inputs_from_lists(Member("Ada Bruni", ids=("openalex:A1",)), [found]))
    assert ends(assessment, "h") == [(2, 2)]


@pytest.mark.parametrize(
    ("profile", "name", "possible"),
    [
        ("complete-zh-CN-PqrvpbkAAAAJ-2026", "Zhengyu Chen", [True, True]),
        ("first20-tzFsIF4AAAAJ-2024", "A.S.Z. Belloum", [False, False]),
    ],
)
def test_an_unlike_paper_is_only_possible_under_a_common_name(shared, profile, name, possible):
    path = shared / "data" / "sources" / "google-scholar" / f"profile-{profile}.html"
    files = [(path.name, path.read_bytes())]
    (person,) = report_on_files(files, Method(Rules(2026)), name).people()
    flagged = [item for item in person.items if Flag.NAMESAKE in {mark.flag for mark in item.marks}]
    assert [item.is_possible for item in flagged] == possible and person.assessment.notes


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
