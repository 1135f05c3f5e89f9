"""The worked examples of Cauteruccio and Ianni's paper."""

import re

from byline.authors import ExtractionMethod, extract_authors
from byline.authors.replay import replay
from byline.authors.text.patterns import NameStyle, element_regex, glue_regex
from byline.authors.xpr.path import compute_path
from byline.html.ascii_shape import build_regex
from byline.html.parser import parse

TABLE = """<table><tbody>
<tr><td><a id="1" title="Author">Alan M. Turing</a></td><td><a title="Place">Leeds</a></td></tr>
<tr><td><a id="2" title="Author">John von Neumann</a></td></tr>
<tr><td><a id="3" title="Author">Gottfried W. Leibniz</a></td></tr>
</tbody></table>"""
NAMES = """A Venditti, A Battaglia, F Buccisano, L Maurillo, A Tamburini, B Del Moro, A M Epiceno,
M Martiradonna, T Caravita, S Santinelli, G Adorno, A Picardi, F Zinno, A Lanti, A Bruno, G Suppo,
A Franchi, G Franconi, S Amadori"""


def test_compute_path_goes_through_the_lowest_common_ancestor():
    first, _, second, _ = parse(TABLE).iter("a")
    path = compute_path(first, second)
    assert str(path) == "/html/body/table/tbody/tr/td/a[@title='Author']"
    assert [node.get("id") for node in path.select()] == ["1", "2", "3"]


def test_compute_path_refuses_elements_at_different_depths():
    first, _, second, _ = parse(TABLE).iter("a")
    assert compute_path(first.getparent(), second) is None


def test_xpr_example():
    found = extract_authors(TABLE, ["AM Turing", "J von Neumann"])
    assert [name.family for name in found.authors] == ["Turing", "von Neumann", "Leibniz"]
    assert found.method is ExtractionMethod.XPR
    assert found.evidence.xpath == "/html/body/table/tbody/tr/td/a[@title='Author']"


def test_tnr_example():
    names = re.split(r",\s", NAMES)
    html = f"<p>{'1, '.join(names[:-1])}1 and {names[-1]}1</p>"
    found = extract_authors(html, names[:4])
    assert [str(name) for name in found.authors] == names
    assert (found.method, found.complete) == (ExtractionMethod.TNR, True)
    assert re.fullmatch(found.evidence.greg, "2, ")
    assert replay(html, found) == found.authors


def test_build_regex_generalises_runs_of_one_kind():
    assert build_regex(", Alan Turing") == r",\s+[A-Z][a-z]+\s+[A-Z][a-z]+"


def test_element_regex_follows_the_seeds_printing():
    assert element_regex("A. Turing; J. Nash", 9) == [NameStyle.GIVEN_FIRST]
    assert element_regex("Turing AM; Nash J", 6)[0] is NameStyle.INITIALS_LAST
    assert NameStyle.INVERTED in element_regex("Turing, Alan; Nash, John", 6)


def test_glue_regex_spells_out_words():
    greg = re.compile(glue_regex([", M.Sc. and ", ", "]))
    assert greg.match(", M.Sc. and D. Knuth").end() == len(", M.Sc. and ")
