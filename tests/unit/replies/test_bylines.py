import pytest

from byline.names.parsing import Name
from byline.records import Author, Count
from byline.sources.author_lists import Printed, author_list, split_scholar_byline

MANY = [f"Ada Bruni{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(60)]


def families(authors):
    return [person.name.family for person in authors.people]


@pytest.mark.parametrize(
    "ending",
    [
        ["C Dalla", "..."],
        ["C Dalla…"],
        ["C Dalla et al."],
        ["C Dalla", "ET AL"],
        ["C Dalla", "others"],
        ["C Dalla and 12 others"],
        ["C Dalla", Author(Name("", "et al."))],
    ],
)
def test_a_cut_hides_at_least_one_author(ending):
    authors = author_list(["A Bruni", *ending])
    assert families(authors) == ["Bruni", "Dalla"]
    assert (authors.cut, authors.complete, authors.from_start) == (True, False, True)
    assert authors.count == Count(3, None)


def test_an_opening_ellipsis_hides_positions():
    authors = split_scholar_byline("…, C Dalla, E Fermo… - Venue, 2018 - example.org")
    assert (families(authors), authors.from_start) == (["Dalla", "Fermo"], False)


@pytest.mark.parametrize("line", ["A Bruni, C Dal...", "A Bruni, C van …", "A Bruni, CD…"])
def test_a_name_cut_in_the_middle_may_be_the_last(line):
    authors = split_scholar_byline(line)
    assert (families(authors), authors.count) == (["Bruni"], Count(2, None))


def test_scholar_puts_initials_first_however_many():
    assert families(split_scholar_byline("ABMA Al Islam, C Dalla, ...")) == ["Al Islam", "Dalla"]


def test_a_suffix_is_not_an_author():
    assert split_scholar_byline("A Bruni, Jr, C Dalla").count == Count(2, 2)


def test_an_empty_byline_promises_nothing():
    assert not split_scholar_byline("").complete
    assert author_list(["[No author name available]"]).people == ()
    assert author_list(["A Bruni", Printed("")]).count.high is None


def test_several_groups_stay_apart_from_people():
    authors = author_list(["Bruni A.", "Dalla C.", "the ALPHA Team"], groups=["BETA Contributors"])
    assert authors.groups == ("the ALPHA Team", "BETA Contributors")
    assert authors.count == Count(2, None)


@pytest.mark.parametrize(
    "items",
    [
        ["A Rossi, for the CMS Collaboration"],
        ["A Rossi", "CMS Collaboration"],
        ["A Rossi", "B Neri on behalf of EUROSTAR"],
        ["A Rossi", "National Cancer Institute"],
        [*MANY, "on behalf of the CMS Collaboration"],
        [*MANY, "Sleep Genetics Consortium"],
    ],
)
def test_people_beside_a_group_are_a_lower_bound(items):
    authors = author_list(items)
    assert len(authors.groups) == 1
    assert authors.count == Count(len(authors.people), None)


def test_a_long_list_beside_a_collaboration_is_its_members():
    assert author_list([Author(Name("CMS", "Collaboration")), *MANY]).count == Count(60, 60)


def test_affiliations_are_not_authors():
    places = ["Department of Media Studies", "Cancer Research Center, Padua, Italy"]
    assert author_list(["Ada Bruni", *places, "Adam Hospital"]).count == Count(2, 2)
    assert author_list(["University of Padua"]).groups == ("University of Padua",)


def test_repeats_merge_only_by_identifier():
    names = [("Bruni A.", 1), ("Bruni, Ada", 1), ("Wang Y.", 2), ("Wang Y.", 3), ("Wang Y.", 3)]
    items = [Printed(name, (f"scopus:{key}",)) for name, key in names]
    assert author_list(items, stated_count=5).count == Count(3, 3)
    assert author_list(items, guessed_ids=True).count == Count(3, None)
    assert author_list(["Y Wang", "Y Wang"]).count == Count(2, 2)


def test_an_identifier_copied_to_other_names_merges_nobody():
    names = ("Yi Wang", "Yan Wang", "Yi Li")
    assert author_list([Printed(name, ("orcid:1",)) for name in names]).count == Count(3, 3)


def test_a_stated_count_above_the_names_wins():
    authors = author_list(MANY, stated_count=3000)
    assert (authors.complete, authors.count) == (False, Count(3000, 3000))
