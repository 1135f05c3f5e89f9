from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.authors import extract_authors
from byline.authors.replay import replay
from tests.unit.authors.rendering import LAYOUTS, Paper, Person, render, same_people

PEOPLE = [
    Person("Anna Maria", "Rossi"),
    Person("Jörg", "van der Berg"),
    Person("Xiaoming", "Wang"),
    Person("Carlos", "García López"),
]
OUTSIDERS = [Person("Sergei", "Ivanov"), Person("Yuki", "Tanaka")]
PAPER = Paper("Tides in shallow mountain lakes", PEOPLE)
NEIGHBOURS = [
    Paper("Waves in deep and narrow seas", [PEOPLE[0], OUTSIDERS[0]]),
    Paper("Currents under winter pack ice", [PEOPLE[0], *OUTSIDERS]),
]


def read(layout, paper):
    html = render(LAYOUTS[layout], paper, NEIGHBOURS, OUTSIDERS)
    return html, extract_authors(html, [PEOPLE[0].seed], title=paper.title)


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_read_from_one_seed(layout, count):
    html, found = read(layout, replace(PAPER, people=PEOPLE[:count]))
    # One name with an e-mail address, and no label, may be only the corresponding author.
    may_be_a_contact = count == 1 and layout in {"paragraph-cards", "inline-cards"}
    assert found.complete or may_be_a_contact, found.evidence.note
    assert same_people(found, PEOPLE[:count])
    assert replay(html, found) == found.authors


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_layout_hides_an_et_al(layout):
    assert not read(layout, replace(PAPER, cut=True))[1].complete


def test_a_list_of_five_thousand():
    letters = "abcdefghijklmnopqrst"
    people = [
        Person("Anna", f"Ross{a}i{b}o{c}ni") for a in letters for b in letters for c in letters
    ]
    paper = replace(PAPER, people=[PEOPLE[0], *people[:4999]])
    assert len(read("links", paper)[1].authors) == 5000


@given(st.binary(max_size=200) | st.text(max_size=200), st.lists(st.text(max_size=12), max_size=3))
def test_nothing_raises(noise, seeds):
    text = noise if isinstance(noise, str) else noise.decode("latin-1")
    for html in (noise, f"<h1>{PAPER.title}</h1><p>{' '.join(seeds)}, {text}"):
        found = extract_authors(html, seeds, title=PAPER.title)
        assert found.authors or not found.complete
