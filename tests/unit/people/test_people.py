import pytest

from byline.identity.people import (
    AuthorMatch,
    conflicting_aliases,
    has_author,
    places,
    shared_author,
)
from byline.names.parsing import parse_name
from byline.records import Author, AuthorList


def names(text):
    return [parse_name(part) for part in text.split(";")]


def byline(text, **flags):
    """Authors apart by ";", each with any identifiers after "@"."""
    entries = [entry.strip().split("@") for entry in text.split(";")]
    people = tuple(Author(parse_name(name), tuple(ids)) for name, *ids in entries)
    return AuthorList(people, **(flags or {"complete": True}))


@pytest.mark.parametrize(
    ("person", "printed", "expected"),
    [
        ("Ada Bruni", "C Dalla; A Bruni", (2,)),
        ("Ada Bruni", "C Dalla; Aldo Bruni", ()),
        ("Ada Bruni", "A Bruni; Ada Bruni", (2,)),
        ("Ada M. Bruni", "A Bruni; AM Bruni", (2,)),
        ("Wei Wang", "W Wang; C Dalla; W. Wang", (1, 3)),
        ("Wei Li", "Li Wei; Wei Li", (2,)),
        ("Ada Bruni; Ada Fermo", "C Dalla; A Fermo", (2,)),
        ("Wei Wang; W Wang", "Wen Wang", ()),
        ("Wei Wang; W Wang", "W Wang; Wei Wang", (2,)),
        ("William Marsh; B Marsh", "B Marsh", (1,)),
        ("SON J", "MORRISON J", ()),
        ("Xia Lin", "Lin, Xun; Lin, Xiaobo; Lin, Xia", (3,)),
        ("Niccolo Fermo", "Niccolò Fermo; Ada Bruni", (1,)),
    ],
)
def test_places_by_name(person, printed, expected):
    assert places(names(person), (), byline(printed)) == expected


def test_an_identifier_outranks_every_name():
    assert places(names("Ada M. Bruni"), ["dblp:1"], byline("Ada M. Bruni; A Fermo@dblp:1")) == (2,)


def test_another_identifier_rules_out_only_within_its_scheme():
    authors = byline("Ada Bruni@orcid:2; A Bruni@dblp:9")
    assert places(names("Ada Bruni"), ["orcid:1"], authors) == (2,)


def test_one_of_three_thousand():
    crowd = ";".join(f"{a}. Wang{b}" for a in "ABC" for b in range(1000))
    assert places(names("Bo Wang7"), (), byline(crowd)) == (1008,)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (byline("A Bruni; C Dalla"), byline("Carlo Dalla", cut=True), AuthorMatch.YES),
        (byline("A Bruni"), byline("C Dalla"), AuthorMatch.NO),
        (byline("A Bruni"), byline("C Dalla", cut=True), AuthorMatch.UNKNOWN),
        (byline("A Bruni"), byline("C Dalla", stated_count=1), AuthorMatch.NO),
        (byline("A Bruni"), AuthorList(), AuthorMatch.UNKNOWN),
        (
            byline("A Bruni"),
            byline("C Dalla", complete=True, groups=("X Team",)),
            AuthorMatch.UNKNOWN,
        ),
        (byline("A Bruni@orcid:1"), byline("A Fermo@orcid:1"), AuthorMatch.YES),
        (byline("W Wang@orcid:1"), byline("W Wang@orcid:2"), AuthorMatch.NO),
        (byline("Wei Li"), byline("Li Wei"), AuthorMatch.UNKNOWN),
        (byline("Bruni"), byline("A Bruni"), AuthorMatch.UNKNOWN),
        (byline("Suharto"), byline("Suharto"), AuthorMatch.YES),
        (AuthorList(groups=("The X Team",)), AuthorList(groups=("X team",)), AuthorMatch.YES),
    ],
)
def test_shared_author(a, b, expected):
    assert shared_author(a, b) is shared_author(b, a) is expected


def test_has_author():
    ada = names("Ada Bruni")
    assert has_author(ada, (), byline("A Bruni", cut=True)) is AuthorMatch.YES
    assert has_author(ada, ["orcid:1"], byline("A Fermo@orcid:1")) is AuthorMatch.YES
    assert has_author(ada, (), byline("C Dalla")) is AuthorMatch.NO
    assert has_author(ada, (), byline("C Dalla", cut=True)) is AuthorMatch.UNKNOWN


def test_a_coauthor_is_refused_as_an_alias():
    person = names("Ada Bruni; Carlo Dalla; A Bruni; Ada Fermo")
    papers = [byline("Ada Bruni; Carlo Dalla; Aldo Bruni"), byline("Ada Fermo; Carlo Dalla")]
    assert conflicting_aliases(person, papers) == (parse_name("Carlo Dalla"),)
