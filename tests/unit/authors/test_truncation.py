"""A page that breaks off in its author list never gives a whole one."""

import json

import pytest

from byline.authors import extract_authors
from byline.documents.publication_lists import read_publication_list

TITLE = "Tides in shallow lakes"
NAMES = ["Ada Bruni", "Carlo Dalla", "Eva Fermo", "Gil Hall", "Ines Jordan", "Karl Lang"]
OPENING = f"<!DOCTYPE html><html><head><title>{TITLE}</title>"
BODY = f"</head><body><h1>{TITLE}</h1>"
ABSTRACT = "<h2>Abstract</h2><p>We measure the tides of forty lakes over the course of a year.</p>"
PLACE = "Department of Earth Sciences, University of Padua, Via Gradenigo 6, 35131 Padua, Italy"


def each(pattern, glue=""):
    return glue.join(pattern.format(name) for name in NAMES)


TAGS = each('<meta name="citation_author" content="{}">', "\n")
LINKED_DATA = json.dumps({"headline": TITLE, "author": [{"author": {"name": n}} for n in NAMES]})
PAGES = {
    "text": f"{OPENING}{BODY}<p>{each('{}', ', ')}</p>",
    "links": f"{OPENING}{BODY}<div>{each('<a href=/people>{}</a>', ', ')}</div>",
    "items": f"{OPENING}{BODY}<ul>{each('<li>{}</li>')}</ul>",
    "cards": f"{OPENING}{BODY}<div>{each(f'<div><b>{{}}</b><p>{PLACE}</p></div>')}</div>",
    "fragment": f"<h1>{TITLE}</h1><p>{each('{}', ', ')}</p>",
    "meta tags": f"{OPENING}{TAGS}{BODY}",
    "JSON-LD": f'{OPENING}<script type="application/ld+json">{LINKED_DATA}</script>{BODY}',
}


def read(html):
    return extract_authors(html, ["A Bruni"], title=TITLE)


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_no_cut_inside_the_list_gives_a_whole_one(page):
    for cut in range(page.index(NAMES[0]), page.index(NAMES[-1]) + len(NAMES[-1])):
        found = read(page[:cut].encode())
        assert not found.complete and found.broke_off, page[:cut]


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
@pytest.mark.parametrize("ending", ["</body></html>", "", "<div><p>Cite th", '<a href="/ci'])
def test_a_list_that_ended_is_whole_however_the_page_ends(page, ending):
    found = read(page + ABSTRACT + ending)
    assert ([str(name) for name in found.authors], found.complete) == (NAMES, True)


def test_a_part_of_a_name_is_not_kept():
    found = read(PAGES["links"].partition("rmo")[0])
    assert [str(name) for name in found.authors] == NAMES[:2]


def test_a_whole_page_without_a_list_did_not_break_off():
    assert not read(f"{OPENING}{BODY}{ABSTRACT}</body></html><!-- cached -->").broke_off


def test_the_entry_in_which_a_homepage_breaks_off_has_no_exact_count():
    entries = (
        f"<li><b>{title}</b><br>Journal of Limnology, 2020<br>{each('{}', ', ')}</li>"
        for title in ("Heat in deep lakes", "Salt in coastal lakes", TITLE)
    )
    page = f"<html><body><h2>Publications</h2><ul>{''.join(entries)}</ul></body></html>"

    def exact_counts(html):
        found = read_publication_list(html, "https://example.org/", owner=NAMES[0])
        return [one.authors.count.low for one in found.listings if one.authors.count.exact]

    assert exact_counts(page) == [6, 6, 6]
    for cut in range(page.rindex(NAMES[0]), page.rindex(NAMES[-1])):
        assert exact_counts(page[:cut]) in ([6], [6, 6]), page[:cut]
