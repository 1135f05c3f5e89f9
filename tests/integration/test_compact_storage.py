"""Packing and the shortcuts of scoring change nothing that is stored or counted."""

import random
from hashlib import sha256

import msgspec
import pytest

from byline.documents.profiles import Profile, ProfileDetail
from byline.identity.namesakes import outliers
from byline.names.parsing import Name
from byline.records import Author, AuthorList, Listing, PublicationList
from byline.results.authorship import AuthorIdentity
from byline.results.long_bylines import AuthorPool
from models.db.dictionary import DICTIONARY
from models.db.serialization import compress, pack, unpack, unpack_start
from models.discovery.findings import Finding, Homepage, PageSummary
from models.discovery.proposals import Proposal, ProposalSummary
from models.papers.answers import SourceAnswer
from models.papers.queries import Query, QueryKind
from tests.support.pipeline import listing, member
from workers.pipeline import member_works

ADA = Name("Ada", "Bruni")
OTHERS = [Name(f"Carl{a}", f"Dall{a}{b}") for a in "aeiou" for b in "bcdfgklmnprstvz"]


def test_the_dictionary_that_stored_values_need_is_unchanged():
    assert sha256(DICTIONARY).hexdigest()[:16] == "98a43690aff98b7c"


def test_a_listing_is_packed_to_a_quarter_and_its_former_packings_are_still_read():
    paper = listing("Tidal heating of icy moons", 30)
    plain = msgspec.json.encode(paper)
    assert len(pack(paper)) < len(plain) / 4
    assert {unpack(data, Listing) for data in (pack(paper), plain, compress(plain))} == {paper}


@pytest.mark.parametrize("text", ["Ada Bruni", 'Ada,"pdf":1,"homepages":2', "Ada,"])
def test_the_start_of_a_finding_or_a_proposal_is_its_summary_whatever_its_text(text):
    profile = Profile(name=ProfileDetail(text, "pdf"))
    page = Homepage(text, 0.9, (text, "pdf", "homepages"), profile)
    finding = Finding(text, page, listings=(listing("Tidal heating of icy moons", 30),))
    for stored in (finding, PageSummary(text, page)):
        assert PageSummary.unpacked(pack(stored)) == PageSummary(text, page)
    proposal = pack(Proposal(text, (3, 4), (page,), profile))
    summary = unpack_start(proposal, ProposalSummary, before="homepages")
    assert summary == ProposalSummary(text, (3, 4))


def test_a_file_keeps_the_digest_that_identifies_its_stored_version():
    found = PublicationList("scopus", (listing("Tidal heating of icy moons", 30, source="scopus"),))
    assert SourceAnswer(Query("scopus", QueryKind.FILE, "1:1"), found).digest == 1049990627579908168


def test_a_person_has_the_same_places_in_an_indexed_byline():
    chance, pool = random.Random(1), AuthorPool()
    names = [ADA, Name("A.", "Bruni"), Name("Aldo", "Bruni"), Name("Bruni", "Ada"), *OTHERS[:9]]
    ids = [(), ("openalex:A1",), ("openalex:A2",), ("orcid:1",)]
    seen = set()
    for _ in range(300):
        people = (Author(chance.choice(names), chance.choice(ids)) for _ in range(5))
        byline, person = AuthorList(tuple(people)), AuthorIdentity((ADA,), chance.choice(ids))
        indexed = pool.read(msgspec.json.encode(byline))
        assert person.places_in(indexed) == person.places_in(byline)
        seen.add(len(person.places_in(byline)))
    assert seen >= {0, 1, 2}


@pytest.mark.parametrize("room", [0, 10_000])
def test_a_member_is_found_in_a_long_byline_after_it_changes(bench, monkeypatch, room):
    monkeypatch.setattr(member_works, "_MOST_AUTHORSHIPS", room)
    for place in (250, 7):
        people = [Author(name) for name in OTHERS * 4]
        people.insert(place - 1, Author(ADA))
        byline = AuthorList(tuple(people), complete=True)
        paper = Listing("openalex", "A search for new particles", byline, "W1", citations=9)
        bench.answers["openalex", "A1"] = [paper]
        found = bench.evaluate(member("Ada Bruni", openalex="A1"), refresh=True)["Ada Bruni"]
        (counted,) = found.assessment.record.papers
        assert (counted.position, counted.authors.high) == (place, 301)


def test_the_namesake_check_flags_the_same_papers_without_its_shortcuts(monkeypatch):
    chance = random.Random(2)
    moons = "Tidal heating of icy moons", "Icarus"
    insulin = "Insulin resistance and glucose uptake in obese diabetic patients", "Diabetes Care"
    padua, kyoto = ("University of Padua",), ("Kyoto University",)
    team, strangers = OTHERS[:2], [Name("Kenji", "Moriyasu"), Name("Yuko", "Hanazono")]

    def paper(place, others, topic):
        byline = AuthorList((Author(ADA, (), place), *map(Author, others)), complete=True)
        return Listing("openalex", topic[0], byline, year=2020, venue=topic[1])

    choices = [padua, kyoto, ()], [team, strangers, strangers, []], [moons, insulin]
    lists = [
        [paper(padua, team, moons)] * 7 + [paper(*map(chance.choice, choices)) for _ in range(2)]
        for _ in range(40)
    ]
    quick = [outliers.doubtful([ADA], (), papers) for papers in lists]
    for shortcut in ("_have_one_institution", "_are_all_linked"):
        monkeypatch.setattr(outliers, shortcut, lambda _: False)
    assert quick == [outliers.doubtful([ADA], (), papers) for papers in lists]
    assert any(quick) and not all(quick)
