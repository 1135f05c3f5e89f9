"""What the ASN counts: h on all publications, and books without edited volumes."""

import json
from dataclasses import replace
from datetime import date

import pytest

from byline.indices.exercises import read_thresholds
from byline.indices.exercises.verdict import judge
from byline.journals.lists import Journals
from byline.journals.reader import read_journal_list
from byline.records import Kind, Listing, Member
from byline.results.method import ExerciseChoice
from byline.results.work import Amendment, build_work
from byline.sources.apis import crossref, dblp, openalex
from byline.sources.export import to_bibtex, to_csl_json
from byline.sources.files import read_files
from tests.unit.indices.building import record
from tests.unit.indices.test_exercises import ASN, DEADLINE, TABLE, article, values, verdict
from tests.unit.reports.making import METHOD, report, someone

PAPERS = [article(0, 10), *(article(n, 10, kind=Kind.CONFERENCE) for n in (1, 2))]


def test_h_is_of_all_publications_unless_a_setting_narrows_it():
    found = verdict(PAPERS)
    assert (found.outcome, values(found)[2], found.turns_on) == ("pass", (3, 3), ())
    narrow = verdict(PAPERS, {"h_types": "article, review, letter"})
    assert (narrow.outcome, values(narrow)[2], narrow.turns_on) == ("fail", (1, 1), ())


@pytest.mark.parametrize(("doubt", "words"), [("retracted", "retracted"), ("repeated", "twice")])
def test_no_pass_rests_on_a_retracted_paper_or_on_a_second_row(doubt, words):
    found = verdict([*PAPERS[:2], replace(PAPERS[2], **{doubt: True})])
    assert (found.outcome, values(found)[2]) == ("undecided", (2, 3))
    assert found.deciders == (PAPERS[2].key,) and any(words in note for note in found.notes)


@pytest.mark.parametrize(("counts", "outcome"), [(True, "pass"), (False, "fail")])
def test_a_ruling_settles_a_retracted_paper(counts, outcome):
    ruled = replace(PAPERS[2], retracted=True, rulings=((str(DEADLINE), counts),))
    assert verdict([*PAPERS[:2], ruled]).outcome == outcome


def test_the_official_h_of_real_candidates_is_within_reach(shared):
    table = read_thresholds(b"sector,rank,h\nall,associate,1\nall,full,1\n", "t.csv", ASN)
    lines = (shared / "data/exercises/vectors/asn-candidates.jsonl").read_text().splitlines()
    for case in map(json.loads, lines):
        given, official = case["inputs"], case["expected"]
        kinds = {"journal_articles_by_year": Kind.ARTICLE, "other_works_by_year": Kind.CONFERENCE}
        papers = [
            article(f"{kind}{year}-{n}", 1000, int(year), kind)
            for field, kind in kinds.items()
            for year, count in given[field].items()
            for n in range(count)
        ]
        deadline, rank = date.fromisoformat(given["deadline"]), {"rank": given["rank"]}
        found = judge(ASN, table, Member("A Person"), record(*papers), ["scopus"], deadline, rank)
        articles, _, h = values(found)
        assert articles[0] == official["official_articles"], case["id"]
        assert h[0] >= official["official_h"], case["id"]


def test_the_windows_of_the_decree_of_2016(shared):
    table = read_thresholds(b"sector,rank,h\nall,associate,1\nall,full,1\n", "t.csv", ASN)
    lines = (shared / "data/exercises/vectors/asn-windows.jsonl").read_text().splitlines()
    for case in map(json.loads, lines):
        given, official = case["inputs"], case["expected"]
        deadline, rank = date.fromisoformat(given["deadline"]), {"rank": given["rank"]}
        found = judge(ASN, table, Member("A Person"), record(), ["scopus"], deadline, rank)
        assert [f"{each.first_year}-01-01" for each in found.indicators] == [
            official["articles_from"],
            *[official["citations_and_h_from"]] * 2,
        ]


@pytest.mark.parametrize(
    ("sector", "counts"), [("10/X1", [(3, 5), (1, 3)]), ("10/X2", [(3, 5), (0, 5)])]
)
def test_anvurs_lists_settle_class_a_and_scientific_journals(sector, counts):
    rows = "1111-1111,S,A\n2222-2222,S,A(2025)\n3333-3333,S,A**\n"
    journals = Journals([read_journal_list(f"ISSN,Area 10,10/X1\n{rows}".encode(), "a.csv")])
    issns = [("1111-1111",), ("2222-2222",), ("3333-3333",), ("4444-4444",), ()]
    papers = [replace(article(n, 0, 2024), issn=issn) for n, issn in enumerate(issns)]
    table = read_thresholds(b"sector,rank,classe A\nall,associate,1\n", "t.csv", ASN)
    member = Member("A Person", field=sector, rank="Ricercatore")
    found = judge(ASN, table, member, record(*papers), ["scopus"], DEADLINE, journals=journals)
    assert values(found)[:2] == counts


def books_counted(listings):
    choice = ExerciseChoice(ASN.text, DEADLINE, "t.csv", TABLE.encode())
    ada = someone(*listings, field="10/X1", rank="Ricercatore")
    [person] = report(ada, method=replace(METHOD, exercise=choice)).people()
    return values(person.verdict)[2]


def from_file(name, text):
    [found] = read_files([(name, text.encode())])
    return found.listings


def bibtex(kind, *roles):
    people = "".join(f"{role} = {{Bruni, Ada}}, " for role in roles)
    return from_file("a.bib", f"@{kind}{{a, {people}title = {{Roman roads}}, year = 2024}}")


def ris(kind, role):
    return from_file(
        "a.ris", f"TY  - {kind}\n{role}  - Bruni, Ada\nTI  - Roads\nPY  - 2024\nER  -\n"
    )


def deposited(kind, role):
    work = {"DOI": "10.1000/a", "type": kind, "title": ["Roman roads"]}
    work |= {role: [{"given": "Ada", "family": "Bruni"}], "issued": {"date-parts": [[2024]]}}
    reply = {"status": "ok", "message-type": "work-list", "message": {"items": [work]}}
    return crossref.read_works(json.dumps(reply).encode()).listings


def from_dblp(tag, role):
    entry = f"<{role}>Ada Bruni</{role}><title>Roman roads</title><year>2024</year>"
    page = f'<dblpperson name="Ada Bruni" n="1"><r><{tag} key="a">{entry}</{tag}></r></dblpperson>'
    return dblp.read_works(page.encode()).listings


def from_openalex(deposit):
    work = {"id": "https://openalex.org/W1", "title": "Roman roads", "publication_year": 2024}
    work |= {"type": "book", "type_crossref": deposit}
    return [openalex.read_work(json.dumps(work).encode())]


WRITTEN, EDITED, EITHER = (1, 1), (0, 0), (0, 1)


@pytest.mark.parametrize(
    ("read", "arguments", "books"),
    [
        (bibtex, ("book", "author"), WRITTEN),
        (bibtex, ("book", "editor"), EDITED),
        (bibtex, ("book", "author", "editor"), EITHER),
        (bibtex, ("proceedings", "editor"), EDITED),
        (ris, ("BOOK", "AU"), WRITTEN),
        (ris, ("BOOK", "A3"), EDITED),
        (ris, ("EDBOOK", "ED"), EDITED),
        (deposited, ("monograph", "author"), WRITTEN),
        (deposited, ("book", "editor"), EDITED),
        (deposited, ("edited-book", "editor"), EDITED),
        (deposited, ("edited-book", "author"), EITHER),
        (from_dblp, ("book", "author"), WRITTEN),
        (from_dblp, ("book", "editor"), EDITED),
        (from_dblp, ("proceedings", "editor"), EDITED),
        (from_openalex, ("monograph",), WRITTEN),
        (from_openalex, ("edited-book",), EDITED),
        (from_openalex, ("book",), EITHER),
        (from_file, ("a.csv", "title,authors,year,type\nRoads,Ada Bruni,2024,Book\n"), EITHER),
        (from_file, ("a.csv", "title,authors,year,type\nRoads,A Bruni,2024,Edited book\n"), EDITED),
    ],
)
def test_only_a_book_that_the_person_wrote_surely_counts(read, arguments, books):
    listings = read(*arguments)
    assert books_counted(listings) == books
    assert books_counted(from_file("b.bib", to_bibtex(listings))) in (books, EITHER)
    assert books_counted(from_file("b.json", to_csl_json(listings))) in (books, EITHER)


def test_sources_that_disagree_leave_a_doubt_which_a_decision_settles():
    said = [Listing("crossref", "Roads", kind=Kind.BOOK, edited=each) for each in (True, False)]
    assert build_work(said)[0].edited is None
    assert build_work(said, amendments=[Amendment("Decided.", kind=Kind.BOOK)])[0].edited is False
