import io
from itertools import combinations
from math import dist

import networkx as nx
import pytest

from byline.names.parsing import parse_name
from byline.records import Author, AuthorList, Member
from byline.topics import (
    Link,
    Paper,
    citation_network,
    citing_people_network,
    coauthor_network,
    layout,
    to_graphml,
    unlisted_authors,
)


def teams(*bylines):
    return [Paper(f"p{n}", "", people=tuple(byline)) for n, byline in enumerate(bylines)]


TWO_GROUPS = teams("abc", "abd", "cde", "ae", "uvw", "uwx", "vxy", "uy", "eu", "z")


def test_a_paper_shares_one_unit_among_a_persons_coauthors():
    network = coauthor_network(teams("abc", "ba"), {"a": "Ada", "n": "Nino"})
    assert network.links == (Link("a", "b", 1.5, 2), Link("a", "c", 0.5, 1), Link("b", "c", 0.5, 1))
    assert [(n.label, n.size) for n in network.nodes] == [
        ("Ada", 2),
        ("b", 2),
        ("c", 1),
        ("Nino", 0),
    ]


def test_a_paper_of_3000_authors_makes_no_clique():
    listed = Paper("listed", "", people=tuple(map(str, range(3000))))
    counted = Paper("counted", "", people=("1", "2"), authors=AuthorList(stated_count=3000))
    network = coauthor_network([listed, counted])
    assert (len(network.nodes), network.links) == (3000, ())
    assert network.left_out == ("counted", "listed")


def test_communities_are_the_groups_that_write_together():
    found = coauthor_network(TWO_GROUPS).communities
    assert ["".join(node.key for node in group) for group in found] == ["abcde", "uvwxy", "z"]


def test_the_order_of_papers_changes_nothing():
    one, other = coauthor_network(TWO_GROUPS), coauthor_network(TWO_GROUPS[::-1])
    assert one == other
    assert layout(one) == layout(other)


CITING = [
    Paper("old", "Old", people=("a", "b")),
    Paper("new", "New", people=("b", "c"), cites=("old", "old", "new", "elsewhere")),
]


def test_citations_link_the_papers_given():
    network = citation_network(CITING)
    assert network.directed and network.links == (Link("new", "old", 1, 1),)
    assert {node.label: node.size for node in network.nodes} == {"New": 0, "Old": 1}


def test_citing_ones_own_paper_links_nobody():
    links = citing_people_network(CITING).links
    assert [(link.source, link.target) for link in links] == [("c", "a"), ("c", "b")]


@pytest.mark.parametrize("loners", [0, 1, 200])
def test_the_layout_keeps_nodes_apart_and_in_the_square(loners):
    points = layout(coauthor_network(TWO_GROUPS, {f"n{n}": "" for n in range(loners)}))
    assert all(0 <= value <= 1 for point in points.values() for value in point)
    assert min(dist(a, b) for a, b in combinations(points.values(), 2)) > 0.01


def test_empty_and_single_networks_have_layouts():
    assert layout(coauthor_network([])) == {}
    assert layout(coauthor_network(teams("a"))) == {"a": (0.5, 0.5)}


def test_graphml_reads_back_with_outside_text_as_text():
    name = '</data><script>"Zoë" & co\x00'
    network = coauthor_network([Paper("p", "", people=('k"<', "b"))], {'k"<': name})
    graph = nx.read_graphml(io.BytesIO(to_graphml(network, layout(network))))
    assert graph.nodes["n1"]["label"] == name.replace("\x00", "\ufffd")
    assert graph.nodes["n1"]["key"] == 'k"<' and 0 <= graph.nodes["n1"]["x"] <= 1
    assert graph.edges["n0", "n1"] == {"weight": 1.0, "papers": 1}
    assert nx.read_graphml(io.BytesIO(to_graphml(citation_network(CITING)))).is_directed()


def signed(key, owner, *names):
    byline = tuple(one if isinstance(one, Author) else Author(parse_name(one)) for one in names)
    return Paper(key, "A title", people=(owner,), authors=AuthorList(byline, complete=True))


STAFF = {
    "ada": Member("Ada Brunelleschi"),
    "wei": Member("Wei Wang", ids=("orcid:1",), affiliation="University of Pisa"),
    "rare": Member("Carlo Dallapiccola"),
}


@pytest.mark.parametrize(
    ("author", "found"),
    [
        ("C. Dallapiccola", "rare"),
        ("M. Dallapiccola", None),
        ("Wei Wang", None),
        (Author(parse_name("W. Wang"), ("orcid:1",)), "wei"),
        (Author(parse_name("Wei Wang"), (), ("University of Pisa, Italy",)), "wei"),
        (Author(parse_name("Wei Wang"), ("orcid:2",), ("University of Pisa",)), None),
    ],
)
def test_a_member_on_a_colleagues_paper_is_found_only_on_evidence(author, found):
    paper = signed("1", "ada", "Ada Brunelleschi", author)
    assert unlisted_authors([paper], STAFF) == ({"1": {found}} if found else {})


def test_a_common_name_is_found_if_their_own_list_shows_the_colleague():
    both = "Ada Brunelleschi", "Wei Wang"
    papers = [signed("1", "ada", *both), signed("2", "wei", *both)]
    assert unlisted_authors(papers, STAFF) == {"1": {"wei"}, "2": {"ada"}}


def test_a_name_that_fits_two_members_is_neither():
    staff = STAFF | {"other": Member("Chiara Dallapiccola")}
    assert unlisted_authors([signed("1", "ada", "A Brunelleschi", "C Dallapiccola")], staff) == {}
