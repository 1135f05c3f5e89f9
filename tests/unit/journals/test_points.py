"""Points for the papers, people and units of a result."""

import io
import random
from dataclasses import replace
from fractions import Fraction as F

import pytest

from application.methods import MethodChoices, build_method
from byline.errors import BylineError
from byline.indices.values import Range
from byline.journals.addresses import read_addresses
from byline.journals.arithmetic import norway_part, norway_points
from byline.journals.points import Claimant, norway_range
from byline.names.parsing import parse_name
from byline.records import Appointment, Author, AuthorList, Count, Details, Kind
from byline.results.frozen import FrozenFile, freeze
from byline.results.points import PointsDoubt, points_of
from byline.results.review import QuestionKind, find_questions
from tests.unit.reports.making import listing, report, someone

NORWAY = "Original tittel;Print ISSN;Nivå 2020\nA;1111-1111;1\nB;2222-2222;2\n"
POLAND = "issn,Punkty\n1111-1111,70\n2222-2222,140\n"
A, B = ("1111-1111",), ("2222-2222",)
OSLO, BERGEN = "University of Oslo, Oslo, Norway", "University of Bergen, Bergen, Norway"
LUND = "Lund University, Lund, Sweden"


def method(*lists, **choices):
    files = [(f"list-{'abc'[at]}.csv", text.encode()) for at, text in enumerate(lists)]
    return build_method(MethodChoices(year=2026, journals=files, **choices))


def byline(**addresses):
    people = (Author(parse_name(n.replace("_", " ")), (), a) for n, a in addresses.items())
    return AuthorList(tuple(people), complete=True)


def exactly(text):
    return Range(F(text), F(text))


def test_polish_colleagues_share_a_paper_only_within_their_discipline():
    paper = listing(1, 0, 5, issn=A)
    fields = {"Ada Bruni": "historia", "Li Coa": "historia", "Li Cob": "filozofia"}
    people = [someone(paper, name=name, field=field) for name, field in fields.items()]
    found = points_of(report(*people, method=method(POLAND)))
    assert [each.points for each in found.people] == [*[exactly("22.1359")] * 2, exactly("31.305")]
    assert found.papers[0].slots == exactly("0.3162")
    assert {each.name: each.points for each in found.units}["historia"] == exactly("44.2718")


def test_an_open_author_list_gives_a_range_and_a_question_only_where_it_moves_points():
    papers = [listing(n, 0, 4, cut=True, issn=issn) for n, issn in enumerate((A, B))]
    result = report(someone(*papers), method=method(POLAND, index=["papers"]))
    first, second = points_of(result).papers
    assert (first.points, first.doubts) == (Range(7, F("31.305")), (PointsDoubt.AUTHORS,))
    assert second.points == exactly("140")
    [question] = find_questions(next(result.people(with_items=True)))
    assert (question.topic, question.title) == (QuestionKind.AUTHORS, first.title)


def test_an_unlisted_journal_has_five_points_and_an_unknown_one_any_value():
    papers = [listing(1, 0, 1, issn=("9999-9999",), venue="X"), listing(2, 0, 1, venue="Y")]
    found = points_of(report(someone(*papers, listing(3, 0, 1, issn=A)), method=method(POLAND)))
    assert found.people[0].points == Range(80, 275)
    assert [each.name for each in found.unlisted] == ["X", "Y"]
    assert found.unidentified == 1


@pytest.mark.parametrize(
    ("field", "points"),
    [("historia", (300, 300)), ("nauki fizyczne", (200, 200)), ("?", (200, 300))],
)
def test_a_books_value_follows_its_publisher_and_the_discipline(field, points):
    isbn = Details(isbn=("9788301000001",))
    ada = someone(listing(1, 0, 1, kind=Kind.BOOK, edited=False, details=isbn), field=field)
    chosen = method(POLAND, "ISBN prefix,publisher level\n978-83-01,2\n")
    assert points_of(report(ada, method=chosen)).people[0].points == Range(*points)


def test_norways_points_are_split_among_authors_and_then_their_departments():
    authors = byline(Ada_Bruni=(OSLO,), Eva_Lind=(LUND,), Ola_Berg=(OSLO, LUND))
    paper = replace(listing(1, 0, issn=A), authors=authors)
    posts = tuple(Appointment(name, None, "University of Oslo") for name in ("Law", "Music"))
    ada = someone(paper, affiliation="University of Oslo", stated_appointments=posts)
    eva = someone(paper, name="Eva Lind", affiliation="University of Oslo")
    found = points_of(report(ada, eva, method=method(NORWAY)))
    assert [each.points for each in found.people] == [exactly("0.4596"), exactly("0")]
    assert [each.points for each in found.units] == [*[exactly("0.2298")] * 2, exactly("0.9192")]


def test_a_member_without_an_address_may_earn_nothing():
    ada = someone(listing(1, 0, 2, issn=B), affiliation="University of Oslo")
    [paper] = points_of(report(ada, method=method(NORWAY))).papers
    assert (paper.points, paper.doubts) == (Range(0, F("2.7577")), (PointsDoubt.ADDRESSES,))


def test_norways_range_holds_the_true_points_whichever_addresses_are_hidden():
    draw = random.Random(1)
    for _ in range(300):
        places = [
            tuple(draw.sample([OSLO, BERGEN, LUND], draw.randint(1, 2)))
            for _ in range(draw.randint(1, 6))
        ]
        places[0] = (OSLO,)
        k, abroad = sum(OSLO in each for each in places), any(LUND in each for each in places)
        total = norway_points(F(3), k, sum(map(len, places)), international=abroad)
        shown = {f"A_{n}": each * (draw.random() < 0.7) for n, each in enumerate(places)}
        count = Count(len(places), draw.choice([len(places), len(places) + 2, None]))
        read = read_addresses(byline(**shown), count, OSLO.__eq__)
        found = norway_range([F(3)], read, [Claimant(1 in read.home)], read.own_authors([1]))
        assert found.low <= norway_part(total, k) <= found.high


def test_a_partial_list_leaves_the_totals_without_an_upper_end():
    ada = someone(listing(1, 0, 1, issn=A), about={"whole": False})
    found = points_of(report(ada, method=method(POLAND)))
    assert {each.points for each in (*found.people, *found.units)} == {Range(70, None)}


def test_formulas_read_a_list_and_a_frozen_file_keeps_it():
    papers = [listing(n, 0, issn=issn) for n, issn in enumerate((A, B, ("9999-9999",)))]
    result = report(someone(*papers), method=method(POLAND, formula=["p=sum([Points] / authors)"]))
    freeze(result, file := io.BytesIO())
    thawed = FrozenFile("f", lambda: io.BytesIO(file.getvalue())).report()
    assert next(thawed.people()).indices["p"] == Range(105, 105)
    assert points_of(thawed) == points_of(result)


@pytest.mark.parametrize("text", [POLAND, "issn,level\n1111-1111,3\n"])
def test_points_need_a_list_that_gives_their_values(text):
    with pytest.raises(BylineError):
        method(text, points="norway")
