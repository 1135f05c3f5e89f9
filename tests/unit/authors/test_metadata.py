import json

import pytest

from byline.authors import ExtractionMethod, extract_authors
from byline.authors.replay import replay

TITLE = "Tides in shallow lakes"
THREE = ["Ada Bruni", "Carlo Dalla", "Eva Fermo"]
TITLE_TAG = f'<meta name="citation_title" content="{TITLE}">'


def tags(*values, name="citation_author"):
    return "".join(f'<meta name="{name}" content="{value}">' for value in values)


def script(data, frame="{}"):
    return f"<script>{frame.format(json.dumps(data))}</script>"


def read(html, seeds=("A Bruni",), title=TITLE):
    found = extract_authors(TITLE_TAG + html, seeds, title=title)
    return [str(author) for author in found.authors], found.complete


def printed(byline):
    return f"<body><h1>{TITLE}</h1><p>{byline}</p><p>Abstract</p></body>"


PEOPLE = [{"givenName": name.split()[0], "familyName": name.split()[1]} for name in THREE]


@pytest.mark.parametrize(
    "html",
    [
        tags(*THREE),
        tags("Bruni, Ada", "Dalla, Carlo", "Fermo, Eva", name="DC.Creator"),
        tags(*THREE, name="eprints.creators_name"),
        tags(*THREE, name="bepress_citation_author"),
        tags(*THREE, *THREE),
        tags(*sorted(THREE * 2)),
        tags(*THREE, "", "{{author.name}}"),
        tags("Bruni, Ada; Dalla, Carlo; Fermo, Eva;", name="citation_authors"),
        tags("Ada Bruni, Carlo Dalla and Eva Fermo", name="author"),
        tags("Bruni, Ada, Dalla, Carlo, Fermo, Eva", name="dc.creator"),
        tags("Bruni, Ada, 1961-", "Carlo Dalla1,2", "Eva Fermo (University of Trento)"),
        tags("Ada Bruni", name="dc.creator") + tags(*THREE),
        tags(*THREE, name="dc.creator") + tags("Gil Hall", name="dc.contributor"),
        script({"headline": TITLE, "author": [{"@type": "Person", "name": n} for n in THREE]}),
        script({"paper": {"authors": PEOPLE, "title": TITLE}}, "window.data = {};"),
        script(json.dumps({"title": TITLE, "authors": THREE}), "push({})"),
        script([{"title": "Another", "authors": THREE[:2]}, {"title": TITLE, "authors": THREE}]),
        script(
            [
                {"title": TITLE, "authors": THREE},
                {"title": "Another", "authors": [*THREE, "Gil Hall"]},
            ]
        ),
        '<span class="Z3988" title="ctx_ver=Z39.88-2004&amp;rft.atitle=Tides+in+shallow+lakes'
        '&amp;rft.aulast=Bruni&amp;rft.aufirst=Ada&amp;rft.au=Carlo+Dalla&amp;rft.au=Eva+Fermo">',
        "".join(
            f'<span itemprop="author" itemscope><meta itemprop="name" content="{n}"></span>'
            for n in THREE
        ),
    ],
)
def test_each_standard_and_its_faults(html):
    assert read(html) == (THREE, True)
    found = extract_authors(TITLE_TAG + html, ["A Bruni"], title=TITLE)
    assert (found.method, replay(TITLE_TAG + html, found)) == (
        ExtractionMethod.METADATA,
        found.authors,
    )


def test_singular_and_plural_tags_are_one_list():
    html = tags("Bruni, Ada", "Dalla, Carlo")
    html += tags("Bruni, Ada M.; Dalla, Carlo", name="citation_authors")
    assert len(extract_authors(html, ["A Bruni"]).authors) == 2


def test_a_tag_for_each_institution_is_one_person():
    places = [tags(place, name="citation_author_institution") for place in ("Trento", "Pisa")]
    html = tags("Ada Bruni") + places[0] + tags("Ada Bruni") + places[1] + tags(*THREE[1:])
    assert read(html) == (THREE, True)
    two = ["Ada Bruni", *THREE]
    assert not read(html + printed(", ".join(two)))[1]


def test_the_printed_order_outranks_the_tags():
    assert read(tags(*reversed(THREE)) + printed(", ".join(THREE))) == (THREE, True)


def test_tags_with_the_first_author_alone_yield_to_the_byline():
    assert read(tags(THREE[0]) + printed(", ".join(THREE))) == (THREE, True)


def test_a_cut_byline_yields_to_the_tags():
    assert read(tags(*THREE) + printed("Ada Bruni et al.")) == (THREE, True)


def test_tags_as_short_as_a_cut_byline_are_cut_too():
    assert read(tags(*THREE) + printed(", ".join(THREE) + " et al.")) == (THREE, False)


def test_an_adviser_in_the_tags_is_not_an_author():
    body = printed("Ada Bruni") + "<p>Advisor: Gil Hall</p>"
    assert read(tags("Ada Bruni", "Gil Hall", name="dc.contributor") + body) == (THREE[:1], True)


def test_tags_and_byline_that_differ_promise_nothing():
    names, complete = read(tags("Ada Bruni", "Gil Hall", "Ida Jona") + printed(", ".join(THREE)))
    assert not complete
    assert set(names) <= {"Ada Bruni"}


def test_one_value_with_a_comma_is_read_as_the_seed_says():
    html = tags("García López, Juan Carlos", name="dc.creator")
    assert read(html, ["JC García López"]) == (["Juan Carlos García López"], True)
    assert read(tags("Ada Bruni, Carlo Dalla", name="dc.creator")) == (THREE[:2], True)


def test_without_seeds_only_tags_with_the_title_answer():
    assert read(tags(*THREE), seeds=[]) == (THREE, True)
    assert read(tags(*THREE), seeds=[], title="Waves in deep seas") == ([], False)
    assert read(tags("Site Admin", name="author"), seeds=[]) == ([], False)
    assert read(printed(", ".join(THREE)), seeds=[]) == ([], False)
