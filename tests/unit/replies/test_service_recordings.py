import json
import re
from collections import Counter

import pytest

from byline.errors import BylineError
from byline.records import Count, Kind, Totals
from byline.sources import scholar
from byline.sources.apis import (
    arxiv,
    crossref,
    dblp,
    europepmc,
    inspire,
    openalex,
    openalex_profiles,
    orcid,
    semanticscholar,
)
from byline.sources.formats import pubmed
from byline.sources.replies import BadReply, NotFound

SERVICES = {
    "arxiv": arxiv,
    "crossref": crossref,
    "dblp": dblp,
    "europepmc": europepmc,
    "inspire": inspire,
    "openalex": openalex,
    "orcid": orcid,
    "pubmed": pubmed,
    "semantic-scholar": semanticscholar,
}


def printed(listing):
    return len(listing.authors.people) + len(listing.authors.groups)


def test_no_error_gives_a_list(recordings):
    names = [name for name in recordings.expected if re.search("/error-|/rate-limit", name)]
    assert len(names) == 15
    for name in names:
        service, expect = SERVICES[name.split("/")[0]], recordings.expected[name]
        kind = NotFound if "404" in name and "cursor" not in name else BadReply
        profiles = openalex_profiles if service is openalex else service
        for read in filter(None, (service.read_works, getattr(profiles, "read_authors", None))):
            with pytest.raises(kind, match=re.escape(expect.get("error", service.SERVICE))):
                read(recordings.body(name))


def test_each_file_is_claimed_by_its_own_service_alone(recordings):
    for name, body, _ in recordings.under(""):
        folder = name.split("/")[0]
        modules = {**SERVICES, "google-scholar": scholar}
        claims = {key for key, module in modules.items() if module.recognises(body)}
        assert claims <= {folder}, name
        has_papers = not re.search("error|empty|esearch|rate-limit|robots|^exports|^rosters", name)
        assert claims or not has_papers, name


def test_openalex_works(recordings, figures):
    for name, body, expect in recordings.under("openalex/"):
        if "authorships" in expect:
            work = openalex.read_work(body)
            assert expect["id"].endswith(f"/{work.native_id}")
            assert (work.citations, printed(work)) == (
                expect["cited_by_count"],
                expect["authorships"],
            )
            assert sum(n for _, n in work.citations_by_year) == expect["counts_by_year_sum"]
            years = [year for year, _ in work.citations_by_year]
            assert (years[:1] + years[-1:] or None) == expect["counts_by_year_span"]
        elif "meta_count" in expect and "works" in name:
            reply = openalex.read_works(body)
            assert (reply.total, len(reply.listings)) == (expect["meta_count"], expect["results"])
            assert bool(reply.next) == expect["has_next_cursor"], name
            assert not expect["first_id"] or expect["first_id"].endswith(
                reply.listings[0].native_id
            )
    reply = openalex.read_works(recordings.body("openalex/denner-works-all-2025.json"))
    assert (len(reply.listings), reply.whole) == (82, True)
    assert figures(reply.listings) == {"citations": 637, "h": 10, "i10": 10}


def test_openalex_authors(recordings):
    for name, body, expect in recordings.under("openalex/"):
        if "placeholder" in name:
            with pytest.raises(NotFound, match="placeholder"):
                openalex_profiles.read_authors(body)
        elif "works_count" in expect:
            (person,), stats = openalex_profiles.read_authors(body), expect["summary_stats"] or {}
            assert (person.name, person.orcid) == (expect["display_name"], expect["orcid"][-19:])
            counts = expect["works_count"], expect["cited_by_count"]
            assert person.stated == Totals(*counts, stats.get("h_index"), stats.get("i10_index"))
    (found,) = openalex_profiles.read_authors(
        recordings.body("openalex/authors-search-abridged-2026.json")
    )
    assert (found.id, found.affiliations[0]) == ("A5026494099", "Temple University")


def test_openalex_accepts_the_fields_that_we_select(recordings):
    message = json.loads(recordings.body("openalex/error-400-bad-select-2026.json"))["message"]
    assert set(openalex.WORK_FIELDS.split(",")) <= set(
        re.findall(r"\w+", message.partition(": ")[2])
    )


def test_crossref(recordings, figures):
    for name, body, expect in recordings.under("crossref/work"):
        reply = crossref.read_works(body)
        assert (len(reply.listings), reply.total) == (expect["items"], expect.get("total_results"))
        assert bool(reply.next) == expect.get("has_next_cursor", False), name
        for first in reply.listings[:1]:
            assert (first.doi, first.citations) == (expect["first_doi"], expect["first_cited"])
        assert sum(not printed(x) for x in reply.listings) <= expect["items_without_author"], name
        for doi, entry in expect.get("name_only_authors", {}).items():
            (authors,) = [each.authors for each in reply.listings if each.doi == doi]
            if doi == "10.29252/ijrm.14.10.665":
                # Seven of its 14 entries are the affiliations of the other seven.
                assert authors.count == Count(7, 7)
            else:
                assert list(authors.groups) == entry["name_only"]
                assert len(authors.people) == entry["authors"] - len(entry["name_only"])
    listings = crossref.read_works(
        recordings.body("crossref/denner-works-by-doi-2025.json")
    ).listings
    assert (len(listings), figures(listings)) == (52, {"citations": 405, "h": 7, "i10": 5})


def test_orcid(recordings):
    for name, body, expect in recordings.under("orcid/"):
        if "groups" in expect:
            reply = orcid.read_works(body)
            assert (len(reply.listings), reply.whole) == (expect["groups"], True), name
            assert sum(bool(x.doi) for x in reply.listings) == expect["groups_with_doi"], name
            assert all(x.citations is None and x.authors.count.high is None for x in reply.listings)
        elif "num_found" in expect:
            assert len(orcid.read_authors(body)) == expect["results"]
        elif "contributors" in expect:
            (work,) = orcid.read_works(body).listings
            assert printed(work) == expect["contributors"]
            assert work.native_id.endswith(str(expect["put_code"]))
        elif "orcid" in expect:
            assert orcid.read_authors(body)[0].id == expect["orcid"]
            # Two of the record's four summaries are versions of one work.
            assert len(orcid.read_works(body).listings) == expect["work_summaries"] - 1


def test_semantic_scholar(recordings, figures):
    for name, body, expect in recordings.under("semantic-scholar/"):
        if "authors" in expect:
            items = json.loads(body)
            items = items.get("data", [items]) if isinstance(items, dict) else items
            replies = [semanticscholar.read_works(json.dumps(each).encode()) for each in items]
            people = semanticscholar.read_authors(body)
            found = {p.id: (p, r) for p, r in zip(people, replies, strict=True)}
            assert len(found) == expect["items"]
            assert all(figures(r.listings)["h"] == p.stated.h for p, r in found.values())
            for entry in expect["authors"]:
                person, reply = found[entry["authorId"]]
                assert person.stated == Totals(*entry["stated"].values())
                assert {"works": len(reply.listings), **figures(reply.listings)} == entry[
                    "from_rows"
                ]
        elif "error" not in name:
            reply = semanticscholar.read_works(body)
            assert len(reply.listings) == expect.get("items", 0) - expect.get("null_items", 0)
            assert reply.next == (str(expect["next"]) if "next" in expect else None)
            assert reply.whole == (not expect.get("next") and not expect.get("offset")), name
        if "citation" in name:
            assert len(semanticscholar.read_contexts(body)) >= expect.get("contexts", 0)


def test_inspire(recordings):
    for _, body, expect in recordings.under("inspire/"):
        reply = inspire.read_works(body)
        (paper,) = reply.listings
        assert paper.authors.count == Count(expect["authors"], expect["authors"])
        assert (paper.citations, reply.total) == (expect["citation_count"], expect.get("total"))
        assert bool(reply.next) == ("total" in expect)


def test_dblp(recordings):
    kinds = {"article": Kind.ARTICLE, "inproceedings": Kind.CONFERENCE}
    for name, body, expect in recordings.under("dblp/"):
        if "pid" not in expect:
            reply = dblp.read_works(body)
            assert (len(reply.listings), reply.total, reply.next) == (3, 6154, "3")
            continue
        people = dblp.read_authors(body)
        assert (len(people) > 1) == expect["has_homonyms"]
        if expect["person_publtype"]:
            assert expect["pid"] not in [person.id for person in people]
            with pytest.raises(BylineError, match="pools"):
                dblp.read_works(body)
            continue
        reply = dblp.read_works(body)
        assert (len(reply.listings), reply.total) == (expect["records"], expect["stated_n"])
        assert reply.owner == expect["name"].removesuffix(" 0001")
        assert max(map(printed, reply.listings)) == expect["max_authors"], name
        assert all(map(printed, reply.listings)), name
        found = Counter(listing.kind for listing in reply.listings)
        assert found[Kind.PREPRINT] == expect["informal"], name
        papers = sum(found[kind] for kind in (*kinds.values(), Kind.PREPRINT))
        assert papers == sum(expect["types"].get(word, 0) for word in kinds), name
        assert people[0].id == expect["pid"]


def test_europe_pmc(recordings):
    ((_, body, expect),) = recordings.under("europepmc/")
    reply = europepmc.read_works(body)
    assert [listing.citations for listing in reply.listings] == expect["citedByCount"]
    assert (reply.total, bool(reply.next)) == (expect["hitCount"], True)


def test_pubmed(recordings):
    for _, body, expect in recordings.under("pubmed/efetch"):
        listings = pubmed.read_works(body).listings
        assert [listing.native_id for listing in listings] == expect["pmids"]
        assert list(map(printed, listings)) == expect["authors"]
        assert [g for each in listings for g in each.authors.groups] == expect["collective_names"]


def test_arxiv(recordings):
    for name, body, expect in recordings.under("arxiv/"):
        if "error" not in name:
            reply = arxiv.read_works(body)
            assert (len(reply.listings), reply.total) == (
                expect["entries"],
                expect["total_results"],
            )
            assert sum(map(printed, reply.listings)) == expect["author_elements"], name
