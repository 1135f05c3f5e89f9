"""A list that looks tidy stays open if it may be cut, be someone else's, or hold a non-author."""

import pytest

from tests.unit.authors.test_endings import ABC, A, B, C, D, tags
from tests.unit.authors.test_judging import OTHER_TITLE
from tests.unit.authors.test_pages import THREE, TITLE, names, read, under_title

ITEMS = "".join(f"<li>{name}</li>" for name in THREE)


@pytest.mark.parametrize("label", ["Show more", "Mehr anzeigen", "Voir plus", "See more"])
@pytest.mark.parametrize(
    "page",
    [
        f"<p>{ABC}</p><button>{{}}</button>",
        f"<ul>{ITEMS}</ul><div><a href='#'>{{}}</a></div>",
        f"<h3>Authors</h3><div><ul>{ITEMS}</ul></div><div><button><span>{{}}</span></button></div>",
    ],
)
def test_a_bare_button_below_the_list_leaves_it_open(page, label):
    found = under_title(page.format(label))
    assert (names(found), found.complete) == (THREE, False)


@pytest.mark.parametrize(
    "byline",
    [
        *(f"<p>{label}: {A}</p>" for label in ("Enquiries", "Yhteyshenkilö", "Responsable")),
        f"<dl><dt>Principal investigator</dt><dd>{A}</dd></dl>",
        f"<table><tr><th>Maintainer</th><td>{A}</td></tr></table>",
        f"<table><tr><td>Point of enquiry:</td><td>{A}, {B}</td></tr></table>",
        f"<p><b>Research contact point:</b> {A}</p>",
        f"<p><strong>Vastuuhenkilö</strong><br>{A}</p>",
        f"<p>For questions, please write to {A}.</p>",
    ],
)
def test_a_name_under_an_unknown_label_is_not_the_byline(byline):
    assert not under_title(byline).complete


@pytest.mark.parametrize(
    "label", ["Author", "By", "Autor(es)", "Автор", "Tekijä", "著者", "Creator"]
)
def test_a_name_under_a_word_for_author_is(label):
    assert under_title(f"<dl><dt>{label}</dt><dd>{A}</dd></dl>").complete


@pytest.mark.parametrize(
    "citation",
    [
        f"{A}, {B} and {D}. {OTHER_TITLE}. Journal of Examples 3, 1-9 (2019).",
        f"Bruni, A., &amp; Dalla, C. (2019). {OTHER_TITLE}. Journal of Examples, 3, 1-9.",
        f"Bruni A, Dalla C. {OTHER_TITLE}. J Ex. 2019;3:1-9.",
        f'A. Bruni and C. Dalla, "{OTHER_TITLE}," J. Ex., vol. 3, 2019.',
        f"Bruni, A., Dalla, C.: {OTHER_TITLE}. J. Ex. 3, 1-9 (2019)",
        f"{A} and {B} (2019) <i>{OTHER_TITLE}</i>, Journal of Examples 3.",
        f"<div><a>{OTHER_TITLE}</a><div>{A} and {D}</div></div>",
    ],
)
def test_the_citation_of_another_paper_is_not_the_byline(citation):
    assert not under_title(citation).complete


@pytest.mark.parametrize(
    "rest",
    [
        f". {TITLE}. Journal of Examples 3, 1-9 (2019).",
        ". Journal of Geophysical Research and Examples. 2019.",
        ", Department of Physics and Astronomy, University of Trento. Italy",
        ", Scientific Computing and Imaging, Utah",
    ],
)
def test_its_own_citation_or_a_venue_leaves_it_whole(rest):
    assert under_title(ABC + rest).complete


@pytest.mark.parametrize("place", ["Hong Kong", "Johns Hopkins", "Ann Arbor", "Buenos Aires"])
def test_a_place_is_never_a_certain_author(place):
    assert place not in names(under_title(f"{ABC}, {place}"))


@pytest.mark.parametrize(
    "two",
    [
        *("Oluwaseun Adeyemi Thandiwe Mokoena", "Wei Zhang Xiaoming Liu", "A. Anders B. Feher"),
        *("Tuuli Kärkkäinen Zsombor Pálinkás", "M. J. Meloy Sandra A. Brown"),
    ],
)
def test_two_names_with_only_a_space_between_are_not_counted_as_one(two):
    found = under_title(f"{A}, {two}, {C}")
    assert not found.complete or len(found.authors) == 4


@pytest.mark.parametrize(
    "name", ["José Luis García López", "Jan Willem van der Berg", "Maria de los Santos Silva"]
)
def test_a_long_name_is_one(name):
    found = under_title(f"{A}, {name}, {C}")
    assert (names(found), found.complete) == ([A, name, C], True)


@pytest.mark.parametrize("name", ["Ann Arbor", "Venkata Krishna Kishore Kolli"])
def test_metadata_confirms_a_doubtful_name(name):
    found = read(f"<h1>{TITLE}</h1><p>{A}, {B}, {name}</p>", head=tags(A, B, name))
    assert (names(found), found.complete) == ([A, B, name], True)


@pytest.mark.parametrize(
    "page",
    [
        f"<h1>{TITLE}: ten years later</h1><p>{ABC}</p>",
        f"<h1>{TITLE} – a second look</h1><p>{ABC}</p>",
        f"<ul><li>{ABC}. {TITLE}: ten years later. Journal of Examples, 2019.</li></ul>",
    ],
)
def test_one_seed_does_not_excuse_an_added_subtitle(page):
    assert not read(page).complete


def test_three_seeds_show_that_the_source_dropped_the_subtitle():
    page = f"<h1>{TITLE} of the north: ten years later</h1><p>{ABC}, {D}</p>"
    assert read(page, ["A Bruni", "C Dalla", "E Fermo"], f"{TITLE} of the north").complete


def test_a_stranger_below_the_affiliation_leaves_the_list_open():
    assert not under_title(f"<p>{A}, {B}</p><p>University of Oslo</p><div>{D}</div>").complete


@pytest.mark.parametrize(
    ("printed", "families"),
    [
        ("Bruni, A. Dalla, C. Fermo, E. (2009).", ["Bruni", "Dalla", "Fermo"]),
        ("Bruni, A. Maria, and Carlo Dalla (1988),", ["Bruni", "Dalla"]),
    ],
)
def test_initials_show_where_an_inverted_name_ends(printed, families):
    found = read(f"<ul><li>{printed} {TITLE}. Journal of Examples.</li></ul>")
    assert ([name.family for name in found.authors], found.complete) == (families, True)
