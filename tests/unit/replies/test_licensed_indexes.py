"""Replies of Scopus and Web of Science give the listings that their exported files give."""

import json
from dataclasses import replace

import pytest

from byline.records import Count, Kind, OpenAccess
from byline.sources.apis import scopus, wos
from byline.sources.files import read_files
from byline.sources.replies import BadReply


@pytest.fixture(scope="module")
def recorded(shared):
    return lambda name: (shared / "data/institution-exports/apis" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "total", "following", "papers", "citations"),
    [
        ("author-p1", 42, "25", 25, 819),
        ("author-p2", 42, None, 25, 1452),
        ("topic", 2544, "10", 10, 5),
    ],
)
def test_recorded_scopus_searches(recorded, name, total, following, papers, citations):
    page = scopus.read_works(recorded(f"scopus/search-complete-{name}.json"))
    assert (page.total, page.next, len(page.listings)) == (total, following, papers)
    assert sum(each.citations for each in page.listings) == citations


def test_scopus_counts_a_repeated_author_so_its_count_does_not_close_a_cut_list(recorded):
    listings = scopus.read_works(recorded("scopus/search-complete-author-p1.json")).listings
    assert listings[0].authors.count == Count(24, 24)
    # It states 109 authors, and the 100 that it sends fill 66 places.
    assert [each.authors.count for each in listings if each.authors.cut] == [Count(67, None)]


def test_the_standard_view_gives_no_count_of_authors(recorded):
    entries = json.loads(recorded("scopus/search-standard-entries.json"))
    body = json.dumps({"search-results": {"opensearch:totalResults": "25", "entry": entries}})
    listings = scopus.read_works(body.encode()).listings
    assert sum(each.citations for each in listings) == 912
    assert {each.authors.count.high for each in listings} == {None}


@pytest.mark.parametrize(("number", "authors", "citations"), [(1, 5, 0), (2, 12, 2)])
def test_recorded_scopus_records(recorded, number, authors, citations):
    paper = scopus.read_work(recorded(f"scopus/abstract-retrieval-{number}.json"))
    assert (paper.authors.count, paper.citations) == (Count(authors, authors), citations)
    assert all(person.ids and person.affiliations for person in paper.authors.people)


def test_recorded_scopus_profiles_and_errors(recorded):
    profiles = scopus.read_authors(recorded("scopus/author-search.json"))
    assert (len(profiles), profiles[1].id, profiles[1].orcid[-4:]) == (25, "7004203473", "8279")
    for read in (scopus.read_works, scopus.read_work, scopus.read_authors):
        with pytest.raises(BadReply, match="Institution Token"):
            read(recorded("scopus/error-401-token.json"))


def test_recorded_web_of_science_records(recorded):
    page = wos.read_works(recorded("wos/expanded-by-id.json"))
    assert [
        (each.native_id, each.citations, each.authors.count.high) for each in page.listings
    ] == [
        ("WOS:001061548400001", 0, 6),
        ("WOS:000346594100007", 35, 4),
        ("WOS:000081515000015", 99, 3),
        ("WOS:A1975W192600011", 1, 2),
    ]
    assert page.listings[1].details.countries == ("CH", "FR", "US")
    assert page.listings[2].doi == "10.1118/1.598623"
    empty = wos.read_works(recorded("wos/expanded-no-records.txt"))
    assert (empty.listings, empty.whole) == ((), True)


def exported(text):
    ((listing,),) = (each.listings for each in read_files([("export.txt", text.encode())]))
    return listing


def test_a_simulated_scopus_entry_equals_its_exported_row():
    row = exported(
        "Authors,Author full names,Author(s) ID,Title,Year,Source title,Cited by,DOI,Affiliations,"
        "Authors with affiliations,Document Type,Open Access,EID\n"
        'Bruni A.,"Bruni, Ada (57000000001)",57000000001,On tides,2020,Tides,3,10.5555/A,'
        '"Pavia U, Pavia, Italy","Bruni A., Pavia U, Pavia, Italy",Short Survey,'
        "All Open Access; Green Open Access,2-s2.0-1\n"
    )
    place = {"affilname": "Pavia U", "affiliation-city": "Pavia", "affiliation-country": "Italy"}
    author = {"authid": "57000000001", "surname": "Bruni", "given-name": "Ada", "afid": {"$": "6"}}
    entry = {
        "eid": "2-s2.0-1",
        "dc:title": "On tides",
        "prism:coverDate": "2020-01-01",
        "prism:publicationName": "Tides",
        "prism:doi": "10.5555/A",
        "citedby-count": "3",
        "subtypeDescription": "Short Survey",
        "openaccess": "0",
        "freetoreadLabel": {"value": [{"$": "All Open Access"}, {"$": "Green"}]},
        "author": [author],
        "affiliation": [place | {"afid": "6"}],
    }
    body = json.dumps({"search-results": {"opensearch:totalResults": "1", "entry": [entry]}})
    (listing,) = scopus.read_works(body.encode()).listings
    assert replace(listing, details=row.details) == row
    assert (listing.details.open_access, listing.details.countries) == (OpenAccess.GREEN, ("IT",))


def expanded(names, count=None, **more):
    summary = {
        "titles": {"title": {"type": "item", "content": "On tides"}},
        "pub_info": {"pubyear": 2020},
        "doctypes": {"doctype": ["Article", "Proceedings Paper"]},
        "names": {"count": count or len(names), "name": names},
    }
    counts = {"tc_list": {"silo_tc": {"coll_id": "WOS", "local_count": 3}}}
    record = {"UID": "WOS:1", "static_data": {"summary": summary, **more}}
    record["dynamic_data"] = {"citation_related": counts}
    page = {"Data": {"Records": {"records": {"REC": record}}}, "QueryResult": {"RecordsFound": 1}}
    return wos.read_works(json.dumps(page).encode()).listings[0]


ADA = {"seq_no": 1, "role": "author", "full_name": "Bruni, V, Ada"}


def test_a_simulated_expanded_record_equals_its_exported_one():
    record = exported(
        "FN Clarivate\nPT J\nAU Bruni, AV\nAF Bruni, V, Ada\nCA Tide Study Grp\nTI On tides\n"
        "DT Article; Proceedings Paper\nC1 [Bruni, V, Ada] Univ Pavia, Pavia, Italy.\n"
        "RI Bruni, Ada/A-1234-2008\nTC 3\nPY 2020\nUT WOS:1\nER\nEF\n"
    )
    place = {"names": {"name": ADA}, "address_spec": {"full_address": "Univ Pavia, Pavia, Italy"}}
    listing = expanded(
        [ADA, {"role": "corp", "full_name": "Tide Study Grp"}, {"role": "book_editor"}],
        fullrecord_metadata={"addresses": {"address_name": place}},
        contributors={"contributor": {"name": {"full_name": "Bruni, Ada", "r_id": "A-1234-2008"}}},
    )
    assert listing == record


def test_fewer_names_than_the_record_counts_leave_the_number_of_authors_open():
    assert expanded([ADA], count=2).authors.count == Count(1, None)


def test_starter_without_counts_gives_unknown_citations_and_not_zero():
    hit = {"uid": "WOS:1", "title": "On tides", "citations": [], "types": ["Meeting"]}
    page = {"metadata": {"total": 1}, "hits": [hit | {"sourceTypes": ["Proceedings Paper"]}]}
    (listing,) = wos.read_works(json.dumps(page).encode()).listings
    assert (listing.citations, listing.kind) == (None, Kind.CONFERENCE)
