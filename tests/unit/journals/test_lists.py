"""Journal lists as published, and the arithmetic of points against worked cases."""

import json
from decimal import Decimal
from fractions import Fraction

import pytest

from byline.errors import BylineError
from byline.journals import arithmetic
from byline.journals.arithmetic import Form
from byline.journals.lists import (
    JournalFile,
    Journals,
    ListOrigin,
    class_a,
    load_journals,
    scientific,
)
from byline.journals.reader import read_journal_list
from byline.submissions.rules import load_rules


def cases(shared, name):
    path = shared / "data/exercises/vectors" / f"{name}.jsonl"
    return [(c["inputs"], c["expected"]) for c in map(json.loads, path.read_text().splitlines())]


def published(shared, name):
    read = read_journal_list((shared / "data/exercises/lists" / name).read_bytes(), name)
    return read, load_journals((JournalFile.of(read),))


def typed(**files):
    return Journals(read_journal_list(text.encode(), name) for name, text in files.items())


def test_norways_levels_hold_by_year_and_a_blank_year_is_unknown(shared):
    read, journals = published(shared, "norway-journals-2019.csv")
    assert read.origin is ListOrigin.NORWAY
    levels = [journals.by_issn("level", ["2328-0662"], year) for year in (2012, 2013, 2019, 2020)]
    assert levels == [set(), {1}, {1}, None]
    assert journals.by_issn("level", [], 2019) is None


def test_a_publisher_is_found_by_either_form_of_isbn(shared):
    _, journals = published(shared, "norway-publishers-2022.csv")
    assert journals.by_isbn("level", ["9780123456786"], 2020) == {1}
    assert journals.by_isbn("level", ["0123456789"], 2020) == {1}
    assert journals.by_isbn("level", ["9799999999990"], 2020) is None
    assert journals.by_issn("level", ["2328-0662"], 2020) is None


def test_polands_list_applies_from_the_year_in_its_name(shared):
    read, journals = published(shared, "poland-journals-2019.csv")
    assert len(read.entries) == 196
    points = [journals.by_issn("points", ["2053-1583"], year) for year in (2018, 2019, 2024)]
    assert points == [None, {140}, {140}]


def test_anvurs_titles_may_hold_carriage_returns(shared):
    read, journals = published(shared, "anvur-journals-2023.csv")
    assert len(read.entries) == 195
    assert journals.by_issn(scientific(10), ["0067-0081"], 2020) == {1}


def test_anvurs_marks_give_years_or_doubt():
    journals = typed(a="TITOLO,ISSN,11/A1,11/A2,11/A3,11/A4\nJ,1234-5679,A(2019),‡(2019),A**,\n")
    found = [
        [journals.by_issn(class_a(f"11/A{n}"), ["1234-5679"], year) for n in range(1, 6)]
        for year in (2018, 2020)
    ]
    assert found == [[set(), {1}, {0, 1}, set(), None], [{1}, set(), {0, 1}, set(), None]]


def test_a_later_edition_replaces_an_earlier_one_and_the_offices_table_corrects_both():
    journals = typed(
        w2021="issn,Punkty\n1234-5679,40\n2222-2227,20\n",
        w20240105="issn,Punkty\n1234-5679,70\n",
        own="ISSN,from,to,points\n1234-5679,2022,2022,100\n3333-3335,,,20\n",
    )
    points = [journals.by_issn("points", ["1234-5679"], year) for year in range(2020, 2025)]
    assert points == [None, {40}, {100}, {40}, {70}]
    assert journals.by_issn("points", ["2222-2227"], 2024) == set()


def test_a_blank_in_the_offices_table_is_unknown_and_a_missing_journal_is_unlisted():
    journals = typed(own="ISSN,SJR\n1111-1111,1.25E+00\n2222-2222,\n")
    found = [journals.by_issn("sjr", [f"{n * 4}-{n * 4}"], 2020) for n in "123"]
    assert found == [{1.25}, None, set()]


@pytest.mark.parametrize(
    "text",
    [
        "journal,points\nJ,20\n",
        "issn,points\n1234-56,20\n",
        "issn,points\n1234-5679,20\n2222-2227,30\n3333-3335,many\n",
        "issn,year,points\n1234-5679,22,20\n",
        "issn,journal\n1234-5679,J\n",
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused(text):
    with pytest.raises(BylineError):
        typed(own=text)


def test_polands_worked_cases(shared):
    for given, expected in cases(shared, "poland-points"):
        if given["type"] == "article":
            value = arithmetic.poland_article(given["Pc"], given["year"])
        else:
            form, level = Form(given["type"]), given["publisher_level"]
            value = arithmetic.poland_book(form, level, humanities=given["hst"])
        share = arithmetic.poland_share(value, given["k"], given["m"])
        assert value.points == given["Pc"]
        assert [share.total, share.points, share.slot] == [
            Fraction(expected[key]) for key in ("P", "author_points", "author_slot")
        ]
    for given, expected in cases(shared, "poland-limits"):
        years = [Fraction(y["employment"] * y["discipline_share"]) for y in given["years"]]
        mean = sum(years) / len(years)
        slots = load_rules("poland-2022").maximum_for(Decimal(mean.numerator) / mean.denominator)
        assert Fraction(slots) == Fraction(expected["slots"])


def test_norways_worked_cases(shared):
    forms = {"commentary": "monograph", "review": "article"}
    for given, expected in cases(shared, "norway-nvi"):
        authors = [each["affiliations"] for each in given["authors"] if "role" not in each]
        held = [{a["institution"] for a in each} - {None} for each in authors]
        abroad = any(a["country"] != "NO" for each in authors for a in each)
        form = Form(forms.get(given["type"], given["type"]))
        series = given["channel"] == "series"
        weight = arithmetic.norway_weight(form, given["level"], in_series=series)
        shares = sum(max(1, len(each)) for each in held)
        own = {name: sum(name in each for each in held) for name in expected["points"]}
        points = {
            name: arithmetic.norway_points(weight, count, shares, international=abroad)
            for name, count in own.items()
        }
        assert shares == expected["shares"]
        assert points == {name: Fraction(text) for name, text in expected["points"].items()}
        if parts := expected.get("points_per_author_and_unit"):
            each = arithmetic.norway_part(points["A"], own["A"])
            split = [arithmetic.norway_part(each, len(units)) for units in authors for _ in units]
            assert split == list(map(Fraction, parts))
