import random
from dataclasses import replace

from byline.identity.namesakes import Mention, cluster_mentions, doubtful
from byline.names.parsing import Name, parse_name
from byline.records import Author, AuthorList, Listing

WEI = parse_name("Wei Wang")
ORCID = "orcid:0000-0002-1825-0097"
MINING = ("Frequent pattern mining", "Data Mining Letters", "University of Calabria", 2010)
CORAL = ("Coral reef bleaching", "Marine Ecology", "James Cook University", 1995)
ANGLES = ["at scale", "revisited", "in practice", "under noise", "by sampling", "with bounds"]


def papers(subject, *teams):
    topic, venue, place, year = subject
    return [
        Mention(
            WEI,
            f"{topic} {ANGLES[i % len(ANGLES)]} {i}",
            tuple(map(parse_name, team.split(";"))),
            venue,
            year + i % 6,
            (place,),
        )
        for i, team in enumerate(teams)
    ]


MINER = papers(MINING, *["Ada Bruni", "Ada Bruni; Carlo Dalla", "Carlo Dalla"] * 4, "Nico Fermo")
DIVER = [
    replace(paper, title=paper.title.replace(angle, "after tropical heatwaves"))
    for paper, angle in zip(papers(CORAL, "Ola Kvist; Jun Li", "Ola Kvist"), ANGLES, strict=False)
]


def test_two_people_are_told_apart_and_a_new_coauthor_does_not_split_one():
    assert cluster_mentions(MINER + DIVER) == [0] * len(MINER) + [1] * len(DIVER)


def test_labels_do_not_depend_on_order_even_among_many_groups():
    crowd = [
        m for k in range(70) for m in papers((f"Topic{k % 9}", None, f"Lab{k}", 2000), f"A B{k}")
    ]
    mentions = MINER + DIVER + crowd + MINER[:1]
    expected = dict(zip(mentions, cluster_mentions(mentions), strict=True))
    random.Random(1).shuffle(mentions)
    assert cluster_mentions(mentions) == [expected[mention] for mention in mentions]


def test_initials_do_not_bridge_two_given_names():
    mentions = [replace(MINER[0], name=parse_name(n)) for n in ("Xia Lin", "X Lin", "Xun Lin")]
    xia, _, xun = cluster_mentions(mentions)
    assert xia != xun


def test_identifiers_outrank_the_evidence():
    assert cluster_mentions([replace(m, ids=(ORCID,)) for m in (MINER[0], DIVER[0])]) == [0, 0]
    twins = [replace(MINER[0], ids=(f"orcid:{n}",)) for n in (1, 2)]
    assert cluster_mentions(twins) == [0, 1]


def test_nothing_and_bare_names():
    assert cluster_mentions([]) == []
    assert cluster_mentions([Mention(WEI)]) == [0]
    assert doubtful([WEI], (), []) == {}


def listed(mention, *ids, source="file", **flags):
    people = (Author(mention.name, ids, mention.affiliations), *map(Author, mention.coauthors))
    authors = AuthorList(people, **(flags or {"complete": True}))
    return Listing(source, mention.title, authors, year=mention.year, venue=mention.venue)


OWN = [listed(mention) for mention in MINER]


def test_a_clean_list_has_no_flags():
    assert doubtful([WEI], (), OWN) == {}


def test_a_namesakes_papers_are_flagged_with_the_reason_in_any_order():
    strays = [listed(mention) for mention in DIVER]
    flags = doubtful([WEI], (), strays + OWN)
    assert list(flags) == [0, 1]
    assert "another institution, another venue, published before" in flags[0]
    assert doubtful([WEI], (), OWN[::-1] + strays) == {13: flags[0], 14: flags[1]}


def test_another_field_is_flagged_under_a_rare_name_and_with_no_institution():
    rita = parse_name("Rita Quagliarella")
    bare = [listed(replace(m, name=rita, affiliations=(), year=2012)) for m in MINER + DIVER]
    assert list(doubtful([rita], (), bare)) == [13, 14]


def test_a_paper_from_the_same_institution_is_not_flagged():
    sideline = replace(DIVER[0], affiliations=("Università della Calabria",))
    assert doubtful([WEI], (), [*OWN, listed(sideline)]) == {}


def test_an_orcid_vouches_unless_the_source_inferred_it():
    assert doubtful([WEI], [ORCID], [*OWN, listed(DIVER[0], ORCID, source="crossref")]) == {}
    inferred = [listed(m, ORCID, source="openalex") for m in (*MINER, DIVER[0])]
    assert list(doubtful([WEI], [ORCID], inferred)) == [13]


def test_only_another_orcid_rules_an_author_out():
    others = [listed(MINER[0], "orcid:2"), listed(MINER[1], "openalex:A2")]
    flags = doubtful([WEI], [ORCID, "openalex:A1"], others + OWN)
    assert flags == {0: "The author of this name has another ORCID."}


def test_absence_counts_only_in_a_whole_byline():
    wen = replace(MINER[0], name=parse_name("Wen Wang"))
    flags = doubtful([WEI], (), [listed(wen), listed(wen, cut=True), *OWN])
    assert flags == {0: "Wei Wang is not among the authors."}


def test_a_list_under_an_unknown_name_is_not_flagged_whole():
    assert doubtful([parse_name("Rita Neri")], (), OWN) == {}


def test_a_short_list_has_no_body_to_differ_from():
    assert doubtful([WEI], (), [*OWN[:3], listed(DIVER[0])]) == {}


def test_a_coauthor_given_as_another_name_does_not_make_their_papers_the_persons():
    ada, carlo = Name("Ada", "Bruni"), Name("Carlo", "Dalla")
    papers = [
        Listing("file", "Tides", AuthorList(tuple(map(Author, team)), complete=True))
        for team in ((ada, carlo), (carlo,))
    ]
    assert doubtful([ada, carlo], (), papers) == {1: "Ada Bruni is not among the authors."}
