import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.names.parsing import Name
from byline.records import Author, AuthorList, Kind, Listing
from byline.sources.export import to_bibtex, to_csl_json
from byline.sources.files import read_files

PEOPLE = tuple(
    Author(Name(*parts))
    for parts in [
        ("Niccolò", "De Luca Fermo"),
        ("Ada M.", "Bruni", "Jr."),
        ("", "Sukarno"),
        ("", "van Berg"),
        ("伟", "王"),
        ("Gil", "Hall and Jona"),
    ]
)
PAPER = Listing(
    "any",
    "Müller's {DNA} & 50% of $x_1$",
    AuthorList(PEOPLE, complete=True),
    year=2020,
    venue="R&D Letters",
    kind=Kind.ARTICLE,
    doi="10.5555/a_b(c)<1>",
    ids=("pmid:12", "arxiv:2203.01808"),
    urls=("https://example.org/~a?b=1&c=%20#d",),
    volume="3",
    pages="1-9",
    issn=("1234-567X",),
)
writers = pytest.mark.parametrize("write", [to_bibtex, to_csl_json])


def round_trip(write, *listings):
    (found,) = read_files([("f", write(listings).encode())])
    assert found.whole
    return tuple(replace(listing, source="any") for listing in found.listings)


@writers
@pytest.mark.parametrize("kind", Kind)
def test_a_paper_reads_back(write, kind):
    paper = replace(PAPER, kind=kind)
    assert round_trip(write, paper) == (paper,)


@writers
@pytest.mark.parametrize(
    "authors",
    [
        AuthorList(),
        AuthorList(PEOPLE),
        AuthorList(PEOPLE, cut=True),
        AuthorList(PEOPLE, cut=True, from_start=False, stated_count=40),
        AuthorList(PEOPLE, ("Heart, Lung and Blood Trust", "WHO"), complete=True),
        AuthorList((), ("Heart, Lung and Blood Trust",), complete=True),
        AuthorList(PEOPLE * 500, ("X Collaboration",), complete=True, members_listed=True),
        AuthorList(PEOPLE * 5, ("X Collaboration",), complete=True),
    ],
)
def test_an_author_list_reads_back_no_surer_than_it_was(write, authors):
    assert round_trip(write, replace(PAPER, authors=authors))[0].authors == authors


@writers
@given(st.text("ab {}\\\"%$#_~^@,=&'", max_size=25))
def test_outside_text_stays_text(write, text):
    text = " ".join(f"T{text}".split())
    paper = replace(PAPER, title=text, venue=text)
    assert round_trip(write, paper, paper) == (paper, paper)


def test_no_field_can_start_a_command_or_an_entry():
    hostile = "}}\n@misc{x, title={\\input{secret}"
    paper = replace(PAPER, title=hostile, doi=f"10.5555/{hostile}", urls=(f"http://a/{hostile}",))
    text = to_bibtex([paper])
    assert "\\input" not in text
    assert "@misc{" not in text


def test_other_programs_see_the_cut_and_distinct_keys():
    cut = replace(PAPER, authors=AuthorList(PEOPLE[:1], cut=True))
    assert "author = {De Luca Fermo, Niccolò and others}" in to_bibtex([cut])
    first, second = json.loads(to_csl_json([cut, cut]))
    assert first["author"][-1] == {"literal": "et al."}
    assert first["id"] != second["id"]
